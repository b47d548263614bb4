"""Items that are read between battles: maps, tomes of magic and the training manual."""

from collections.abc import Iterator

from rulesets.core.effects import Gain, Lose
from rulesets.core.fighters import Condition, Fighter, Item
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim import finds, magic, skills
from rulesets.mordheim.warriors import MANUAL, SKILL_LIST, heroes_among, knows

TOME, TRAINING_MANUAL = "Tome of magic", "Training manual"


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    warband = now.warband
    heroes = [hero for hero in heroes_among(rules, warband.present) if hero.key not in now.busy]
    readers = [hero for hero in heroes if "misses" not in hero.tracks]
    for item in (*warband.stash, *(item for hero in heroes for item in hero.items)):
        if item.has_id(finds.MAP):
            yield Plan(
                "map", f"Read the {item.name}", None, {"item": item.key}, item.key, item=item.key
            )
        elif item.has_id(TOME):
            yield from (
                _study("tome", hero, item) for hero in readers if _can_use_a_tome(rules, hero)
            )
        elif item.has_id(TRAINING_MANUAL):
            yield from (_study("manual", hero, item) for hero in readers if not hero.has(MANUAL))


def _study(rule: str, hero: Fighter, book: Item) -> Plan:
    title, warning = f"{hero.name} studies the {book.name.lower()}", "This uses it up."
    return Plan(
        rule,
        title,
        hero.key,
        {"item": book.key},
        book.key,
        optional=True,
        warning=warning,
        item=book.key,
    )


def _can_use_a_tome(rules: HouseRules, hero: Fighter) -> bool:
    is_wizard = magic.list_of(rules, hero) and not magic.is_priest(rules, hero)
    return bool(is_wizard) or knows(hero, "Arcane Lore")


def read_map(scene: Scene) -> Procedure:
    yield from finds.read_map(scene)
    yield Lose(scene.facts["item"], "read")


def study_tome(scene: Scene) -> Procedure:
    lesser = scene.rules.table(magic.LESSER.id)
    own = (
        None
        if magic.is_priest(scene.rules, scene.fighter)
        else magic.list_of(scene.rules, scene.fighter)
    )
    tables = {table.id: table for table in (own or lesser, lesser)}
    options = tuple(Option(id_, table.title, id_) for id_, table in tables.items())
    picked = yield Choice(key="magic_list", purpose="Which magic?", options=options)
    yield Lose(scene.facts["item"], "used up")
    yield from magic.roll_spell(scene, tables[picked])


def study_manual(scene: Scene) -> Procedure:
    yield Lose(scene.facts["item"], "used up")
    yield Gain(Condition(MANUAL))
    if "combat" not in skills.lists_of(scene.rules, scene.fighter):
        yield Gain(Condition(SKILL_LIST, about="Combat"))
