"""The skill lists, and who may learn what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulesets.core.fighters import Facts, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import parts_of
from rulesets.core.parts import FighterType
from rulesets.core.tables import Result, Table, one_of, slug
from rulesets.mordheim import magic
from rulesets.mordheim.warbands import DEVOUT, HERO, UNDEAD, class_of
from rulesets.mordheim.warriors import SKILL_LIST, knows

OWN_LIST = "special"
"""The name for a list that a warband's own rows give, under Special skills."""
LISTS = {
    "combat": (
        "Strike to Injure, Combat Master, Weapons Training, Web of Steel, Expert Swordsman, "
        "Step Aside"
    ),
    "shooting": (
        "Quick Shot, Pistolier, Eagle Eyes, Weapons Expert, Nimble, Trick Shooter, Hunter, "
        "Knife-Fighter"
    ),
    "academic": (
        "Battle Tongue, Sorcery, Streetwise, Haggle, Arcane Lore, Wyrdstone Hunter, Warrior Wizard"
    ),
    "strength": "Mighty Blow, Pit Fighter, Resilient, Fearsome, Strongman, Unstoppable Charge",
    "speed": "Leap, Sprint, Acrobat, Lightning Reflexes, Jump Up, Dodge, Scale Sheer Surfaces",
    "sisters": (
        "Sign of Sigmar, Protection of Sigmar, Utter Determination, Righteous Fury, Absolute Faith"
    ),
    "skaven": "Black Hunger, Tail Fighting, Wall Runner, Infiltration, Art of Silent Death",
    "elf": "Fey, Luck",
    "slayer": "Ferocious Charge, Monster Slayer, Berserker",
}
REMINDERS = {
    "Weapons Training": "May carry any melee weapon.",
    "Weapons Expert": "May carry any missile weapon.",
    "Streetwise": "Finds rare items at +2.",
    "Haggle": "After each battle, takes 2D6 gold crowns off one item.",
    "Wyrdstone Hunter": "Re-rolls one exploration die.",
    "Arcane Lore": "Can learn Lesser Magic from a tome. Not for Sisters or Witch Hunters.",
    "Battle Tongue": "Only for a leader, and not among Undead.",
    "Sorcery": "Only for a wizard.",
    "Warrior Wizard": "Only for a wizard.",
    "Utter Determination": "Only for the Matriarch.",
}


def _table(name: str, skills: Sequence[str]) -> Table:
    table = one_of(f"{name.capitalize()} skills", skills)
    rows = (
        replace(row, result=Result(slug(skill), skill, REMINDERS.get(skill, "")))
        for row, skill in zip(table.rows, skills, strict=True)
    )
    return replace(table, id=f"{name}_skills", rows=tuple(rows), is_list=True, picked=True)


TABLES = {name: _table(name, skills.split(", ")) for name, skills in LISTS.items()}


def lists_of_type(kind: FighterType) -> list[str]:
    return [slug(name) for name in parts_of(kind.details, "skills", ";,")]


def lists_of(rules: HouseRules, fighter: Fighter) -> list[str]:
    gained = (slug(had.about) for had in fighter.conditions if had.name == SKILL_LIST)
    return list(dict.fromkeys([*lists_of_type(rules.type_of(fighter)), *gained]))


def lists_of_heroes(rules: HouseRules, faction: str) -> list[str]:
    """The lists of all of a warband's hero types, hired or not."""
    heroes = (kind for kind in rules.types_for(faction) if class_of(kind) == HERO)
    return list(dict.fromkeys(name for kind in heroes for name in lists_of_type(kind)))


def skills_on(rules: HouseRules, name: str, kind: FighterType) -> list[Result]:
    """The skills on a list, as one of this type finds it."""
    if name in TABLES:
        return list(rules.table(TABLES[name].id).results.values())
    alike = (other for other in rules.types_for(kind.faction) if other.faction == kind.faction)
    rows = [kind] if "special_skills" in kind.details else alike
    own = (skill for row in rows for skill in parts_of(row.details, "special_skills", ";,"))
    return [Result(slug(skill), skill) for skill in dict.fromkeys(own)] if name == OWN_LIST else []


def open_to(rules: HouseRules, fighter: Fighter, facts: Facts) -> Iterator[tuple[str, Result]]:
    """Each skill that a warrior could take next, after the name of its list."""
    kind, faction = rules.type_of(fighter), facts["faction"]
    spells = magic.list_of(rules, fighter)
    is_wizard = bool(spells) and not magic.is_priest(rules, fighter)
    allowed = {
        "Battle Tongue": facts["leads"] and faction != UNDEAD,
        "Sorcery": is_wizard,
        "Warrior Wizard": is_wizard,
        "Arcane Lore": faction not in DEVOUT,
        "Utter Determination": kind.leads,
    }
    for name in lists_of(rules, fighter):
        for skill in skills_on(rules, name, kind):
            if allowed.get(skill.row_id, True) and not knows(fighter, skill.row_id):
                yield name, skill


def faults_in(rules: HouseRules, kind: FighterType) -> Iterator[str]:
    for name in lists_of_type(kind):
        if name not in TABLES and not skills_on(rules, name, kind):
            yield (
                f"{kind.name}: there is no skill list “{name}”. Use {', '.join(TABLES)}, or "
                f"{OWN_LIST} for the skills under Special skills."
            )
