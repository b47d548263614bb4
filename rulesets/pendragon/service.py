"""The service that a knight still owes his lord while he is unfit to give it."""

from collections.abc import Iterator

from rulesets.core.effects import Gain, Pay
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.pendragon.knights import DUTY, fights, level


def _fit(knight: Fighter) -> bool:
    return DUTY[level(knight)] == DUTY["healthy"]


def optional_steps(now: Situation) -> Iterator[Plan]:
    for knight in now.warband.members:
        if not _fit(knight) and knight.key not in now.busy:
            title = "Record how his service was met"
            yield Plan(
                "service", title, knight.key, {"day": now.today}, optional=True, day=now.today
            )


def record(scene: Scene) -> Procedure:
    covers = [knight for knight in scene.now.warband.present if _fit(knight) and fights(knight)]
    met = yield Choice(
        key="service",
        purpose="How was his service met?",
        options=(
            Option(
                "mercenaries",
                "Mercenaries were hired",
                {"how": "mercenaries"},
                asks="Cost in librum",
            ),
            Option("lord", "The unit's lord served in person", {"how": "by the lord in person"}),
            Option("excused", "He was excused", {"how": "excused"}),
            *(
                Option(
                    str(knight.key), f"{knight.name} covered", {"how": f"covered by {knight.name}"}
                )
                for knight in covers
            ),
        ),
    )
    how = met["how"]
    if "number" in met:
        how += f" for {met['number']} librum"
        yield Pay(-met["number"])
    yield Gain(Condition("service", about=how, day=scene.facts["day"]))
