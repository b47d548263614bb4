"""Changing what fighters have, in the journal and in the rosters that are loaded."""

from campaign.journal import EntryDraft
from campaign.models import Condition, Fighter, Item, Warband
from campaign.queries.roster_rows import Rosters
from rulesets.core import fighters as values


def give_condition(
    entry: EntryDraft, rosters: Rosters, fighter: Fighter, condition: values.Condition
) -> None:
    row = entry.create(Condition, fighter=fighter, cause=entry.id, **vars(condition))
    rosters.conditions[fighter.key].append(row)
    rosters.belongings.pop(fighter.key, None)


def move_item(entry: EntryDraft, rosters: Rosters, item: Item, to: Fighter | Warband) -> None:
    """Put an item on a fighter or in a stash."""
    fighter, warband = (to, to.warband) if isinstance(to, Fighter) else (None, to)
    acquired = item.acquired if item.warband_id == warband.pk else entry.number
    _take(rosters, item)
    entry.set(item, fighter=fighter, warband=warband, acquired=acquired, gone="")
    rosters.held[item.holder][item.key] = item
    rosters.belongings.pop(item.holder, None)


def remove_item(entry: EntryDraft, rosters: Rosters, item: Item, how: str) -> None:
    _take(rosters, item)
    entry.set(item, gone=how)


def _take(rosters: Rosters, item: Item) -> None:
    rosters.held[item.holder].pop(item.key, None)
    rosters.belongings.pop(item.holder, None)
