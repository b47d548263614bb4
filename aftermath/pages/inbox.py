"""What waits for a player, across all their campaigns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from django import template
from django.db.models import Count, Q

from campaign.models import Member, Notice, Side
from campaign.queries.cache import cached
from recovery.models import Deal, Offer, OfferedCaptive, Step
from rulesets import RULESETS

register = template.Library()

Owed = tuple[str, int, int | None]
"""A kind of thing to do, its id, and the member whom it waits for. None is any organiser."""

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
OPEN_OFFERS = Offer.objects.filter(state=Offer.State.OPEN).values_list("pk", flat=True)


@dataclass(frozen=True)
class Waiting:
    text: str
    link: str
    kind: str
    id: int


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
    offers = Offer.objects.filter(pk__in=ids["offer"]).select_related("captor", "owner")
    for offer in offers.prefetch_related("captives__fighter").order_by("pk"):
        names = ", ".join(map(str, offer.captives.all()))
        text = f"{offer.sender} {offer.verb} {offer.credits} for {names}"
        yield Waiting(text, f"{offer.get_absolute_url()}#counter", "offer", offer.pk)
    sides = Side.objects.filter(pk__in=ids["side"]).select_related("battle", "warband")
    for side in sides.order_by("pk"):
        if side.fixed:
            yield Waiting(
                f"{side.warband} has rolls to make", side.get_absolute_url(), "side", side.pk
            )
        else:
            next_up = "Roll for" if side.battle.over else "Report"
            verb = "Join" if side.state == Side.State.INVITED else next_up
            yield Waiting(f"{verb} {side.battle}", side.battle.get_absolute_url(), "side", side.pk)
    for step in Step.objects.filter(pk__in=ids["step"]).select_related("fighter", "warband"):
        text = f"{step.fighter or step.warband} waits for your answer"
        yield Waiting(text, step.question_url, "step", step.pk)
    for deal in Deal.objects.filter(pk__in=ids["deal"]).select_related("captor", "owner"):
        yield Waiting(f"Settle {deal}", deal.get_absolute_url(), "deal", deal.pk)
    notices = Notice.objects.filter(member__in=SEATS.filter(account=user_id).values("pk"))
    for notice in notices.select_related("by").order_by("-pk"):
        text = f"{notice.by} {notice.text}" if notice.by else notice.text
        yield Waiting(text, notice.link, "notice", notice.pk)


def _inbox(user_id: int) -> tuple[int, set[tuple[str, int]]]:
    """How many notices they have, and the kind and id of each thing that they must do."""
    notices, to_do = 0, set()
    for member, organiser, campaign, ruleset, *stamp, news in SEATS.filter(account=user_id):
        owed = cached("owed", (campaign, *stamp), partial(_owed, campaign, ruleset))
        to_do |= {(kind, id_) for kind, id_, by in owed if by == member or (organiser and not by)}
        notices += news
    return notices, to_do


def _owed(campaign_id: int, ruleset: str) -> list[Owed]:
    sides, steps = OPEN_SIDES.filter(campaign=campaign_id), OPEN_STEPS.filter(campaign=campaign_id)
    owed: list[Owed] = [("side", id_, player) for id_, player in sides]
    owed += [("step", id_, theirs if chooser else own) for id_, chooser, theirs, own in steps]
    if terms := RULESETS[ruleset].captives:
        owed += _offers(campaign_id)
        owed += _deals(campaign_id) if terms.mission else ()
    return owed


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
                yield "offer", offer.pk, offer.recipient.owner_id
            countered |= {(each.fighter_id, not offer.from_captor) for each in own}


def _deals(campaign_id: int) -> Iterator[Owed]:
    standing = Deal.objects.filter(campaign=campaign_id, ended=False)
    for deal in standing.select_related("captor", "owner", "battle"):
        if deal.proposer_id or (deal.battle and deal.battle.over):
            for party in (deal.captor, deal.owner):
                if party.pk != deal.proposer_id:
                    yield "deal", deal.pk, party.owner_id
