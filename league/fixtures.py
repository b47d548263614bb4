"""A round's fixtures. Any battle of that round between the two settles one."""

from dataclasses import dataclass

from django.urls import reverse

from campaign.models import Battle, Campaign, Round, Warband, id_of
from campaign.models.campaigns import Stamp
from campaign.queries.cache import cached
from recovery.battles.listing import ListedBattle, listed


@dataclass(frozen=True)
class Fixture:
    round: Round
    warbands: list[Warband]
    played: ListedBattle | None

    def __str__(self) -> str:
        return " v ".join(map(str, self.warbands))

    @property
    def keys(self) -> list[int]:
        return [warband.key for warband in self.warbands]

    @property
    def is_bye(self) -> bool:
        return len(self.warbands) == 1

    @property
    def dropped_out(self) -> list[Warband]:
        return [warband for warband in self.warbands if warband.disbanded or warband.void]

    @property
    def waits(self) -> bool:
        return not (self.is_bye or self.played or self.dropped_out or self.round.closed)

    @property
    def play_url(self) -> str:
        """The address that opens the battle. It names both warbands, so a stale page opens none."""
        return reverse("play_fixture", args=[self.round.pk, *self.keys])


@dataclass(frozen=True)
class Schedule:
    round: Round
    fixtures: list[Fixture]

    @property
    def waiting(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.waits]


def schedule_of(round_: Round) -> Schedule:
    ids = [id_of(round_.campaign_id, key) for pair in round_.pairs for key in pair]
    rows = Warband.with_void.filter(pk__in=ids).select_related("owner")
    warbands = {warband.key: warband for warband in rows}
    battles = [
        ({side.warband.key for side in listing.sides}, listing)
        for listing in reversed(listed(Battle.objects.filter(round=round_, called_off=False)))
    ]

    def fixture(pair: list[int]) -> Fixture:
        between = (listing for keys, listing in battles if len(pair) == 2 and keys.issuperset(pair))
        return Fixture(round_, [warbands[key] for key in pair], next(between, None))

    return Schedule(round_, list(map(fixture, round_.pairs)))


def open_schedule(campaign: Campaign) -> Schedule | None:
    if campaign.ended or campaign.round_id is None:
        return None
    return schedule_at(campaign.stamp, campaign.round_id)


def schedule_at(stamp: Stamp, round_id: int) -> Schedule:
    return cached("schedule", stamp, lambda: schedule_of(Round.objects.get(pk=round_id)))
