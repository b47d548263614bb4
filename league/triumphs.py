"""The titles that a game's season gives to warbands, and how each stands in the race for them."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.utils.text import get_text_list

from campaign.models import Campaign, Line, Warband, id_of
from campaign.queries.cache import cached
from campaign.queries.results import counted
from campaign.queries.roster_rows import Rosters
from league.phases import season_of
from league.standings import standings
from rulesets.core.season import Record, Season


class Race(NamedTuple):
    """One triumph, with each warband's score, best first."""

    title: str
    measure: str
    scores: list[tuple[Warband, int]]

    @property
    def best(self) -> int:
        return self.scores[0][1] if self.scores else 0

    @property
    def holders(self) -> str:
        """The names of the warbands that share the lead, or "" while nobody has scored."""
        level = [warband.name for warband, score in self.scores if score == self.best > 0]
        return str(get_text_list(level, "and"))


def races(campaign: Campaign) -> list[Race]:
    if not (season := season_of(campaign)):
        return []
    return cached("triumphs", campaign.stamp, lambda: _races(campaign, season))


def _races(campaign: Campaign, season: Season) -> list[Race]:
    table, taken_out = standings(campaign), _taken_out(campaign, season)
    rosters = Rosters(campaign, [standing.warband for standing in table])
    records = {
        row: Record(rosters.warband(row), rosters.rules, row.credits, played, taken_out[row.pk])
        for row, played in ((standing.warband, standing.played) for standing in table)
    }
    found = []
    for triumph in season.triumphs:
        scores = [(row, triumph.score(record)) for row, record in records.items()]
        found.append(
            Race(triumph.title, triumph.measure, sorted(scores, key=lambda pair: -pair[1]))
        )
    return found


def _taken_out(campaign: Campaign, season: Season) -> Counter[int]:
    """How many enemies each warband has put out, by its id.

    In a battle that is its own count or, if they are more, the losses that can only be its doing.
    """
    report, sides = campaign.game.report, counted(campaign)
    field, fallen = report.fallen
    blame = [name for name, asked in report.fields.items() if asked.kind == "enemy"]
    warbands = defaultdict(set)
    for battle, warband in sides.values_list("battle", "warband"):
        warbands[battle].add(warband)
    lines = Line.objects.filter(side__in=sides)
    claimed: Counter[tuple[int, int]] = Counter()
    blamed: Counter[tuple[int, int]] = Counter()
    for battle, own, facts in lines.values_list("side__battle", "side__warband", "facts"):
        claimed[battle, own] += facts.get(season.own_tally, 0)
        named = {id_of(campaign.pk, facts[name]) for name in blame if name in facts}
        culprits = named or warbands[battle] - {own}
        if facts.get(field.name) == fallen and len(culprits) == 1:
            blamed[battle, min(culprits)] += 1
    found: Counter[int] = Counter()
    for (_, warband), count in (claimed | blamed).items():
        found[warband] += count
    return found
