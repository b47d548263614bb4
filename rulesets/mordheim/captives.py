"""What a captor can do with a hero, short of a ransom or an exchange."""

from collections.abc import Iterator

from rulesets.core.dice import Dice
from rulesets.core.effects import Become, Enlist, Kit, Pay
from rulesets.core.features import Captivity, Way
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.procedures import amount, for_others
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Situation
from rulesets.mordheim import advances
from rulesets.mordheim.encounters import ZOMBIE
from rulesets.mordheim.experience import advances_due, gain_experience
from rulesets.mordheim.warbands import CULT, UNDEAD
from rulesets.mordheim.warriors import SACRIFICED, SOLD, as_facts, from_facts, new_warrior

FOR_GOOD = "{} is gone for good, and you keep the equipment."


def _ways(now: Situation, rules: HouseRules) -> Iterator[Way]:
    warband = now.warband
    yield Way("sale", "Sell for D6x5", FOR_GOOD)
    if warband.faction == UNDEAD:
        yield Way("zombify", "Kill, and raise as a Zombie", FOR_GOOD)
    if warband.faction == CULT:
        leaders = [fighter for fighter in warband.members if fighter.key == warband.leader]
        facts = {**advances.facts_for(warband, warband.leader), "leader": as_facts(leaders)}
        yield Way("sacrifice", "Sacrifice", f"{FOR_GOOD} Your leader gains 1 experience.", facts)


CAPTIVITY = Captivity(_ways, exchange=True, binding_price=True)


def sale(scene: Scene) -> Procedure:
    price = yield from amount(Dice(1, 6, times=5), "price", "The slavers' price", "gold crowns")
    yield Become(SOLD.name, Kit.STASHED)
    yield Pay(price)


def zombify(scene: Scene) -> Procedure:
    yield Become(Status.DEAD, Kit.STASHED)
    yield Enlist(new_warrior(scene.rules, scene.rules.type_by_id(ZOMBIE)))


def sacrifice(scene: Scene) -> Procedure:
    yield Become(SACRIFICED.name, Kit.STASHED)
    if leaders := from_facts(scene.facts["leader"]):
        yield from for_others(scene, leaders, _reward)


def _reward(scene: Scene) -> Procedure:
    """The leader's point, and any advance that it brings. A battle's own is rolled there."""
    owed = advances_due(scene.rules, scene.fighter)
    yield from gain_experience(scene, 1)
    if advances_due(scene.rules, scene.fighter) > max(owed, 0):
        yield from advances.advance(scene)
