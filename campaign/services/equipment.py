"""Buying, selling and moving equipment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest

from django.urls import reverse

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_short, require_sums
from campaign.models import Campaign, Fighter, Gift, Item, Side, Warband, id_of
from campaign.queries.roster_rows import Rosters, item_value, warband_value
from campaign.services.restrictions import go_past
from campaign.services.status import is_hired, require_free
from campaign.services.warbands import edits_between
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import MOST_ITEMS
from rulesets.core.restrictions import Bearer, Market

ITEM_FIELDS = ("name", "cost", "kind", "modifiers", "offsets", "kept_id")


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
        return [
            purchase(journal, warband, item, bearer, price, reason)
            for bearer in _all_who_get_one(journal, fighter)
            for _ in range(count)
        ][-1]


def buy_common_ware(
    *, actor: Actor, warband: Warband, ware_id: str, price: int, fighter: Fighter | None
) -> Item:
    """Buy a common ware in one tap, provided that it still has the price that was shown."""
    with writing(actor) as journal:
        warband, ware = journal.own(warband), journal.campaign.rules.armoury.get(ware_id)
        fighter = fighter and _able_to_carry(journal, warband, fighter)
        market, bearer = buyer_in(journal, warband, fighter)
        offered = ware and market.offer(ware, bearer)
        if not (ware and offered and offered.is_common_at_fixed_price):
            raise Refused("The armoury has changed since that was shown. Look again.")
        if offered.price.fixed != price:
            raise Refused(f"The armoury has changed: {ware.name} now costs {offered.price}.")
        bearers = _all_who_get_one(journal, fighter)
        if (due := price * len(bearers)) > warband.credits >= price and fighter:
            money = journal.game.words.money
            raise Refused(f"One for each costs {due} {money}, and {warband} has {warband.credits}.")
        first = _pay_for(journal, warband, ware.item(), fighter, (market, bearer))
        for mate in bearers[1:]:
            purchase(journal, warband, ware.item(), mate)
        return first


def _all_who_get_one(journal: Journal, fighter: Fighter | None) -> Sequence[Fighter | None]:
    """The buyer and the rest of any group, whose kit is bought for each man."""
    if not (fighter and values.GROUP in fighter.tracks):
        return [fighter]
    fighter = journal.fresh(fighter, "warband")
    return Rosters(journal.campaign, [fighter.warband]).with_group(fighter)


def buyer_in(
    journal: Journal, warband: Warband, fighter: Fighter | None
) -> tuple[Market, Bearer | None]:
    """A warband's market, and a fighter in it. Buying for the stash needs no roster."""
    if fighter is None:
        rules = journal.campaign.rules
        return journal.game.market(rules, warband_value(rules, warband, (), (), ())), None
    rosters = Rosters(journal.campaign, [warband])
    market = rosters.market(warband)
    return market, market.bearer(rosters.fighter(fighter))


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
    is_implant = game.anatomy.kind_of(item) if game.anatomy else item.kind
    fighter = _able_to_carry(journal, warband, fighter) if fighter and not is_implant else None
    buyer = buyer_in(journal, warband, fighter)
    return _pay_for(journal, warband, item, fighter, buyer, price, reason, bargain)


def _pay_for(
    journal: Journal,
    warband: Warband,
    item: values.Item,
    fighter: Fighter | None,
    buyer: tuple[Market, Bearer | None],
    price: int | None = None,
    reason: str = "",
    bargain: Callable[[EntryDraft], None] | None = None,
) -> Item:
    game, rules, (market, bearer) = journal.game, journal.campaign.rules, buyer
    item = replace(item, kind=game.anatomy.kind_of(item)) if game.anatomy else item
    if item.kind:
        fighter = bearer = None
    asked = market.price_of(item, bearer)
    limits = [] if bargain else [market.why_not_for_sale(item.row_id, bearer)]
    if bearer:
        item = rules.fitted(item, bearer.fighter)
        limits.append(bearer.against(item.row_id))
    if fighter and is_hired(rules, fighter):
        if bargain:
            raise Refused(f"{fighter} is hired, and brings their own kit.")
        if fixed := why_kit_is_fixed(rules, fighter):
            raise Refused(fixed)
        item, price, asked, limits = replace(item, cost=0), 0, 0, limits[1:]
    price = asked if price is None else price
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
        elif price < asked:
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


