"""The skill sets, and gaining a skill from one."""

from collections.abc import Sequence
from dataclasses import replace

from rulesets.core.effects import Gain
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.names import name_key
from rulesets.core.procedures import learnt, roll_until_it_stands
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.tables import Result, Table, one_of, roll_of, slug

SKILL = "skill"
COMMON_SETS = {
    "Agility": "Catfall, Clamber, Dodge, Mighty Leap, Spring Up, Sprint",
    "Brawn": "Bull Charge, Bulging Biceps, Crushing Blow, Headbutt, Hurl, Iron Jaw",
    "Combat": "Combat Master, Counter-attack, Disarm, Parry, Rain of Blows, Step Aside",
    "Cunning": "Backstab, Escape Artist, Evade, Infiltrate, Lie Low, Overwatch",
    "Ferocity": "Berserker, Fearsome, Impetuous, Nerves of Steel, True Grit, Unstoppable",
    "Leadership": "Commanding Presence, Inspirational, Iron Will, Mentor, Overseer, Regroup",
    "Savant": "Ballistics Expert, Connected, Fixer, Medicae, Munitioneer, Savvy Trader",
    "Shooting": "Fast Shot, Gunfighter, Hip Shooting, Marksman, Precision Shot, Trick Shot",
}
HOUSE_SETS = {
    "Piety": "Lord of the Rats, Scavenger's Eye, Blazing Faith, Unshakable Conviction, "
    "Devotional Frenzy, Restless Faith",
    "Obfuscation": "Faceless, Psi-touched, Take Down, Rumour-monger, Fake Out, Doppelganger",
    "Finesse": "Acrobatic, Combat Focus, Combat Virtuoso, Hit & Run, Lightning Reflexes, "
    "Somersault",
    "Muscle": "Fists of Steel, Iron Man, Immovable Stance, Naaargah!, Unleash the Beast, "
    "Walk It Off",
    "Bravado": "Big Brother, Bring It On!, Guilder Contacts, King Hit, Shotgun Savant, "
    "Steady Hands",
    "Tech": "Cold & Calculating, Gadgeteer, Mental Mastery, Photonic Engineer, Rad-phaged, "
    "Weaponsmith",
}
REMINDERS = {
    "Connected": "Can trade after a battle, on top of any other action.",
    "Fixer": "Adds D3x10 credits to the rewards, unless a captive or in recovery.",
    "Savvy Trader": "When trading, adds 1 to availability and takes 20 off one item.",
}
FROM_SCARS = {"horrid_scars": "Fearsome"}
"""The skill that an injury gives, by the injury."""


def _table(name: str, skills: Sequence[str]) -> Table:
    table = one_of(f"{name} skills", skills)
    rows = (
        replace(row, result=Result(slug(skill), skill, REMINDERS.get(skill, "")))
        for row, skill in zip(table.rows, skills, strict=True)
    )
    return replace(table, id=f"{slug(name)}_skills", rows=tuple(rows), is_list=True)


TABLES = {
    name: _table(name, skills.split(", ")) for name, skills in (COMMON_SETS | HOUSE_SETS).items()
}
ALL = {row.result.name: row.result.text for table in TABLES.values() for row in table.rows}


def _known(fighter: Fighter) -> set[str]:
    ids = (
        had.about_id if had.name == SKILL else FROM_SCARS.get(had.name)
        for had in fighter.conditions
    )
    return {name_key(row_id) for row_id in ids if row_id}


def knows(fighter: Fighter, row_id: str) -> bool:
    return name_key(row_id) in _known(fighter)


def _still_to_learn(scene: Scene, set_name: str) -> list[Result]:
    known, table = _known(scene.fighter), scene.rules.table(TABLES[set_name].id)
    return [result for result in table.results.values() if name_key(result.row_id) not in known]


def gain_at_random(scene: Scene, sets: Sequence[str]) -> Procedure:
    """Pick a set and roll on it. With no set to roll on, the player names the skill."""
    left = {name: new for name in sets if (new := _still_to_learn(scene, name))}
    if not left:
        yield Gain(Condition(SKILL))
        return
    options = tuple(
        Option(slug(name), name, name, ", ".join(result.name for result in new))
        for name, new in left.items()
    )
    name = yield Choice(key="skill_set", purpose="From which set?", options=options)
    table = scene.rules.table(TABLES[name].id)
    has = frozenset(table.results.keys() - {result.id for result in left[name]})
    reading = yield from roll_until_it_stands(scene, roll_of(table, "skill_roll", passes_over=has))
    yield from learnt(scene, SKILL, table.results[reading.result])


def gain_by_choice(scene: Scene, sets: Sequence[str]) -> Procedure:
    left = {
        f"{slug(name)}:{result.id}": (name, result)
        for name in sets
        for result in _still_to_learn(scene, name)
    }
    if not left:
        yield Gain(Condition(SKILL))
        return
    options = tuple(
        Option(id_, result.name, id_, result.text, heading=name)
        for id_, (name, result) in left.items()
    )
    picked = yield Choice(key="skill", purpose="Which skill?", options=options, insist=True)
    yield from learnt(scene, SKILL, left[picked][1])
