"""Voiding a battle's own entries, and taking back from today's rows as much as is still there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from campaign.journal import EntryDraft, Journal
from campaign.journal.net_changes import (
    Pairs,
    is_as_left,
    load_row,
    load_rows,
    net_changes,
    net_counts,
    net_payments,
    pairs_of,
    put_back,
)
from campaign.journal.purses import add_or_reclaim, pay_or_reclaim
from campaign.journal.rewind import Afresh, mark_void
from campaign.models import Condition, Entry, Fighter, Item, Side, key_of
from campaign.queries.roster_rows import condition_value
from campaign.schema.entries import Change, Create
from recovery.history.wording import not_taken_back
from recovery.wizard.board import Board
from recovery.wizard.effects import adjust_tracks
from recovery.wizard.late_joiners import group_to_return_to
from recovery.wizard.later_play import (
    find_overtaken,
    note_overtaken,
    overtaken_tracks,
    status_changes,
)
from recovery.wizard.loading import reload
from rulesets.core.fighters import GROUP, ON_THE_BOOKS, Status
from rulesets.core.game import EXPERIENCE, OVERDRAWN, RECORDS

BATTLE_ROWS = ("battle", "side", "line", "conquest", "step", "answer")
SHARED_ROWS = ("muster", "deal", "warband")
"""The kinds of row that other standing entries may have changed since."""
RUNNING_TOTALS = ("shortfall", "shortfalls", "counters", "reopened", "corrected")
"""Fields that no single entry owns."""


@contextmanager
def rewinding(journal: Journal, board: Board, text: str = "", **more: Any) -> Iterator[EntryDraft]:
    """Open an entry that voids some of a battle's entries, and reload the board afterwards."""
    with journal.entry("rewind", text, battle=board.battle, **more) as entry:
        entry.set(board.sides[0].battle, corrected=True)
        board.cache.overtaken.clear()
        yield entry
    reload(board)


def take_back(entry: EntryDraft, board: Board, voided: Sequence[Entry], afresh: Afresh) -> None:
    """Void these entries, which are in order. Who is held captive is left to `captures.py`."""
    mark_void(entry, voided, afresh)
    _take_back_rows(entry, board, voided)
    _take_back_fighters(entry, board, voided)
    _take_back_successions(entry, board, voided)
    kept = _take_back_recruits(entry, board, voided)
    _take_back_conditions(entry, board, voided, kept)
    changes = (pair for pair in _latest_first(voided) if _made_for(pair[1]) not in kept)
    return_belongings(entry, changes)
    _take_back_money(entry, board, voided)
    _take_back_counters(entry, board, voided)


