"""What a step comes to, as a change that can be stored, compared and applied again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import Struct, structs

from rulesets.core.effects import EARNED, Effect, Pay, Track, Use, apply
from rulesets.core.fighters import Condition, Facts, Fighter, Warband
from rulesets.core.game import Game


class Outcome(Struct, frozen=True, omit_defaults=True):
    # Amounts: a correction adds the difference.
    experience: int = 0
    earned: int = 0
    """As much of that experience as counts towards advances."""
    credits: int = 0
    type: str = ""
    """A promotion, which follows from the experience."""

    # Results: a correction that changes one has the step played again.
    conditions: tuple[Condition, ...] = ()
    counts: dict[str, int] = {}
    """By how much each counted track changed."""
    tracks: dict[str, object] = {}
    status: str = ""
    captor: int | None = None
    disarmed: bool = False
    used: tuple[int, ...] = ()
    """The keys of the items that it took from a stash."""

    @property
    def results(self) -> "Outcome":
        return structs.replace(self, experience=0, earned=0, credits=0, type="")

    def amended(self, was: "Outcome", now: "Outcome") -> "Outcome":
        """With the difference between the amounts of those two."""
        return structs.replace(
            self,
            experience=self.experience + now.experience - was.experience,
            earned=self.earned + now.earned - was.earned,
            credits=self.credits + now.credits - was.credits,
            type=self.type if now.type == was.type else now.type,
        )

    def applied(self, game: Game, fighter: Fighter) -> Fighter:
        counts = game.add_counts(fighter.tracks, {**self.counts, EARNED: self.earned})
        return replace(
            apply(Track(self.tracks | counts), fighter),
            experience=max(fighter.experience + self.experience, 0),
            type=self.type or fighter.type,
            conditions=fighter.conditions + self.conditions,
            status=self.status or fighter.status,
            captor=self.captor if self.status else fighter.captor,
            items=() if self.disarmed else fighter.items,
        )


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
    uses = {each.item: each.gone for each in effects if isinstance(each, Use)}
    return Outcome(
        experience=after.experience - before.experience,
        earned=counts.pop(EARNED, 0),
        credits=sum(each.amount for each in effects if isinstance(each, Pay)),
        type=after.type if after.type != before.type else "",
        conditions=after.conditions[len(before.conditions) :],
        counts=counts,
        tracks={name: value for name, value in changed.items() if name not in game.counts},
        status=str(after.status) if moved else "",
        captor=after.captor if moved else None,
        disarmed=bool(before.items and not after.items),
        used=tuple(key for key, gone in uses.items() if gone),
    )


def after_steps(
    game: Game, warband: Warband, outcomes: Iterable[tuple[int | None, Outcome]]
) -> Warband:
    """The outcomes are in order, each with the key of its fighter."""
    fighters = {fighter.key: fighter for fighter in warband.fighters}
    for key, outcome in outcomes:
        if key in fighters:
            fighters[key] = outcome.applied(game, fighters[key])
    return replace(warband, fighters=tuple(fighters.values()))
