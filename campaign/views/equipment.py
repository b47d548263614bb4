"""Moving, editing and selling equipment."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign.forms.equipment import ItemForm, MoveForm, SellForm
from campaign.models import Item
from campaign.queries.roster_rows import Rosters, item_value
from campaign.services import equipment, founding, item_edits
from campaign.services.status import is_hired
from campaign.views.visit import ACT, page_and_form, posted, visit_row
from rulesets.core.fighters import GROUP
from rulesets.core.groups import in_units, named_together
from rulesets.core.situation import Situation


@page_and_form
def move(request: HttpRequest, pk: int) -> HttpResponse:
    """Show an item's page, on which it can be moved, or fitted to one side."""
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    if way := request.POST.get("way"):
        return visit.do(lambda: item_edits.fit(actor=visit.actor, item=item, way=way), item.warband)
    form, rosters = MoveForm(posted(request), item), Rosters(visit.campaign, [item.warband])
    market = rosters.market(item.warband)
    now = Situation(market.warband, mission=item.warband.latest_battle())
    kept = equipment.why_kept(visit.campaign, item)
    takers = [
        (rosters.fighters[unit[0].key], named_together(unit), kept or bearer.against(item.row_id))
        for unit in in_units(market.warband.present)
        if all(man.key != item.holder_key for man in unit)
        if not (bearer := market.bearer(unit[0])).kind.hired
    ]
    return visit.form_page(
        form,
        lambda: equipment.move(actor=visit.actor, item=item, **form.cleaned_data),
        title=str(item),
        button="",
        back=item.warband,
        template="campaign/item.html",
        item=item,
        own=item.fighter and is_hired(rosters.rules, item.fighter),
        editable=item.cost
        or not (item.fighter and equipment.why_kit_is_fixed(rosters.rules, item.fighter)),
        permanent=item.fighter and rosters.rules.is_bound(item_value(item)),
        uses=[
            plan for plan in visit.game.between_battles(now, rosters.rules) if plan.item == item.key
        ],
        sides=item.fighter and rosters.rules.sides_for(item.row_id, item.offsets),
        question=visit.game.fittings and visit.game.fittings.question.format("it"),
        unsold=market.resale(item_value(item)) is None,
        takers=takers,
        kept=kept,
        past=kept or any(limit for *_, limit in takers),
        recent=founding.origin_of(item),
    )


@require_POST
def take_back(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", to=ACT)
    return visit.do(lambda: founding.take_back(actor=visit.actor, row=item), item.warband)


@page_and_form
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    form = ItemForm(posted(request), visit.campaign.game_with_own_types, item)
    return visit.form_page(
        form,
        lambda: item_edits.edit_item(actor=visit.actor, item=item, to=form.item),
        title=f"Edit {item}",
        intro="This changes what it is worth and does. Nothing is paid. A new value is flagged.",
        button="Save",
        back=item.fighter or item.warband,
        template="campaign/buy.html",
        editing=True,
    )


@page_and_form
def sell(request: HttpRequest, pk: int) -> HttpResponse:
    visit, item = visit_row(request, Item, pk, "warband", "fighter", to=ACT)
    usual, money = equipment.resale(visit.campaign, item), visit.game.words.money
    form = SellForm(posted(request), initial={"price": usual or 0})
    terms = f"It is worth {item.cost} {money}, and sells for {usual}. More is flagged."
    unsold = f"{visit.game.no_sale.format(item)} Here it can only be thrown away."
    each = (
        " The whole group sells, each for that price."
        if item.fighter and GROUP in item.fighter.tracks
        else ""
    )
    return visit.form_page(
        form,
        lambda: equipment.sell(actor=visit.actor, item=item, **form.cleaned_data),
        title=f"Sell {item}",
        intro=(unsold if usual is None else terms) + each,
        button="Sell it",
        back=item.fighter or item.warband,
    )
