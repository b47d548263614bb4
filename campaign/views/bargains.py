"""The bargains that wait in the shop, and taking one that needs more than a tap."""

from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from campaign.errors import Refused
from campaign.forms.dice import pad_for, table_faces
from campaign.forms.equipment import bearer_field
from campaign.forms.fields import number_in, override_reason_field, pick_field, sum_field
from campaign.models import Warband
from campaign.services.bargains import OpenBargain, find_bargain, open_bargains_of, take_bargain
from campaign.views.visit import ACT, page_and_form, posted, visit_row
from rulesets.core.armoury import Armoury, Ware
from rulesets.core.restrictions import Bearer, Market


@dataclass(frozen=True)
class ListedBargain:
    open_bargain: OpenBargain
    ware: Ware | None
    limit: str
    too_dear: bool

    @property
    def in_one_tap(self) -> bool:
        return self.open_bargain.bargain.price is not None and not self.limit


def bargain_listing(market: Market, warband: Warband, bearer: Bearer | None) -> list[ListedBargain]:
    found = open_bargains_of(warband) if market.game.rare_trade else []
    return [
        ListedBargain(
            waiting,
            market.rules.armoury.get(waiting.bargain.row_id),
            _limit(market, bearer, waiting),
            too_dear=(waiting.bargain.price or 0) > warband.credits,
        )
        for waiting in found
    ]


def _limit(market: Market, bearer: Bearer | None, chosen: OpenBargain) -> str:
    """The game's limit that taking this bargain would break, or ""."""
    row_id = chosen.bargain.row_id
    if chosen.bargain.recruit:
        return " ".join(market.limits_broken_by([market.newcomer(market.rules.type_by_id(row_id))]))
    return bearer.against(row_id) if bearer and not bearer.fighter.group else ""


class BargainForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, armoury: Armoury, warband: Warband, chosen: OpenBargain
    ) -> None:
        super().__init__(data)
        bargain, ware = chosen.bargain, armoury.get(chosen.bargain.row_id)
        if ware and ware.price.weapon_share:
            weapons = {
                weapon.row_id: f"{weapon.name}, for {ware.item(weapon).cost}"
                for weapon in armoury.guns(bargain.among)
            }
            self.fields["weapon"] = pick_field("Weapon", weapons, none="Choose", required=True)
        elif bargain.price is None and not chosen.price_roll(armoury):
            self.fields["price"] = sum_field("Price", help_text="The armoury gives none.")
        if not bargain.recruit:
            self.fields["fighter"] = bearer_field("For", warband)
        self.fields["reason"] = override_reason_field()


@page_and_form
def take(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    armoury, shop = visit.campaign.rules.armoury, reverse("buy", args=[pk])
    try:
        chosen = find_bargain(warband, request.GET.get("offer", ""))
    except Refused as refusal:
        messages.info(request, str(refusal))
        return redirect(shop)
    form, roll = BargainForm(posted(request), armoury, warband, chosen), chosen.price_roll(armoury)
    form.initial = {"fighter": number_in(request.GET, "for")}

    def action() -> None:
        before, faces = warband.credits, table_faces(request.POST)
        taken = take_bargain(
            actor=visit.actor, warband=warband, offer=chosen.id, faces=faces, **form.cleaned_data
        )
        paid = before - taken.warband.credits
        messages.success(request, f"{taken} is yours, for {paid} {visit.game.words.money}.")

    return visit.form_page(
        form,
        action,
        title=chosen.bargain.name,
        intro=f"{warband} has {warband.credits} {visit.game.words.money}.",
        button=f"Buy it, and roll {roll.dice}" if roll else "Take it",
        back=shop,
        template="campaign/bargain.html",
        bargain=chosen.bargain,
        ware=armoury.get(chosen.bargain.row_id),
        limit=request.GET.get("limit") is not None,
        pad=roll and pad_for(len(roll.sides), roll.sides[0]),
    )
