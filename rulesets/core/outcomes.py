"""What a step comes to, as a change that can be stored, compared and applied again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from msgspec import Struct, structs

from rulesets.core.effects import (
    Bargain,
    Effect,
    Rework,
    ToOthers,
    Track,
    apply,
)
from rulesets.core.fighters import Condition, Facts, Fighter, Warband
from rulesets.core.game import Game
from rulesets.core.notes import Note, Topic


class Outcome(Struct, frozen=True, omit_defaults=True):
    # Amounts: a correction adds the difference.
    experience: int = 0
    counts: dict[str, int] = {}
    """The change in each counted track."""
    credits: int = 0
    counters: dict[str, int] = {}
    """The change in each of the warband's counters."""
    type: str = ""
    """A promotion, which follows from the experience."""
    bargains: tuple[Bargain, ...] = ()
    memo: dict[str, bool | int | str] = {}
    working: tuple[str, ...] = ()
    others_before: tuple[Fighter, ...] = ()
    """The fighters in `others` as the step found them, by which it can be undone."""

    # Results: a correction that changes one has the step played again.
    conditions: tuple[Condition, ...] = ()
    tracks: dict[str, object] = {}
    status: str = ""
    captor: int | None = None
    disarmed: bool = False
    used: tuple[int, ...] = ()
    """The keys of the items that the step took from a stash."""
    lost: tuple[int, ...] = ()
    stowed: tuple[str, ...] = ()
    reworked: tuple[Rework, ...] = ()
    refitted: tuple[int, ...] = ()
    cost: int = 0
    forfeits: tuple[tuple[int, int], ...] = ()
    """The key of each other warband that was paid, and how much."""
    leader: int = 0
    """The key of a new leader."""
    enlisted: tuple[str, ...] = ()
    """The types of the fighters who joined."""
    others: tuple[tuple[int, "Outcome"], ...] = ()
    """What the step did to each fighter other than its own, after that fighter's key."""

    @property
    def results(self) -> "Outcome":
        return structs.replace(
            self,
            experience=0,
            counts={},
            credits=0,
            counters={},
            type="",
            bargains=(),
            memo={},
            working=(),
            others_before=(),
        )

    def amended(self, was: "Outcome", now: "Outcome") -> "Outcome":
        """This outcome, with the difference between the amounts of `was` and `now` added."""
        return structs.replace(
            self,
            experience=self.experience + now.experience - was.experience,
            counts=_sum(self.counts, now.counts_since(was)),
            credits=self.credits + now.credits - was.credits,
            counters=_sum(self.counters, now.counters_since(was)),
            type=self.type if now.type == was.type else now.type,
            bargains=now.bargains,
            memo=now.memo,
            working=now.working,
        )

    def counts_since(self, was: "Outcome") -> dict[str, int]:
        return _sum(self.counts, _negated(was.counts))

    def counters_since(self, was: "Outcome") -> dict[str, int]:
        return _sum(self.counters, _negated(was.counters))

    def undone(self, game: Game, fighter: Fighter, start: Fighter) -> Fighter:
        """The fighter with this outcome taken back. `start` is how they were before its step."""
        tracks = {name: start.tracks.get(name) for name in self.tracks}
        tracks |= game.add_counts(fighter.tracks, Outcome().counts_since(self))
        conditions = list(fighter.conditions)
        for condition in self.conditions:
            # A skill may have been named since.
            named = (condition.name, condition.label)
            if same := [had for had in conditions if (had.name, had.label) == named]:
                conditions.remove(same[-1])
        fighter = replace(
            apply(Track(tracks), fighter),
            experience=max(fighter.experience - self.experience, 0),
            cost=max(fighter.cost - self.cost, 0),
            type=start.type if self.type else fighter.type,
            conditions=tuple(conditions),
            items=start.items if self.disarmed or self.lost else fighter.items,
        )
        moved = fighter.status == self.status
        return replace(fighter, status=start.status, captor=start.captor) if moved else fighter

    def applied(self, game: Game, fighter: Fighter) -> Fighter:
        counts = game.add_counts(fighter.tracks, self.counts)
        return replace(
            apply(Track(self.tracks | counts), fighter),
            experience=max(fighter.experience + self.experience, 0),
            cost=max(fighter.cost + self.cost, 0),
            type=self.type or fighter.type,
            conditions=fighter.conditions + self.conditions,
            status=self.status or fighter.status,
            captor=self.captor if self.status else fighter.captor,
            items=tuple(
                item
                for item in fighter.items
                if item.key not in self.lost and (game.is_permanent(item) or not self.disarmed)
            ),
        )


def _negated(changes: Mapping[str, int]) -> dict[str, int]:
    return {name: -change for name, change in changes.items()}


