"""The fee that a hired fighter is owed for each battle that they fight."""

from collections.abc import Iterable, Iterator

from rulesets.core.effects import Become, Pay
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation


def with_fees(now: Situation, rules: HouseRules, steps: Iterable[Plan]) -> Iterator[Plan]:
    """A battle's steps, then the fees. A captive is not paid, and cannot leave for want of it."""
    yield from (steps := list(steps))
    due = any(not step.optional for step in now.pending(steps))
    for fighter in now.warband.fighters:
        if fighter.key in now.battle.fought and rules.type_of(fighter).fee:
            step = Plan("fee", "Fee", fighter.key, waits="After the other steps" if due else "")
            # A fighter who has left unpaid still has the step.
            if fighter.status == Status.ACTIVE or step.slot in now.begun:
                yield step


def fee(scene: Scene) -> Procedure:
    name, due = scene.fighter.name, scene.rules.type_of(scene.fighter).fee
    options = (
        Option("pay", f"Pay {due} {scene.rules.game.words.money}", True),
        Option("leave", "Do not pay", False, f"{name} leaves for good, kit and all", grave=True),
    )
    paid = yield Choice(key="fee", purpose=f"Is {name} paid?", options=options)
    if paid:
        yield Note("Paid, and stays on")
    yield Pay(-due) if paid else Become(Status.DISMISSED)
