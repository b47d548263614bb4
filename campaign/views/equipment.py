"""Buying, moving and selling equipment."""

from django.http import HttpRequest, HttpResponse

from campaign.forms.equipment import BuyForm, ItemForm, MoveForm, SellForm
from campaign.models import Item, Warband
from campaign.services import equipment
from campaign.views.visit import ACT, page_and_form, posted, visit_row


@page_and_form
def buy(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form = BuyForm(posted(request), visit.game, warband, request.GET.get("for", ""))
    return visit.form_page(
        form,
        lambda: equipment.buy(actor=visit.actor, warband=warband, **form.values),
        title="Buy equipment",
        intro=f"{warband} has {warband.credits} {visit.game.words.money}.",
        button="Buy it",
        back=warband,
        template="campaign/buy.html",
    )


@page_and_form
def move(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    form = MoveForm(posted(request), item)
    return visit.form_page(
        form,
        lambda: equipment.move(actor=visit.actor, item=item, **form.cleaned_data),
        title=item.name,
        button="Move it",
        back=item.fighter or item.warband,
        template="campaign/item.html",
        item=item,
    )


@page_and_form
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    form = ItemForm(posted(request), visit.game, item)
    return visit.form_page(
        form,
        lambda: equipment.edit_item(actor=visit.actor, item=item, to=form.item),
        title=f"Edit {item}",
        intro="This changes what it is worth and does. Nothing is paid.",
        button="Save",
        back=item.fighter or item.warband,
        template="campaign/buy.html",
        editing=True,
    )


@page_and_form
def sell(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    form = SellForm(posted(request))
    return visit.form_page(
        form,
        lambda: equipment.sell(actor=visit.actor, item=item, **form.cleaned_data),
        title=f"Sell {item}",
        intro=f"It cost {item.cost} {visit.game.words.money}.",
        button="Sell it",
        back=item.fighter or item.warband,
    )
