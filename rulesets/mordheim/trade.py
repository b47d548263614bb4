"""Searching for rare items, and haggling."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.armoury import Ware
from rulesets.core.dice import TWO_D6
from rulesets.core.effects import Bargain, Remember
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import ids_for, roll_of, two_way_table
from rulesets.mordheim.finds import FOUND, NOT_FOUND
from rulesets.mordheim.market import as_found_by
from rulesets.mordheim.warbands import MARIENBURG
from rulesets.mordheim.wares import MELEE, is_marked, with_id
from rulesets.mordheim.warriors import able_heroes, knows

SEARCHED, HAGGLED = "searched:{}", "haggled:{}"
"""The names of the memos that say that the hero with a key has had his turn."""


def yet_to_search(now: Situation, rules: HouseRules) -> list[Fighter]:
    return [hero for hero in able_heroes(now, rules) if not now.recall(SEARCHED.format(hero.key))]


def _bonus(rules: HouseRules, faction: str, hero: Fighter) -> int:
    has_jewel = any(is_marked(rules.armoury.get(item.row_id), "jewel") for item in hero.items)
    return (faction == MARIENBURG) + 2 * knows(hero, "Streetwise") + has_jewel


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    faction = now.warband.faction
    hagglers = [
        hero
        for hero in able_heroes(now, rules)
        if knows(hero, "Haggle") or with_id(hero.items, "Freetraders' symbol")
        if not now.recall(HAGGLED.format(hero.key))
    ]
    for hero in yet_to_search(now, rules):
        bonus = _bonus(rules, faction, hero)
        facts = {
            "faction": faction,
            "bonus": bonus,
            "hagglers": [(own.key, own.name) for own in hagglers],
        }
        hint = f"Names one, and rolls 2D6{f'+{bonus}' * bool(bonus)}."
        yield Plan(
            "search", "Look for a rare item", hero.key, facts, "search", optional=True, hint=hint
        )
    for hero in hagglers:
        hint = "2D6 off a common item. For a rare one, wait until it is found."
        yield Plan(
            "haggle", "Haggle", hero.key, {"faction": faction}, "haggle", optional=True, hint=hint
        )


def _wares(scene: Scene, *, rare: bool) -> list[Ware]:
    found = (
        as_found_by(scene.rules, ware, scene.facts["faction"], scene.fighter)
        for ware in scene.rules.armoury.wares
    )
    return [ware for ware in found if ware and ware.rare == rare and ware.price.text]


def _pick(key: str, purpose: str, notes: dict[Ware, str]) -> Procedure:
    ids = ids_for(ware.row_id for ware in notes)
    options = tuple(
        Option(
            ids[ware.row_id],
            ware.name,
            ware.row_id,
            note,
            heading=ware.category.capitalize() or "Other",
        )
        for ware, note in notes.items()
    )
    picked = yield Choice(key=key, purpose=purpose, options=options, insist=True)
    return next(ware for ware in notes if ware.row_id == picked)


def _as_bargain(scene: Scene, ware: Ware, weapon: Ware | None) -> Procedure:
    item, dice = ware.item(weapon), ware.price.dice
    price = (
        (yield from amount(dice, "price", f"The price of {item.name}", "gold crowns"))
        if dice
        else item.cost
    )
    return Bargain(item.name, price, kept_id=item.kept_id)


def _weapon_for(scene: Scene, ware: Ware) -> Procedure:
    """The weapon that a gromril or ithilmar one is to be, or None for any other ware."""
    buyable = (*_wares(scene, rare=False), *_wares(scene, rare=True))
    weapons = [
        weapon for weapon in buyable if weapon.is_a_weapon and weapon.category.casefold() == MELEE
    ]
    if not (ware.price.weapon_share and weapons):
        return None
    notes = {weapon: f"{ware.item(weapon).cost} gold crowns" for weapon in weapons}
    return (yield from _pick("weapon", f"{ware.name}: which one?", notes))


def _chance(ware: Ware, bonus: int) -> float:
    return float(TWO_D6.chance(ware.rarity - bonus, 12))


def search(scene: Scene) -> Procedure:
    bonus = scene.facts["bonus"]
    notes = {
        ware: f"{_chance(ware, bonus):.0%} to find. Costs {ware.price}"
        for ware in _wares(scene, rare=True)
    }
    if not notes:
        yield Note("The armoury has nothing rare")
        return
    ware = yield from _pick("sought", "What to look for?", notes)
    weapon = yield from _weapon_for(scene, ware)
    yield Remember({SEARCHED.format(scene.fighter.key): True})
    purpose = f"{ware.name}, on {ware.rarity}+" + f" with +{bonus}" * bool(bonus)
    table = two_way_table(purpose, TWO_D6, ware.rarity - bonus - 1, NOT_FOUND, FOUND)
    if (yield roll_of(table, "search")).result != FOUND.id:
        yield Note(f"No {ware.name} is to be had")
        return
    bargain = yield from _as_bargain(scene, ware, weapon)
    yield (yield from _offer_to_haggle(scene, bargain))
    if is_marked(ware, "brace"):
        yield bargain


def _offer_to_haggle(scene: Scene, bargain: Bargain) -> Procedure:
    options = [
        Option(str(key), f"{name} haggles", key, "2D6 off") for key, name in scene.facts["hagglers"]
    ]
    if not options:
        return bargain
    purpose = f"{bargain.name} costs {bargain.price}. Haggle?"
    haggler = yield Choice(
        key="haggler", purpose=purpose, options=(*options, Option("no", "Not over this", None))
    )
    return (yield from _haggled(bargain, haggler)) if haggler else bargain


def _haggled(bargain: Bargain, haggler: int) -> Procedure:
    off = yield from amount(TWO_D6, "haggle", "Haggling", "gold crowns off")
    yield Remember({HAGGLED.format(haggler): True})
    return replace(bargain, price=max((bargain.price or 0) - off, 1))


def haggle(scene: Scene) -> Procedure:
    if notes := {ware: f"Costs {ware.price}" for ware in _wares(scene, rare=False)}:
        ware = yield from _pick("sought", "Haggle over what?", notes)
        bargain = yield from _as_bargain(scene, ware, (yield from _weapon_for(scene, ware)))
        yield (yield from _haggled(bargain, scene.fighter.key))
