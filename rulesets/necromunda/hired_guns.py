"""The fee that a hired gun is owed for each battle that he fights."""

from collections.abc import Iterator

from rulesets.core.effects import Become, Pay
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for fighter in now.warband.fighters:
        step = Plan("fee", "Fee", fighter.key, waits=waits)
        # One who left for want of it still has his step.
        there = not fighter.gone or step.slot in now.begun
        if there and fighter.key in now.battle.fought and rules.type_of(fighter).fee:
            yield step


def fee(scene: Scene) -> Procedure:
    name, due = scene.fighter.name, scene.rules.type_of(scene.fighter).fee
    options = (
        Option("pay", f"Pay him {due} credits", True),
        Option("leave", "Do not pay", False, "He leaves, with his kit"),
    )
    paid = yield Choice(key="fee", purpose=f"Is {name} paid?", options=options)
    yield Pay(-due) if paid else Become(Status.DISMISSED)
