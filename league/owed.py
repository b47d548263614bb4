"""What a campaign is waiting for, and from whom. It is cheap, since every page has the badge."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db.models import Q, Value
from django.utils import timezone

from campaign.models import Conquest, Fighter, Member, Side
from campaign.models.campaigns import Stamp
from campaign.queries.cache import cached
from league.fixtures import schedule_at
from recovery.captives.captivity import FINAL_PRICE_STANDS
from recovery.models import Deal, Offer, OfferedCaptive, Step
from rulesets import RULESETS
from rulesets.core.fighters import Status

# These are built once, and only narrowed to a campaign.
OPEN_SIDES = Side.objects.filter(
    state__in=(Side.State.INVITED, Side.State.JOINED),
    finished=False,
    battle__called_off=False,
    warband__disbanded=False,
).values_list("pk", "warband__owner")
OPEN_STEPS = Step.objects.filter(
    Q(chooser__disbanded=False) | Q(chooser=None, side=None), done=False
).values_list("pk", "chooser", "chooser__owner", "warband__owner")
CLAIMS = Fighter.objects.filter(status=Status.CAPTURED, rescued_in__isnull=False).values_list(
    Value("claim"), "pk", "captor__owner"
)
CONQUESTS = Conquest.objects.filter(
    state=Conquest.State.CLAIMED, battle__called_off=False, loser__disbanded=False
).values_list(Value("conquest"), "pk", "loser__owner")
GONE = Member.objects.filter(Q(removed=True) | Q(account=None)).values_list("pk", flat=True)
OPEN_OFFERS = Offer.objects.filter(state=Offer.State.OPEN).values_list("pk", flat=True)


class Owed(NamedTuple):
    kind: str
    id: int
    by: int | None
    """The member whom it waits for. None is any organiser."""
    starts: datetime | None = None
    """For one that only time brings."""


def owed_in(stamp: Stamp, ruleset: str, round_id: int | None) -> list[Owed]:
    """Those three are the campaign's."""
    now, owed = timezone.now(), cached("owed", stamp, partial(_owed, stamp, ruleset, round_id))
    return [each for each in owed if (each.starts or now) <= now]


def _owed(stamp: Stamp, ruleset: str, round_id: int | None) -> list[Owed]:
    campaign_id = stamp[0]
    sides, steps = OPEN_SIDES.filter(campaign=campaign_id), OPEN_STEPS.filter(campaign=campaign_id)
    owed = [Owed("side", id_, player) for id_, player in sides]
    owed += [Owed("step", id_, theirs if chooser else own) for id_, chooser, theirs, own in steps]
    if (terms := RULESETS[ruleset].captives) or RULESETS[ruleset].scenarios:
        claims, conquests = (each.filter(campaign=campaign_id) for each in (CLAIMS, CONQUESTS))
        owed += (Owed(*each) for each in claims.union(conquests, all=True))
    if terms:
        owed += _offers(campaign_id)
        owed += _deals(campaign_id) if terms.mission else ()
    if schedule := schedule_at(stamp, round_id):
        owed += (
            Owed("fixture", fixture.warbands[0].pk, each.owner_id)
            for fixture in schedule.waiting
            for each in fixture.warbands
        )
    # What waits for a player who has left goes to the organisers.
    gone = set(GONE.filter(campaign=campaign_id)) if owed else set()
    return [each._replace(by=None) if each.by in gone else each for each in owed]


def _offers(campaign_id: int) -> Iterator[Owed]:
    """Those that can still be met, and that the other side has not answered with one of its own."""
    if not (ids := list(OPEN_OFFERS.filter(captor__campaign=campaign_id))):
        return
    offered = OfferedCaptive.objects.filter(offer__in=ids).order_by("-offer")
    captives = defaultdict(list)
    for each in offered.select_related("fighter", "offer__captor", "offer__owner"):
        captives[each.offer].append(each)
    countered: set[tuple[int, bool]] = set()
    for offer, own in captives.items():
        if all(each.still_held for each in own) and not (
            offer.captor.disbanded or offer.owner.disbanded
        ):
            if countered.isdisjoint((each.fighter_id, offer.from_captor) for each in own):
                yield Owed("offer", offer.pk, offer.recipient.owner_id)
            if offer.final:
                yield Owed(
                    "run_out", offer.pk, offer.captor.owner_id, offer.made + FINAL_PRICE_STANDS
                )
            countered |= {(each.fighter_id, not offer.from_captor) for each in own}


def _deals(campaign_id: int) -> Iterator[Owed]:
    standing = Deal.objects.filter(campaign=campaign_id, ended=False)
    for deal in standing.select_related("captor", "owner", "battle"):
        if deal.proposer_id or (deal.battle and deal.battle.over):
            for party in (deal.captor, deal.owner):
                if party.pk != deal.proposer_id:
                    yield Owed("deal", deal.pk, party.owner_id)
