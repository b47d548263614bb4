"""The chart of ratings, battle by battle."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.models import Side, Warband
from campaign.schema.values import COLOURS

LEFT, RIGHT, TOP, BOTTOM = 40, 330, 10, 130
MOST_CURVES = 8
FEWEST_POINTS = 3


@dataclass(frozen=True)
class Curve:
    warband: Warband
    hue: str
    points: str
    ratings: list[int]


@dataclass(frozen=True)
class RatingChart:
    curves: list[Curve]
    lowest: int
    highest: int
    battles: int


def rating_chart(warbands: Sequence[Warband], recent: Sequence[Side]) -> RatingChart | None:
    """Chart the leading warbands' ratings. Returns None until one has a curve worth drawing."""
    shown = {warband.pk: warband for warband in warbands[:MOST_CURVES]}
    sides = [side for side in recent if side.finished and side.warband_id in shown]
    sides.sort(key=lambda side: side.battle_id)
    battles = dict.fromkeys(side.battle_id for side in sides)
    order = {battle: column for column, battle in enumerate(battles, 1)}
    series: dict[int, list[tuple[int, int]]] = {}
    for side in sides:
        column = order[side.battle_id]
        series.setdefault(side.warband_id, [(column - 1, side.rating)])
        series[side.warband_id].append((column, side.rating_after))
    ratings = [rating for points in series.values() for _, rating in points]
    if all(len(points) < FEWEST_POINTS for points in series.values()) or len(set(ratings)) == 1:
        return None
    lowest, highest = min(ratings), max(ratings)

    def point(column: int, rating: int) -> str:
        x = LEFT + (RIGHT - LEFT) * column // len(order)
        return f"{x},{BOTTOM - (BOTTOM - TOP) * (rating - lowest) // (highest - lowest)}"

    curves: list[Curve] = []
    for pk in (pk for pk in shown if pk in series):
        taken = {curve.hue for curve in curves}
        hue = next(colour for colour in (shown[pk].hue, *COLOURS) if colour not in taken)
        points = " ".join(point(*pair) for pair in series[pk])
        curves.append(Curve(shown[pk], hue, points, [rating for _, rating in series[pk]]))
    return RatingChart(curves, lowest, highest, len(order))
