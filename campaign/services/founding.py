"""The end of building a warband, and taking back what was tapped by mistake."""

from datetime import timedelta

from django.utils import timezone

from campaign.errors import PastLimit, Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.net_changes import net_counts, net_payments
from campaign.journal.reading import entries_of
from campaign.journal.rewind import plan_rewind
from campaign.models import Entry, Fighter, Item, Warband, id_of
from campaign.queries.roster_rows import Rosters
from campaign.schema.entries import Create
from campaign.services.allowances import spend
from campaign.services.equipment import ITEM_FIELDS, with_copies
from campaign.services.restrictions import go_past
from rulesets.core import fighters as values
from rulesets.core.free_kit import beyond_free_kit
from rulesets.core.game import Game

TAKE_BACK_WINDOW = timedelta(minutes=10)
REVERSIBLE_ACTIONS = {"hire", "buy", "edit", "move", "sell", "appoint", "rewind"}


def finish_founding(*, actor: Actor, warband: Warband, reason: str = "") -> None:
    with writing(actor) as journal:
        _finish(journal, journal.own(warband), reason)


def ready_for_battle(journal: Journal, warband: Warband) -> None:
    """End a warband's founding for a battle. Only its own player may break limits to do so."""
    own = f"It went straight into a {journal.game.words.battle}"
    try:
        _finish(journal, warband, own if journal.may.speak_for(warband) else "", automatic=True)
    except PastLimit:
        raise Refused(f"{warband} is still being created. Its player has to finish that.") from None
    succession = journal.game.succession
    if succession and succession.needed_to_fight:
        rosters = Rosters(journal.campaign, [warband])
        value = rosters.warband(warband)
        leader = value.fighter(value.leader)
        if (leader is None or leader.gone) and not succession.heir(value, rosters.rules):
            raise Refused(f"{warband} has nobody who can lead it, and cannot fight until it has.")


def _finish(journal: Journal, warband: Warband, reason: str, *, automatic: bool = False) -> None:
    if not warband.founding:
        return
    rosters = Rosters(journal.campaign, [warband])
    text = f"{warband} is complete, with a rating of {rosters.rating(warband)}"
    limits = rosters.market(warband).limits_at_founding()
    with journal.entry("found", text, warband=warband, automatic=automatic) as entry:
        go_past(entry, limits, reason)
        entry.set(warband, founding=False)


def origin_of(row: Fighter | Item) -> Entry | None:
    """The entry that hired a fighter or bought an item, while that can be taken back."""
    if row.warband.sides.filter(pk__gt=row.pk).exists():
        return None
    entries = entries_of(row.campaign_id).exclude(action="roll").order_by("-pk")
    if isinstance(row, Item):
        found = entries.filter(pk=id_of(row.campaign_id, row.acquired), action="buy").first()
    else:
        hirings = entries.filter(action="hire").iterator(20)
        found = next((hiring for hiring in hirings if (hiring.data.fighter or 0) <= row.key), None)
        found = found if found and found.data.fighter == row.key else None
    recent = found and (row.warband.founding or timezone.now() - found.at < TAKE_BACK_WINDOW)
    return found if found and recent and not _ran_short_since(row.warband, found) else None


def _ran_short_since(warband: Warband, entry: Entry) -> bool:
    """Tell whether the purse has since fallen short, so a refund would return unpaid money."""
    short = warband.sides.filter(shortfall__gt=0).values("battle")
    return Entry.objects.filter(battle__in=short, pk__gt=entry.pk).exists()


def take_back(*, actor: Actor, row: Fighter | Item) -> None:
    """Undo a hiring or a purchase, and refund just what was paid.

    Kit that a recruit has passed on stays where it is, and stays paid for. A group's kit goes back
    for every man.
    """
    with writing(actor) as journal:
        row = journal.fresh(row, "warband")
        journal.own(row.warband)
        copies = with_copies(journal, row)[1:] if isinstance(row, Item) else []
        if origin_of(row) and not all(map(origin_of, copies)):
            raise Refused(f"The rest of the group keep their {row}, so this one has to stay too.")
        for copy in copies:
            _take_back(journal, copy)
        _take_back(journal, row)


def _take_back(journal: Journal, row: Fighter | Item) -> None:
    warband, too_late = row.warband, f"It is too late to take {row} back."
    if not (origin := origin_of(row)):
        raise Refused(too_late)
    rewind = plan_rewind(journal.campaign, origin)
    for later in rewind.entries:
        if later.action not in REVERSIBLE_ACTIONS or later.data.warband != warband.key:
            raise Refused(f"{too_late} Since then: {later}.")
    passed_on = _passed_on(journal, row, rewind.entries) if isinstance(row, Fighter) else {}
    with journal.entry("rewind", f"Took back {row}", warband=warband) as entry:
        rewind.write(entry)
    for item, paid in passed_on.items():
        _keep(journal, item, paid)


def _passed_on(journal: Journal, recruit: Fighter, entries: list[Entry]) -> dict[Item, int]:
    """The items in these entries that others or the stash now have, with what was paid for each.

    The free kit of the recruit's type is left out, and so goes with them.
    """
    hiring, *later = entries
    kind, campaign_id = journal.campaign.rules.type_by_id(recruit.type), journal.campaign.pk
    brought = [
        values.Item(
            change.key,
            change.values["name"],
            change.values.get("cost", 0),
            kept_id=change.values.get("kept_id", ""),
        )
        for change in hiring.data.changes
        if isinstance(change, Create) and change.kind == "item"
    ]
    paid = {
        item.key: min(item.cost, _spent(journal.game, hiring))
        for item in beyond_free_kit(kind, brought)
    }
    free = {item.key for item in brought} - paid.keys()
    for entry in later:
        for key in {change.key for change in entry.data.changes if change.kind == "item"} - free:
            paid[key] = paid.get(key, 0) + _spent(journal.game, entry)
    items = Item.objects.filter(pk__in=[id_of(campaign_id, key) for key in paid], gone="")
    return {item: paid[item.key] for item in items.exclude(fighter=recruit).order_by("pk")}


def _spent(game: Game, entry: Entry) -> int:
    """What an entry took from the purse and from any allowance."""
    counted = (pair for added in net_counts([entry], "counters").values() for pair in added.items())
    from_allowances = sum(amount for name, amount in counted if game.counters[name].buys)
    return -net_payments([entry]).total() - from_allowances


def _keep(journal: Journal, item: Item, paid: int) -> None:
    """Enter an item again as it was, now that its buying or its moves have been rewound."""
    warband, now = journal.fresh(item.warband), Item.objects.filter(pk=item.pk).first()
    parts = {name: getattr(item, name) for name in ("fighter", *ITEM_FIELDS)}
    price = f", for {paid} {journal.game.words.money}" if paid else ""
    place = f"with {item.fighter}" if item.fighter else "in the stash"
    action, text = "move" if now else "buy", f"{item} stays {place}{price}"
    with journal.entry(action, text, warband=warband, fighter=item.fighter) as entry:
        if item.cost != (now.cost if now else paid):
            entry.body.flags.append("by_hand")
        spend(entry, journal.game, warband, paid)
        if now:
            entry.set(now, **parts)
        else:
            entry.create(Item, warband=warband, acquired=entry.number, **parts)
