"""Freeing a captive in a battle, which the captor confirms."""

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Battle, Fighter
from campaign.services.status import change_status
from recovery.captives.captivity import held
from recovery.wizard.effects import bench
from recovery.wizard.loading import battle_board
from recovery.wizard.situation import battle_for
from rulesets.core.fighters import Status


def confirm_rescue(*, actor: Actor, captive: Fighter, battle: Battle) -> None:
    with writing(actor) as journal:
        captor, owner, (captive,), rosters = held(journal, [captive])
        journal.may.act_for(captor).require()
        board = battle_board(journal.campaign, battle.pk)
        fought = {side.warband for side in board.playing if not side.battle.called_off}
        if not {captor, owner} <= fought:
            raise Refused(
                f"{captor} and {owner} were not both in that {journal.game.words.battle}."
            )
        text = f"{captive} was rescued from {captor}"
        with journal.entry(
            "release", text, warband=captor, fighter=captive, battle=battle
        ) as entry:
            change_status(entry, rosters, captive, Status.ACTIVE)
            if (side := board.side_of(owner)) and captive.key not in battle_for(board, side).fought:
                bench(entry, board, captive, "Held captive until the rescue")
