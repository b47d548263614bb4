"""Voiding a battle's steps from some answer on, so that their questions are asked again."""

from collections.abc import Mapping
from math import inf

from campaign.journal import EntryDraft
from campaign.journal.rewind import Afresh
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Entry, key_of
from campaign.schema.entries import Create
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.musters import outcome_of
from recovery.wizard.playing_again import go_through
from recovery.wizard.step_outcomes import restate_outcomes
from recovery.wizard.taking_back import take_back

STEP_ACTIONS = ("roll", "choice", "step", "difference", "amend", "ruling")

Cuts = Mapping[int, int]
"""By each step's key, the number of the entry from which it is voided."""


def standing_entries(board: Board) -> list[Entry]:
    found = Entry.objects.filter(battle=board.battle, void=None).order_by("pk")
    return [entry for entry in found if is_part_of_a_battle(entry.data)]


def step_in(entry: Entry) -> int | None:
    """The key of the step that an entry played, corrected or closed."""
    for change in entry.data.changes if entry.action in STEP_ACTIONS else ():
        if change.kind == "step":
            return change.key
        if isinstance(change, Create) and change.kind == "answer":
            return int(change.values["step"])
    return None


def reopen_steps(entry: EntryDraft, board: Board, cuts: Cuts, afresh: Afresh) -> list[Entry]:
    """Returns the entries that it voids. What each step came to is kept until it is done again."""
    entries, cuts = standing_entries(board), dict(cuts)
    offers: list[Step] = []
    for side in board.sides:
        steps = board.steps_after(side)
        planned, standing = go_through(board, side), go_through(board, side, reopening=cuts.keys())
        for step in steps:
            if step.key in planned.starts and step.key not in standing.starts:
                cuts[step.key] = key_of(step.opened_id)
        held = {
            step.slot: outcome_of(board, step)
            for step in steps
            if step.key in cuts and step.done and step.slot in planned.slots
        }
        entry.set(side, reopened=held | side.reopened)
        offers += (step for step in steps if step.slot not in planned.slots)
    cuts |= _resting_on_conditions(offers, _from_cuts(entries, cuts))
    take_back(entry, board, doomed := _from_cuts(entries, cuts), afresh)
    restate_outcomes(entry, board.campaign, doomed)
    return doomed


def _from_cuts(entries: list[Entry], cuts: Cuts) -> list[Entry]:
    return [each for each in entries if each.number >= cuts.get(step_in(each) or 0, inf)]


def _resting_on_conditions(offers: list[Step], doomed: list[Entry]) -> Cuts:
    """An offer that was taken up, such as surgery, goes with the injury that it was for."""
    giving = [each for each in doomed if any(c.kind == "condition" for c in each.data.changes)]
    return {
        step.key: key_of(step.opened_id)
        for step in offers
        for cause in giving
        if cause.data.fighter == key_of(step.fighter_id) and cause.pk < step.opened_id
    }
