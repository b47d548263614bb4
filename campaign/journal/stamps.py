"""Marks the parts of a campaign that a write changes, so that the rest can stay in memory.

Routine play, which is marking, rolling, hiring and shopping, stamps only its battle, sides and
warbands. Anything else, such as opening a battle or voiding, stamps the whole campaign.
"""

from collections.abc import Iterable

from django.db.models import Model

from campaign.models import (
    Campaign,
    Condition,
    Line,
    Warband,
    key_of,
)
from campaign.models.campaigns import WHOLE, new_stamps
from campaign.schema.entries import Body, Change, Create, Update

OF_A_WARBAND = ("fighter", "item", "territory", "side", "step")


def stamp_all(campaign: Campaign) -> None:
    campaign.stamps = new_stamps()


def stamp(campaign: Campaign, *keys: int | None) -> None:
    new = dict.fromkeys((str(key) for key in keys if key), new_stamps()[WHOLE])
    campaign.stamps = campaign.stamps | new


def stamp_entry(campaign: Campaign, body: Body) -> None:
    """Stamp what an entry shows in, beside the rows that it changes."""
    if body.roll and not (body.changes or body.battle or body.warband):
        stamp(campaign, body.actor)  # A free roll is in no part but its roller's.
    elif body.voids or not body.changes:
        stamp_all(campaign)
    stamp(campaign, body.battle)


def stamp_change(campaign: Campaign, row: Model | None, change: Change) -> None:
    """Stamp the parts that show this row."""
    match row:
        case Warband():
            stamp(campaign, row.key)
        case Line():
            stamp(campaign, key_of(row.side_id))
        case Condition() if isinstance(change, Create):
            stamp(campaign, key_of(row.fighter.warband_id))
        case Model() if change.kind in OF_A_WARBAND:
            stamp(campaign, key_of(row.serializable_value("warband")), *_also_affected(change))
        case Model() if change.kind == "answer":
            pass  # An answer always moves its step.
        case _:
            stamp_all(campaign)


def _also_affected(change: Change) -> Iterable[int | None]:
    """The warbands that a row moves between, and a fighter whose fate a hatred may follow."""
    pairs = change.pairs if isinstance(change, Update) else {}
    fate = [change.key] if "status" in pairs else []
    return *pairs.get("warband", ()), *pairs.get("captor", ()), *fate
