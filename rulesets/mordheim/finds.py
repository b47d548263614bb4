"""What can be found: gold, shards and items, by the dice, and maps and artefacts."""

from dataclasses import replace

from rulesets.core.dice import D3, D6, Dice
from rulesets.core.effects import AddTo, Pay, Remember, Stow
from rulesets.core.notes import Note
from rulesets.core.procedures import amount, follow_result, roll_until_it_stands
from rulesets.core.runner import Procedure, Rule, Scene
from rulesets.core.tables import ITEM, Result, Row, Table, d6_table, roll_of, slug, two_way_table
from rulesets.mordheim.counters import FAKE_MAP, MAP_REROLLS, PICKS, SHARDS
from rulesets.mordheim.wares import ARMOURY, ARTEFACT, new_item

MAP, MASTER_MAP, EYE = "Mordheim map", "Master map", "All-seeing Eye of Numas"
GEM = 10
ONE = Dice(0, 0, 1)
FOUND, NOT_FOUND = Result("found", "Found"), Result("not_found", "Not found")

MAPS = d6_table(
    MAP,
    (1, 1, "fake", "A fake"),
    (2, 3, "vague", "A vague map: one re-roll"),
    (4, 4, "catacombs", "A map of the catacombs"),
    (5, 5, "accurate", "An accurate map: three re-rolls"),
    (6, 6, "master", "The master map"),
)
MAP_NOTES = {
    "fake": (FAKE_MAP, 1),
    "vague": (MAP_REROLLS, 1),
    "catacombs": (PICKS, 1),
    "accurate": (MAP_REROLLS, 3),
}
ARTEFACTS = Table(
    "artefacts",
    "Artefacts",
    D6,
    tuple(
        Row(face, face, Result(slug(ware.name), ware.name))
        for face, ware in enumerate(
            (ware for ware in ARMOURY.wares if ware.category == ARTEFACT), 1
        )
    ),
    names=ITEM,
)


def gold(dice: str) -> Rule:
    def rule(scene: Scene) -> Procedure:
        yield Pay((yield from amount(Dice.parse(dice), "gold", "Gold", "gold crowns")))

    return rule


def shards(dice: Dice) -> Rule:
    def rule(scene: Scene) -> Procedure:
        yield AddTo(SHARDS.name, (yield from amount(dice, "shards", "Wyrdstone", "shards")))

    return rule


def gems(scene: Scene) -> Procedure:
    yield Pay(GEM * (yield from amount(D3, "gems", f"Gems, of {GEM} gold crowns each", "gems")))


def items(row_id: str, count: Dice = ONE) -> Rule:
    def rule(scene: Scene) -> Procedure:
        item = new_item(scene.rules.armoury, row_id)
        for _ in range(
            (yield from amount(count, f"count:{slug(row_id)}", f"{item.name}: how many"))
        ):
            yield Stow(item)

    return rule


def jewel(row_id: str, worth: str) -> Rule:
    def rule(scene: Scene) -> Procedure:
        item = new_item(scene.rules.armoury, row_id)
        value = yield from amount(
            Dice.parse(worth), "worth", f"The worth of the {item.name.lower()}", "gold crowns"
        )
        yield Stow(replace(item, cost=value))

    return rule


def in_turn(*rules: Rule) -> Rule:
    def rule(scene: Scene) -> Procedure:
        for each in rules:
            yield from each(scene)

    return rule


def on_a(least: int, name: str, then: Rule) -> Rule:
    """A find that is there on a D6 of at least this."""
    table = two_way_table(f"{name}, on {least}+", D6, least - 1, NOT_FOUND, FOUND)

    def rule(scene: Scene) -> Procedure:
        if (yield roll_of(table, f"chance:{slug(name)}")).result == FOUND.id:
            yield from then(scene)

    return rule


def maybe(least: int, row_id: str, count: Dice = ONE) -> Rule:
    return on_a(least, row_id, items(row_id, count))


def read_map(scene: Scene) -> Procedure:
    if (result := (yield roll_of(MAPS, "map")).result) in MAP_NOTES:
        counter, count = MAP_NOTES[result]
        yield AddTo(counter.name, count)
    else:
        yield from items(MASTER_MAP)(scene)


def artefact(scene: Scene) -> Procedure:
    """Find an artefact that the campaign has not seen."""
    table, seen = scene.rules.table(ARTEFACTS.id), frozenset(scene.facts["artefacts"])
    if not table.chance_outside(seen):
        yield Note("Every artefact has been found already")
        return
    reading = yield from roll_until_it_stands(scene, roll_of(table, passes_over=seen))
    found = yield from follow_result(scene, table.results[reading.result])
    yield Remember({"artefact": reading.result})
    yield Stow(new_item(scene.rules.armoury, scene.rules.armoury.id_for(found.row_id)))
