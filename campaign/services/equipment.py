"""Buying, selling and moving equipment."""

from collections.abc import Callable
from dataclasses import replace

from django.urls import reverse

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_short, require_sums
from campaign.models import Fighter, Gift, Item, Side, Warband, id_of
from campaign.queries.roster_rows import Rosters, item_value
from campaign.services.founding import ITEM_FIELDS
from campaign.services.restrictions import go_past
from campaign.services.status import is_hired, require_free
from campaign.services.warbands import edits_between
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import MOST_ITEMS
from rulesets.core.restrictions import why_not_for_sale


def create_item(
    entry: EntryDraft, warband: Warband, fighter: Fighter | None, item: values.Item
) -> Item:
    require_sums(item.cost)
    parts = {name: getattr(item, name) for name in ITEM_FIELDS}
    return entry.create(Item, warband=warband, fighter=fighter, acquired=entry.number, **parts)


def why_kit_is_fixed(rules: HouseRules, fighter: Fighter) -> str:
    """Say why a fighter can take no more kit, or "". A hired one can until their first battle."""
    since = Side.objects.filter(warband=fighter.warband_id, pk__gt=fighter.pk)
    fought = since.filter(state=Side.State.JOINED, battle__called_off=False)
    if is_hired(rules, fighter) and fought.exists():
        return f"{fighter} is hired. Their kit was entered on hiring, and cannot be added to."
    return ""


def buy(
    *,
    actor: Actor,
    warband: Warband,
    item: values.Item,
    fighter: Fighter | None = None,
    price: int | None = None,
    reason: str = "",
    count: int = 1,
) -> Item:
    """Buy `count` of an item, at its value unless `price` is given. Returns the last."""
    with writing(actor) as journal:
        warband = journal.own(warband)
        if count > MOST_ITEMS:
            raise Refused(f"Buy at most {MOST_ITEMS} at once.")
        if count > 1 and (due := count * (item.cost if price is None else price)) > warband.credits:
            money = journal.game.words.money
            raise Refused(f"Those cost {due} {money}, and {warband} has {warband.credits}.")
        return [purchase(journal, warband, item, fighter, price, reason) for _ in range(count)][-1]


def buy_common_ware(
    *, actor: Actor, warband: Warband, ware_id: str, price: int, fighter: Fighter | None
) -> Item:
    """Buy a common ware in one tap, provided that it still has the price that was shown."""
    with writing(actor) as journal:
        warband, ware = journal.own(warband), journal.campaign.rules.armoury.get(ware_id)
        if not (ware and ware.is_common_at_fixed_price):
            raise Refused("The armoury has changed since that was shown. Look again.")
        if ware.price.fixed != price:
            raise Refused(f"The armoury has changed: {ware.name} now costs {ware.price}.")
        return purchase(journal, warband, ware.item(), fighter)


def purchase(
    journal: Journal,
    warband: Warband,
    item: values.Item,
    fighter: Fighter | None,
    price: int | None = None,
    reason: str = "",
    bargain: Callable[[EntryDraft], None] | None = None,
) -> Item:
    """Pay for one item. An implant goes to the stash, and a hired fighter's kit is free.

    If the item is a bargain, `bargain` is called to record that in the entry.
    """
    game, rules = journal.game, journal.campaign.rules
    item = rules.armoury.identified(item)
    item = replace(item, kind=game.anatomy.kind_of(item)) if game.anatomy else item
    fighter = _able_to_carry(journal, warband, fighter) if fighter and not item.kind else None
    bearer = fighter and Rosters(journal.campaign, [warband]).bearer(fighter)
    limits = [] if bargain else [why_not_for_sale(game, rules, item.row_id)]
    if bearer:
        item = rules.fitted(item, bearer.fighter)
        limits.append(bearer.against(item.row_id))
    if fighter and is_hired(rules, fighter):
        if bargain:
            raise Refused(f"{fighter} is hired, and brings their own kit.")
        if fixed := why_kit_is_fixed(rules, fighter):
            raise Refused(fixed)
        item, price, limits = replace(item, cost=0), 0, []
    price = item.cost if price is None else price
    require_short("name", item.name)
    require_sums(price)
    paid = f" for {price} {game.words.money}" if price else ""
    worth = f" (worth {item.cost})" if item.cost != price else ""
    place = f"carried by {fighter}" if fighter else "in the stash"
    text = f"{'Bought' if price else 'Added'} {item.name}{worth}{paid}, now {place}"
    with journal.entry("buy", text, warband=warband, fighter=fighter) as entry:
        go_past(entry, limits, reason)
        if bargain:
            bargain(entry)
        elif price < item.cost:
            entry.body.flags.append("by_hand")
        entry.pay(warband, -price)
        return create_item(entry, warband, fighter, item)


