"""The forced exchange between two warbands that hold each other's fighters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations

from campaign.journal import EntryDraft, Journal
from campaign.models import Entry, Fighter, Side, key_of
from campaign.services.status import change_status
from recovery.wizard.board import Board
from recovery.wizard.later_play import never_captured, status_changes
from recovery.wizard.musters import as_last_played, captives_at_muster, muster_of, outcome_of
from recovery.wizard.taking_back import rewinding, take_back
from rulesets.core.fighters import ON_THE_BOOKS, Status

Pair = tuple[Fighter, Fighter]


def freed_by(entry: Entry) -> list[int]:
    """The keys of the fighters whom a swap or a rescue brought home."""
    return [key for key, _ in entry.data.touches] or list(filter(None, [entry.data.fighter]))


def freeing_entries(board: Board) -> list[Entry]:
    """The battle's swaps and rescues that stand."""
    found = Entry.objects.filter(battle=board.battle, action__in=("swap", "release"), void=None)
    return list(found.order_by("pk"))


def swap_captives(journal: Journal, board: Board) -> None:
    """Swap the captives that two sides hold of each other, once both have rolled their injuries."""
    if not _has_swaps(board):
        return
    held = {key: key_of(row.captor_id) for key, row in board.rosters.fighters.items() if row.captor}
    if len(set(held.values())) < 2:
        return
    freed = {key for entry in freeing_entries(board) for key in freed_by(entry)}
    captives = {
        key: captor
        for key, captor in _captives(board).items()
        if held.get(key) == captor and key not in freed
    }
    rolling = {step.fighter_id for step in board.open_steps}
    for pair in _pairs(board, captives, lambda side: _has_rolled(board, side), []):
        if any(fighter.pk in rolling for fighter in pair):
            break
        with _swap(journal, board, pair) as entry:
            for fighter in pair:
                change_status(entry, board.rosters, fighter, Status.ACTIVE)


@contextmanager
def revising_swaps(journal: Journal, board: Board) -> Iterator[None]:
    """Wrap a change to a battle, and work the swaps out again if it changes who was captured.

    Only the record is written. `captures.py` carries it to today.
    """
    before = _confirmed_captives(board) if _has_swaps(board) else {}
    yield
    if board.corrected and _has_swaps(board) and (after := _confirmed_captives(board)) != before:
        _revise_swaps(journal, board, after)


def _revise_swaps(journal: Journal, board: Board, captives: dict[int, int]) -> None:
    """Void the swaps that these captives no longer call for, and record those that are missing."""
    every_swap = Entry.objects.filter(battle=board.battle, action="swap").order_by("pk")
    ever_swapped = [key for entry in every_swap for key in freed_by(entry)]
    standing = freeing_entries(board)
    rescued = {entry.data.fighter for entry in standing if entry.action == "release"}
    gone = rescued | (_home_before_the_rolls(board) - set(ever_swapped))
    captives = {key: captor for key, captor in captives.items() if key not in gone}
    pairs = list(_pairs(board, captives, lambda side: side.report_confirmed, ever_swapped))
    due = {fighter.key for pair in pairs for fighter in pair}
    swaps = [entry for entry in standing if entry.action == "swap"]
    if wrong := [entry for entry in swaps if not due.issuperset(freed_by(entry))]:
        text = f"Voided what no longer follows: {'; '.join(map(str, wrong))}"
        with rewinding(journal, board, text) as entry:
            take_back(entry, board, wrong, afresh=lambda *_: False)
    swapped = {key for entry in swaps if entry not in wrong for key in freed_by(entry)}
    rest = {key: captor for key, captor in captives.items() if key in due - swapped}
    for pair in _pairs(board, rest, lambda side: side.report_confirmed, ever_swapped):
        with _swap(journal, board, pair) as entry:
            entry.body.noted = True


