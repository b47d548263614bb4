"""Spells and prayers."""

from collections.abc import Iterator

from rulesets.core.dice import D6
from rulesets.core.effects import Gain
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.names import name_key
from rulesets.core.notes import Note
from rulesets.core.parts import FighterType
from rulesets.core.procedures import learnt, roll_until_it_stands
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, roll_of, slug
from rulesets.mordheim.warbands import flags_of
from rulesets.mordheim.warriors import MASTERY, SPELL, has_flag, knows

AUTOMATIC = "Always succeeds."


def _table(title: str, spells: dict[str, int]) -> Table:
    """A list of six spells, from their difficulties. One with 0 needs no roll to cast."""
    results = (
        Result(slug(name), name, f"Difficulty {difficulty}." if difficulty else AUTOMATIC)
        for name, difficulty in spells.items()
    )
    rows = tuple(Row(face, face, result) for face, result in enumerate(results, 1))
    return Table(slug(title), title, D6, rows, is_list=True)


PRAYERS = _table("Prayers of Sigmar", {
    "The Hammer of Sigmar": 7, "Hearts of Steel": 8, "Soulfire": 9, "Shield of Faith": 6,
    "Healing Hand": 5, "Armour of Righteousness": 9,
})  # fmt: skip
NECROMANCY = _table("Necromancy", {
    "Lifestealer": 10, "Re-Animation": 5, "Death Vision": 6, "Spell of Doom": 9,
    "Call of Vanhel": 6, "Spell of Awakening": 0,
})  # fmt: skip
RITUALS = _table("Chaos Rituals", {
    "Vision of Torment": 10, "Eye of God": 7, "Dark Blood": 8, "Lure of Chaos": 9,
    "Wings of Darkness": 7, "Word of Pain": 7,
})  # fmt: skip
LESSER = _table("Lesser Magic", {
    "Fires of U'Zhul": 7, "Flight of Zimmeran": 7, "Dread of Aramar": 7,
    "Silver Arrows of Arha": 7, "Luck of Shemtek": 6, "Sword of Rezhebel": 8,
})  # fmt: skip
HORNED_RAT = _table("Magic of the Horned Rat", {
    "Warpfire": 8, "Children of the Horned Rat": 0, "Gnawdoom": 7, "Black Fury": 8,
    "Eye of the Warp": 8, "Sorcerer's Curse": 6,
})  # fmt: skip
TABLES = (PRAYERS, NECROMANCY, RITUALS, LESSER, HORNED_RAT)


def _list_of_type(rules: HouseRules, kind: FighterType) -> Table | None:
    """The table that a type's Magic names: one of the game's, or one that the group has added."""
    if not (title := name_key(kind.details.get("magic", ""))):
        return None
    found = (table for table in (*TABLES, *rules.added) if name_key(table.title) == title)
    return next((rules.table(table.id) for table in found), None)


def faults_in(rules: HouseRules, kind: FighterType) -> Iterator[str]:
    if (title := kind.details.get("magic")) and not _list_of_type(rules, kind):
        yield (
            f"{kind.name}: there is no table of spells “{title}”. Add it under House tables "
            f"first, or use {', '.join(table.title for table in TABLES)}."
        )


def list_of(rules: HouseRules, fighter: Fighter) -> Table | None:
    """A caster's list: that of his type, or else the one that he has learnt from."""
    if own := _list_of_type(rules, rules.type_of(fighter)):
        return own
    tables = (rules.table(table.id) for table in TABLES if fighter.has(SPELL))
    return next((table for table in tables if _known_on(table, fighter)), None)


def _known_on(table: Table, fighter: Fighter) -> list[Result]:
    return [spell for spell in table.results.values() if knows(fighter, spell.row_id)]


def is_priest(rules: HouseRules, fighter: Fighter) -> bool:
    table = list_of(rules, fighter)
    return has_flag(rules, fighter, "priest") or bool(table and table.id == PRAYERS.id)


def _rolled_again(table: Table, fighter: Fighter) -> frozenset[str]:
    return frozenset(spell.id for spell in _known_on(table, fighter) if spell.text == AUTOMATIC)


def has_more_for(table: Table, fighter: Fighter) -> bool:
    return bool(table.chance_outside(_rolled_again(table, fighter)))


def roll_spell(scene: Scene, table: Table) -> Procedure:
    """Gain a spell. On one that he has, the caster rolls again or makes it easier."""
    while has_more_for(table, scene.fighter) and not scene.reached_roll_limit:
        roll = roll_of(table, passes_over=_rolled_again(table, scene.fighter))
        spell = table.results[(yield from roll_until_it_stands(scene, roll)).result]
        if not knows(scene.fighter, spell.row_id):
            yield from learnt(scene, SPELL, spell)
            return
        is_all_known = len(_known_on(table, scene.fighter)) == len(table.results)
        options = (
            Option("again", "Roll again", False, barred=is_all_known),
            Option("easier", "Lower its difficulty by 1", True),
        )
        if (yield Choice(key="known_spell", purpose=f"{spell.name} is known", options=options)):
            mastery = scene.rules.game.conditions[MASTERY]
            yield Gain(
                Condition(MASTERY, about=spell.name, text=mastery.text, kept_id=spell.kept_id)
            )
            return
    yield Note("Learns no spell")


def _owed(rules: HouseRules, fighter: Fighter) -> int:
    """How many of the spells that a caster starts with are still to roll."""
    flags = flags_of(rules.type_of(fighter))
    starts_with = ("wizard" in flags or "priest" in flags) + ("two_spells" in flags)
    return starts_with - fighter.count(SPELL) - fighter.count(MASTERY)


def first_spells_due(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    for fighter in now.warband.present:
        if _owed(rules, fighter) > 0:
            yield Plan("first_spells", "Starting magic", fighter.key)


def first_spells(scene: Scene) -> Procedure:
    table = list_of(scene.rules, scene.fighter)
    for _ in range(_owed(scene.rules, scene.fighter)):
        if table and table.rows:
            yield from roll_spell(scene, table)
        else:
            yield Gain(Condition(SPELL))
