"""The items that act between battles."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.dice import Dice
from rulesets.core.effects import Become, Kit, Lose, Pay, Remember, Rework
from rulesets.core.fighters import Status, Territory
from rulesets.core.fittings import Fitting, Fittings
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.parts import by_name
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Table, d6_table, roll_of, slug
from rulesets.necromunda.switches import ITEMS
from rulesets.necromunda.territories import SETTLEMENT, turned_into

SIDES = ("left", "right")
BIONICS = {"bionic_eye": "blinded_eye", "bionic_arm": "arm_wound", "bionic_leg": "leg_wound"}
FOR_GOOD = "Implanted for good"
WAYS = by_name(
    [
        *(
            Fitting(
                f"{bionic}:{side}",
                f"Replaces the {side} {bionic.removeprefix('bionic_')}",
                one=f"{injury}:{side}",
                every=f"hand_injury:{side}" if bionic == "bionic_arm" else "",
            )
            for bionic, injury in BIONICS.items()
            for side in SIDES
        ),
        Fitting("lobo_chip", FOR_GOOD, every="head_wound", fixes={"i": 1}, permanent=True),
        Fitting("skull_chip", FOR_GOOD, permanent=True),
    ]
)
VASE_PRICES = ("0", "D6", "4D6+30", "6D6+30", "2D6x5", "2D6x10")


def blade_table(rules: HouseRules) -> Table:
    return d6_table(
        rules.armoury.name_for("Concealed blade"),
        (1, 1, "dead", "Killed in the attempt"),
        (2, 2, "held", "Still held"),
        (3, 3, "stripped", "Escapes without his equipment"),
        (4, 6, "free", "Escapes with his equipment"),
        switch=ITEMS,
    )


def vase_table(rules: HouseRules) -> Table:
    rows = ((face, face, price, f"Worth {price}") for face, price in enumerate(VASE_PRICES, 1))
    return d6_table(f"Selling a {rules.armoury.name_for('Mung vase')}", *rows, switch=ITEMS)


def _kind(row_id: str) -> str:
    return slug(row_id).replace("-", "_")


def ways_for(row_id: str, offsets: str) -> list[Fitting]:
    """The ways to fit an item. A bionic goes on either side, unless its injury names one."""
    if (kind := _kind(row_id)) not in BIONICS:
        return [WAYS[kind]] if kind in WAYS else []
    named = [side for side in SIDES if side in offsets.split(":")]
    return [WAYS[f"{kind}:{side}"] for side in named or SIDES]


FITTINGS = Fittings(ITEMS, WAYS, ways_for)


def wreck_bionic(scene: Scene, bionic: str, side: str) -> Procedure:
    """Return True if a bionic that the fighter still has is wrecked in place of the injury."""
    item = next(
        (carried for carried in scene.fighter.items if carried.offsets == f"{bionic}:{side}"), None
    )
    if item is None:
        return False
    gone = item.key in scene.now.parted_with
    options = (
        Option("gone", "No, it has gone since", False, barred=not gone),
        Option("wrecked", "Yes", True, barred=gone),
    )
    purpose = f"Does his {item.name} take the injury?"
    if takes_it := (yield Choice(key="bionic", purpose=purpose, options=options, final=True)):
        yield Lose(item.key, "wrecked")
    return takes_it


def try_the_blade(scene: Scene) -> Procedure:
    fighter = scene.fighter
    blade = next((item for item in fighter.items if _kind(item.row_id) == "concealed_blade"), None)
    if not (blade and scene.rules[ITEMS] and fighter.status == Status.CAPTURED):
        return
    odds = "D6: 1 dead, 2 still held, 3 free without his equipment, 4-6 free with it."
    too_late = blade.key in scene.now.parted_with or fighter.key in scene.now.held_since
    options = (
        Option("stay", "No, he stays put", False, "He keeps it."),
        Option("try", "Yes, use it up", True, odds, barred=too_late),
    )
    purpose = f"Does {fighter.name} try his {blade.name.lower()}?"
    if not (yield Choice(key="try_blade", purpose=purpose, options=options, final=True)):
        return
    yield Lose(blade.key, "used")
    yield Remember({"captured": fighter.key})
    fate = yield roll_of(blade_table(scene.rules), "blade")
    if fate.result == "dead":
        yield Become(Status.DEAD, Kit.LOST)
        return
    yield Note(fate.label, result=fate.result)
    if fate.result != "held":
        yield Become(Status.ACTIVE, Kit.STASHED if fate.result == "stripped" else Kit.KEPT)


def uses(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    for item in now.warband.stash if rules[ITEMS] else ():
        use = Plan("", "", facts={"item": item.key}, mark=item.key, optional=True, item=item.key)
        if _kind(item.row_id) == "isotropic_fuel_rod":
            settlement = rules.lands.name_for(SETTLEMENT)
            waits = (
                ""
                if _convertible_lands(now)
                else f"There is no territory to turn into a {settlement}"
            )
            title = f"Use the {item.name if item.kept_id else 'fuel rod'}"
            yield replace(use, rule="fuel_rod", title=title, waits=waits)
        elif _kind(item.row_id) == "mung_vase":
            # Keys only rise, so a lower key means that the vase came before the latest battle.
            waits = "" if item.key < now.mission else "After your next battle"
            warning = "This roll sells it, for whatever it turns out to be worth."
            yield replace(
                use, rule="vase", title=f"Sell the {item.name}", waits=waits, warning=warning
            )


def _convertible_lands(now: Situation) -> list[Territory]:
    """The territories that a fuel rod could turn into a Settlement."""
    return [land for land in now.warband.territories if not land.has_id(SETTLEMENT)]


def fuel_rod(scene: Scene) -> Procedure:
    key, was = yield Choice(
        key="settle",
        purpose=f"Which territory becomes a {scene.rules.lands.name_for(SETTLEMENT)}?",
        hint="This uses the item up, and cannot be taken back.",
        options=tuple(
            Option(str(land.key), land.name, [land.key, land.row_id], f"Now pays {land.income}")
            for land in _convertible_lands(scene.now)
        ),
        insist=True,
    )
    yield Lose(scene.facts["item"], "used")
    to = turned_into(scene.rules, key, SETTLEMENT)
    yield Rework(was, to, f"{scene.rules.lands.name_for(was)} becomes a {to.name}")


def sell_vase(scene: Scene) -> Procedure:
    worth = yield roll_of(vase_table(scene.rules), "vase")
    yield Lose(scene.facts["item"], "sold")
    yield Pay((yield from amount(Dice.parse(worth.result), "vase_price", "Its price", "credits")))
