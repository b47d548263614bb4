"""Every kind of request that waits for a player. To add a kind, write one `@request_kind` function.

The inbox, its badge, the desk and Discord read these through `owed.py`, and know no kind by name.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as in_words

from campaign.models import (
    Campaign,
    Challenge,
    Conquest,
    Fighter,
    Gift,
    Roll,
    Round,
    Side,
    Warband,
    id_of,
)
from campaign.models.campaigns import Stamp
from campaign.queries.challenges import WAITING
from campaign.schema.values import SPAN
from league.challenges import terms_of
from league.fixtures import Fixture, schedules_at
from recovery.captives.captivity import FINAL_PRICE_STANDS
from recovery.models import Deal, Offer, OfferedCaptive, Step
from recovery.models.captives import names_of
from rulesets.core.fighters import Status


class Request(NamedTuple):
    """A thing that waits for a player, in words, with a link to where it is done."""

    id: int
    text: str
    link: str
    since: date | None = None
    public_text: str = ""
    """The words for the desk and Discord, where `text` is private to two players."""
    quiet: bool = False
    """True keeps the request off Discord for now."""
    buttons: str = ""
    """A template of buttons for the inbox, in place of the link, posting to `action_url`."""
    action_url: str = ""
    # `owed.py` fills in the rest.
    kind: str = ""
    campaign_id: int = 0
    urgent: bool = False


class Turn(NamedTuple):
    """A member whom a request waits for. None is any organiser."""

    id: int
    member: int | None
    starts: datetime | None = None
    kind: str = ""
    campaign_id: int = 0


Describe = Callable[[set[int]], Iterator[Request]]
OpenRows = dict[int, Stamp]
"""The ids of a kind's open rows, each with the stamp of its campaign."""
FindTurns = Callable[[OpenRows], Iterator[Turn]]


class RequestKind(NamedTuple):
    rows: QuerySet[Any]
    find_turns: FindTurns | None
    describe: Describe
    campaign: str = "campaign"
    """The path from a row to its campaign."""
    urgent: bool = False
    """An urgent request is listed first, opened by the badge, and posted to Discord at once."""
    chased: bool = True
    """False leaves the kind out of the desk's and Discord's reminders."""
    dated_by: str = ""
    """The journal action that gives `since`, for rows with no date of their own."""


KINDS: dict[str, RequestKind] = {}


def request_kind(
    name: str, rows: QuerySet[Any], waits_for: str | Case | FindTurns, **options: Any
) -> Callable[[Describe], Describe]:
    """Register a function that words requests, given their ids. The inbox keeps this order.

    `rows` are the open ones, and `waits_for` is the path from a row to the member who must answer,
    or a function that finds the turns from the rows' ids. `options` are fields of `RequestKind`.
    Discord's stored posts go by `name` and the public words: change either, and they repeat.
    """
    find_turns, member = (waits_for, Value(0)) if callable(waits_for) else (None, waits_for)

    def register(describe: Describe) -> Describe:
        kind = RequestKind(rows, find_turns, describe, **options)
        KINDS[name] = kind._replace(rows=rows.values_list(Value(name), "pk", member, kind.campaign))
        return describe

    return register


IN_THE_BATTLE = (Side.State.INVITED, Side.State.JOINED)
OPEN_OFFERS = Offer.objects.filter(state=Offer.State.OPEN)
OPEN_SIDES = Side.objects.filter(
    state__in=IN_THE_BATTLE, finished=False, battle__called_off=False, warband__disbanded=False
)
OPEN_STEPS = Step.objects.filter(
    Q(chooser__disbanded=False) | Q(chooser=None, side=None), done=False
)
ANSWERER = Case(When(chooser=None, then="warband__owner"), default="chooser__owner")
CLAIMED_RESCUES = Fighter.objects.filter(status=Status.CAPTURED, rescued_in__isnull=False)
CLAIMED_CONQUESTS = Conquest.objects.filter(
    state=Conquest.State.CLAIMED, battle__called_off=False, loser__disbanded=False
)
OPEN_AMENDMENTS = Step.objects.filter(
    amendment__isnull=False, amendment__refused=False, warband__disbanded=False
)
OPEN_GIFTS = Gift.objects.filter(ended=False, giver__disbanded=False, receiver__disbanded=False)
OPEN_ROUNDS = Round.objects.filter(campaign__round=F("pk"))
RANSOM = {"campaign": "captor__campaign", "urgent": True}


