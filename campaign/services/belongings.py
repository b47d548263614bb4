"""Changing what fighters have, in the journal and in the rosters that are loaded."""

from campaign.journal import EntryDraft
from campaign.models import Condition, Fighter, Item, Warband, id_of, key_of
from campaign.queries.roster_rows import (
    CONDITION_PARTS,
    Gained,
    Rosters,
    condition_value,
)
from rulesets.core import fighters as values


def give_condition(
    entry: EntryDraft, rosters: Rosters, fighter: Fighter, condition: values.Condition
) -> None:
    parts = {part: getattr(condition, part) for part in CONDITION_PARTS}
    row = entry.create(Condition, fighter=fighter, cause=entry.id, **parts)
    rosters.history[fighter.key].append(Gained(row.pk, entry.id, row.lifted, condition))


def restore_condition(entry: EntryDraft, rosters: Rosters, condition: Condition) -> None:
    """Bring a void condition back to its place in the history, with this entry as its cause."""
    entry.set(condition, void=False, cause=entry.id)
    history = rosters.history[key_of(condition.fighter_id)]
    history.append(Gained(condition.pk, entry.id, condition.lifted, condition_value(condition)))
    history.sort(key=lambda gained: gained.pk)


def take_condition(entry: EntryDraft, rosters: Rosters, condition: Condition) -> None:
    entry.set(condition, lifted=True)
    history = rosters.history[key_of(condition.fighter_id)]
    history[:] = (
        gained._replace(lifted=True) if gained.pk == condition.pk else gained for gained in history
    )


def stash_item(
    entry: EntryDraft, rosters: Rosters, key: int, warband: Warband | None = None
) -> None:
    """Move an item to this warband's stash, or by default to its owner's."""
    item = _take(rosters, key)
    warband_id = warband.pk if warband else item.warband_id
    acquired = item.acquired if item.warband_id == warband_id else entry.number
    entry.set(item, fighter=None, warband=warband_id, acquired=acquired, gone="")
    rosters.hold(item)


def remove_item(entry: EntryDraft, rosters: Rosters, key: int, how: str) -> None:
    entry.set(_take(rosters, key), gone=how)


def _take(rosters: Rosters, key: int) -> Item:
    item = Item.objects.get(pk=id_of(rosters.campaign.pk, key))
    rosters.held[item.holder_key].pop(key, None)
    return item
