"""Working out the musters of a battle of version 1, from its confirmations and snapshots."""

from dataclasses import dataclass, replace

from aftermath.version_1.confirmations import Confirmation
from campaign.journal.net_changes import net_changes, values_before
from campaign.models import Entry, Side, key_of
from recovery.models import Step
from recovery.wizard.board import Mustered
from recovery.wizard.musters import leader_to_opponents, mustered_as
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.ruleset import Ruleset


@dataclass(frozen=True)
class OldSide:
    row: Side
    steps: list[Step]
    """The side's steps in order, leaving out the briefing's."""
    confirmation: Confirmation | None

    @property
    def mustered_at(self) -> int | None:
        """The number of the entry with which a confirmed side began its rolls."""
        if not self.confirmation:
            return None
        return min([self.confirmation.number, *(key_of(step.opened_id) for step in self.steps)])


def reconstruct(game: Ruleset, side: OldSide, today: values.Warband) -> Mustered:
    """Today's warband, put back as far as the side's steps and its confirmation allow."""
    snapshots = {key_of(step.fighter_id): step.start.fighter for step in reversed(side.steps)}
    if not (confirmation := side.confirmation):
        fighters = tuple(snapshots.get(fighter.key, fighter) for fighter in today.fighters)
        return mustered_as(game, HouseRules(game), replace(today, fighters=fighters))
    fighters = tuple(
        snapshots.get(fighter.key) or _as_confirmed(game, side.row, confirmation, fighter)
        for fighter in today.fighters
        if fighter.key in confirmation.tracks or (fighter.gone and fighter.key < side.row.key)
    )
    warband = replace(
        today,
        fighters=fighters,
        leader=confirmation.led_by,
        deputy=None,
        stash=(),  # Nothing says what it held, and steps see today's as well as a muster's.
        territories=_territories(side.steps, today),
    )
    fit = confirmation.fit.intersection(fighter.key for fighter in fighters)
    return Mustered(warband, fit, side.row.rating, leader_to_opponents(game, warband, fit), None)


def _as_confirmed(
    game: Ruleset, side: Side, confirmation: Confirmation, fighter: values.Fighter
) -> values.Fighter:
    """The fighter with the tracks and the status that they had when the report was confirmed."""
    if (tracks := confirmation.tracks.get(fighter.key)) is None:
        return fighter
    at_home = replace(fighter, tracks=tracks, status=Status.ACTIVE, captor=None)
    # A fighter who could not be fielded, and for no other reason, was a captive.
    captive = fighter.key not in confirmation.fit and not game.unfit(at_home)
    if not (captive and Status.CAPTURED in game.statuses):
        return at_home
    swaps = Entry.objects.filter(battle=side.battle_id, action="swap", void=None)
    swapped = values_before(net_changes(swaps).get(("fighter", fighter.key), {}))
    return replace(at_home, status=Status.CAPTURED, captor=swapped.get("captor", fighter.captor))


def _territories(steps: list[Step], today: values.Warband) -> tuple[values.Territory, ...]:
    """The territories that the income step listed, or else today's."""
    for step in steps:
        if (listed := step.start.facts.get("territories")) is not None:
            return tuple(values.Territory(0, *territory) for territory in listed)
    return today.territories


def with_confirmed_gaps(
    ratings: dict[int, int], seen: dict[int, tuple[int, int]]
) -> dict[int, int]:
    """The ratings for opponents to see, so that each underdog keeps the gap that it confirmed.

    Both arguments go by the keys of the sides that played. `seen` has each confirmed side's own
    rating and its gap. Version 1 measured a gap against the opponents as they were at that moment.
    """
    adjusted = {}
    for key, rating in ratings.items():
        opponents = {other: pair for other, pair in seen.items() if other != key}
        ceiling = min((own + gap for own, gap in opponents.values()), default=rating)
        strongest = any(
            gap and rating == max(ratings[rival] for rival in ratings if rival != other)
            for other, (_, gap) in opponents.items()
        )
        adjusted[key] = ceiling if strongest else min(rating, ceiling)
    return adjusted