def _live_offers(ids: Collection[int]) -> Iterator[tuple[Offer, list[OfferedCaptive]]]:
    """The offers that can still be met, newest first, with their captives."""
    offered = OfferedCaptive.objects.filter(offer__in=ids).order_by("-offer", "pk")
    by_offer = defaultdict(list)
    for captive in offered.select_related("fighter", "offer__captor__campaign", "offer__owner"):
        by_offer[captive.offer].append(captive)
    for offer, captives in by_offer.items():
        disbanded = offer.captor.disbanded or offer.owner.disbanded
        if not disbanded and all(captive.still_held for captive in captives):
            yield offer, captives


def _offer_turns(ids: OpenRows) -> Iterator[Turn]:
    """An offer waits for its recipient, until they counter it with one of their own."""
    countered: set[tuple[int, Warband]] = set()
    for offer, captives in _live_offers(ids):
        if countered.isdisjoint((captive.fighter_id, offer.recipient) for captive in captives):
            yield Turn(offer.pk, offer.recipient.owner_id)
        countered |= {(captive.fighter_id, offer.sender) for captive in captives}


def _run_out_turns(ids: OpenRows) -> Iterator[Turn]:
    for offer, _ in _live_offers(ids):
        yield Turn(offer.pk, offer.captor.owner_id, offer.made + FINAL_PRICE_STANDS)


def _worded_offers(ids: set[int]) -> Iterator[tuple[Offer, str, str]]:
    for offer, captives in reversed(list(_live_offers(ids))):
        named = [captive.fighter for captive in captives]
        text = offer.terms(named, offer.captor.campaign.game.words.money)
        if offer.final and offer.made + FINAL_PRICE_STANDS <= timezone.now():
            names = names_of(offer.by_side(named)[0])
            text = f"The final price for {names} has run out, so {offer.captor} can sell"
        yield offer, text, f"{offer.get_absolute_url()}#counter"


@request_kind("offer", OPEN_OFFERS, _offer_turns, **RANSOM)
def _offers(ids: set[int]) -> Iterator[Request]:
    for offer, text, link in _worded_offers(ids):
        public = f"{offer.recipient} has an offer from {offer.sender} to answer"
        yield Request(offer.pk, text, link, offer.made, public)


@request_kind("run_out", OPEN_OFFERS.filter(final=True), _run_out_turns, **RANSOM)
def _final_prices_run_out(ids: set[int]) -> Iterator[Request]:
    for offer, text, link in _worded_offers(ids):
        public = f"{offer.captor} has a decision to make in the talks with {offer.owner}"
        yield Request(offer.pk, text, link, offer.made + FINAL_PRICE_STANDS, public)


@request_kind("claim", CLAIMED_RESCUES, "captor__owner")
def _rescues(ids: set[int]) -> Iterator[Request]:
    for captive in Fighter.objects.filter(pk__in=ids).select_related("warband", "rescued_in"):
        if battle := captive.rescued_in:
            text = f"{captive.warband} says that {captive} was rescued"
            link = reverse("rescue", args=[battle.pk, captive.pk])
            yield Request(captive.pk, text, link, battle.date)


@request_kind("conquest", CLAIMED_CONQUESTS, "loser__owner")
def _conquests(ids: set[int]) -> Iterator[Request]:
    conquests = Conquest.objects.select_related("loser", "taker", "territory", "battle")
    for conquest in conquests.filter(pk__in=ids):
        link = conquest.get_absolute_url()
        yield Request(conquest.pk, f"Confirm that {conquest}", link, conquest.battle.date)


def _amendment_turns(ids: OpenRows) -> Iterator[Turn]:
    """An amendment waits for any organiser, and for the opponents who did not throw the roll."""
    asked = Step.objects.filter(pk__in=ids).values_list("pk", "campaign", "amendment__roll")
    steps = {id_of(campaign_id, roll): pk for pk, campaign_id, roll in asked}
    yield from (Turn(pk, None) for pk in steps.values())
    rolls = Roll.objects.filter(
        pk__in=steps, battle__sides__void=False, battle__sides__state__in=IN_THE_BATTLE
    )
    columns = ("pk", "battle__sides__warband__owner", "actor", "warband__owner")
    for roll, player, *askers in rolls.values_list(*columns):
        if player not in askers:
            yield Turn(steps[roll], player)


@request_kind("amendment", OPEN_AMENDMENTS, _amendment_turns, dated_by="amend")
def _amendments(ids: set[int]) -> Iterator[Request]:
    for step in Step.objects.filter(pk__in=ids).select_related("fighter", "warband"):
        if amendment := step.pending_amendment:
            text = f"{step.warband} asks to amend a roll for {step.fighter or step.title}"
            link = reverse("amend", args=[id_of(step.campaign_id, amendment["roll"])])
            yield Request(step.pk, text, link)


