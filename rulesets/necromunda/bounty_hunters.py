"""A Bounty Hunter takes his victims alive, and knows which captives have a price on them."""

from rulesets.core.effects import Become, Track
from rulesets.core.fighters import Facts, Fighter
from rulesets.core.game import Game
from rulesets.core.notes import Note
from rulesets.core.parts import Field
from rulesets.core.procedures import captured
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Situation
from rulesets.core.tables import d6_table, roll_of
from rulesets.necromunda.gang import HANDED_IN

TYPE = "Bounty Hunter"
TAKEN = Field("taken", "Taken in melee by", "attacker", needs="state", among=TYPE, up_front=True)
WANTED = d6_table(
    "A price on his head", (1, 5, "unknown", "Not wanted"), (6, 6, "wanted", "Wanted")
)


def implied(_game: Game, _fighter: Fighter, _line: Facts, name: str, value: object) -> Facts:
    """Keep a report's line consistent: only a fighter who is out of action can be taken."""
    if name == TAKEN.name and value:
        return {"state": "out"}
    return {TAKEN.name: None} if name == "state" and value != "out" else {}


def employers(now: Situation) -> list[int]:
    """The keys of the enemy gangs that have a Bounty Hunter.

    A hunter who was lost in this battle still counts, so the order of the rolls does not matter.
    """
    absent = now.battle.absent
    return [
        gang.key
        for gang in now.battle.enemies
        if any(
            fighter.type == TYPE and not (fighter.captor and fighter.key in absent)
            for fighter in gang.fighters
        )
    ]


def taken(scene: Scene) -> Procedure:
    yield Note(f"Taken alive by {scene.facts['attacker']['name']}, with no injury roll")
    yield from captured(scene)


def wanted(scene: Scene) -> Procedure:
    """Roll whether a captive is wanted, and let a Bounty Hunter's gang hand him in.

    The roll is part of the captive's own step, so that it comes before any swap or ransom.
    """
    captive = scene.fighter
    if captive.captor not in scene.facts.get("hunters", ()):
        return
    hunter = scene.rules.type_index.name_for(TYPE)
    hint = f"His captors have a {hunter}, who may know of a price on his head."
    if (yield roll_of(WANTED, "wanted", hint=hint)).result != "wanted":
        return
    paid = "is added to your income" if scene.rules["income"] else "is yours to add to the purse"
    pays = f"He is gone for good, you keep his kit, and {captive.value} {paid}"
    if (
        yield Choice(
            key="hand_in",
            purpose=f"{captive.name} is wanted. Is he handed in?",
            options=(
                Option("keep", "Keep him", False, "He can be swapped, ransomed or sold"),
                Option("hand_in", "Hand in", True, pays, grave=True),
            ),
            chooser=captive.captor,
        )
    ):
        bounty = [captive.captor, captive.value]
        yield Track({"bounty": bounty}, f"The bounty is {captive.value}")
        yield Become(HANDED_IN.name, HANDED_IN.kit)


def bounties(now: Situation) -> list[list[object]]:
    """The name and the value of each captive whom the gang has handed in after this battle."""
    gone = (
        fighter
        for gang in now.battle.enemies
        for fighter in gang.fighters
        if fighter.status == HANDED_IN.name
    )
    paid = (
        (fighter.name, *fighter.tracks["bounty"]) for fighter in gone if "bounty" in fighter.tracks
    )
    return [[name, value] for name, captor, value in paid if captor == now.warband.key]
