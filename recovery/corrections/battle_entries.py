"""Which of a battle's own entries go when one of them is voided. No other entry ever does."""

from campaign.errors import Refused
from campaign.journal import EntryDraft
from campaign.journal.net_changes import net_changes, pairs_of
from campaign.journal.rewind import Afresh
from campaign.models import Battle, Entry, Side, key_of
from recovery.wizard.board import Board
from recovery.wizard.reopening import Cuts, reopen_steps, standing_entries, step_in
from recovery.wizard.taking_back import take_back


def void_in_battle(
    entry: EntryDraft, board: Board, target: Entry | Battle, afresh: Afresh
) -> list[Entry]:
    """Void an entry with what rests on it, or a battle's whole recovery. Return the entries."""
    if isinstance(target, Battle):
        return _void_recovery(entry, board, board.sides, afresh)
    if target.action == "confirm":
        sides = [side for side in board.sides if side.warband.key == target.data.warband]
        return _void_recovery(entry, board, sides, afresh)
    if key := step_in(target):
        step = next(step for step in board.steps if step.key == key)
        # Nobody can go on with half a step in a battle that was called off.
        first = key_of(step.opened_id) if board.sides[0].battle.called_off else target.number
        return reopen_steps(entry, board, {key: first}, afresh)
    standing = standing_entries(board)
    to_void = _with_later_versions(target, standing)
    _require_nothing_rolled_on(board, to_void)
    benchings = _later_benchings(to_void, standing)
    if benchings and board.sides[0].battle.over:
        raise Refused("A briefing roll has since kept one of those fighters out. Void that first.")
    reopened = reopen_steps(entry, board, benchings, afresh) if benchings else []
    take_back(entry, board, to_void, afresh)
    return [*to_void, *reopened]


def _void_recovery(
    entry: EntryDraft, board: Board, sides: list[Side], afresh: Afresh
) -> list[Entry]:
    """Void all that these sides have rolled, which reopens their reports."""
    steps = {step.key for side in sides for step in board.recovery_steps(side)}
    warbands = {side.warband.key for side in sides}
    to_void = [
        standing
        for standing in standing_entries(board)
        if step_in(standing) in steps
        or (standing.action in ("confirm", "finish") and standing.data.warband in warbands)
    ]
    if not to_void:
        raise Refused(f"Nothing has been rolled after that {board.game.words.battle}.")
    for side in sides:
        entry.set(side, reopened={})
    take_back(entry, board, to_void, afresh)
    return to_void


def _with_later_versions(target: Entry, entries: list[Entry]) -> list[Entry]:
    """Return `target`, and the later entries that changed the same parts of the report."""
    to_void, parts = [target], _changed_parts(target)
    for later in entries:
        if later.pk > target.pk and later.action != "rewind" and not step_in(later):
            touched = _changed_parts(later)
            named = {key for key, _ in (*touched, *later.data.relies)}
            if touched & parts or any((key, "void") in parts for key in named):
                to_void.append(later)
                parts |= touched
    return to_void


def _later_benchings(to_void: list[Entry], entries: list[Entry]) -> Cuts:
    """Return the steps that have since barred a fighter on these entries' lines.

    The bar would go with the line, so such a step is played again while the briefing is open.
    """
    lines = {key for kind, key in net_changes(to_void) if kind == "line"}
    return {
        step: to_void[0].number
        for later in entries
        if later.pk > to_void[0].pk and (step := step_in(later))
        for change in later.data.changes
        if change.key in lines and "barred" in pairs_of(change)
    }


def _changed_parts(entry: Entry) -> set[tuple[int, str]]:
    """Return the key and field of all that an entry changed. A line or conquest counts whole."""
    return {
        (change.key, "void" if change.kind in ("line", "conquest") else name)
        for change in entry.data.changes
        for name in pairs_of(change)
        if change.kind not in ("fighter", "item", "territory") and name != "began"
    }


def _require_nothing_rolled_on(board: Board, to_void: list[Entry]) -> None:
    changes, begun = net_changes(to_void), {step.side_id for step in board.steps}
    ends_it = "over" in changes.get(("battle", board.sides[0].battle.key), ())
    if ends_it and any(side.report_confirmed for side in board.sides):
        raise Refused("Dice have been rolled on that. Correct the result instead.")
    for side in board.sides:
        changed = changes.get(("side", side.key), {})
        if "void" in changed:
            raise Refused(f"Say that {side} did not play instead.")
        if "report_confirmed" in changed or (
            "state" in changed and (side.report_confirmed or side.pk in begun)
        ):
            raise Refused(f"{side} has rolled on that. Void its rolls first.")
