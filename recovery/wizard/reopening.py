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
from recovery.wizard.playing_again import order_on_record, walk_steps
from recovery.wizard.step_outcomes import restate_outcomes
from recovery.wizard.taking_back import take_back

STEP_ACTIONS = ("roll", "choice", "step", "difference", "amend", "ruling")

Cuts = Mapping[int, int]
"""The number of the entry from which each step is voided, by the step's key."""


def standing_entries(board: Board) -> list[Entry]:
    """The battle's own entries that are not void, in order."""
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
    """Void steps from their cuts on, with the steps that rest on them. Returns the voided entries.

    What each step came to is kept in its side's `reopened` until it is done again.
    """
    entries, cuts = standing_entries(board), dict(cuts)
    optional_steps: list[Step] = []
    for side in board.sides:
        steps, planned = board.recovery_steps(side), order_on_record(board, side)
        if own := {step.key for step in steps if step.key in cuts}:
            resting = planned.starts.keys() - walk_steps(board, side, reopening=own).starts.keys()
            cuts |= {step.key: key_of(step.opened_id) for step in steps if step.key in resting}
        held = {
            step.slot: outcome_of(board, step)
            for step in steps
            if step.key in cuts and step.done and step.slot in planned.slots
        }
        entry.set(side, reopened=held | side.reopened)
        unplanned = (step for step in steps if step.slot not in planned.slots)
        optional_steps += (step for step in unplanned if not board.was_on_offer(step))
    cuts |= _resting_on_conditions(optional_steps, _from_cuts(entries, cuts))
    take_back(entry, board, voided := _from_cuts(entries, cuts), afresh)
    restate_outcomes(entry, board.campaign, voided)
    return voided


def _from_cuts(entries: list[Entry], cuts: Cuts) -> list[Entry]:
    """The entries that are at or after the cut of their step."""
    return [entry for entry in entries if entry.number >= cuts.get(step_in(entry) or 0, inf)]


def _resting_on_conditions(optional_steps: list[Step], voided: list[Entry]) -> Cuts:
    """The cuts for optional steps, such as surgery, whose injury is being voided."""
    giving = [
        entry
        for entry in voided
        if any(change.kind == "condition" for change in entry.data.changes)
    ]
    return {
        step.key: key_of(step.opened_id)
        for step in optional_steps
        for cause in giving
        if cause.data.fighter == key_of(step.fighter_id) and cause.pk < step.opened_id
    }
