"""Building a warband on one screen. Every tap is saved, and can be taken back."""

from string import digits
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaign.errors import Refused
from campaign.forms.fields import number_in
from campaign.forms.fighters import NameForm
from campaign.forms.recruits import VeteranForm
from campaign.models import Fighter, Warband
from campaign.queries.cards import card_for, territories_with_reminders
from campaign.queries.roster_rows import Rosters
from campaign.services import founding, hiring
from campaign.services.equipment import why_kit_is_fixed
from campaign.services.fighters import edit_fighter
from campaign.views.live import Reach
from campaign.views.shop_listing import (
    buy_what_was_tapped,
    present_fighter,
    shop_listing,
    tapped_fighter,
    tapped_price,
)
from campaign.views.visit import ACT, Visit, is_htmx, page_and_form, posted, visit_row
from rulesets.core.parts import FighterType
from rulesets.core.restrictions import limits_broken_at_founding, limits_broken_by_hiring

MOST_QUICK_BUTTONS = 4


class ForHire(NamedTuple):
    """A fighter type, as the hiring page lists it."""

    kind: FighterType
    limit: str
    typed: bool
    """True if the type's profile has to be typed in."""
    too_dear: bool


@page_and_form
def build(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the hiring page, for the fighter whom `?for=` names or, while founding, the newest."""
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    if visit.attempt(lambda: _tap(visit, warband)) and not is_htmx(request):
        if not isinstance(hired := visit.result, Fighter):
            return redirect(request.get_full_path())
        return redirect(f"{request.path}{'' if warband.founding else f'?for={hired.pk}'}#in-hand")
    if request.method == "POST":
        visit.reloaded()
        warband.refresh_from_db()
    rosters, rules = Rosters(visit.campaign, [warband]), visit.campaign.rules
    value = rosters.warband(warband)
    present = rosters.present(warband)
    follows = warband.founding and "for" not in request.GET
    selected = present_fighter(rosters, warband, number_in(request.GET, "for"))
    selected = present[-1] if follows and present else selected
    types = [
        ForHire(
            kind,
            " ".join(limits_broken_by_hiring(rules, value, [kind])),
            typed=len(kind.stats) < len(visit.game.stats),
            too_dear=kind.price > warband.credits,
        )
        for kind in rules.types.values()
    ]
    return visit.render_live(
        "campaign/hire.html",
        Reach(rosters.keys),
        warband=warband,
        rating=visit.game.rating(value),
        here=request.get_full_path(),
        follows=follows,
        others=[rosters.fighter(fighter) for fighter in present if fighter != selected]
        if warband.founding
        else [],
        size=len(value.members),
        types=types,
        quick=[option for option in types if not option.kind.fee][:MOST_QUICK_BUTTONS],
        territories=territories_with_reminders(rosters),
        choosing=warband.founding and warband.steps.filter(done=False).exists(),
        to_do=list(limits_broken_at_founding(visit.game, rules, value)) if warband.founding else [],
        **(_selected_context(rosters, warband, selected) if selected else {}),
    )


def _selected_context(rosters: Rosters, warband: Warband, fighter: Fighter) -> dict[str, Any]:
    common = (ware for ware in rosters.rules.armoury.wares if ware.is_common_at_fixed_price)
    card, origin = card_for(rosters, fighter), founding.origin_of(fighter)
    return {
        "fighter": fighter,
        "card": card,
        "unnamed": fighter.name.rstrip(digits) == f"{card.type_name} ",
        "carried": [(item, origin and item.acquired > origin.number) for item in card.items],
        "listing": [row for row in shop_listing(rosters, warband, fighter, common) if row.suits],
        "kit_is_fixed": why_kit_is_fixed(rosters.rules, fighter),
        "other": f"{reverse('buy_other', args=[warband.pk])}?for={fighter.pk}",
        "recent": origin,
    }


def _tap(visit: Visit, warband: Warband) -> Fighter | None:
    """Do what the tapped button asks. Returns the fighter, if it hired one."""
    data, actor = visit.request.POST, visit.actor
    if "hire" in data:
        type_, price = tapped_price(data["hire"])
        return hiring.hire_by_type(actor=actor, warband=warband, type_=type_, price=price)
    if "copy" in data:
        return hiring.hire_another(actor=actor, like=tapped_fighter(visit, warband))
    if "buy" in data:
        buy_what_was_tapped(visit, warband)
    elif "remove" in data:
        founding.take_back(actor=actor, row=tapped_fighter(visit, warband))
    elif item := warband.items.filter(pk=number_in(data, "take_back") or 0).first():
        founding.take_back(actor=actor, row=item)
    elif "name" in data:
        _rename(visit, tapped_fighter(visit, warband))
    else:
        raise Refused("That is no longer there.")
    return None


def _rename(visit: Visit, fighter: Fighter) -> None:
    form = NameForm(visit.request.POST)
    if form.is_valid():
        edit_fighter(actor=visit.actor, fighter=fighter, changes=form.cleaned_data)
    elif not form.has_error("name", "required"):
        raise Refused(str(form.errors["name"][0]))


@page_and_form
def typed_in(request: HttpRequest, pk: int) -> HttpResponse:
    """Hire a fighter whose details are typed. `?like=` copies another's profile and cost."""
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    rosters, rules = Rosters(visit.campaign, [warband]), visit.campaign.rules
    value = rosters.warband(warband)
    usual = max(rules.types.values(), key=lambda kind: kind.usual if value.leader else kind.leads)
    kind = rules.types.get(request.GET.get("type", ""), usual)
    initial: dict[str, Any] = {"type": kind.row_id}
    if like := value.fighter(number_in(request.GET, "like")):
        initial |= {**visit.game.profile(like), "cost": like.cost}
    form = VeteranForm(posted(request), visit.campaign.game_with_own_types, initial)
    here = reverse("hire", args=[pk])

    def action() -> HttpResponse:
        [hired] = hiring.hire(actor=visit.actor, warband=warband, **form.values)
        page = here if warband.founding else f"{here}?for={hired.pk}"
        if not form.kit.remarks:
            return redirect(f"{page}#in-hand")
        messages.info(request, " ".join(form.kit.remarks))
        return redirect(page)  # At its top, where the message is.

    return visit.form_page(
        form,
        action,
        title=f"Enter a {visit.game.words.fighter}",
        button="Hire",
        back=here,
        template="campaign/recruit.html",
        warband=warband,
        above=not like and value.present and value.present[-1],
        limit=" ".join(limits_broken_by_hiring(rules, value, [kind])),
    )