def _home_before_the_rolls(board: Board) -> set[int]:
    """The keys of captives from earlier battles who were home too soon to be swapped."""
    confirmations = Entry.objects.filter(battle=board.battle, action="confirm").order_by("-pk")
    began = max({entry.data.warband: entry.pk for entry in confirmations}.values(), default=0)
    captives = [board.rosters.fighters[key] for key in captives_at_muster(board)]
    return {captive.key for captive in captives if never_captured(board, captive)} | {
        captive.key
        for captive in captives
        for change in status_changes(board.sides[0].battle, captive)
        if change.entry.pk < began and change.was[0] == Status.CAPTURED
    }


@contextmanager
def _swap(journal: Journal, board: Board, pair: Pair) -> Iterator[EntryDraft]:
    """Open the entry that records the swap of two fighters."""
    text = f"{pair[0]} and {pair[1]} were swapped, and are back with their own"
    with journal.entry("swap", text, battle=board.battle) as entry:
        for fighter in pair:
            entry.touch(fighter.key)
        yield entry


def _has_swaps(board: Board) -> bool:
    return bool(board.sides and board.game.captives and board.game.captives.swap)


def may_have_swaps(board: Board) -> bool:
    """True unless the board alone shows that its battle has had no swap."""
    if not _has_swaps(board):
        return False
    steps = (step for side in board.sides for step in board.recovery_steps(side))
    captors = {outcome_of(board, step).captor for step in steps} - {None}
    return board.corrected or len(captors | set(captives_at_muster(board).values())) > 1


def _has_rolled(board: Board, side: Side) -> bool:
    """True if the side has no injury left to roll that could lead to a capture."""
    owed = [line for line in board.lines_of(side) if line.casualty and not line.resolved]
    fighters = (board.rosters.fighters[key_of(line.fighter_id)] for line in owed)
    return side.finished or (
        side.report_confirmed and all(fighter.status not in ON_THE_BOOKS for fighter in fighters)
    )


def _captives(board: Board) -> dict[int, int]:
    """The captor's key, by the key of each fighter who is a captive before the battle's swaps."""
    return {
        fighter.key: fighter.captor
        for side in board.sides
        for fighter in as_last_played(board, side).fighters
        if fighter.captor and fighter.key in board.rosters.fighters
    }


def _confirmed_captives(board: Board) -> dict[int, int]:
    """The captives whose own side and captor have both confirmed their reports."""
    confirmed = {side.warband.key for side in board.sides if side.report_confirmed}
    return {
        key: captor
        for key, captor in _captives(board).items()
        if {captor, board.rosters.fighters[key].warband.key} <= confirmed
    }


def _pairs(
    board: Board, captives: dict[int, int], ready: Callable[[Side], bool], preferred: list[int]
) -> Iterator[Pair]:
    """Pair off the captives that each two `ready` sides hold of each other."""
    for one, other in combinations(filter(ready, board.sides), 2):
        ours, theirs = (
            _in_swap_order(
                board, of, [key for key in captives if captives[key] == by.warband.key], preferred
            )
            for by, of in ((one, other), (other, one))
        )
        # A rescue that waits to be confirmed comes first.
        if not any(captive.rescued_in_id == one.battle_id for captive in (*ours, *theirs)):
            yield from zip(ours, theirs, strict=False)


def _in_swap_order(
    board: Board, side: Side, keys: list[int], preferred: list[int]
) -> list[Fighter]:
    """The side's fighters among `keys`, in the order in which they are swapped.

    The most valuable go first, then the more experienced, then the earlier taken. In a correction,
    a tie goes the way that it first went, which is the order of `preferred`.
    """
    mustered = [
        fighter for fighter in muster_of(board, side).warband.fighters if fighter.key in keys
    ]
    rows, order = board.rosters.fighters, [*preferred, None]
    mustered.sort(
        key=lambda fighter: (
            -fighter.value,
            -fighter.experience,
            order.index(fighter.key if fighter.key in order else None),
            rows[fighter.key].since,
        )
    )
    return [rows[fighter.key] for fighter in mustered]
