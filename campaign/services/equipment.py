"""Buying, selling and moving equipment."""

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_sums
from campaign.models import Fighter, Item, Warband
from campaign.queries.roster_rows import item_value
from campaign.services.status import require_free
from campaign.services.warbands import edits_between
from rulesets.core import fighters as values
from rulesets.core.fighters import Status

MOST_ITEMS = 100
PARTS = ("name", "cost", "kind", "modifiers", "offsets")


def create_item(
    entry: EntryDraft, warband: Warband, fighter: Fighter | None, item: values.Item
) -> Item:
    require_sums(item.cost)
    parts = {name: getattr(item, name) for name in PARTS}
    return entry.create(Item, warband=warband, fighter=fighter, acquired=entry.number, **parts)


def buy(
    *,
    actor: Actor,
    warband: Warband,
    item: values.Item,
    fighter: Fighter | None = None,
    pay: bool = True,
) -> Item:
    with writing(actor) as journal:
        warband = journal.own(warband)
        fighter = fighter and _bearer(journal, warband, fighter)
        price = f" for {item.cost} {journal.game.words.money}" if pay else ""
        text = f"{'Bought' if pay else 'Added'} {item.name}{price}, to {fighter or 'the stash'}"
        with journal.entry("buy", text, warband=warband, fighter=fighter) as entry:
            entry.pay(warband, -item.cost * pay)
            return create_item(entry, warband, fighter, item)


def edit_item(*, actor: Actor, item: Item, to: values.Item) -> None:
    """The purse is left alone. Something that becomes an implant counts as newly acquired."""
    with writing(actor) as journal:
        item = _own_item(journal, item)
        require_sums(to.cost)
        edits = edits_between(_listed(item_value(item)), _listed(to))
        with journal.entry(
            "edit", f"Edited {item}: {edits}", warband=item.warband, fighter=item.fighter
        ) as entry:
            acquired = item.acquired if to.kind == item.kind else entry.number
            entry.set(item, acquired=acquired, **{name: getattr(to, name) for name in PARTS})


def _listed(item: values.Item) -> values.Facts:
    modifiers = " ".join(f"{name} {change:+}" for name, change in sorted(item.modifiers.items()))
    return {name: modifiers if name == "modifiers" else getattr(item, name) for name in PARTS}


def sell(*, actor: Actor, item: Item, price: int) -> None:
    with writing(actor) as journal:
        item = _own_item(journal, item)
        require_sums(price)
        text = f"Sold {item} for {price} {journal.game.words.money}"
        with journal.entry("sell", text, warband=item.warband, fighter=item.fighter) as entry:
            entry.set(item, gone="sold")
            entry.pay(item.warband, price)


def move(*, actor: Actor, item: Item, to: Fighter | None) -> None:
    """To one of the warband's fighters, or with None to its stash."""
    with writing(actor) as journal:
        item = _own_item(journal, item)
        to = to and _bearer(journal, item.warband, to)
        text = f"Moved {item} from {item.fighter or 'the stash'} to {to or 'the stash'}"
        with journal.entry("move", text, warband=item.warband, fighter=to or item.fighter) as entry:
            entry.set(item, fighter=to)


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


def _bearer(journal: Journal, warband: Warband, fighter: Fighter) -> Fighter:
    fighter = journal.fresh(fighter)
    require_free(fighter)
    if fighter.warband_id != warband.pk or fighter.status != Status.ACTIVE:
        raise Refused(f"{fighter} is not with {warband}.")
    if fighter.items.filter(gone="").count() >= MOST_ITEMS:
        raise Refused(f"{fighter} can carry at most {MOST_ITEMS} items.")
    return fighter
