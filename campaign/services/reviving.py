"""Bringing a fighter back from the dead, as a group's own table may."""

from campaign.journal import EntryDraft
from campaign.models import Entry, Fighter, Item, id_of
from campaign.queries.roster_rows import Rosters
from campaign.services.status import change_status
from rulesets.core.effects import Kit
from rulesets.core.fighters import Status


def revive(entry: EntryDraft, rosters: Rosters, fighter: Fighter, *, with_kit: bool) -> str:
    """Bring a dead fighter back, and return a sentence that says so."""
    kit = _kit_died_with(fighter) if with_kit else []
    change_status(entry, rosters, fighter, Status.ACTIVE, kit=Kit.KEPT if with_kit else Kit.LOST)
    for item in kit:
        rosters.held[item.holder_key].pop(item.key, None)
        entry.set(item, fighter=fighter, gone="")
        rosters.hold(item)
    carried = ", ".join(item.name for item in rosters.items(fighter))
    return f"Comes back from the dead, with {carried or 'nothing'}"


def _kit_died_with(fighter: Fighter) -> list[Item]:
    """The items that a fighter's death took, but for any with another bearer or owner since."""
    death = Entry.objects.filter(pk=id_of(fighter.campaign_id, fighter.since))
    keys = [change.key for entry in death for change in entry.data.changes if change.kind == "item"]
    items = Item.objects.filter(
        pk__in=[id_of(fighter.campaign_id, key) for key in keys], warband=fighter.warband_id
    )
    return [
        item
        for item in items.order_by("pk")
        if (item.fighter_id, item.gone) in ((fighter.pk, "lost"), (None, ""))
    ]
