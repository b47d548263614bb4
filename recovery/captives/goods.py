"""The items and territories that an offer can hold beside its sum."""

from collections.abc import Sequence

from campaign.errors import Refused
from campaign.journal import EntryDraft
from campaign.models import Campaign, Item, Territory, Warband
from campaign.queries.roster_rows import item_value
from campaign.schema.site_rows import Good
from campaign.services.territories import free_territories, hand_over

Tradeable = Item | Territory


def goods_of(campaign: Campaign, warband: Warband) -> list[Tradeable]:
    """What a warband could give: its stash, and its territories that are not at stake."""
    game = campaign.game
    if not (game.captives and game.captives.goods):
        return []
    stash = warband.items.filter(fighter=None, gone="")
    items = sorted(
        (item for item in stash if game.may_pass_on(item_value(item))), key=lambda item: item.pk
    )
    for item in items:
        item.campaign = campaign
    return [*items, *(land for land in free_territories(campaign) if land.holder == warband)]


def as_stored(goods: Sequence[Tradeable]) -> list[Good]:
    return [
        Good(kind="item" if isinstance(row, Item) else "territory", key=row.key, name=str(row))
        for row in dict.fromkeys(goods)
    ]


def load_goods(campaign: Campaign, giver: Warband, goods: Sequence[Good]) -> list[Tradeable]:
    """The rows of these goods. Refuses unless the giver can still give them all."""
    to_hand = {row.key: row for row in goods_of(campaign, giver)} if goods else {}
    for good in goods:
        if good["key"] not in to_hand:
            raise Refused(f"{giver} no longer has {good['name']} to give.")
    return [to_hand[good["key"]] for good in goods]


def give_goods(entry: EntryDraft, goods: Sequence[Tradeable], to: Warband) -> None:
    for row in goods:
        if isinstance(row, Item):
            entry.set(row, warband=to, acquired=entry.number)
        else:
            hand_over(entry, row, to)
