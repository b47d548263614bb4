"""What is owed, in words, with where to do it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import reduce
from operator import or_

from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as in_words

from campaign.journal.reading import within
from campaign.models import Campaign, Conquest, Entry, Fighter, Side, id_of
from campaign.schema.values import SPAN
from league.fixtures import open_schedule
from league.owed import Owed
from recovery.captives.captivity import FINAL_PRICE_STANDS
from recovery.models import Deal, Offer, Step


@dataclass(frozen=True)
class ToDo:
    kind: str
    id: int
    campaign_id: int
    text: str
    link: str
    since: date | None = None
    """A day, or a moment."""
    without_terms: str = ""
    """In place of a text that only its two sides may read."""
    being_fought: bool = False
    play_url: str = ""
    """Of a fixture."""

    @property
    def open_text(self) -> str:
        return self.without_terms or self.text


def described(owed: Iterable[Owed]) -> list[ToDo]:
    """Offers come first. It takes a few queries for each kind, however many there are."""
    ids = defaultdict(set)
    for each in owed:
        ids[each.kind].add(each.id)
    return [each for kind, of in KINDS.items() if ids[kind] for each in of(ids[kind])]


def _with_names(ids: set[int]) -> Iterator[tuple[Offer, str, str]]:
    offers = Offer.objects.select_related("captor", "owner").prefetch_related("captives__fighter")
    for offer in offers.filter(pk__in=ids).order_by("pk"):
        names = ", ".join(map(str, offer.captives.all()))
        yield offer, names, f"{offer.get_absolute_url()}#counter"


def _ran_out(offer: Offer, names: str) -> str:
    return f"The final price for {names} has run out, so {offer.captor} can sell"


def _offers(ids: set[int]) -> Iterator[ToDo]:
    for offer, names, link in _with_names(ids):
        terms = f"{offer.sender} {offer.verb} {offer.credits} for {names}"
        if offer.final and offer.made + FINAL_PRICE_STANDS <= timezone.now():
            terms = _ran_out(offer, names)
        bare = f"{offer.recipient} has an offer from {offer.sender} to answer"
        yield ToDo("offer", offer.pk, offer.captor.campaign_id, terms, link, offer.made, bare)


def _run_out(ids: set[int]) -> Iterator[ToDo]:
    for offer, names, link in _with_names(ids):
        text, since = _ran_out(offer, names), offer.made + FINAL_PRICE_STANDS
        bare = f"{offer.captor} has a decision to make in the talks with {offer.owner}"
        yield ToDo("run_out", offer.pk, offer.captor.campaign_id, text, link, since, bare)


def _claims(ids: set[int]) -> Iterator[ToDo]:
    for each in Fighter.objects.filter(pk__in=ids).select_related("warband", "rescued_in"):
        if battle := each.rescued_in:
            text = f"{each.warband} says that {each} was rescued"
            link = reverse("rescue", args=[battle.pk, each.pk])
            yield ToDo("claim", each.pk, each.campaign_id, text, link, battle.date)


def _conquests(ids: set[int]) -> Iterator[ToDo]:
    conquests = Conquest.objects.select_related("loser", "taker", "territory", "battle")
    for each in conquests.filter(pk__in=ids):
        text, link = f"Confirm that {each}", each.get_absolute_url()
        yield ToDo("conquest", each.pk, each.campaign_id, text, link, each.battle.date)


def _sides(ids: set[int]) -> Iterator[ToDo]:
    for side in Side.objects.filter(pk__in=ids).select_related("battle", "warband").order_by("pk"):
        battle = side.battle
        if side.report_confirmed:
            text, link = f"{side.warband} has rolls to make", side.get_absolute_url()
        else:
            next_up = "Roll for" if battle.over else "Report"
            verb = "Join" if side.state == Side.State.INVITED else next_up
            text, link = f"{verb} {battle}", battle.get_absolute_url()
        fought = battle.briefed and not battle.over
        yield ToDo("side", side.pk, side.campaign_id, text, link, battle.date, being_fought=fought)


def _steps(ids: set[int]) -> Iterator[ToDo]:
    for step in Step.objects.filter(pk__in=ids).select_related("fighter", "warband", "opened"):
        text = f"{step.fighter or step.warband} waits for your answer"
        yield ToDo("step", step.pk, step.campaign_id, text, step.question_url, step.opened.at)


def _deals(ids: set[int]) -> Iterator[ToDo]:
    campaigns = reduce(or_, map(within, {each // SPAN for each in ids}))
    not_rolls = Entry.objects.exclude(action="roll")  # Those have an index.
    entries = not_rolls.filter(campaigns, action="deal").order_by("pk")
    moved = {id_of(e.campaign_id, change.key): e.at for e in entries for change in e.data.changes}
    for deal in Deal.objects.filter(pk__in=ids).select_related("captor", "owner"):
        text, link = f"Settle {deal}", deal.get_absolute_url()
        yield ToDo("deal", deal.pk, deal.campaign_id, text, link, moved.get(deal.pk))


def _fixtures(ids: set[int]) -> Iterator[ToDo]:
    for campaign in Campaign.objects.filter(pk__in={each // SPAN for each in ids}):
        schedule = open_schedule(campaign)
        for each in schedule.waiting if schedule else ():
            if (id_ := each.warbands[0].pk) in ids:
                round_ = each.round
                text = f"Play {each}, by {in_words(round_.last_day, 'l j F')}"
                link = round_.get_absolute_url()
                yield ToDo(
                    "fixture",
                    id_,
                    campaign.pk,
                    text,
                    link,
                    round_.first_day,
                    play_url=each.play_url,
                )


KINDS = {
    "offer": _offers,
    "run_out": _run_out,
    "claim": _claims,
    "conquest": _conquests,
    "side": _sides,
    "step": _steps,
    "deal": _deals,
    "fixture": _fixtures,
}


def by_whom(owed: list[Owed]) -> dict[int | None, list[ToDo]]:
    """By the member's id, or None for the organisers."""
    debtors = defaultdict(set)
    for each in owed:
        debtors[each.kind, each.id].add(each.by)
    found = defaultdict(list)
    for to_do in described(owed):
        for member in debtors[to_do.kind, to_do.id]:
            found[member].append(to_do)
    return dict(found)
