"""A check against a characteristic, rolled the way that the campaign chose."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from rulesets.core.dice import Dice
from rulesets.core.questions import Odds, Reading, Roll, span_of
from rulesets.core.runner import Scene


@dataclass(frozen=True, kw_only=True)
class Check(Roll):
    """A check that passes when every die does: one die, or two with disadvantage."""

    stat: str
    value: int
    to_reach: int | None
    outcomes: tuple[str, str] = ("Passed", "Failed")

    @property
    def takes_modifier(self) -> bool:
        return True

    @property
    def target(self) -> str:
        value = self.value + self.modifier
        if self.to_reach is None:
            return f"{value} or under ({self.stat})"
        return f"{self.to_reach - value} or over ({self.stat} {value}, to reach {self.to_reach})"

    def passes(self, face: int) -> bool:
        value = self.value + self.modifier
        return face <= value if self.to_reach is None else face + value >= self.to_reach

    def read(self, faces: Sequence[int]) -> Reading:
        if all(map(self.passes, faces)):
            return Reading(1, "pass", self.outcomes[0])
        return Reading(0, "fail", self.outcomes[1])

    def odds(self) -> list[Odds]:
        passing, failing = self._faces(passing=True), self._faces(passing=False)
        chance = Fraction(len(passing), self.dice.kind) ** self.dice.count
        both, either = ("both ", "either ") if self.dice.count > 1 else ("", "")
        return [
            Odds("pass", self.outcomes[0], both + span_of(passing) if passing else "", chance),
            Odds(
                "fail", self.outcomes[1], either + span_of(failing) if failing else "", 1 - chance
            ),
        ]

    def _faces(self, *, passing: bool) -> list[int]:
        return [face for face in range(1, self.dice.kind + 1) if self.passes(face) == passing]


@dataclass(frozen=True, kw_only=True)
class Handful(Check):
    """Many checks at once. The result is how many pass."""

    def read(self, faces: Sequence[int]) -> Reading:
        passed = sum(map(self.passes, faces))
        return Reading(passed, str(passed), f"{passed} healed")

    def odds(self) -> list[Odds]:
        chance, count = Fraction(len(self._faces(passing=True)), self.dice.kind), self.dice.count
        return [
            Odds(
                str(passed),
                f"{passed} healed",
                f"{passed} pass",
                comb(count, passed) * chance**passed * (1 - chance) ** (count - passed),
            )
            for passed in range(count + 1)
        ]


def check(
    scene: Scene,
    stat: str,
    key: str,
    purpose: str,
    outcomes: tuple[str, str],
    *,
    value: int | None = None,
    disadvantage: bool = False,
) -> Check:
    """A check of the fighter's own characteristic, or of somebody else's `value`."""
    return Check(
        key=key,
        purpose=purpose,
        dice=Dice(2 if disadvantage else 1, scene.rules["check_die"]),
        hint="Disadvantage: both dice must pass." if disadvantage else "",
        stat=scene.rules.game.stats[stat].long,
        value=scene.stat(stat) if value is None else value,
        to_reach=scene.rules["check_target"],
        outcomes=outcomes,
    )


def healing(scene: Scene, points: int) -> Handful:
    return Handful(
        key="damage",
        purpose="Healing damage",
        dice=Dice(points, scene.rules["check_die"]),
        hint="One die for each point of damage. Each pass removes a point.",
        stat="Toughness",
        value=scene.stat("toughness"),
        to_reach=scene.rules["check_target"],
    )
