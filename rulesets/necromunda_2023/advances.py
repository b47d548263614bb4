"""Advances and promotions: bought with experience, or rolled for by gangers and pets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulesets.core.dice import TWO_D6
from rulesets.core.effects import Experience, Gain, Promote, Revalue, Track
from rulesets.core.fighters import FATE, Condition, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.parts import FighterType
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, ids_for, roll_of
from rulesets.necromunda_2023 import houses, skills
from rulesets.necromunda_2023.conditions import ADVANCES, PROMOTED
from rulesets.necromunda_2023.counters import DOWNTIME
from rulesets.necromunda_2023.houses import (
    CHAMPION,
    GANGER,
    JUVE,
    LEADER,
    PET,
    PRIMARY,
    PROSPECT,
    SECONDARY,
    SPECIALIST,
    category_of,
    is_a,
    promotions_of,
    sets_of,
)
from rulesets.necromunda_2023.profiles import MOST_OVER_TYPE, STATS


class Advance(NamedTuple):
    label: str
    xp: int
    value: int


PAIRS = {
    ("wil", "int"): (3, 5), ("ld", "cl"): (4, 10), ("m", "i"): (5, 10),
    ("ws", "bs"): (6, 20), ("s", "t"): (8, 30), ("w", "a"): (12, 45),
}  # fmt: skip
"""The XP that an advance in either characteristic costs, and the value that it adds."""
IN_STATS = {
    name: Advance(STATS[name].long, *terms) for pair, terms in PAIRS.items() for name in pair
}
OTHERS = {
    "primary_random": Advance("A random primary skill", 6, 20),
    "primary_chosen": Advance("A chosen primary skill", 9, 20),
    "secondary_random": Advance("A random secondary skill", 9, 35),
    "secondary_chosen": Advance("A chosen secondary skill", 12, 35),
    "any_random": Advance("A random skill from any set", 15, 50),
    CHAMPION: Advance("Promotion to champion, with a random primary skill", 12, 40),
}
CHEAPEST = min(advance.xp for advance in IN_STATS.values())
SURCHARGE, ROLLS_AT, SPECIALISTS_VALUE, TO_BE_PROMOTED = 2, 6, 20, 3

BECOMES_A_SPECIALIST = Result("specialist", "Specialist", "With a random primary skill.")
ROLLED_PAIRS = {
    (3, 4): ("ws", "bs"),
    (5, 6): ("s", "t"),
    (7, 7): ("m", "i"),
    (8, 9): ("wil", "int"),
    (10, 11): ("ld", "cl"),
}
TABLE = Table(
    "",
    "A ganger's advance",
    TWO_D6,
    (
        Row(2, 2, BECOMES_A_SPECIALIST),
        *(
            Row(*span, Result(":".join(pair), " or ".join(STATS[name].label for name in pair)))
            for span, pair in ROLLED_PAIRS.items()
        ),
        Row(12, 12, BECOMES_A_SPECIALIST),
    ),
)


def milestones(fighter: Fighter, rules: HouseRules) -> Sequence[int]:
    return (ROLLS_AT,) if is_a(rules, fighter, GANGER, PET) else ()


def _price(kind: FighterType, fighter: Fighter, stat: str) -> int:
    earlier = 0 if category_of(kind) in (JUVE, PROSPECT) else fighter.count(f"advance:{stat}")
    return IN_STATS[stat].xp + SURCHARGE * earlier


def _can_afford_any(kind: FighterType, fighter: Fighter) -> bool:
    has = fighter.experience
    return any(has >= advance.xp for advance in OTHERS.values()) or any(
        has >= _price(kind, fighter, stat) for stat in IN_STATS
    )


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    for fighter in now.warband.present:
        kind, key = rules.type_of(fighter), fighter.key
        category = category_of(kind)
        if not kind.learns or FATE in fighter.tracks or key in now.busy:
            continue
        if category in (GANGER, PET):
            if fighter.experience >= ROLLS_AT:
                hint = f"Has {fighter.experience} XP, and must spend {ROLLS_AT} on a roll."
                yield Plan("rolled_advance", "Advance", key, mark="advance", hint=hint)
        elif category in (LEADER, CHAMPION) and not (
            fighter.has(skills.SKILL) or PROMOTED in fighter.tracks
        ):
            hint = "A leader or a champion starts with one primary skill."
            yield Plan(
                "free_skill",
                "Free skill",
                key,
                mark="free_skill",
                hint=hint,
                begins_with_a_choice=True,
            )
        elif fighter.experience >= CHEAPEST and _can_afford_any(kind, fighter):
            hint = f"Has {fighter.experience} XP to spend."
            yield Plan("advance", "Buy an advance", key, mark="advance", optional=True, hint=hint)
        is_ready = (
            category in (JUVE, PROSPECT) and fighter.tracks.get(ADVANCES, 0) >= TO_BE_PROMOTED
        )
        if is_ready and DOWNTIME.name in now.warband.counters and promotions_of(rules, kind):
            yield Plan(
                "promotion",
                "Promotion",
                key,
                mark="promotion",
                optional=True,
                hint="Free, in Downtime.",
            )


def free_skill(scene: Scene) -> Procedure:
    yield from skills.gain_by_choice(scene, sets_of(scene.rules.type_of(scene.fighter), PRIMARY))


def _stat_option(scene: Scene, stat: str, terms: str, *, too_dear: bool = False) -> Option:
    now, usual = scene.stat(stat), scene.rules.type_of(scene.fighter).stats.get(stat)
    better, show = STATS[stat].stepped(now, 1), STATS[stat].show
    is_capped = (
        usual is not None and stat in MOST_OVER_TYPE and better > usual + MOST_OVER_TYPE[stat]
    )
    if better == now or is_capped:
        return Option(stat, STATS[stat].long, stat, "At its limit", barred=True)
    return Option(stat, f"{STATS[stat].long}, {show(now)} to {show(better)}", stat, terms, too_dear)


def _terms(xp: int, value: int) -> str:
    return f"{xp} XP. Their value goes up by {value}"


def _pays(scene: Scene, xp: int) -> Procedure:
    yield Experience(-xp, earns_advances=False)
    yield Track({ADVANCES: scene.fighter.tracks.get(ADVANCES, 0) + 1})


def _improves(stat: str) -> Procedure:
    yield Gain(Condition(f"advance:{stat}"))
    yield Revalue(IN_STATS[stat].value)


def _options_to_buy(scene: Scene, kind: FighterType) -> Iterator[Option]:
    has = scene.fighter.experience
    for stat, advance in IN_STATS.items():
        price = _price(kind, scene.fighter, stat)
        yield _stat_option(scene, stat, _terms(price, advance.value), too_dear=price > has)
    may_rise = category_of(kind) == SPECIALIST and promotions_of(scene.rules, kind)
    for id_, advance in OTHERS.items():
        if id_ != CHAMPION or may_rise:
            yield Option(
                id_, advance.label, id_, _terms(advance.xp, advance.value), advance.xp > has
            )


def buy(scene: Scene) -> Procedure:
    fighter, kind = scene.fighter, scene.rules.type_of(scene.fighter)
    options = tuple(sorted(_options_to_buy(scene, kind), key=lambda option: option.barred))
    purpose = f"What does {fighter.name} spend XP on?"
    picked = yield Choice(
        key="advance",
        purpose=purpose,
        options=options,
        hint=f"{fighter.experience} XP to spend.",
        insist=True,
    )
    if picked in IN_STATS:
        yield from _pays(scene, _price(kind, fighter, picked))
        yield from _improves(picked)
        return
    yield from _pays(scene, OTHERS[picked].xp)
    column, _, how = picked.partition("_")
    if picked == CHAMPION:
        yield from promotion(scene)
        kind, column = scene.rules.type_of(scene.fighter), PRIMARY
    sets = (
        sets_of(kind, column)
        if column in (PRIMARY, SECONDARY)
        else houses.any_set(scene.rules, kind)
    )
    yield from (skills.gain_by_choice if how == "chosen" else skills.gain_at_random)(scene, sets)
    yield Revalue(OTHERS[picked].value)


def promotion(scene: Scene) -> Procedure:
    if not (kinds := promotions_of(scene.rules, scene.rules.type_of(scene.fighter))):
        return
    ids = ids_for(kind.row_id for kind in kinds)
    options = tuple(
        Option(ids[kind.row_id], kind.name, kind.row_id, " ".join(houses.notes_on(kind)))
        for kind in kinds
    )
    yield Promote((yield Choice(key="promotion", purpose="Promoted to what?", options=options)))
    yield Track({PROMOTED: True})


def rolled(scene: Scene) -> Procedure:
    while (
        scene.fighter.experience >= ROLLS_AT
        and is_a(scene.rules, scene.fighter, GANGER, PET)
        and not scene.reached_roll_limit
    ):
        result = (yield roll_of(TABLE, "advance_roll")).result
        yield from _pays(scene, ROLLS_AT)
        pair = [] if result == BECOMES_A_SPECIALIST.id else result.split(":")
        options = tuple(
            _stat_option(scene, stat, f"Their value goes up by {IN_STATS[stat].value}")
            for stat in pair
        )
        if any(not option.barred for option in options):
            yield from _improves(
                (yield Choice(key="stat", purpose="Which of the two?", options=options))
            )
            continue
        if pair:
            yield Note("Neither can improve, so it counts as a 12")
        is_a_pet = is_a(scene.rules, scene.fighter, PET)
        yield from promotion(scene)
        sets = [] if is_a_pet else sets_of(scene.rules.type_of(scene.fighter), PRIMARY)
        yield from skills.gain_at_random(scene, sets)
        yield Revalue(SPECIALISTS_VALUE)
