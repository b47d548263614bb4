"""Freeing a captive in a battle: their own side claims it, and the captor confirms it."""

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Battle, Fighter, Warband
from campaign.schema.entries import Part
from campaign.services.status import change_status
from recovery.captives.captivity import load_captives
from recovery.wizard.board import Board
from recovery.wizard.effects import bench
from recovery.wizard.mustering import board_to_write
from recovery.wizard.situation import who_fought
from recovery.wizard.swaps import swap_captives
from rulesets.core.fighters import Status


def why_not_rescued(board: Board, captive: Fighter) -> str:
    fought = {side.warband for side in board.playing if not side.battle.called_off}
    if not captive.captor:
        return f"{captive} is not held by anyone."
    if not {captive.captor, captive.warband} <= fought:
        battle = board.game.words.battle
        return f"{captive.captor} and {captive.warband} were not both in that {battle}."
    return ""


def claim_rescue(*, actor: Actor, captive: Fighter, battle: Battle) -> None:
    with writing(actor) as journal:
        board, captive, captor = _load_rescue(journal, captive, battle)
        owner = captive.warband
        journal.may.act_for(owner).require()
        text = f"{owner} says that {captive} was rescued from {captor}"
        with journal.entry("claim", text, warband=owner, fighter=captive, battle=battle) as entry:
            entry.rely_on(captive.key, part=Part.STATUS)
            entry.set(captive, rescued_in=board.battle)


def confirm_rescue(*, actor: Actor, captive: Fighter, battle: Battle) -> None:
    """Free a captive on the captor's word, whether or not a rescue has been claimed."""
    with writing(actor) as journal:
        board, captive, captor = _load_rescue(journal, captive, battle)
        journal.may.act_for(captor).require()
        text, side = f"{captive} was rescued from {captor}", board.side_of(captive.warband)
        with journal.entry(
            "release", text, warband=captor, fighter=captive, battle=battle
        ) as entry:
            change_status(entry, board.rosters, captive, Status.ACTIVE)
            if side and captive.key not in who_fought(board, side):
                bench(entry, board, captive, "Held captive until the rescue")
        swap_captives(journal, board)


def drop_claim(*, actor: Actor, captive: Fighter) -> None:
    """Drop a claimed rescue, which the captor denies or the owner takes back."""
    with writing(actor) as journal:
        captor, owner, (captive,), _ = load_captives(journal, [captive])
        if not captive.rescued_in_id:
            raise Refused(f"Nobody says that {captive} was rescued.")
        board = board_to_write(journal, captive.rescued_in_id)
        by = owner if owner.is_run_by(journal.member) else captor
        journal.may.act_for(by).require()
        text = f"{by} says that {captive} was not rescued"
        captive = board.rosters.fighters[captive.key]
        with journal.entry(
            "claim", text, warband=by, fighter=captive, battle=board.battle
        ) as entry:
            entry.set(captive, rescued_in=None)
        for warband in (captor, owner):
            journal.notify(warband.owner_id, text, journal.entries[-1].get_absolute_url())
        swap_captives(journal, board)


def _load_rescue(
    journal: Journal, captive: Fighter, battle: Battle
) -> tuple[Board, Fighter, Warband]:
    captor, _, (captive,), _ = load_captives(journal, [captive])
    board = board_to_write(journal, battle.pk)
    if problem := why_not_rescued(board, captive):
        raise Refused(problem)
    return board, board.rosters.fighters[captive.key], captor
