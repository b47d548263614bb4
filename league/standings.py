"""How a campaign's warbands compare, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from django.db.models import Count, Max, Q, QuerySet
from django.template.defaultfilters import pluralize

from campaign.models import Campaign, Fighter, Item, Round, Side, Warband, key_of
from campaign.queries.agreement import unconfirmed
from campaign.queries.cache import cached
from campaign.queries.casualties import unresolved
from campaign.queries.results import counted
from campaign.queries.roster_rows import Rosters
from campaign.queries.round_pairs import fixtures_among
from rulesets.core import fighters as values
from rulesets.core.features import Allies
from rulesets.core.fighters import ON_THE_BOOKS, Status

Results = tuple[int, str, int, int, date]
"""A warband's id, a result, how often it has had that, how often provisionally, and when last."""


@dataclass
class Standing:
    warband: Warband
    place: int = 0
    """Those that nothing tells apart share one."""
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points: int = 0
    bye_points: int = 0
    """Those of its points that came from byes."""
    provisional_results: int = 0
    """How many of its results are not yet agreed."""
    provisional_points: int = 0
    """Those of its points that came from provisional results."""
    last_played: date | None = None
    rating: int = 0
    dead: int = 0
    captives: list[str] = field(default_factory=list)
    """The names of those that it holds."""
    states: dict[str, int] = field(default_factory=dict)
    """Among allies, how many of its fighters are in each."""

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def average(self) -> Fraction:
        return Fraction(self.points - self.bye_points, self.played or 1)

    @property
    def caveat(self) -> str:
        """What is provisional, in words. Empty if nothing is."""
        counts = {"result": self.provisional_results, "point": self.provisional_points}
        said = " and ".join(f"{n} {noun}{pluralize(n)}" for noun, n in counts.items() if n)
        return said and f"{said} provisional"


def standings(campaign: Campaign) -> list[Standing]:
    """Of the warbands that have not been disbanded."""
    return [each for each in with_disbanded(campaign) if not each.warband.disbanded]


def with_disbanded(campaign: Campaign) -> list[Standing]:
    return cached("standings", campaign.stamp, lambda: _standings(campaign))


def standings_after(
    campaign: Campaign, battles: Q, rounds: Q, disbanded: Collection[int | None]
) -> list[Standing]:
    """Of those that had played or scored, when only these sides and rounds had been.

    `disbanded` has the keys of those that had gone by then. Each rating is as its last battle
    left it.
    """
    found = {
        each.warband.pk: Standing(each.warband, rating=each.rating)
        for each in with_disbanded(campaign)
        if each.warband.key not in disbanded
    }
    sides = counted(campaign).filter(battles)
    _add_results(campaign, found, _tally(campaign, sides), rounds)
    ratings = sides.filter(warband__in=found).order_by("pk")
    for pk, finished, after, before in ratings.values_list(
        "warband", "finished", "rating_after", "muster__rating"
    ):
        found[pk].rating = after if finished else before or found[pk].rating
    return _ranked(campaign, (each for each in found.values() if each.played or each.points))


def _standings(campaign: Campaign) -> list[Standing]:
    warbands = Warband.objects.filter(campaign=campaign, outside=False).select_related("owner")
    found = {each.pk: Standing(each) for each in warbands}
    tally = cached("results", campaign.battles_stamp, lambda: _tally(campaign, counted(campaign)))
    _add_results(campaign, found, tally, Q())
    _add_fighters(campaign, found)
    if allies := campaign.game.allies:
        _add_states(campaign, found.values(), allies)
        return sorted(found.values(), key=lambda each: each.warband.pk)
    playing = [each for each in found.values() if not each.warband.disbanded]
    return _ranked(campaign, playing) + [each for each in found.values() if not each.place]


def _tally(campaign: Campaign, sides: QuerySet[Side]) -> list[Results]:
    provisional = Count("pk", filter=Q(battle__in=unconfirmed(campaign).values("battle")))
    results = sides.values_list("warband", "result")
    return list(
        results.annotate(times=Count("pk"), provisional=provisional, latest=Max("battle__date"))
    )


