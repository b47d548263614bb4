"""Making room for a casualty who is added after the steps that should have come later."""

from django.db import transaction

from campaign.journal import Journal, Refused
from campaign.journal.rewind import rewind
from campaign.models import Entry, Fighter, Side, key_of
from recovery.wizard.board import Board

PLAYED = ("roll", "choice", "step", "swap", "finish")


def comes_back(entry: Entry, battle_id: int) -> bool:
    """Whether playing a battle's steps again does over what this entry did."""
    return entry.battle_id == battle_id and entry.action in PLAYED


def make_room(journal: Journal, board: Board, side: Side, fighter: Fighter) -> bool:
    """Set aside their experience and the warband's income, to be replayed with the same dice.

    A player's tap must change nothing else. Returns False, having done nothing, if it would.
    """
    early = [
        step
        for step in board.steps_of(side.warband)
        if step.on_result and not step.line and step.fighter_id in (None, fighter.pk)
    ]
    if not early:
        return True
    plans = board.game.recovery(board.situation(side.warband), board.campaign.rules)
    today = {plan.slot: plan.facts for plan in plans}
    if any(
        today.get(step.slot) != step.snapshot["facts"]
        or step.rules_version_id != board.campaign.rules_version_id
        for step in early
    ):
        return False
    text = f"{fighter} was added as a casualty, so later steps are played again with the same dice"
    journal.flush()
    try:
        with (
            transaction.atomic(),
            journal.entry("rewind", text, warband=side.warband, battle=side.battle) as entry,
        ):
            entry.flags.append("late")
            voided = rewind(journal, entry, {key_of(step.opened_id) for step in early}, reroll=())
            if not all(comes_back(each, side.battle_id) for each in voided):
                raise Refused("Later entries rest on them.")
    except Refused:
        return False
    journal.flush()
    return True