def _take_back_rows(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> None:
    """Reverse these entries' changes to the battle's own rows, musters, deals and leaders."""
    changes = net_changes(voided)
    wanted = [(kind, key) for kind, key in changes if kind in (*BATTLE_ROWS, *SHARED_ROWS)]
    rows = load_rows(board.campaign.pk, wanted)
    for kind, key in reversed(wanted):
        row, pairs = rows[key], changes[kind, key]
        own = {name: pairs[name] for name in pairs if name not in RUNNING_TOTALS}
        if "void" in pairs:
            entry.set(row, void=True)
        elif kind in BATTLE_ROWS or is_as_left(row, own):
            put_back(entry, row, own)


def _take_back_successions(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> None:
    """Give the lead back to one who was not lost after all, even from the heir of an heir."""
    changes, rules = net_changes(voided), board.rosters.rules
    for side in board.sides:
        was, _ = changes.get(("warband", side.warband.key), {}).get("leader", (None, None))
        if not (was and (row := load_row(board.campaign.pk, "warband", side.warband.key)).leader):
            continue
        former = load_row(board.campaign.pk, "fighter", was)
        if former.status in ON_THE_BOOKS and not rules.type_by_id(row.leader.type).leads:
            entry.set(row, leader=former)


def _take_back_recruits(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> set[int]:
    """Void the fighters that these entries enlisted, and return the keys of any who stay.

    One stays who has been on the books for a later battle, or has since been given something.
    """
    kept, given = set(), {change.key for _, change in _latest_first(voided)}
    for _, change in _latest_first(voided):
        if isinstance(change, Create) and change.kind == "fighter":
            row = load_row(board.campaign.pk, "fighter", change.key)
            is_known = Side.objects.filter(warband=row.warband_id, muster__gt=row.pk).exists()
            has_more = any(item.key not in given for item in row.items.filter(gone=""))
            if is_known or has_more or row.since or row.steps.exists() or row.warband.leader == row:
                entry.remark(f"{row} has been with {row.warband} since, and stays")
                kept.add(row.key)
            else:
                entry.set(row, void=True)
    return kept


def _made_for(change: Change) -> int | None:
    """The key of the fighter for whom a change makes a new row, if it does."""
    return change.values.get("fighter") if isinstance(change, Create) else None


def _take_back_fighters(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> None:
    changes: defaultdict[Fighter, list[tuple[Entry, Pairs]]] = defaultdict(list)
    for source, change in _latest_first(voided):
        if change.kind == "fighter":
            known = board.rosters.fighters.get(change.key)
            fighter = known or load_row(board.campaign.pk, "fighter", change.key)
            changes[fighter].append((source, pairs_of(change)))
    find_overtaken(board, changes)
    for fighter, own in changes.items():
        _take_back_tracks(entry, board, fighter, [pairs for _, pairs in own])
        _take_back_fate(entry, board, fighter, own)


def _latest_first(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Change]]:
    return ((entry, change) for entry in entries[::-1] for change in entry.data.changes[::-1])


def _take_back_tracks(
    entry: EntryDraft, board: Board, fighter: Fighter, changes: list[Pairs]
) -> None:
    """Reverse these changes to a fighter's experience, tracks, cost, type and rescue."""
    sums: Counter[str] = Counter()
    tracks: dict[str, Any] = {}
    for pairs in changes:
        before, after = (dict(state) for state in pairs.get("tracks", ({}, {})))
        before[EXPERIENCE], after[EXPERIENCE] = pairs.get("experience", (0, 0))
        owed, owes = before.pop(OVERDRAWN, {}), after.pop(OVERDRAWN, {})
        for name in (EXPERIENCE, *board.game.counts):
            account = f"{board.sides[0].battle.key}:{name}"
            sums[name] += before.pop(name, 0) - after.pop(name, 0)
            sums[name] += owes.get(account, 0) - owed.get(account, 0)
        changed = (name for name in before | after if before.get(name) != after.get(name))
        tracks |= {name: before.get(name) for name in changed}
        if cost := pairs.get("cost"):
            entry.set(fighter, cost=max(fighter.cost + cost[0] - cost[1], 0))
        for name in pairs.keys() & {"type", "rescued_in"}:
            if "status" not in pairs and is_as_left(fighter, {name: pairs[name]}):
                put_back(entry, fighter, {name: pairs[name]})
    if tracks.get(GROUP) and GROUP not in fighter.tracks:
        tracks[GROUP] = group_to_return_to(board, fighter, tracks[GROUP])
    was = fighter.tracks
    adjust_tracks(entry, board, fighter, sums, tracks)
    if board.game.calendar.is_kept and fighter.tracks != was:
        entry.retract(fighter.get_absolute_url())


def _take_back_fate(
    entry: EntryDraft, board: Board, fighter: Fighter, changes: list[tuple[Entry, Pairs]]
) -> None:
    """Bring back a fighter who did not die or leave after all, unless more has befallen them."""
    for source, pairs in changes:
        if "status" not in pairs or pairs["status"][1] in ON_THE_BOOKS:
            continue
        if fighter.since != source.number:
            note_overtaken(entry, fighter)
            continue
        earlier = status_changes(board.sides[0].battle, fighter)[-2:-1]
        whole = net_changes([source])["fighter", fighter.key]
        names = ("status", "captor", "since", "talks_over")
        put_back(entry, fighter, {name: whole[name] for name in names if name in whole})
        if fighter.captor and (fighter.captor.disbanded or (earlier and earlier[0].in_the_battle)):
            entry.set(fighter, status=Status.ACTIVE, captor=None, since=entry.number)
        entry.retract(fighter.get_absolute_url())


def _take_back_conditions(
    entry: EntryDraft, board: Board, voided: Sequence[Entry], recruits: set[int]
) -> None:
    """Void the conditions that these entries gave, and any left over from an earlier void.

    A record, such as a wound's level, is left while later play has overtaken it. So is what
    the `recruits` who stay came with.
    """
    causes = {source.pk for source in voided}
    concerned = {source.data.fighter for source in voided}
    given = Condition.objects.filter(cause__battle=board.battle).select_related("fighter__warband")
    stale = set(given.filter(cause__void__isnull=False).values_list("pk", flat=True))
    for row in (row for row in given.order_by("pk") if row.fighter.key not in recruits):
        if row.cause_id in causes or (row.pk in stale and row.fighter.key in concerned):
            is_record = board.game.kind_of(condition_value(row)).group == "record"
            if is_record and RECORDS in overtaken_tracks(board, row.fighter):
                note_overtaken(entry, row.fighter)
            else:
                entry.set(row, void=True)


def return_belongings(entry: EntryDraft, changes: Iterable[tuple[Entry, Change]]) -> None:
    """Reverse those of these changes that moved an item or a territory, if it is still there."""
    for source, change in changes:
        if change.kind not in ("item", "territory"):
            continue
        row, pairs = load_row(source.campaign_id, change.kind, change.key), pairs_of(change)
        if pairs.keys() == {"labourers"}:
            before, after = pairs["labourers"]
            entry.set(row, labourers=max(row.labourers + before - after, 0))
            continue
        if not is_as_left(row, pairs) or (isinstance(row, Item) and _has_left(row, pairs, source)):
            entry.remark(not_taken_back(str(row)))
            continue
        put_back(entry, row, pairs)
        if isinstance(row, Item) and not (row.gone or row.void):
            bearer = row.fighter
            keeps = bearer and bearer.status in ON_THE_BOOKS and bearer.warband_id == row.warband_id
            entry.set(row, fighter=bearer if keeps else None)


def _has_left(item: Item, pairs: Pairs, source: Entry) -> bool:
    """True if the item has gone from the warband in a way that this change does not explain."""
    if item.gone:
        return "gone" not in pairs
    return "warband" not in pairs and key_of(item.warband_id) != source.data.warband


def _take_back_money(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> None:
    """Reverse each side's payments in these entries, allowing for what it could not pay."""
    paid = net_payments(voided)
    for side in board.sides:
        shortfalls = (
            pairs_of(change).get("shortfall")
            for _, change in _latest_first(voided)
            if change.key == side.key
        )
        unpaid = sum(after - before for before, after in filter(None, shortfalls))
        back = unpaid - paid[side.warband.key]
        entry.details += pay_or_reclaim(entry, side, back, board.game.words.money)
    for key in sorted(paid.keys() - {side.warband.key for side in board.sides}):
        payee = load_row(board.campaign.pk, "warband", key)
        entry.pay(payee, -min(paid[key], payee.credits))


def _take_back_counters(entry: EntryDraft, board: Board, voided: Sequence[Entry]) -> None:
    """Reverse what these entries added to each side's counters, as with money."""
    added, unpaid = net_counts(voided, "counters"), net_counts(voided, "shortfalls")
    for side in board.sides:
        back = unpaid[side.key]
        back.subtract(added[side.warband.key])
        for name, amount in back.items():
            entry.details += add_or_reclaim(entry, side, board.game.counters[name], amount)
