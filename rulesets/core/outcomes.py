"""What a step comes to, as a change that can be stored, compared and applied again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct, structs

from rulesets.core.effects import (
    Bargain,
    Effect,
    Lose,
    Pay,
    Remember,
    Rework,
    Stow,
    Track,
    Use,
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
    type: str = ""
    """A promotion, which follows from the experience."""
    bargains: tuple[Bargain, ...] = ()
    memo: dict[str, bool | int | str] = {}
    working: tuple[str, ...] = ()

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

    @property
    def results(self) -> "Outcome":
        return structs.replace(
            self, experience=0, counts={}, credits=0, type="", bargains=(), memo={}, working=()
        )

    def amended(self, was: "Outcome", now: "Outcome") -> "Outcome":
        """This outcome, with the difference between the amounts of `was` and `now` added."""
        return structs.replace(
            self,
            experience=self.experience + now.experience - was.experience,
            counts=_sum(self.counts, now.counts_since(was)),
            credits=self.credits + now.credits - was.credits,
            type=self.type if now.type == was.type else now.type,
            bargains=now.bargains,
            memo=now.memo,
            working=now.working,
        )

    def counts_since(self, was: "Outcome") -> dict[str, int]:
        return _sum(self.counts, {name: -change for name, change in was.counts.items()})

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
    uses = {use.item: use.gone for use in effects if isinstance(use, Use)}
    notes = (effect for effect in effects if isinstance(effect, Note))
    return Outcome(
        experience=after.experience - before.experience,
        credits=sum(pay.amount for pay in effects if isinstance(pay, Pay)),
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
        used=tuple(key for key, gone in uses.items() if gone),
        lost=tuple(effect.item for effect in effects if isinstance(effect, Lose)),
        stowed=tuple(effect.item.row_id for effect in effects if isinstance(effect, Stow)),
        reworked=tuple(effect for effect in effects if isinstance(effect, Rework)),
        working=tuple(note.text for note in notes if note.topic is Topic.WORKING),
        bargains=tuple(effect for effect in effects if isinstance(effect, Bargain)),
        memo={
            name: value
            for effect in effects
            if isinstance(effect, Remember)
            for name, value in effect.values.items()
        },
    )


def after_steps(
    game: Game, warband: Warband, outcomes: Sequence[tuple[int | None, Outcome]]
) -> Warband:
    """The warband with the outcomes applied in order, each to the fighter with its key."""
    if not outcomes:
        return warband
    fighters = {fighter.key: fighter for fighter in warband.fighters}
    for key, outcome in outcomes:
        if key in fighters:
            fighters[key] = outcome.applied(game, fighters[key])
    return replace(warband, fighters=tuple(fighters.values()))


def with_changed_territories(warband: Warband, outcomes: Iterable[Outcome]) -> Warband:
    """The warband's territories as a later battle sees them.

    The battle that changes a territory still counts it as it was.
    """
    now = {(work.to.key, work.was): work.to for outcome in outcomes for work in outcome.reworked}
    lands = tuple(now.get((land.key, land.row_id), land) for land in warband.territories)
    return replace(warband, territories=lands)
