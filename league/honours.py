"""How a season came out: its champions, and the fighters who stood out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from campaign.journal.reading import entries_of
from campaign.models import Campaign, Condition, Fighter, Line, Warband, key_of
from campaign.queries.cache import cached
from campaign.queries.deeds import fielded, takedowns
from campaign.queries.fates import fates_in
from campaign.queries.results import counted
from campaign.queries.roster_rows import condition_value
from league.standings import standings
from recovery.models import Answer
from rulesets.core.fighters import ON_THE_BOOKS

MOST_NAMED = 3
Score = tuple[int, ...]
"""The later numbers break a tie."""


class Honour(NamedTuple):
    title: str
    fighters: list[Fighter]
    others: int
    """How many more share it."""
    why: str

    @property
    def holders(self) -> str:
        names = [
            f"{each} of {each.warband}" if not next_ or next_.warband != each.warband else each.name
            for each, next_ in zip_longest(self.fighters, self.fighters[1:])
        ]
        return str(get_text_list([*names, *[f"{self.others} more"] * bool(self.others)], "and"))


def champions(campaign: Campaign) -> list[Warband]:
    """The highest of those that have played. Allies have none."""
    played = [each for each in standings(campaign) if each.place and each.played]
    return [each.warband for each in played if each.place == played[0].place]


def honours(campaign: Campaign, *, public: bool = False) -> list[Honour]:
    """The public is not told what a ransom came to."""
    return cached(f"honours:{public}", campaign.stamp, lambda: _honours(campaign, public=public))


def _honours(campaign: Campaign, *, public: bool) -> list[Honour]:
    eligible = Fighter.objects.filter(campaign=campaign, warband__disbanded=False)
    fighters = {each.key: each for each in eligible.select_related("warband")}
    words = campaign.game.words

    def best(title: str, scores: Mapping[int, Score], why: Callable[..., str]) -> Iterator[Honour]:
        own = {key: score for key, score in sorted(scores.items()) if key in fighters}
        if any(top := max(own.values(), default=())):
            level = [fighters[key] for key, score in own.items() if score == top]
            yield Honour(title, level[:MOST_NAMED], len(level[MOST_NAMED:]), why(*top))

    def of_kills(down: int, dead: int) -> str:
        enemies = f"{down} enem{pluralize(down, 'y,ies')}"
        if dead == down:
            return f"Killed {enemies}"
        return f"Took down {enemies}" + f", and killed {dead} of them" * bool(dead)

    def of_scars(injuries: int, times: int) -> str:
        if injuries:
            return f"{injuries} lasting injur{pluralize(injuries, 'y,ies')}"
        return "A casualty " + {1: "once", 2: "twice"}.get(times, f"{times} times")

    fought = Counter(key for key, _ in fielded(counted(campaign)))
    scars = _scars(campaign)
    survivors = {
        key: (fought[key], scars.get(key, (0, 0))[1], each.experience)
        for key, each in fighters.items()
        if fought[key] and each.status in ON_THE_BOOKS
    }
    ransoms = {} if public else _ransoms(campaign)
    return [
        *best("Most kills", _kills(campaign), of_kills),
        *best("Most scarred", scars, of_scars),
        *best("Longest survivor", survivors, lambda n, *_: f"Came through {words.battles(n)}"),
        *best("Dearest ransom", ransoms, lambda paid, _: f"Bought back for {paid} {words.money}"),
    ]


def _kills(campaign: Campaign) -> dict[int, Score]:
    found = takedowns(campaign, counted(campaign))
    dead = Counter(each.by for each in found if each.fatal)
    return {key: (down, dead[key]) for key, down in Counter(each.by for each in found).items()}


def _scars(campaign: Campaign) -> dict[int, Score]:
    """A group's own result on the advances, or on a table such as the weather, is no scar."""
    rolled_apart = Answer.objects.filter(
        campaign=campaign, step__rule__in=("added_table", "advances")
    )
    lasting = Condition.objects.filter(campaign=campaign, lifted=False)
    injuries = Counter(
        key_of(each.fighter_id)
        for each in lasting.exclude(cause__in=rolled_apart.values("entry"))
        if campaign.game.is_injury(condition_value(each))
    )
    hurt = Line.objects.filter(side__in=counted(campaign), casualty=True)
    times = Counter(map(key_of, hurt.values_list("fighter", flat=True)))
    return {key: (injuries[key], times[key]) for key in {*injuries, *times}}


def _ransoms(campaign: Campaign) -> dict[int, Score]:
    entries = entries_of(campaign.pk)
    refunds = (each.data for each in entries.filter(action="refund", void=None))
    refunded = {(each.refunds, each.fighter) for each in refunds}
    fates = fates_in(entries.filter(action="ransom"))
    fates = [each for each in fates if (each.entry.number, each.fighter.key) not in refunded]
    return {
        each.fighter.key: (each.ransom or 0, 0)
        for each in sorted(fates, key=lambda each: each.ransom or 0)
    }
