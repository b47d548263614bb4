"""Avengers: fighters who were left behind, and come back to haunt their old comrades."""

from collections.abc import Iterator

from rulesets.core.effects import Become, Kit
from rulesets.core.fighters import Fighter, Status
from rulesets.core.notes import Note
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.statuses import StatusKind
from rulesets.grimdark.checks import check

AVENGER = StatusKind(
    "avenger", "An avenger", "has become an avenger", heading="Avengers who haunt it"
)


def _haunting(now: Situation) -> list[Fighter]:
    """The avengers from earlier missions."""
    return [
        fighter
        for fighter in now.warband.fighters
        if fighter.status == AVENGER.name and fighter.key not in now.battle.before
    ]


def advice(now: Situation) -> Iterator[tuple[None, str, str]]:
    rule = "Comes on if the leader fails a Luck check." if now.pending(before(now)) else ""
    for avenger in _haunting(now):
        yield None, f"{avenger.name}, an avenger", rule


def before(now: Situation) -> Iterator[Plan]:
    if (avengers := _haunting(now)) and now.battle.fought:
        yield Plan("avengers", "Avengers", facts={"names": [avenger.name for avenger in avengers]})


def after(now: Situation) -> Iterator[Plan]:
    for avenger in _haunting(now):
        warning = f"Only if {avenger.name} came on and was killed in this mission."
        yield Plan(
            "avenger_died",
            "Record the avenger's death",
            avenger.key,
            optional=True,
            warning=warning,
        )


def luck(scene: Scene) -> Procedure:
    """Check the mission leader's Luck. A failure brings the avengers on."""
    warband = scene.now.warband
    fielded = [fighter for fighter in warband.present if fighter.key in scene.now.battle.fought]
    leader = [
        fighter
        for key in (warband.leader, warband.deputy)
        for fighter in fielded
        if fighter.key == key
    ]
    options = tuple(
        Option(
            str(fighter.key),
            fighter.name,
            {"name": fighter.name, "luck": scene.stat("luck", fighter)},
            f"Luck {scene.stat('luck', fighter)}",
        )
        for fighter in leader[:1] or fielded
    )
    leads = yield Choice(key="leader", purpose="Who leads this mission?", options=options)
    outcomes = ("They stay away", "They come")
    test = check(
        scene, "luck", "avengers", f"{leads['name']}'s Luck", outcomes, value=leads["luck"]
    )
    if (yield test).result == "fail":
        names = ", ".join(scene.facts["names"])
        yield Note(f"{names}: on at a neutral edge, run by a third player or else the opponent")
    else:
        yield Note("No avengers this mission")


def died(_scene: Scene) -> Procedure:
    yield Become(Status.DEAD, Kit.LOST)