@request_kind("side", OPEN_SIDES, "warband__owner")
def _sides(ids: set[int]) -> Iterator[Request]:
    for side in Side.objects.filter(pk__in=ids).select_related("battle", "warband").order_by("pk"):
        battle = side.battle
        if side.report_confirmed:
            text, link = f"{side.warband} has rolls to make", side.get_absolute_url()
        else:
            next_up = "Roll for" if battle.over else "Report"
            verb = "Join" if side.state == Side.State.INVITED else next_up
            text, link = f"{verb} {battle}", battle.get_absolute_url()
        yield Request(side.pk, text, link, battle.date, quiet=battle.briefed and not battle.over)


@request_kind("step", OPEN_STEPS, ANSWERER)
def _steps(ids: set[int]) -> Iterator[Request]:
    for step in Step.objects.filter(pk__in=ids).select_related("fighter", "warband", "opened"):
        text = f"{step.fighter or step.warband} waits for your answer"
        yield Request(step.pk, text, step.question_url, step.opened.at)


def _deal_turns(ids: OpenRows) -> Iterator[Turn]:
    for deal in Deal.objects.filter(pk__in=ids).select_related("captor", "owner", "battle"):
        if deal.proposer_id or (deal.battle and deal.battle.over):
            for party in (deal.captor, deal.owner):
                if party.pk != deal.proposer_id:
                    yield Turn(deal.pk, party.owner_id)


@request_kind("deal", Deal.objects.filter(ended=False), _deal_turns, dated_by="deal")
def _deals(ids: set[int]) -> Iterator[Request]:
    for deal in Deal.objects.filter(pk__in=ids).select_related("captor", "owner"):
        yield Request(deal.pk, f"Settle {deal}", deal.get_absolute_url())


@request_kind("gift", OPEN_GIFTS, "receiver__owner", dated_by="gift")
def _gifts(ids: set[int]) -> Iterator[Request]:
    gifts = Gift.objects.select_related("giver", "receiver", "item", "campaign__rules_version")
    for gift in gifts.filter(pk__in=ids).order_by("pk"):
        if gift.item:
            gift.item.campaign = gift.campaign
        text = f"{gift.giver} wants to give {gift} to {gift.receiver}"
        yield Request(gift.pk, text, gift.get_absolute_url())


def _fixture_turns(ids: OpenRows) -> Iterator[Turn]:
    """A fixture has no row, so it goes by the id of its first warband."""
    for fixture in _waiting_fixtures(ids):
        first = fixture.warbands[0]
        for warband in fixture.warbands:
            yield Turn(first.pk, warband.owner_id, campaign_id=first.campaign_id)


def _waiting_fixtures(rounds: OpenRows) -> list[Fixture]:
    return [fixture for schedule in schedules_at(rounds).values() for fixture in schedule.waiting]


@request_kind("fixture", OPEN_ROUNDS, _fixture_turns, chased=False)
def _fixtures(ids: set[int]) -> Iterator[Request]:
    campaigns = Campaign.objects.filter(pk__in={pk // SPAN for pk in ids}, ended=None)
    rounds = {campaign.round_id: campaign.stamp for campaign in campaigns if campaign.round_id}
    for fixture in _waiting_fixtures(rounds):
        if (pk := fixture.warbands[0].pk) in ids:
            round_ = fixture.round
            text = f"Play {fixture}, by {in_words(round_.last_day, 'l j F')}"
            request = Request(pk, text, round_.get_absolute_url(), round_.first_day)
            yield request._replace(buttons="league/play.html", action_url=fixture.play_url)


def _challenge_turns(ids: OpenRows) -> Iterator[Turn]:
    """A challenge waits for its rival's answer, and then for both to play it."""
    rows = Challenge.objects.filter(pk__in=ids)
    for pk, state, challenger, rival in rows.values_list(
        "pk", "state", "challenger__owner", "rival__owner"
    ):
        yield Turn(pk, rival)
        if state == Challenge.State.ACCEPTED and challenger != rival:
            yield Turn(pk, challenger)


@request_kind(
    "challenge", Challenge.objects.filter(WAITING), _challenge_turns, dated_by="challenge"
)
def _challenges(ids: set[int]) -> Iterator[Request]:
    rows = Challenge.objects.select_related(
        "challenger", "rival", "stake", "campaign__rules_version"
    )
    for challenge in rows.filter(pk__in=ids).order_by("pk"):
        request = Request(challenge.pk, terms_of(challenge), challenge.get_absolute_url())
        if challenge.state == Challenge.State.ACCEPTED:
            request = request._replace(
                text=f"To be played: {request.text}",
                buttons="league/play.html",
                action_url=reverse("play_challenge", args=[challenge.pk]),
            )
        yield request
