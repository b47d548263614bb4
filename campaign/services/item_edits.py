"""Changing what an item is, or how it is fitted."""

from dataclasses import replace

from django.urls import reverse

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.limits import require_sums
from campaign.models import Item, Warband, id_of
from campaign.queries.roster_rows import Rosters, item_value
from campaign.services.equipment import ITEM_FIELDS, own_item, require_spare, why_kit_is_fixed
from campaign.services.status import is_hired
from campaign.services.warbands import edits_between
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS
from rulesets.core.house_rules import HouseRules


def edit_item(*, actor: Actor, item: Item, to: values.Item) -> None:
    """Change an item, and not the purse. One that becomes an implant counts as newly acquired."""
    with writing(actor) as journal:
        item = own_item(journal, item)
        require_sums(to.cost)
        armoury = journal.campaign.rules.armoury
        was = armoury.current(item_value(item))
        if to.name == was.name:
            to = replace(to, kept_id=was.kept_id)
        else:
            to = armoury.identified(replace(to, kept_id=""))
        to = _as_fitted(journal, item, to)
        require_spare(journal, item, to)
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
        item = own_item(journal, item)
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
