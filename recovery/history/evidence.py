"""When counts are too far from their odds to be luck. docs/record.md explains the method.

Each test is a fair bet that one face or result comes up more or less often than it should. With
fair dice, a stake spread over such bets reaches 100 times its size with a chance of at most 1 in
100 (Ville's inequality). Unlike a p-value's, that bound needs no large or fixed number of rolls,
which matters where one result calls for more rolls, and the page is read after every game.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, log, log1p
from statistics import fmean

FALSE_ALARMS = 0.01
FACES_SHARE = 0.8
"""The share of the stake that is on faces. The rest is on results."""
TILTS = (0, 0.5, 0.8, 1.25, 2, 5)
"""Each bet is that the odds of an outcome are really this many times what they should be."""
FEWEST_TO_JUDGE = 30


@dataclass
class OutcomeCount:
    label: str
    seen: int = 0
    expected: float = 0
    odd: bool = False


@dataclass
class Series:
    """The throws of one size of die, or the rolls on one table."""

    title: str
    outcomes: dict[str, OutcomeCount] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(outcome.seen for outcome in self.outcomes.values())

    @property
    def needed(self) -> int:
        return max(FEWEST_TO_JUDGE, 2 * len(self.outcomes))

    @property
    def enough(self) -> bool:
        return self.count >= self.needed

    @property
    def oddity(self) -> OutcomeCount | None:
        return next((outcome for outcome in self.outcomes.values() if outcome.odd), None)


def judge(faces: Sequence[Series], results: Sequence[Series]) -> None:
    """Mark the oddest outcome of each unusual series. Pass all of one player's series at once."""
    for kind, share in ((faces, FACES_SHARE), (results, 1 - FACES_SHARE)):
        judged = [series for series in kind if series.enough]
        for series in judged:
            count, outcomes = series.count, list(series.outcomes.values())
            winnings = [fmean(_bet(outcome, count, tilt) for tilt in TILTS) for outcome in outcomes]
            if fmean(winnings) * share / len(judged) >= 1 / FALSE_ALARMS:
                outcomes[winnings.index(max(winnings))].odd = True


def _bet(outcome: OutcomeCount, count: int, tilt: float) -> float:
    """What a stake of 1 on this outcome has become.

    Where the odds varied, using their mean understates the winnings.
    """
    if outcome.seen and not tilt:
        return 0
    gained = outcome.seen * log(tilt) if tilt else 0
    paid = count * log1p((tilt - 1) * outcome.expected / count)
    return exp(min(gained - paid, 500))
