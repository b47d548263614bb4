"""What goes along with a voided entry, and the changes that put its rows back.

An entry goes along when it writes or relies on a subject that a voided entry wrote. A subject is a
row's existence, the whole of an item, step or the like, or one field of anything else.

Fighters are taken more finely, so that a mistake in one battle does not undo their career. What is
counted, such as experience, is no subject: like a purse, it is added to, in any order. Any other
value is in the way only while voiding would leave it different, so a capture and its ransom go
together, and leave the fighter's later fate alone. A later battle's steps rest on its own muster,
so of all that only a fighter's status is in their way.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from campaign.journal.columns import model_of, values_of
from campaign.models import Campaign, Entry, Fighter, id_of
from campaign.schema.entries import Body, Change, Create, Part, Payment, Update
from rulesets.core.effects import Track, apply
from rulesets.core.fighters import Fighter as Tracked

WHOLE = {"item", "territory", "line", "step", "deal", "gift", "conquest"}
PARTS: dict[tuple[str, str], str] = {
    ("campaign", "day"): Part.DATE,
    ("side", "state"): Part.JOINING,
    ("side", "fixed"): Part.CONFIRMATION,
    ("battle", "over"): Part.ENDING,
    ("line", "resolved"): Part.RESOLUTION,
}
"""The fields that entries rely on by name."""
EXISTENCE = ""
TRACK = "tracks."
STATUS = ("status", "captor")
STEPS = ("roll", "choice", "step")

Subjects = set[tuple[int, str]]
Cell = tuple[int, str]
"""A fighter's key, and one of their fields or tracks."""


class Undoing:
    """Is shown each standing entry in turn, and told which of them are voided."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._counted = {"experience", *(TRACK + name for name in campaign.game.counts)}
        self._battle: int | None = None
        self._tainted: Subjects = set()
        self._changed_in: defaultdict[int, set[int | None]] = defaultdict(set)
        """By fighter, the battles whose voided entries changed them. None is outside any."""
        self._inverses: list[Update] = []
        self._counts: Counter[Cell] = Counter()
        self._cells: dict[Cell, tuple[Any, Any]] = {}
        """What each was before the voided entries, and what they made it."""
        self.purses: Counter[int] = Counter()
        """What must go back to each warband, or below zero come from it."""
        self.shortfalls: Counter[int] = Counter()
        """What the voided entries added to each side's."""

    def takes_along(self, body: Body) -> bool:
        def concerns_it(key: int) -> bool:
            battles = self._changed_in.get(key, set())
            return body.battle in battles if body.battle and body.action in STEPS else bool(battles)

        writes, reads = _subjects(body)
        cells = [(key, name) for key, part in reads if part == Part.STATUS for name in STATUS]
        cells += (
            (key, name)
            for (key, name), _, _ in _cells(body)
            if name in STATUS or (name != "since" and concerns_it(key))
        )
        return (
            not self._tainted.isdisjoint(writes | reads)
            or any(map(self._differs, cells))
            or any(part == Part.WHOLE and concerns_it(key) for key, part in reads)
        )

    def keep(self, body: Body) -> None:
        for cell, _, _ in _cells(body):
            self._cells.pop(cell, None)

    def void(self, body: Body) -> None:
        self._tainted |= _subjects(body)[0]
        self._battle = self._battle or body.battle
        for key, _ in body.touches:
            self._changed_in[key].add(body.battle)
        for cell, before, after in _cells(body):
            if cell[1] in self._counted:
                self._counts[cell] += (before or 0) - (after or 0)
            else:
                self._cells[cell] = self._cells.get(cell, (before,))[0], after
                self._changed_in[cell[0]].add(body.battle)
        for change in body.changes:
            if isinstance(change, Payment):
                self.purses[change.key] -= change.amount
            elif isinstance(change, Create):
                self._inverses.append(Update(change.kind, change.key, {"void": (False, True)}))
            elif _is_shortfall(change):
                before, after = change.pairs["shortfall"]
                self.shortfalls[change.key] += after - before
            elif change.kind != "fighter":
                pairs = {name: (after, before) for name, (before, after) in change.pairs.items()}
                self._inverses.append(Update(change.kind, change.key, pairs))

    def changes(self) -> list[Change]:
        """All but those to purses."""
        return [*self._fighters(), *reversed(self._inverses)]

    def _differs(self, cell: Cell) -> bool:
        before, after = self._cells.get(cell, (None, None))
        return bool(before != after)

    def _fighters(self) -> Iterator[Update]:
        campaign = self._campaign
        restored: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        for (key, name), (before, _) in self._cells.items():
            restored[key][name] = before
        for (key, name), change in self._counts.items():
            restored[key][name] = change
        rows = Fighter.with_void.in_bulk([id_of(campaign.pk, key) for key in restored])
        for key, cells in restored.items():
            now = values_of(rows[id_of(campaign.pk, key)])
            fields = {name: each for name, each in cells.items() if not name.startswith(TRACK)}
            tracks = {name.removeprefix(TRACK): cells[name] for name in cells if name not in fields}
            counts = {name: each for name, each in tracks.items() if name in campaign.game.counts}
            plain = {name: each for name, each in tracks.items() if name not in counts}
            fighter = apply(Track(plain), Tracked(tracks=now["tracks"]))
            counted = campaign.game.add_counts(fighter.tracks, counts, self._battle)
            fields["tracks"] = apply(Track(counted), fighter).tracks
            fields["experience"] = max(0, now["experience"] + fields.get("experience", 0))
            if pairs := {name: (now[name], to) for name, to in fields.items() if now[name] != to}:
                yield Update("fighter", key, pairs)


def _is_shortfall(change: Update) -> bool:
    return "shortfall" in change.pairs


def _cells(body: Body) -> Iterator[tuple[Cell, Any, Any]]:
    for change in body.changes:
        if isinstance(change, Update) and change.kind == "fighter":
            for name, (before, after) in change.pairs.items():
                if name != "tracks":
                    yield (change.key, name), before, after
                    continue
                for track in sorted({*before, *after}):
                    if before.get(track) != after.get(track):
                        yield (change.key, TRACK + track), before.get(track), after.get(track)


def _subjects(body: Body) -> tuple[Subjects, Subjects]:
    writes: Subjects = set()
    reads: Subjects = set(body.relies)
    for change in body.changes:
        kind, key = change.kind, change.key
        if isinstance(change, Create):
            writes |= {(key, EXISTENCE), (key, Part.WHOLE)}
            if kind == "answer":
                writes.add((change.values["step"], Part.WHOLE))
        else:
            reads.add((key, EXISTENCE))
        for name, value in () if isinstance(change, Payment) else change.values.items():
            if isinstance(change, Update) and kind != "fighter" and not _is_shortfall(change):
                writes.add((key, PARTS.get((kind, name), Part.WHOLE if kind in WHOLE else name)))
            if model_of(kind)._meta.get_field(name).related_model not in (None, Entry):
                reads.add((value, EXISTENCE))
    return writes, reads
