"""The skills, who may learn which, and how one is rolled."""

from collections.abc import Sequence

from rulesets.core.dice import D6
from rulesets.core.fighters import Facts, Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.names import name_key
from rulesets.core.notes import Note
from rulesets.core.procedures import learn, learnt
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Situation
from rulesets.core.tables import Result, Row, Table, roll_of, slug
from rulesets.necromunda.gang import same_house
from rulesets.necromunda.switches import SKILLS

LISTS = {
    "Agility": {
        "Catfall": "A fall counts as half its height.",
        "Dodge": "Saves on a 6, with no modifiers.",
        "Jump Back": "Leaves a melee by rolling under I.",
        "Leap": "Moves an extra D6″.",
        "Quick Draw": "I is doubled in a fast draw.",
        "Sprint": "Runs and charges at three times M.",
    },
    "Combat": {
        "Combat Master": "WS +1 for each opponent after the first.",
        "Disarm": "Destroys an opponent's weapon on a 4+.",
        "Feint": "May turn parries into attacks.",
        "Parry": "Has an extra parry.",
        "Counter Attack": "A parry that is cancelled turns into an attack.",
        "Step Aside": "Avoids a hit in melee on a 4+.",
    },
    "Ferocity": {
        "Berserk Charge": "A is doubled when charging, with no parry.",
        "Impetuous": "Follows up 4″.",
        "Iron Will": "Tries a failed Bottle roll again.",
        "Killer Reputation": "Causes Fear.",
        "Nerves of Steel": "Tries again to escape pinning.",
        "True Grit": "An injury roll of 1 or 2 is a flesh wound.",
    },
    "Muscle": {
        "Body Slam": "Charging gives +2.",
        "Bulging Biceps": "May move and fire, at -1.",
        "Crushing Blow": "S +1 in melee.",
        "Head Butt": "May make one hit of several, at S +1 for each extra.",
        "Hurl Opponent": "Throws a beaten opponent D6″.",
        "Iron Jaw": "Hits on him in melee are at S -1.",
    },
    "Shooting": {
        "Crack Shot": "May roll again for the injuries that he causes.",
        "Fast Shot": "Fires a pistol or basic weapon A times.",
        "Gunfighter": "Fires a pistol in each hand.",
        "Hip Shooting": "May run and fire, at -1.",
        "Marksman": "With a basic weapon, picks any target and has half as much range again.",
        "Rapid Fire": "Fires one chosen weapon twice, if he has not moved.",
    },
    "Stealth": {
        "Ambush": "May hide and go on overwatch at once.",
        "Dive": "May hide after a run.",
        "Escape Artist": "Is never captured.",
        "Evade": "In the open, is hit at -2 from short range and -1 from long.",
        "Infiltration": "Is set up last, anywhere out of sight.",
        "Sneak Up": "Sentries spot him at half the distance.",
    },
    "Techno": {
        "Armourer": "The gang has +1 on ammo rolls.",
        "Fixer": "May roll again for the territory that he works.",
        "Inventor": "After each battle, makes a rare item on a 6.",
        "Medic": "One serious injury after a battle may be rolled again.",
        "Specialist": "May carry special weapons.",
        "Weaponsmith": "Ignores a failed ammo roll on a 4+.",
    },
}
REMINDERS = {name: text for skills in LISTS.values() for name, text in skills.items()}


TABLES = {
    name: Table(
        f"skills_{name.lower()}",
        f"{name} skills",
        D6,
        tuple(
            Row(face, face, Result(slug(skill), skill, text))
            for face, (skill, text) in enumerate(skills.items(), 1)
        ),
        is_list=True,
        switch=SKILLS,
    )
    for name, skills in LISTS.items()
}
ONLY_FOR = {
    "iron_will": ("Leader",),
    "bulging_biceps": ("Heavy",),
    "fixer": ("Ganger",),
    "specialist": ("Juve", "Ganger"),
}
RANKS = ("Juve", "Ganger", "Heavy", "Leader")


def _ranks(juve: str, ganger: str, heavy: str, not_leader: str) -> dict[str, list[str]]:
    """A House's skill lists by rank. Gangers and heavies add one list, and leaders lack one."""
    return {
        "Juve": juve.split(),
        "Ganger": sorted([*juve.split(), ganger]),
        "Heavy": sorted(["Muscle", "Shooting", "Techno", heavy]),
        "Leader": [name for name in LISTS if name != not_leader],
    }


