"""Gifts between warbands."""

from django.http import HttpRequest, HttpResponse

from campaign.forms.warbands import GiftForm
from campaign.models import Gift, Item, Warband
from campaign.services import gifts
from campaign.views.visit import ACT, Visit, page_and_form, posted, visit_row


@page_and_form
def give_credits(request: HttpRequest, pk: int) -> HttpResponse:
    visit, giver = visit_row(request, Warband, pk, to=ACT)
    money = visit.game.words.money
    return _proposal_page(visit, GiftForm(posted(request), giver, money), f"Give {money}", giver)


@page_and_form
def give_item(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", to=ACT)
    form = GiftForm(posted(request), item.warband)
    return _proposal_page(visit, form, f"Give {item}", item.warband, item)


def _proposal_page(
    visit: Visit, form: GiftForm, title: str, giver: Warband, item: Item | None = None
) -> HttpResponse:
    return visit.form_page(
        form,
        lambda: gifts.propose_gift(actor=visit.actor, giver=giver, item=item, **form.cleaned_data),
        title=title,
        intro="It stays yours until they accept, and you can withdraw it until then.",
        button="Offer it",
        back=giver,
    )


@page_and_form
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    visit, gift = visit_row(request, Gift, pk, "giver", "receiver", "item", "campaign")
    may_accept = visit.may.act_for(gift.receiver)
    if request.method == "POST":
        answer = gifts.accept_gift if "accept" in request.POST else gifts.call_off_gift
        own = gift.receiver if visit.may.speak_for(gift.receiver) else gift.giver
        return visit.do(lambda: answer(actor=visit.actor, gift=gift), own)
    if may_accept:
        visit.acts_for(gift.receiver)
    declines = gift.receiver.is_run_by(visit.member)
    may_end = visit.may.play() and (declines or visit.may.speak_for(gift.giver))
    gone = gifts.why_blocked(visit.campaign, gift)
    return visit.render(
        "campaign/gift.html",
        gift=gift,
        gone=gone,
        may_accept=may_accept and not gone,
        may_end=may_end,
        declines=declines,
    )