def _add_results(
    campaign: Campaign, found: dict[int, Standing], tally: list[Results], rounds: Q
) -> None:
    results: Counter[tuple[int, str]] = Counter()
    scores = (campaign.for_win, campaign.for_loss, campaign.for_draw)
    worth: dict[str, int] = dict(zip(Side.Result, scores, strict=True))
    for warband, result, times, provisional, latest in tally:
        results[warband, result] = times
        if standing := found.get(warband):
            standing.last_played = max(standing.last_played or latest, latest)
            standing.provisional_results += provisional
            standing.provisional_points += provisional * worth[result]
    byes = _byes(campaign, rounds) if campaign.for_bye else Counter()
    for pk, each in found.items():
        each.won, each.lost, each.drawn = (results[pk, result] for result in Side.Result)
        each.bye_points = byes[key_of(pk)] * campaign.for_bye
        each.points = each.bye_points + sum(results[pk, result] * worth[result] for result in worth)


def _byes(campaign: Campaign, rounds: Q) -> Counter[int]:
    """By each warband's key. A round that ended with no fixture played has lapsed, bye and all."""
    with_byes = [each for each in Round.objects.filter(rounds, campaign=campaign) if each.byes]
    ended = [each for each in with_byes if each.closed or campaign.ended]
    sides = counted(campaign).filter(battle__round__in=ended)
    met: defaultdict[int, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for round_, battle, warband in sides.values_list("battle__round", "battle", "warband"):
        met[round_][battle].add(key_of(warband))
    lapsed = {
        each
        for each in ended
        if not any(fixtures_among(each, keys) for keys in met[each.pk].values())
    }
    return Counter(key for each in with_byes if each not in lapsed for key in each.byes)


def _add_fighters(campaign: Campaign, found: dict[int, Standing]) -> None:
    """It loads only as much of each as `Game.rating` may look at."""
    fighters = Fighter.objects.filter(campaign=campaign)
    dead = fighters.filter(status=Status.DEAD).values_list("warband").annotate(Count("pk"))
    for warband, count in dead:
        found[warband].dead = count
    serving = fighters.filter(status__in=ON_THE_BOOKS)
    rows = serving.values_list("pk", "warband", "captor", "name", "type", "cost", "experience")
    carried, members = defaultdict(list), defaultdict(list)
    # Given a subquery, Postgres reads every item that there has ever been.
    items = Item.objects.filter(fighter__in=[row[0] for row in rows], gone="")
    for fighter, name, cost in items.values_list("fighter", "name", "cost"):
        carried[fighter].append(values.Item(0, name, cost))
    for pk, warband, captor, name, type_, cost, experience in sorted(rows):
        members[warband].append(
            values.Fighter(type=type_, cost=cost, experience=experience, items=tuple(carried[pk]))
        )
        if captor in found:
            found[captor].captives.append(name)
    for pk, each in found.items():
        each.rating = campaign.game.rating(values.Warband(fighters=tuple(members[pk])))


def _add_states(campaign: Campaign, table: Iterable[Standing], allies: Allies) -> None:
    by_warband = {each.warband: each for each in table}
    rosters = Rosters(campaign, by_warband)
    lines = unresolved().filter(campaign=campaign)
    untreated = set(map(key_of, lines.values_list("fighter", flat=True)))
    for warband, each in by_warband.items():
        members = rosters.warband(warband).members
        known = [member for member in members if member.key not in untreated]
        states = Counter(map(allies.state_of, known))
        each.states = {state: states[state] for state in allies.states}
        if hurt := len(members) - len(known):
            each.states["awaiting first aid"] = hurt


def _ranked(campaign: Campaign, table: Iterable[Standing]) -> list[Standing]:
    def merit(each: Standing) -> tuple[Fraction | int, ...]:
        usual = {"points": each.points, "wins": each.won, "rating": each.rating}
        return (usual.get(campaign.ranked_by, each.average), *usual.values())

    ranked = sorted(table, key=lambda each: (merit(each), -each.warband.pk), reverse=True)
    places: dict[object, int] = {}
    for place, each in enumerate(ranked, 1):
        each.place = places.setdefault(merit(each), place)
    return ranked
