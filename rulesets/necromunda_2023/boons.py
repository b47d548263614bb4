"""What territories give besides credits: recruits, hangers-on and equipment."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rulesets.core.dice import TWO_D6
from rulesets.core.effects import AddTo, Become, Claim, Enlist, Kit, Lose, Stow
from rulesets.core.fighters import FATE, Item, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.questions import Odds, Reading, Roll
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda_2023.conditions import BOON
from rulesets.necromunda_2023.counters import SETTLED
from rulesets.necromunda_2023.fighters import named, recruit, to_others
from rulesets.necromunda_2023.houses import GANGER, JUVE, first_of
from rulesets.necromunda_2023.territories import (
    FURNACE,
    PIT,
    SETTLEMENT,
    TERRITORIES,
    held,
    is_favoured,
    turf_of,
)
from rulesets.necromunda_2023.wares import FREE

HANGERS_ON = {"Rogue Doc Shop": "Rogue Doc", "Workshop": "Ammo-Jack"}
EQUIPMENT = {"Promethium Cache": "Incendiary charge", "Sludge Sea": "Choke gas grenade"}
SCUM, FREE_SCUM, FREE_ITEMS = "Hive Scum", 2, 3


@dataclass(frozen=True, kw_only=True)
class Sixes(Roll):
    """Two dice, read by how many of them are sixes."""

    def read(self, faces: Sequence[int]) -> Reading:
        return Reading(sum(faces), *RECRUITS[list(faces).count(6)][:2])

    def odds(self) -> list[Odds]:
        return [Odds(id_, label, span, Fraction(ways, 36)) for id_, label, span, ways in RECRUITS]


RECRUITS = (
    ("nobody", "Nobody joins", "No 6", 25),
    (JUVE, "A juve joins", "One 6", 10),
    (GANGER, "A ganger joins", "Two", 1),
)
"""By the number of sixes: the result's id and label, the dice in words, and the ways in 36."""


def plan_recruits(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    gang = now.warband
    for land in gang.territories:
        if land.has_id(SETTLEMENT) or (land.has_id(FURNACE) and is_favoured(gang, FURNACE)):
            facts = {"house": gang.faction, "name": land.name}
            yield Plan(
                "recruits",
                f"Recruits from the {land.name}",
                None,
                facts,
                f"recruits{land.key}",
                waits=waits,
            )


def recruits(scene: Scene) -> Procedure:
    roll = Sixes(key="recruits", purpose=f"Recruits from the {scene.facts['name']}", dice=TWO_D6)
    if (category := (yield roll).result) == "nobody":
        return
    if kind := first_of(scene.rules, scene.facts["house"], category):
        yield Enlist(recruit(kind))
    else:
        yield Note(f"The House has no {category} on the list, so enter one as already paid for")


def _wanted(gang: Warband, gifts: Mapping[str, str], each: int) -> Counter[str]:
    given = (gifts.get(turf_of(land.row_id).name) for land in gang.territories)
    return Counter(row_id for row_id in given if row_id for _ in range(each))


def plan(now: Situation, rules: HouseRules, *, dominion: bool) -> Iterator[Plan]:
    """The steps between battles that bring a gang's boons into line with its territories."""
    gang = now.warband
    if dominion and SETTLED.name not in gang.counters and not held(gang, SETTLEMENT):
        yield Plan("settle", "A Settlement", None, mark="settle")
    people, things = _wanted(gang, HANGERS_ON, 1), _wanted(gang, EQUIPMENT, FREE_ITEMS)
    leave, lose = [], []
    for fighter in (own for own in gang.members if BOON in own.tracks and own.type != SCUM):
        people[fighter.type] -= 1
        if (
            people[fighter.type] < 0
            and fighter.status == Status.ACTIVE
            and fighter.key not in now.busy
            and FATE not in fighter.tracks
        ):
            leave.append(named(fighter))
    carried = (item for own in gang.members for item in own.items)
    for item in (item for item in (*carried, *gang.stash) if item.offsets == FREE):
        things[item.row_id] -= 1
        lose += [item.key] * (things[item.row_id] < 0)
    facts = {
        "join": [*people.elements()],
        "stow": [*things.elements()],
        "leave": leave,
        "lose": lose,
    }
    if any(facts.values()):
        yield Plan("boons", "Territories' boons", None, facts, "boons")
    if held(gang, PIT) and not any(BOON in own.tracks and own.type == SCUM for own in gang.members):
        hint = "For the next battle. They count in the rating."
        yield Plan(
            "pit_fighters", "Take two free Hive Scum", None, mark="pit", optional=True, hint=hint
        )


def settle(scene: Scene) -> Procedure:
    land = TERRITORIES.get(scene.rules, SETTLEMENT)
    income = land.income if land else turf_of(SETTLEMENT).income
    yield scene.rules.lands.current(Claim(SETTLEMENT, income))
    yield AddTo(SETTLED.name, 1)


def boons(scene: Scene) -> Procedure:
    facts, armoury = scene.facts, scene.rules.armoury
    for fighter in facts["leave"]:
        yield to_others([fighter], Become(Status.DISMISSED, Kit.STASHED))
    for key in facts["lose"]:
        yield Lose(key, "given back")
    for row_id in facts["join"]:
        yield Enlist(recruit(scene.rules.type_by_id(row_id), **{BOON: True}))
    for row_id in facts["stow"]:
        ware = armoury.get(row_id)
        yield Stow(replace(ware.item() if ware else Item(0, row_id), offsets=FREE))


def pit_fighters(scene: Scene) -> Procedure:
    for _ in range(FREE_SCUM):
        yield Enlist(recruit(scene.rules.type_by_id(SCUM), **{BOON: True}))