def _sum(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    totals = {name: one.get(name, 0) + other.get(name, 0) for name in sorted({*one, *other})}
    return {name: total for name, total in totals.items() if total}


def outcome_between(
    game: Game, before: Fighter, after: Fighter, effects: Sequence[Effect]
) -> Outcome:
    changed: Facts = {
        name: after.tracks.get(name)
        for name in sorted({*before.tracks, *after.tracks})
        if before.tracks.get(name) != after.tracks.get(name)
    }
    counts = {
        name: (value or 0) - before.tracks.get(name, 0)
        for name, value in changed.items()
        if name in game.counts
    }
    moved = (after.status, after.captor) != (before.status, before.captor)
    notes = (effect for effect in effects if isinstance(effect, Note))
    return Outcome(
        experience=after.experience - before.experience,
        cost=after.cost - before.cost,
        type=after.type if after.type != before.type else "",
        # An outcome is stored again with each roll, and no rule reads a condition's text.
        conditions=tuple(
            replace(condition, text="") for condition in after.conditions[len(before.conditions) :]
        ),
        counts=counts,
        tracks={name: value for name, value in changed.items() if name not in game.counts},
        status=str(after.status) if moved else "",
        captor=after.captor if moved else None,
        disarmed=bool(before.items and not after.items),
        working=tuple(note.text for note in notes if note.topic is Topic.WORKING),
        **_recorded(effects),
        **_on_others(game, effects),
    )


def _recorded(effects: Sequence[Effect]) -> dict[str, Any]:
    """What the effects record of themselves, added up by the outcome's fields."""
    fields: dict[str, Any] = {}
    for effect in effects:
        for name, part in () if isinstance(effect, Note) else effect.recorded().items():
            if isinstance(part, dict) and name in fields:
                fields[name].update(part)
            else:
                fields[name] = fields[name] + part if name in fields else part
    if "used" in fields:
        fields["used"] = tuple(key for key, gone in fields["used"].items() if gone)
    if "counters" in fields:
        fields["counters"] = _sum(fields["counters"], {})
    return fields


def _on_others(game: Game, effects: Sequence[Effect]) -> dict[str, Any]:
    """The outcome for each of the other fighters that the effects reach, and how they began."""
    reached: dict[int, tuple[Fighter, list[Effect]]] = {}
    for effect in (effect for effect in effects if isinstance(effect, ToOthers)):
        for fighter in effect.fighters:
            reached.setdefault(fighter.key, (fighter, []))[1].append(effect.effect)
    others = []
    for key, (before, own) in reached.items():
        after = reduce(lambda fighter, effect: apply(effect, fighter), own, before)
        others.append((key, outcome_between(game, before, after, own)))
    began = (replace(before, base={}, conditions=()) for before, _ in reached.values())
    return {"others": tuple(others), "others_before": tuple(began)}


def after_steps(
    game: Game, warband: Warband, outcomes: Sequence[tuple[int | None, Outcome]]
) -> Warband:
    """The warband with the outcomes applied in order, each with the key of its step's fighter."""
    if not outcomes:
        return warband
    fighters = {fighter.key: fighter for fighter in warband.fighters}
    counters, leader = warband.counters, warband.leader
    for own, whole in outcomes:
        for key, outcome in ((own, whole), *whole.others):
            if key in fighters:
                fighters[key] = outcome.applied(game, fighters[key])
        if whole.counters:
            counters = add_counters(counters, whole.counters)
        leader = whole.leader or leader
    return replace(warband, fighters=tuple(fighters.values()), counters=counters, leader=leader)


def before_steps(
    game: Game, warband: Warband, outcomes: Sequence[tuple[Fighter, Outcome]]
) -> Warband:
    """The warband with the outcomes undone. They are in order, each with its step's fighter."""
    fighters, counters = {fighter.key: fighter for fighter in warband.fighters}, warband.counters
    for own, whole in reversed(outcomes):
        others = zip(whole.others_before, (other for _, other in whole.others), strict=False)
        for start, outcome in ((own, whole), *others):
            if start.key in fighters:
                fighters[start.key] = outcome.undone(game, fighters[start.key], start)
        counters = add_counters(counters, _negated(whole.counters))
    return replace(warband, fighters=tuple(fighters.values()), counters=counters)


def add_counters(counters: Mapping[str, int], changes: Mapping[str, int]) -> dict[str, int]:
    """A warband's counters after these changes. None goes below 0."""
    return {name: total for name, total in _sum(counters, changes).items() if total > 0}


def with_changed_territories(warband: Warband, outcomes: Iterable[Outcome]) -> Warband:
    """The warband's territories as a later battle sees them.

    The battle that changes a territory still counts it as it was.
    """
    now = {(work.to.key, work.was): work.to for outcome in outcomes for work in outcome.reworked}
    lands = tuple(now.get((land.key, land.row_id), land) for land in warband.territories)
    return replace(warband, territories=lands)
