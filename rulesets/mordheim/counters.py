"""What a warband keeps besides gold: its wyrdstone, and what its finds have promised it."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.parts import WarbandCounter, by_name
from rulesets.core.situation import Situation
from rulesets.mordheim.warbands import DEVOUT, UNDEAD

SHARDS = WarbandCounter("shards", "Wyrdstone")
STRAGGLER = WarbandCounter(
    "straggler", "Straggler", "Roll one more die at the next exploration, and drop one."
)
MAP_REROLLS = WarbandCounter("map_rerolls", "Map", "Re-rolls at the next exploration: {}.")
ENTRANCE = WarbandCounter(
    "entrance", "Entrance to the Catacombs", "One die can be re-rolled at every exploration."
)
CATACOMBS = WarbandCounter(
    "catacombs",
    "Catacombs",
    "In the next battle up to three warriors, but no Rat Ogre or Possessed, may appear at the end "
    "of their first turn, on the ground and more than 8″ from any enemy.",
)
GRAVEYARD = WarbandCounter(
    "graveyard", "Looted graves", "The next Sisters or Witch Hunters that it meets hate them all."
)
PICKS = WarbandCounter("picks_scenario", "Catacomb map", "The warband picks its next scenario.")
FAKE_MAP = WarbandCounter("fake_map", "Fake map", "The next opponent picks the scenario.")
VETERANS = WarbandCounter(
    "veterans", "Veterans", "Recruits to a group can bring {} experience in all."
)
FREED = WarbandCounter(
    "freed_prisoner",
    "Freed prisoner",
    "One more warrior joins a human group for the price of the kit.",
)
BERTHA = WarbandCounter(
    "bertha", "Bertha", "She may come to the next battle. Open it with a briefing, to roll for her."
)
MAY_HIRE_VAMPIRE = WarbandCounter("may_hire_vampire")

FOR_ONE_BATTLE = (STRAGGLER, MAP_REROLLS, CATACOMBS, PICKS, FAKE_MAP, VETERANS, FREED, BERTHA)
LASTING = (SHARDS, ENTRANCE, GRAVEYARD, MAY_HIRE_VAMPIRE)
COUNTERS = by_name([*LASTING, *(replace(counter, lapses=True) for counter in FOR_ONE_BATTLE)])


def changes_after_battle(now: Situation, had_its_leader: bool) -> dict[str, int]:
    """How a battle changes the counters that it began with, apart from what it finds."""

    def changes() -> Iterator[tuple[str, int]]:
        held = now.battle.mustered.counters
        met_the_devout = any(enemy.faction in DEVOUT for enemy in now.battle.enemies)
        for counter in (*FOR_ONE_BATTLE, *([GRAVEYARD] if met_the_devout else [])):
            yield counter.name, -held.get(counter.name, 0)
        may_hire = now.warband.faction == UNDEAD and not had_its_leader
        yield MAY_HIRE_VAMPIRE.name, may_hire - held.get(MAY_HIRE_VAMPIRE.name, 0)

    return {name: change for name, change in changes() if change}
