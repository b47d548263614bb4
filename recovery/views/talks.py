"""The private conversation between a captor and an owner."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaign.forms.fields import ConfirmForm
from campaign.models import Fighter, Warband
from campaign.queries.roster_rows import Rosters
from campaign.views.visit import Visit, forbid_unless, is_htmx, page_and_form, posted, visit_row
from recovery.captives import offers
from recovery.captives.captivity import captivity_rules, lapsed, open_to_any_buyer
from recovery.forms.captives import OfferForm
from recovery.models import Deal, Offer
from recovery.models.captives import talks_url
from recovery.views.captives import captive_panels, deal_panel

SHOWN = 50


def _visit(request: HttpRequest, captor_pk: int, owner_pk: int) -> tuple[Visit, Warband, Warband]:
    visit, captor = visit_row(request, Warband, captor_pk)
    owner = get_object_or_404(Warband, pk=owner_pk, campaign=visit.campaign)
    if not visit.game.captives or captor == owner:
        raise Http404
    forbid_unless(visit.may.see_talks(captor, owner))
    return visit, captor, owner


@page_and_form
def talks(request: HttpRequest, captor_pk: int, owner_pk: int) -> HttpResponse:
    visit, captor, owner = _visit(request, captor_pk, owner_pk)
    if request.method != "POST":
        return _page(visit, captor, owner)
    captives, in_return = _on_the_table(Rosters(visit.campaign, [captor, owner]), captor, owner)
    form = OfferForm(request.POST, visit.may, captives, (captor, owner), None, in_return)
    sent = visit.attempt(
        lambda: offers.make_offer(actor=visit.actor, buyer=owner, **form.cleaned_data), form
    )
    if sent and not is_htmx(request):
        return redirect(request.path)
    return _page(visit, captor, owner, None if sent else form)


def _on_the_table(
    rosters: Rosters, captor: Warband, owner: Warband
) -> tuple[list[Fighter], list[Fighter]]:
    """Return the captives whom the owner can bargain for, and those it could give in return."""
    held, exchange = rosters.captives_of(captor), captivity_rules(rosters.game).exchange
    others = open_to_any_buyer(rosters.game, [row for row in held if row.warband != owner])
    return (
        [row for row in held if row.warband == owner or row in others],
        [row for row in rosters.captives_of(owner) if exchange and row.warband == captor],
    )


def _page(
    visit: Visit, captor: Warband, owner: Warband, form: OfferForm | None = None
) -> HttpResponse:
    if visit.request.method == "POST":
        visit.reloaded()
        captor.refresh_from_db()
        owner.refresh_from_db()
    rosters = Rosters(visit.campaign, [captor, owner])
    captives, in_return = _on_the_table(rosters, captor, owner)
    panels = captive_panels(visit, rosters, captives)
    thread = list(offers.thread(captor, owner).reverse()[:SHOWN])[::-1]
    free = [panel["card"].row for panel in panels if not panel["agreed"]]
    if form is None and free and visit.may.play() and not owner.disbanded:
        latest = thread[-1] if thread else None
        form = OfferForm(None, visit.may, free, (captor, owner), latest, in_return)
    standing = Deal.objects.filter(captor=captor, owner=owner, ended=False)
    return visit.render_live(
        "recovery/talks.html",
        source=talks_url(captor.pk, owner.pk),
        captor=captor,
        owner=owner,
        panels=panels,
        in_return=in_return,
        other_offers=_open_terms(visit, captor=owner, owner=captor) if in_return else (),
        thread=[_offer_panel(visit, offer) for offer in thread],
        newest=thread[-1].pk if thread else 0,
        form=form,
        deals=[deal_panel(visit.may, deal) for deal in standing],
    )


def _open_terms(visit: Visit, captor: Warband, owner: Warband) -> list[str]:
    """Return the terms of each offer that can still be met in these talks."""
    open_ = offers.thread(captor, owner).filter(state=Offer.State.OPEN)
    money = visit.game.words.money
    return [offer.terms(offer.fighters, money) for offer in open_ if not lapsed(visit.game, offer)]


def _offer_panel(visit: Visit, offer: Offer) -> dict[str, Any]:
    member = visit.member
    closed = offer.why_closed or (offer.state == Offer.State.OPEN and lapsed(visit.game, offer))
    open_ = offer.state == Offer.State.OPEN and not closed
    acts = open_ and visit.may.play()
    ransomed, exchanged = offer.by_side(offer.fighters)
    return {
        "offer": offer,
        "price": offer.price(exchanged, visit.game.words.money),
        "ransomed": ransomed,
        "exchanged": exchanged,
        "open": open_,
        "closed": closed,
        "voided": offer.entry and hasattr(offer.entry, "void"),
        "mine": offer.sender.is_run_by(member),
        "may_answer": acts and visit.may.speak_for(offer.recipient),
        "may_withdraw": acts and visit.may.speak_for(offer.sender),
        "for_another": not offer.recipient.is_run_by(member),
        "owner_after": offer.owner.credits - offer.credits,
        "captor_after": offer.captor.credits + offer.credits,
    }


@require_POST
def reply(request: HttpRequest, captor_pk: int, owner_pk: int, offer_pk: int) -> HttpResponse:
    visit, captor, owner = _visit(request, captor_pk, owner_pk)
    offer = get_object_or_404(Offer, pk=offer_pk, captor=captor, owner=owner)
    services = {
        "accept": offers.accept_offer,
        "decline": offers.decline_offer,
        "withdraw": offers.withdraw_offer,
    }
    if (service := services.get(request.POST.get("reply", ""))) is None:
        raise Http404
    if not is_htmx(request):
        return visit.do(lambda: service(actor=visit.actor, offer=offer), offer)
    visit.attempt(lambda: service(actor=visit.actor, offer=offer))
    return _page(visit, captor, owner)


@page_and_form
def refuse_price(
    request: HttpRequest, captor_pk: int, owner_pk: int, offer_pk: int
) -> HttpResponse:
    """Ask before declining an asking price, since declining lets the captor sell."""
    visit, captor, owner = _visit(request, captor_pk, owner_pk)
    offer = get_object_or_404(Offer, pk=offer_pk, captor=captor, owner=owner)
    if not (first_refusal := captivity_rules(visit.game).first_refusal):
        raise Http404
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: offers.decline_offer(actor=visit.actor, offer=offer),
        title="Decline this price?",
        intro=f"{captor} will be free to sell to {first_refusal.buyer}. "
        "To keep talking, go back and make a counter-offer instead.",
        button="Decline",
        danger=True,
        back=offer,
    )
