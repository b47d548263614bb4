"""What waits for a player, across all their campaigns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django import template
from django.db.models import Count, Q, Value
from django.urls import reverse
from django.utils import timezone

from campaign.models import Conquest, Fighter, GameRow, Member, Notice, Side
from campaign.queries.cache import cached
from campaign.schema.values import SPAN
from recovery.captives.captivity import FINAL_PRICE_STANDS
from recovery.models import Deal, Offer, OfferedCaptive, Step
from rulesets import RULESETS
from rulesets.core.fighters import Status

register = template.Library()


class Owed(NamedTuple):
    kind: str
    id: int
    by: int | None
    """The member whom it waits for. None is any organiser."""
    since: datetime | None = None
    """For one that only time brings."""


# Since every page has the badge, these are built once and only narrowed to a user or a campaign.
SEATS = (
    Member.objects.filter(removed=False, campaign__archived=False)
    .values_list(
        "pk",
        "organiser",
        "campaign",
        "campaign__ruleset",
        "campaign__revision",
        "campaign__head_hash",
    )
    .annotate(Count("notices"))
)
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


@dataclass(frozen=True)
class Waiting:
    text: str
    link: str
    kind: str
    id: int
    campaign_id: int


@register.simple_tag
def waiting_count(user_id: int) -> int:
    """For the badge on every page."""
    notices, to_do = _inbox(user_id)
    return notices + len(to_do)


def waiting_for(user_id: int) -> Iterator[Waiting]:
    """Offers first, then things to do, then news."""
    ids = defaultdict(list)
    for kind, id_ in _inbox(user_id)[1]:
        ids[kind].append(id_)
    offers = Offer.objects.select_related("captor", "owner").prefetch_related("captives__fighter")
    for kind in ("offer", "run_out"):
        for offer in offers.filter(pk__in=ids[kind]).order_by("pk"):
            link = f"{offer.get_absolute_url()}#counter"
            yield Waiting(_of_offer(offer), link, "offer", offer.pk, offer.captor.campaign_id)
    for row, kind, text, link in _to_do(ids):
        yield Waiting(text, link, kind, row.pk, row.campaign_id)
    notices = Notice.objects.filter(member__in=SEATS.filter(account=user_id).values("pk"))
    for notice in notices.select_related("by").order_by("-pk"):
        text = f"{notice.by} {notice.text}" if notice.by else notice.text
        yield Waiting(text, notice.link, "notice", notice.pk, notice.member_id // SPAN)


def _of_offer(offer: Offer) -> str:
    names = ", ".join(map(str, offer.captives.all()))
    if offer.final and offer.made + FINAL_PRICE_STANDS <= timezone.now():
        return f"The final price for {names} has run out, so {offer.captor} can sell"
    return f"{offer.sender} {offer.verb} {offer.credits} for {names}"


def _to_do(ids: dict[str, list[int]]) -> Iterator[tuple[GameRow, str, str, str]]:
    for captive in Fighter.objects.filter(pk__in=ids["claim"]).select_related("warband"):
        link = reverse("rescue", args=[captive.rescued_in_id, captive.pk])
        yield captive, "claim", f"{captive.warband} says that {captive} was rescued", link
    conquests = Conquest.objects.filter(pk__in=ids["conquest"])
    for each in conquests.select_related("loser", "taker", "territory"):
        yield each, "conquest", f"Confirm that {each}", each.get_absolute_url()
    sides = Side.objects.filter(pk__in=ids["side"]).select_related("battle", "warband")
    for side in sides.order_by("pk"):
        if side.fixed:
            yield side, "side", f"{side.warband} has rolls to make", side.get_absolute_url()
        else:
            next_up = "Roll for" if side.battle.over else "Report"
            verb = "Join" if side.state == Side.State.INVITED else next_up
            yield side, "side", f"{verb} {side.battle}", side.battle.get_absolute_url()
    for step in Step.objects.filter(pk__in=ids["step"]).select_related("fighter", "warband"):
        yield (
            step,
            "step",
            f"{step.fighter or step.warband} waits for your answer",
            step.question_url,
        )
    for deal in Deal.objects.filter(pk__in=ids["deal"]).select_related("captor", "owner"):
        yield deal, "deal", f"Settle {deal}", deal.get_absolute_url()


def _inbox(user_id: int) -> tuple[int, set[tuple[str, int]]]:
    """How many notices they have, and the kind and id of each thing that they must do."""
    notices, to_do, now = 0, set(), timezone.now()
    for member, organiser, campaign, ruleset, *stamp, news in SEATS.filter(account=user_id):
        owed = cached("owed", (campaign, *stamp), partial(_owed, campaign, ruleset))
        to_do |= {
            (each.kind, each.id)
            for each in owed
            if (each.by == member or (organiser and not each.by)) and (each.since or now) <= now
        }
        notices += news
    return notices, to_do


def _owed(campaign_id: int, ruleset: str) -> list[Owed]:
    sides, steps = OPEN_SIDES.filter(campaign=campaign_id), OPEN_STEPS.filter(campaign=campaign_id)
    owed = [Owed("side", id_, player) for id_, player in sides]
    owed += [Owed("step", id_, theirs if chooser else own) for id_, chooser, theirs, own in steps]
    if (terms := RULESETS[ruleset].captives) or RULESETS[ruleset].scenarios:
        claims, conquests = (each.filter(campaign=campaign_id) for each in (CLAIMS, CONQUESTS))
        owed += (Owed(*each) for each in claims.union(conquests, all=True))
    if terms:
        owed += _offers(campaign_id)
        owed += _deals(campaign_id) if terms.mission else ()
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
