"""Battles as lists show them: the latest played first, each with who won and how far it has got."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaign.models import Battle, Side
from recovery.battles.stages import all_finished
from recovery.wizard.report_lines import describe_result

PAGE = 30
LATEST_FIRST = ("-date", "-pk")
SIDES = (
    Side.objects.select_related("battle", "warband")
    .only(
        *(
            "state",
            "result",
            "fled",
            "finished",
            "rating",
            "rating_after",
        ),
        *("warband__name", "warband__outside"),
        *(f"battle__{name}" for name in ("title", "scenario", "date", "over", "called_off")),
    )
    .order_by("pk")
)


class Listed(NamedTuple):
    battle: Battle
    sides: list[Side]
    """Those that played."""

    @property
    def result(self) -> str:
        return "" if self.battle.called_off else describe_result(self.sides)

    @property
    def stage(self) -> str:
        """Empty once it is finished."""
        stages = {
            "Called off": self.battle.called_off,
            "": all_finished(self.sides),
            "Recovering": self.battle.over,
            "Under way": True,
        }
        return next(stage for stage, applies in stages.items() if applies)


def listed(battles: QuerySet[Battle]) -> list[Listed]:
    return grouped(SIDES.filter(battle__in=battles.values("pk")))


def grouped(sides: Iterable[Side]) -> list[Listed]:
    playing: defaultdict[Battle, list[Side]] = defaultdict(list)
    for side in sides:
        playing[side.battle] += [side] * (side.state != Side.State.DECLINED)
    found = map(Listed._make, playing.items())
    return sorted(found, key=lambda each: (each.battle.date, each.battle.pk), reverse=True)


def page_of_battles(
    battles: QuerySet[Battle], before: int | None
) -> tuple[list[Listed], int | None]:
    """Those after the one with this id, and the id that leads to the next page if there is one."""
    if last := battles.filter(pk=before).first() if before else None:
        battles = battles.filter(Q(date__lt=last.date) | Q(date=last.date, pk__lt=last.pk))
    found = listed(battles.order_by(*LATEST_FIRST)[: PAGE + 1])
    return found[:PAGE], found[PAGE - 1].battle.pk if len(found) > PAGE else None