def edit_item(*, actor: Actor, item: Item, to: values.Item) -> None:
    """Change an item, and not the purse. One that becomes an implant counts as newly acquired."""
    with writing(actor) as journal:
        item = _own_item(journal, item)
        require_sums(to.cost)
        armoury = journal.campaign.rules.armoury
        was = armoury.current(item_value(item))
        if to.name == was.name:
            to = replace(to, kept_id=was.kept_id)
        else:
            to = armoury.identified(replace(to, kept_id=""))
        to = _as_fitted(journal, item, to)
        _require_spare(journal, item, to)
        _require_as_hired(journal.campaign.rules, item, to)
        edits = edits_between(_shown_fields(was), _shown_fields(to))
        text = f"Edited {item}: {edits}"
        with journal.entry("edit", text, warband=item.warband, fighter=item.fighter) as entry:
            acquired = item.acquired if to.kind == item.kind else entry.number
            renamed = not to.has_id(was.row_id) and armoury.has(to.row_id)
            if to.cost != item.cost or renamed:
                entry.body.flags.append("by_hand")
            entry.set(item, acquired=acquired, **{name: getattr(to, name) for name in ITEM_FIELDS})


def _require_as_hired(rules: HouseRules, item: Item, to: values.Item) -> None:
    """Refuse an edit that a hired fighter's kit cannot have. A value can always be removed."""
    if not (item.fighter and is_hired(rules, item.fighter)):
        return
    if to.cost:
        raise Refused(f"{item.fighter} is hired, and their kit adds no value. Leave it at 0.")
    was = replace(rules.armoury.current(item_value(item)), cost=0)
    if _shown_fields(to) != _shown_fields(was) and (fixed := why_kit_is_fixed(rules, item.fighter)):
        raise Refused(fixed)


def _as_fitted(journal: Journal, item: Item, to: values.Item) -> values.Item:
    """The edited item, with the injury that it offsets kept or worked out again."""
    if journal.game.is_permanent(item_value(item)):
        return replace(to, offsets=item.offsets)
    return journal.campaign.rules.fitted(replace(to, key=item.key)) if item.fighter else to


def fit(*, actor: Actor, item: Item, way: str) -> None:
    """Record which side an item such as a bionic is on."""
    with writing(actor) as journal:
        item = _own_item(journal, item)
        sides = journal.campaign.rules.sides_for(item.row_id, item.offsets)
        side = next((side for side in sides if side.name == way), None)
        if not (item.fighter and side):
            raise Refused(f"{item} is not waiting to be fitted that way.")
        text = f"{item.fighter}'s {item} {side.label.lower()}"
        with journal.entry("edit", text, warband=item.warband, fighter=item.fighter) as entry:
            entry.set(item, offsets=way)
            entry.retract(reverse("item", args=[item.pk]))


def fit_what_is_carried(journal: Journal) -> None:
    """Give carried items their effects, or ask for their sides, once those are turned on."""
    rosters = Rosters(journal.campaign, Warband.objects.filter(campaign=journal.campaign))
    rules = rosters.rules
    for fighter in (row for row in rosters.fighters.values() if row.status in ON_THE_BOOKS):
        for item in rosters.items(fighter):
            pk = id_of(journal.campaign.pk, item.key)
            if (fitted := rules.fitted(item)) != item:
                text = f"{fighter}'s {item.name} now has its effect"
                with journal.entry("edit", text, fighter=fighter) as entry:
                    entry.set(Item.objects.get(pk=pk), offsets=fitted.offsets)
            elif rules.sides_for(item.row_id, item.offsets):
                news = f"Say which side {fighter}'s {item.name} is on, so that it can act"
                journal.notify(fighter.warband.owner_id, news, reverse("item", args=[pk]))


def _shown_fields(item: values.Item) -> values.Facts:
    modifiers = " ".join(f"{name} {change:+}" for name, change in sorted(item.modifiers.items()))
    parts = {name: getattr(item, name) for name in ITEM_FIELDS if name != "kept_id"}
    return parts | {"modifiers": modifiers}


