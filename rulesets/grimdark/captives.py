"""What a captor can do to a captive without asking."""

from collections.abc import Iterable

from rulesets.core.effects import Become, Kit
from rulesets.core.features import Way
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Situation


def ways(now: Situation, _rules: HouseRules) -> Iterable[Way]:
    warning = "This kills {}. Their equipment goes to your stash, and the whole campaign will know."
    yield Way("kill", "Kill", warning, {"captor": now.warband.name})


def kill(scene: Scene) -> Procedure:
    yield Note(f"Killed by {scene.facts['captor']}")
    yield Become(Status.DEAD, Kit.STASHED)