def resale(campaign: Campaign, item: Item) -> int | None:
    """What an item sells for, or None if nobody buys it."""
    warband = warband_value(campaign.rules, item.warband, (), (), ())
    return campaign.game.market(campaign.rules, warband).resale(item_value(item))


def sell(*, actor: Actor, item: Item, price: int) -> None:
    """Sell an item. The other men of its bearer's group sell theirs too, each at that price."""
    with writing(actor) as journal:
        item = removable_item(journal, item)
        require_sums(price)
        if (usual := resale(journal.campaign, item)) is None and price:
            raise Refused(f"Nobody buys {item}. It can only be thrown away, for 0.")
        for sold in with_copies(journal, item):
            _sell_one(journal, sold, price, by_hand=price > (usual or 0))


def _sell_one(journal: Journal, item: Item, price: int, *, by_hand: bool) -> None:
    text = f"Sold {item} for {price} {journal.game.words.money}"
    with journal.entry("sell", text, warband=item.warband, fighter=item.fighter) as entry:
        if by_hand:
            entry.body.flags.append("by_hand")
        entry.set(item, gone="sold")
        entry.pay(item.warband, price)
        for gift in Gift.objects.filter(giver=item.warband, item=item, ended=False):
            entry.details.append(f"It is no longer on offer to {gift.receiver}")
            news = f"{item.warband} sold {item}, so it is no longer on offer"
            end_gift(entry, gift, news, tell=gift.receiver)


def with_copies(journal: Journal, item: Item) -> list[Item]:
    """An item, followed by the like of it that each other man of its bearer's group has."""
    if not (item.fighter and values.GROUP in item.fighter.tracks):
        return [item]
    rosters, found = Rosters(journal.campaign, [item.warband]), [item]
    own = _like(rosters, item.fighter, item)
    for mate in rosters.with_group(item.fighter)[1:]:
        if len(alike := _like(rosters, mate, item)) >= len(own):
            found.append(removable_item(journal, Item(pk=alike[-1])))
            found[-1].warband = item.warband
    return found


def _like(rosters: Rosters, holder: Fighter | Warband, item: Item) -> list[int]:
    """The ids of the items like this one that a holder has and could part with."""
    alike = (own for own in rosters.items(holder) if own.has_id(item.row_id))
    return [id_of(item.campaign_id, own.key) for own in alike if not rosters.rules.is_bound(own)]


def end_gift(entry: EntryDraft, gift: Gift, news: str, *, tell: Warband) -> None:
    entry.set(gift, ended=True)
    entry.retract(gift.get_absolute_url())
    entry.notify(tell.owner_id, news, tell.get_absolute_url())


def move(*, actor: Actor, item: Item, to: Fighter | None, reason: str = "") -> None:
    """Move an item to one of the warband's fighters, or with None to its stash.

    A group gives up its like together, and takes it only if there is one for each man.
    """
    with writing(actor) as journal:
        item = removable_item(journal, item)
        to = to and _able_to_carry(journal, item.warband, to)
        takers = _all_who_get_one(journal, to)
        if item.fighter in takers:
            return
        moving = with_copies(journal, item)
        if len(takers) > len(moving):
            stashed = _like(Rosters(journal.campaign, [item.warband]), item.warband, item)
            spare = [pk for pk in stashed if pk != item.pk][: len(takers) - len(moving)]
            moving += (removable_item(journal, Item(pk=pk)) for pk in spare)
        if len(takers) > len(moving):
            raise Refused(
                f"The men of a group all carry the same, so {to} needs {len(takers)} of those. "
                "Put the rest in the stash first."
            )
        for moved, taker in zip_longest(moving, takers):
            move_one(journal, moved, taker and _able_to_carry(journal, item.warband, taker), reason)


def move_one(journal: Journal, item: Item, to: Fighter | None, reason: str) -> None:
    _, bearer = buyer_in(journal, item.warband, to)
    if bearer and bearer.kind.hired:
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
    if item.fighter and journal.campaign.rules.is_bound(item_value(item)):
        raise Refused(f"{item} stays with {item.fighter} for good, and cannot be moved or sold.")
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