def resale(item: Item) -> int:
    return item.cost // 2


def sell(*, actor: Actor, item: Item, price: int) -> None:
    with writing(actor) as journal:
        item = removable_item(journal, item)
        require_sums(price)
        text = f"Sold {item} for {price} {journal.game.words.money}"
        with journal.entry("sell", text, warband=item.warband, fighter=item.fighter) as entry:
            if price > resale(item):
                entry.body.flags.append("by_hand")
            entry.set(item, gone="sold")
            entry.pay(item.warband, price)
            for gift in Gift.objects.filter(giver=item.warband, item=item, ended=False):
                entry.details.append(f"It is no longer on offer to {gift.receiver}")
                news = f"{item.warband} sold {item}, so it is no longer on offer"
                end_gift(entry, gift, news, tell=gift.receiver)


def end_gift(entry: EntryDraft, gift: Gift, news: str, *, tell: Warband) -> None:
    entry.set(gift, ended=True)
    entry.retract(gift.get_absolute_url())
    entry.notify(tell.owner_id, news, tell.get_absolute_url())


def move(*, actor: Actor, item: Item, to: Fighter | None, reason: str = "") -> None:
    """Move an item to one of the warband's fighters, or with None to its stash."""
    with writing(actor) as journal:
        item = removable_item(journal, item)
        if to == item.fighter:
            return
        to = to and _able_to_carry(journal, item.warband, to)
        bearer = to and Rosters(journal.campaign, [item.warband]).bearer(to)
        if bearer and bearer.kind.fee:
            raise Refused(f"{to} is hired, and brings their own kit.")
        text = f"Moved {item} from {item.fighter or 'the stash'} to {to or 'the stash'}"
        with journal.entry("move", text, warband=item.warband, fighter=to or item.fighter) as entry:
            go_past(entry, [bearer.against(item.row_id)] if bearer else [], reason)
            moved = item_value(item)
            if (fitting := journal.game.fitting(item.offsets)) and fitting.name:
                moved = replace(moved, offsets="")
            moved = journal.campaign.rules.fitted(moved, bearer.fighter) if bearer else moved
            entry.set(item, fighter=to, offsets=moved.offsets)


def removable_item(journal: Journal, item: Item) -> Item:
    """The item as it is now, provided that the actor may take it from where it is."""
    item = _own_item(journal, item)
    if item.fighter and is_hired(journal.campaign.rules, item.fighter):
        raise Refused(f"{item} is {item.fighter}'s own, and cannot be moved or sold.")
    if item.fighter and journal.game.is_permanent(item_value(item)):
        raise Refused(f"{item} is part of {item.fighter} for good, and cannot be moved or sold.")
    _require_spare(journal, item)
    return item


def _require_spare(journal: Journal, item: Item, *instead: values.Item) -> None:
    """Refuse to take or replace an item without which its bearer would have to retire."""
    if item.fighter and item.offsets:
        bearer = Rosters(journal.campaign, [item.warband]).fighter(item.fighter)
        others = (carried for carried in bearer.items if carried.key != item.key)
        if journal.game.must_retire(replace(bearer, items=(*others, *instead))):
            raise Refused(f"{item.fighter} would have to retire without {item}. Do that first.")


def _own_item(journal: Journal, item: Item) -> Item:
    item = journal.fresh(item, "warband", "fighter")
    journal.may.act_for(item.warband).require()
    if item.gone:
        raise Refused(f"{item} is {item.gone}.")
    if item.fighter:
        require_free(item.fighter)
        if item.fighter.status != Status.ACTIVE:
            raise Refused(f"{item.fighter} took {item} with them.")
    return item


def _able_to_carry(journal: Journal, warband: Warband, fighter: Fighter) -> Fighter:
    """Reload a fighter, and refuse unless they are with the warband and can take an item."""
    fighter = journal.fresh(fighter)
    require_free(fighter)
    if fighter.warband_id != warband.pk or fighter.status != Status.ACTIVE:
        raise Refused(f"{fighter} is not with {warband}.")
    if fighter.items.filter(gone="").count() >= MOST_ITEMS:
        raise Refused(f"{fighter} can carry at most {MOST_ITEMS} items.")
    return fighter
