"""What happens at the places where there is more to do than pick things up."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from rulesets.core.dice import D3, D6, TWO_D6, Dice
from rulesets.core.effects import AddTo, Become, Enlist, Gain, Kit, Pay, Refit, ToOthers
from rulesets.core.fighters import Condition, Fighter, Status
from rulesets.core.missed_battles import misses
from rulesets.core.notes import Note
from rulesets.core.parts import WarbandCounter
from rulesets.core.procedures import amount, for_others
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Rule, Scene
from rulesets.core.tables import Result, d6_table, roll_of, slug, two_way_table
from rulesets.core.tabletop import FAILED, PASSED
from rulesets.mordheim import counters, skills
from rulesets.mordheim.experience import gain_experience
from rulesets.mordheim.finds import (
    gold,
    items,
    shards,
)
from rulesets.mordheim.warbands import DEVOUT, UNDEAD
from rulesets.mordheim.wares import WARDOG
from rulesets.mordheim.warriors import (
    SKILL_LIST,
    from_facts,
    has_flag,
    new_warrior,
)

BLESSED, ZOMBIE = "blessed", "Zombie"
PIT = d6_table(
    "Into the Pit", (1, 1, "dead", "He never returns"), (2, 6, "shards", "He finds wyrdstone")
)


def _heroes(scene: Scene, *, able: bool = False) -> list[Fighter]:
    return [
        hero
        for hero in from_facts(scene.facts["heroes"])
        if not able or hero.key in scene.facts["able"]
    ]


def _leader(scene: Scene) -> Fighter | None:
    return next((hero for hero in _heroes(scene) if hero.key == scene.facts["leader"]), None)


def _pick_hero(
    scene: Scene, purpose: str, among: Sequence[Fighter], *more: Option, key: str = "hero"
) -> Procedure:
    """Return the picked hero, or None if they pick another option or none is there."""
    options = (
        *(
            Option(
                str(hero.key),
                hero.name,
                hero.key,
                f"T {scene.stat('t', hero)}, {hero.experience} experience",
            )
            for hero in among
        ),
        *more,
    )
    if not among:
        yield Note("No hero is there for it")
        return None
    picked = yield Choice(key=key, purpose=purpose, options=options)
    return next((hero for hero in among if hero.key == picked), None)


def _passes_ld(scene: Scene) -> Procedure:
    if not (leader := _leader(scene)):
        yield Note("Nobody leads, so the test fails")
        return False
    value = scene.stat("ld", leader)
    test = two_way_table(f"{leader.name} tests on Ld {value}", TWO_D6, value, PASSED, FAILED)
    return (
        has_flag(scene.rules, leader, "passes_ld")
        or (yield roll_of(test, "ld_test")).result == PASSED.id
    )


def shared_experience(dice: Dice) -> Rule:
    def rule(scene: Scene) -> Procedure:
        heroes, shares = _heroes(scene), Counter[int]()
        points = yield from amount(dice, "shared_experience", "Experience to share", "experience")
        for point in range(points if heroes else 0):
            purpose = f"Who gains point {point + 1} of {points}?"
            shares[(yield from _pick_hero(scene, purpose, heroes, key="share")).key] += 1
        for hero in (hero for hero in heroes if shares[hero.key]):
            yield from for_others(scene, [hero], partial(gain_experience, points=shares[hero.key]))

    return rule


def zombies(dice: Dice) -> Rule:
    def rule(scene: Scene) -> Procedure:
        for _ in range((yield from amount(dice, "zombies", "Zombies", "zombies"))):
            yield Enlist(new_warrior(scene.rules, scene.rules.type_by_id(ZOMBIE)))

    return rule


def promise(counter: WarbandCounter) -> Rule:
    def rule(scene: Scene) -> Procedure:
        yield AddTo(counter.name, 1)

    return rule


def by_warband(others: Rule, special: dict[str, Rule]) -> Rule:
    return lambda scene: special.get(scene.facts["faction"], others)(scene)


def well(scene: Scene) -> Procedure:
    if hero := (yield from _pick_hero(scene, "Who goes down the well?", _heroes(scene, able=True))):
        good, bad = Result("shard", "He finds a shard"), Result("sick", "He swallows the water")
        test = two_way_table(
            f"{hero.name} in the well", D6, min(scene.stat("t", hero), 5), good, bad
        )
        if (yield roll_of(test, "well")).result == good.id:
            yield AddTo(counters.SHARDS.name, 1)
        else:
            yield from for_others(scene, [hero], partial(misses, cause="Well", battles=1))


def shop(scene: Scene) -> Procedure:
    yield Pay(found := (yield from amount(D6, "gold", "Gold", "gold crowns")))
    if found == 1:
        yield from items("Lucky charm")(scene)


def leader_gains(scene: Scene) -> Procedure:
    if leader := _leader(scene):
        yield from for_others(scene, [leader], partial(gain_experience, points=1))


def tavern(scene: Scene) -> Procedure:
    stays_sober = scene.facts["faction"] in (UNDEAD, *DEVOUT) or (yield from _passes_ld(scene))
    yield from gold("4D6" if stays_sober else "D6")(scene)


def favour(scene: Scene) -> Procedure:
    kinds = map(scene.rules.type_by_id, scene.facts["for_hire"])
    options = (
        *(
            Option(
                slug(kind.row_id),
                kind.name,
                kind.row_id,
                f"Upkeep {kind.fee} to keep him afterwards",
            )
            for kind in kinds
        ),
        Option("nobody", "Nobody", None),
    )
    if picked := (
        yield Choice(key="favour", purpose="Who joins for the next battle?", options=options)
    ):
        yield Enlist(new_warrior(scene.rules, scene.rules.type_by_id(picked)))
    else:
        yield Note("Nobody joins")


def blessing(scene: Scene) -> Procedure:
    options = tuple(Option(str(key), name, [key, name]) for key, name in scene.facts["weapons"])
    if options:
        key, name = yield Choice(
            key="blessing", purpose="Which weapon is blessed?", options=options
        )
        yield Refit(key, BLESSED, f"{name} is blessed")


def shields_or_bucklers(scene: Scene) -> Procedure:
    options = (Option("shields", "Shields", "Shield"), Option("bucklers", "Bucklers", "Buckler"))
    count = yield from amount(D3, "count:shield", "Shields or bucklers: how many")
    yield from items(
        (yield Choice(key="shields", purpose="Which are they?", options=options)), Dice(0, 0, count)
    )(scene)


def graves(scene: Scene) -> Procedure:
    options = (
        Option(
            "loot", "Loot the graves", True, f"D6x10 gold crowns. {counters.GRAVEYARD.reminder}"
        ),
        Option("leave", "Leave them", False),
    )
    if (yield Choice(key="graves", purpose="Loot the graves?", options=options)):
        yield from gold("D6x10")(scene)
        yield AddTo(counters.GRAVEYARD.name, int(not scene.facts["has_looted"]))


def notes_of_an_alchemist(scene: Scene) -> Procedure:
    unread = [
        hero for hero in _heroes(scene) if "academic" not in skills.lists_of(scene.rules, hero)
    ]
    if hero := (yield from _pick_hero(scene, "Who gains the academic list?", unread)):
        yield ToOthers((hero,), Gain(Condition(SKILL_LIST, about="Academic")))


def merchant(scene: Scene) -> Procedure:
    found = yield from amount(
        Dice(2, 6, times=5), "gold", "Gold", "gold crowns", "A double finds the symbol instead."
    )
    if len(set(scene.faces)) == 1:
        yield from items("Freetraders' symbol")(scene)
    else:
        yield Pay(found)


def stray_dog(scene: Scene) -> Procedure:
    if (yield from _passes_ld(scene)):
        yield from items(WARDOG)(scene)


def entrance(scene: Scene) -> Procedure:
    if scene.facts["has_entrance"]:
        yield Note("A second entrance adds nothing")
    else:
        yield AddTo(counters.ENTRANCE.name, 1)


def pit(scene: Scene) -> Procedure:
    nobody = Option("nobody", "Nobody", None)
    if hero := (
        yield from _pick_hero(
            scene, "Who climbs in? On a 1 he dies.", _heroes(scene, able=True), nobody
        )
    ):
        if (yield roll_of(PIT, "pit")).result == "dead":
            yield ToOthers((hero,), Become(Status.DEAD, Kit.LOST))
        else:
            yield from shards(Dice(1, 6, 1))(scene)
