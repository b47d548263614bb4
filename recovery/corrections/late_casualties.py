"""Making room for a casualty who is added after the steps that should have come later."""

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.journal.rewind import plan_rewind
from campaign.models import Entry, Fighter, Side, key_of
from recovery.wizard.board import Board
from recovery.wizard.situation import situation_of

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
    plans = board.game.recovery(situation_of(board, side.warband), board.campaign.rules)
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
        rewind = plan_rewind(
            journal.campaign, {key_of(step.opened_id) for step in early}, reroll=()
        )
    except Refused:
        return False
    if not all(comes_back(each, side.battle_id) for each in rewind.entries):
        return False
    with journal.entry("rewind", text, warband=side.warband, battle=side.battle) as entry:
        entry.body.flags.append("late")
        rewind.write(entry)
    journal.flush()
    return True