BY_HOUSE = {
    "Cawdor": _ranks("Combat Ferocity", "Agility", "Ferocity", "Stealth"),
    "Delaque": _ranks("Shooting Stealth", "Agility", "Stealth", "Muscle"),
    "Escher": _ranks("Agility Combat", "Stealth", "Agility", "Muscle"),
    "Goliath": _ranks("Ferocity Muscle", "Combat", "Combat", "Agility"),
    "Orlock": _ranks("Ferocity Shooting", "Combat", "Combat", "Muscle"),
    "Van Saar": _ranks("Shooting Techno", "Combat", "Combat", "Muscle"),
}


def knows(fighter: Fighter, skill_id: str) -> bool:
    return any(
        condition.name == "skill" and name_key(condition.about_id) == name_key(skill_id)
        for condition in fighter.conditions
    )


def only_for(skill_id: str, rules: HouseRules) -> str:
    """Who may learn a skill, such as "a juve or a ganger". Empty if anyone may."""
    ranks = ONLY_FOR.get(slug(skill_id), ())
    return " or ".join(f"a {rules.type_index.name_for(rank).lower()}" for rank in ranks)


def fighters_with_skill(now: Situation, rules: HouseRules, skill_id: str) -> list[Fighter]:
    """The fighters whose skill acts after this battle: at home, and knowing it at the muster."""
    return [
        fighter
        for fighter in now.battle.mustered.present
        if rules[SKILLS] and knows(fighter, skill_id)
    ]


def house_and_rank(fighter: Fighter, gang: Warband, rules: HouseRules) -> Facts:
    """What decides a fighter's lists, as facts for an advance."""
    kind = rules.type_of(fighter)
    rank = "Leader" if fighter.key == gang.leader else kind.row_id
    rank = rank if rank in RANKS else kind.equips_as.title()
    return {"house": gang.faction, "rank": rank} if rules[SKILLS] else {}


def any_skill(scene: Scene) -> Procedure:
    yield from _learn_from(scene, list(LISTS))


def house_skill(scene: Scene) -> Procedure:
    house, rank = scene.facts.get("house", ""), scene.facts.get("rank", "")
    ranks = next((by_rank for name, by_rank in BY_HOUSE.items() if same_house(name, house)), {})
    lists = [name for name in ranks.get(rank, ()) if _can_learn_from(scene, _table(scene, name))]
    yield from _learn_from(scene, lists or list(LISTS))


def _table(scene: Scene, name: str) -> Table:
    return scene.rules.table(TABLES[name].id)


def _learn_from(scene: Scene, lists: Sequence[str]) -> Procedure:
    tables = [_table(scene, name) for name in lists]
    options = [_option(scene, table) for table in tables if table.rows]
    if not (some := any(not option.barred for option in options)) or len(options) < len(tables):
        options.append(Option("other", "Another list", note="You name the skill yourself."))
    ask = Choice(key="skill_list", purpose="Which skill list?", options=tuple(options))
    table = scene.rules.table(picked) if some and (picked := (yield ask)) else None
    if table and scene.rules[SKILLS]:
        yield from _roll_or_pick(scene, table)
    else:
        yield from learn(scene, "skill", table)


def _option(scene: Scene, table: Table) -> Option:
    if not scene.rules[SKILLS]:
        return Option(table.id, table.title, table.id)
    names = ", ".join(skill.name for skill in _learnable(scene, table))
    return Option(table.id, table.title, table.id, names or "Nothing more to learn", not names)


def _can_learn_from(scene: Scene, table: Table) -> bool:
    return not table.rows or bool(_learnable(scene, table))


def _learnable(scene: Scene, table: Table) -> list[Result]:
    return [skill for skill in table.results.values() if not _why_barred(scene, skill)]


def _why_barred(scene: Scene, skill: Result) -> str:
    if knows(scene.fighter, skill.row_id):
        return f"{scene.fighter.name} already has {skill.name}"
    ranks = ONLY_FOR.get(slug(skill.row_id))
    if ranks and scene.facts.get("rank") not in ranks:
        return f"{skill.name} is only for {only_for(skill.row_id, scene.rules)}"
    return ""


def _roll_or_pick(scene: Scene, table: Table) -> Procedure:
    """Roll a skill. If the fighter has it already or may not have it, the player picks another."""
    result = table.results[(yield roll_of(table)).result]
    if why_not := _why_barred(scene, result):
        yield Note(why_not)
        options = tuple(
            Option(skill.id, skill.name, skill.id, skill.text) for skill in _learnable(scene, table)
        )
        ask = Choice(
            key="other_skill", purpose="Which skill instead?", options=options, hint=f"{why_not}."
        )
        result = table.results[(yield ask)]
    yield from learnt(scene, "skill", result)
