"""What a captor can do with a captive, short of a trade."""

from collections.abc import Iterator

from rulesets.core.effects import Become, Pay, Rework
from rulesets.core.features import Captivity, Way
from rulesets.core.fighters import Facts, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.procedures import one_more_miner
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Situation
from rulesets.necromunda_2023.conditions import MINER, SOLD, SOLD_AFTER
from rulesets.necromunda_2023.fighters import named, takes_an_action, why_no_action, with_actions
from rulesets.necromunda_2023.report import RESCUE
from rulesets.necromunda_2023.territories import MINE, held


def half_value(fighter: Fighter) -> int:
    """Half of what a fighter is worth, rounded up to a multiple of 5."""
    return -(-fighter.value // 10) * 5


def _ways(now: Situation, rules: HouseRules) -> Iterator[Way]:
    senior = with_actions(rules, now.warband)
    selling = [own for own in senior if own.tracks.get(SOLD_AFTER) == now.mission]
    able = selling or [own for own in senior if not why_no_action(now, own)]
    yield Way(
        "sale",
        "Sell to the Guilders",
        "{} is gone for good, equipment and all, for half their value.",
        {"able": list(map(named, able)), "battle": now.mission},
        waits="" if able else "After the next battle, as no leader or champion has an action left",
    )
    if held(now.warband, MINE):
        yield Way(
            "mine", "Put to work in the mine", "{} stays in the mine for good, and is never sold."
        )


CAPTIVITY = Captivity(_ways, rescue=RESCUE.name, goods=True, exchange=True, binding_price=True)


def sale(scene: Scene) -> Procedure:
    price = half_value(scene.fighter)
    able: dict[int, Facts] = {own["key"]: own for own in scene.facts["able"]}
    note = "One action sells any number of captives."
    options = tuple(Option(str(key), own["name"], key, note) for key, own in able.items())
    purpose = f"Who sells {scene.fighter.name}, for {price} credits?"
    key = yield Choice(key="actor", purpose=purpose, options=options, insist=True)
    yield takes_an_action([able[key]], scene.facts["battle"], SOLD_AFTER)
    yield Become(SOLD.name)
    yield Pay(price)


def put_to_work(scene: Scene) -> Procedure:
    mine = yield from one_more_miner(scene, held(scene.now.warband, MINE))
    yield Rework(mine.row_id, mine, f"{mine.name} now pays {mine.labourers + 1} times")
    yield Become(MINER.name)
