"""The items and recruits that a step brings. If it is played again, they are the same ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from campaign.journal import EntryDraft
from campaign.journal.net_changes import load_row
from campaign.models import Entry
from campaign.schema.entries import Create
from campaign.services.enlisting import enlist, free_name, stand_in_name, with_a_group
from campaign.services.equipment import create_item
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.earlier_answers import subject_of
from recovery.wizard.planning import Task
from rulesets.core.effects import Effect, Enlist, Stow
from rulesets.core.groups import stem_of


def stow(
    entry: EntryDraft, board: Board, task: Task, find: Stow, earlier: Sequence[Effect]
) -> None:
    """Put a found item in the stash. If found before, it is the same one, even if sold or used."""
    row_id = find.item.row_id
    nth = sum(isinstance(other, Stow) and other.item.row_id == row_id for other in earlier)
    row = _made_before(board, task, "item", row_id, nth)
    row = row or create_item(entry, task.warband, None, find.item)
    if row.void:
        entry.set(row, void=False, cost=find.item.cost)  # Its worth may have been rolled afresh.
    if row.warband_id == task.warband.pk and not row.gone:
        board.rosters.hold(row)


def enlist_recruit(
    entry: EntryDraft, board: Board, task: Task, recruit: Enlist, earlier: Sequence[Effect]
) -> str:
    """Add a recruit to the warband, unless they have stayed since the step was last played."""
    rosters, warband, fighter = board.rosters, task.warband, recruit.fighter
    nth = sum(isinstance(other, Enlist) and other.fighter.type == fighter.type for other in earlier)
    row = _made_before(board, task, "fighter", fighter.type, nth)
    if row is None:
        today = rosters.warband(warband)
        fighter = with_a_group(rosters.rules, today, fighter)
        mates = [man for man in today.members if fighter.group and man.group == fighter.group]
        name, kind = fighter.name, rosters.rules.type_of(fighter)
        if mates:
            name = free_name(today, stem_of(mates[0].name))
        elif name == kind.short_name:
            name = stand_in_name(today, kind)
        row = enlist(entry, rosters, warband, replace(fighter, name=name))
    return f"{row} joins the {board.game.words.warband}"


def _made_before(board: Board, task: Task, kind: str, row_id: str, nth: int) -> Any:
    """The nth row with this id or type that the step made when it was played before, if any.

    A recruit who was taken back is left out, since their group may have changed meanwhile.
    """
    if not board.corrected:
        return None
    steps = Step.with_void.filter(side=board.side_of(task.warband))
    own = {step.key for step in steps if subject_of(step) == subject_of(task.step or task.plan)}
    rows = [
        load_row(board.campaign.pk, kind, change.key)
        for source in Entry.objects.filter(battle=board.battle).order_by("pk")
        if any(change.kind == "step" and change.key in own for change in source.data.changes)
        for change in source.data.changes
        if isinstance(change, Create) and change.kind == kind and _id_of(change) == row_id
    ]
    rows = [row for row in rows if not (row.void and kind == "fighter")]
    return rows[nth] if nth < len(rows) else None


def _id_of(made: Create) -> str:
    """The id of a new item, or that of a new fighter's type."""
    return str(made.values.get("type") or made.values.get("kept_id") or made.values["name"])
