"""The stages of seeding. Each adds to a site, and to its cast."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from random import Random
from unittest.mock import patch
from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Count

from benchmarks.cast import Cast, History, Table
from benchmarks.seeding import copies, league, outsized, season
from benchmarks.seeding.bulk import TICK
from benchmarks.seeding.games import GAMES, tables
from campaign.journal.columns import model_of
from campaign.journal.reading import entries_of
from campaign.models import Battle, Campaign, Member, Roll, Warband

OPENING = datetime(2012, 1, 1, tzinfo=UTC)


def first_rolls(cast: Cast, rolls: int) -> None:
    """Found a campaign of eight gangs, and play it until it has this many rolls."""
    with _playing(OPENING) as random:
        campaign = league.found_campaign("The Long War")
        for gang in league.found_gangs(campaign, 8, random):
            league.enlist(gang, league.GANG_SIZE, random)
        while Roll.objects.count() < rolls:
            season.play_battle(campaign, random)
    cast["history"] = _history(campaign)


def many_entries(cast: Cast, battles: int, entries: int) -> None:
    """Play on to a season of this many battles, and copy that."""
    campaign = Campaign.objects.get()
    with _playing(entries_of(campaign.pk).latest("pk").at) as random:
        while Battle.objects.count() < battles:
            season.play_battle(campaign, random)
        played_to = Campaign.objects.get().head
        season.retire_everyone(campaign)
    copies.repeat_season(campaign, played_to=played_to, entries=entries)
    with _playing(entries_of(campaign.pk).latest("pk").at) as random:
        for gang in Warband.objects.select_related("owner").order_by("pk"):
            league.enlist(gang, league.GANG_SIZE, random)
        season.play_battle(campaign, random)
    cast["history"] = _history(campaign)


def many_rolls(cast: Cast, rolls: int) -> None:
    campaign = Campaign.objects.get()
    copies.repeat_rolls(campaign, rolls=rolls)
    cast["history"] = _history(campaign)


@transaction.atomic
def evening(cast: Cast, campaigns: int, onlookers: int) -> None:
    """Add a gang of 30, and campaigns with four battles each that are reported but not rolled."""
    random = Random(1)
    (veterans,) = league.found_gangs(league.found_campaign("Old Hands"), 1, random)
    league.enlist(veterans, 30, random, scars=3)
    cast["veterans"], cast["tables"] = league.seat_of(veterans), []
    for table, gangs in _tables(campaigns, 4, random):
        sides = season.report(gangs, random)
        table["battle"] = sides[0].battle.get_absolute_url()
        table["wizards"] = [side.get_absolute_url() for side in sides]
        members = (league.new_member(gangs[0].campaign) for _ in range(onlookers))
        table["onlookers"] = list(map(league.session_of, members))
        cast["tables"].append(table)


@transaction.atomic
def games(cast: Cast, campaigns: int) -> None:
    cast["games"] = {game: list(tables(game, campaigns, 4, Random(1))) for game in GAMES}


@transaction.atomic
def limits(cast: Cast) -> None:
    cast["outsized"] = outsized.seed(Campaign.objects.get(pk=cast["history"]["campaign"]))


@transaction.atomic
def drill(cast: Cast, seed: int) -> None:
    cast["tables"] = [table for table, _ in _tables(2, 2, Random(seed))]


def _tables(campaigns: int, battles: int, random: Random) -> Iterator[tuple[Table, list[Warband]]]:
    for number in range(campaigns):
        campaign = league.found_campaign(f"Division {number + 1}")
        gangs = league.found_gangs(campaign, 2 * battles, random)
        for gang in gangs:
            league.enlist(gang, league.GANG_SIZE, random, scars=1)
        for pair in zip(gangs[::2], gangs[1::2], strict=True):
            seats = list(map(league.seat_of, pair))
            table = Table(campaign=campaign.pk, seats=seats, onlookers=[], battle="", wizards=[])
            yield table, list(pair)


@contextmanager
def _playing(since: datetime) -> Iterator[Random]:
    """Play in one transaction, with seeded dice and a clock that ticks whenever it is read."""
    random, clock = Random(since.year), (since + ticks * TICK for ticks in count(1))
    with (
        patch(
            "campaign.services.rolls.throw",
            lambda sides: [random.randint(1, die) for die in sides],
        ),
        patch("django.utils.timezone.now", lambda: next(clock)),
        transaction.atomic(),
    ):
        yield random


def _history(campaign: Campaign) -> History:
    campaign.refresh_from_db()
    kinds = ("battle", "side", "fighter", "item", "condition", "step", "answer")
    gang, battles = Warband.objects.earliest("pk"), Battle.objects.order_by("pk")
    return {
        "campaign": campaign.pk,
        "session": league.session_of(gang.owner),
        "organiser": league.session_of(Member.objects.get(campaign=campaign, organiser=True)),
        "voidable": [_first_injury(battle) for battle in (battles[1], battles.reverse()[0])],
        "entries": campaign.head,
        "rolls": Roll.objects.count(),
        "rows": {f"{kind}s": model_of(kind).objects.count() for kind in kinds},
        "filters": {name: urlencode(query) for name, query in _filters(gang)},
    }


def _first_injury(battle: Battle) -> int:
    rolls = Roll.objects.filter(battle=battle, rule="injury", entry__void=None)
    return rolls.earliest("pk").entry_id


def _filters(gang: Warband) -> Iterator[tuple[str, dict[str, object]]]:
    """Each filter, with values that are common and rare, or old and new."""
    yield "no filter", {}
    yield "player", {"player": gang.owner_id}
    yield "gang", {"warband": gang.pk}
    rolls = Roll.objects.filter(fighter__isnull=False, battle__isnull=False)
    for age, roll in {"oldest": rolls.earliest("pk"), "newest": rolls.latest("pk")}.items():
        yield f"{age} fighter", {"fighter": roll.fighter_id}
        yield f"{age} battle", {"battle": roll.battle_id}
        yield f"since the {age} day", {"since": roll.at.date()}
        yield f"until the {age} day", {"until": roll.at.date()}
    for name, column in {"step": "rule", "result": "label"}.items():
        counts = Roll.objects.values_list(column).annotate(times=Count("pk"))
        (rarest, _), *_, (commonest, _) = counts.order_by("times", column)
        yield f"rarest {name}", {name: rarest}
        yield f"commonest {name}", {name: commonest}
    yield "a result that never came", {"result": "Eaten"}
    for query in ("dice=app", "dice=table", "behalf=yes", "voided=yes", "voided=no"):
        name, value = query.split("=")
        yield query, {name: value}
