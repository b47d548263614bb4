"""The Medical Escort: taking a critically injured fighter to the doc."""

from collections.abc import Iterator

from rulesets.core.dice import Dice
from rulesets.core.effects import Pay, Track
from rulesets.core.fighters import FATE, Facts
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import d6_table, roll_of
from rulesets.necromunda_2023.conditions import CRITICAL, ESCORTED
from rulesets.necromunda_2023.fighters import named, takes_an_action, why_no_action, with_actions
from rulesets.necromunda_2023.injuries import GRAVEST, LastingInjury, recovers, remedies
from rulesets.necromunda_2023.report import casualty_line, held_the_field
from rulesets.necromunda_2023.wares import with_id
from rulesets.necromunda_2023.wrap_up import dies

ROGUE_DOC, FEE = "Rogue Doc", Dice(2, 6, times=10)
DIES, SCARRED = (1, 1, "dies", "Dies on the table"), ("scarred", "Recovery, and a lasting injury")
THE_DOC = d6_table("The doc", DIES, (2, 5, *SCARRED), (6, 6, "saved", "Recovery, and no more"))
OWN_DOC = d6_table("The gang's own doc", DIES, (2, 6, *SCARRED))


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    gang = now.battle.mustered
    for fighter in now.warband.members:
        if fighter.tracks.get(FATE) != CRITICAL:
            continue
        docs = [own for own in gang.members if own.type == ROGUE_DOC]
        escorts = [
            {
                **named(own),
                "doc": own in docs,
                "jewels": bool(with_id(own.items, "Opulent jewellery")),
            }
            for own in (*docs, *with_actions(rules, gang))
            if own.key != fighter.key
        ]
        facts = {
            **remedies(now, fighter),
            "escorts": escorts,
            "on_field": held_the_field(now, rules),
        }
        yield Plan(
            "escort",
            "Medical Escort",
            fighter.key,
            facts,
            "escort",
            casualty_line(now, fighter),
            waits,
            in_order=True,
        )


def escort(scene: Scene) -> Procedure:
    if not (guide := (yield from _pick_escort(scene))):
        yield from dies(scene, body_kept=scene.facts["on_field"])
        return
    yield takes_an_action([guide], scene.facts["battle"], ESCORTED)
    if not (guide["doc"] or (yield from _pay_the_fee(scene, guide))):
        yield from dies(scene, body_kept=True)
        return
    result = (yield roll_of(OWN_DOC if guide["doc"] else THE_DOC, "doc", is_check=True)).result
    if result == "dies":
        yield from dies(scene, body_kept=True)
        return
    yield Track({FATE: None}, "The doc saves them")
    yield from recovers(scene, "Critical Injury")
    if result == "scarred":
        yield from LastingInjury(scene, GRAVEST).roll()


def _pick_escort(scene: Scene) -> Procedure:
    now, name = scene.now, scene.fighter.name
    escorts: dict[int, Facts] = {own["key"]: own for own in scene.facts["escorts"]}
    options = []
    for key, own in escorts.items():
        # Any other action comes first only if a correction has brought this escort about.
        why_not = why_no_action(now, now.warband.fighter(key), ESCORTED)
        terms = (
            "Free, but a 6 counts as a 5." if own["doc"] else f"Takes an action. The fee is {FEE}."
        )
        options.append(Option(str(key), own["name"], key, why_not or terms, barred=bool(why_not)))
    nobody = Option("nobody", "Let them die", None, f"{name} dies", grave=True)
    purpose = f"Who takes {name} to the doc?"
    picked = yield Choice(
        key="escort",
        purpose=purpose,
        options=(*options, nobody),
        final=True,
        otherwise=nobody,
        insist=True,
    )
    return escorts.get(picked)


def _pay_the_fee(scene: Scene, guide: Facts) -> Procedure:
    """Roll the fee, and return True if it is paid."""
    may_roll_again, name = guide["jewels"], scene.fighter.name
    while True:
        fee, purse = (yield from amount(FEE, "fee", "The doc's fee", "credits")), scene.now.purse
        options = (
            Option(
                "pay", f"Pay {fee} credits", "pay", f"The gang has {purse}.", barred=fee > purse
            ),
            *[Option("again", "Roll again, for the jewellery", "again")] * may_roll_again,
            Option("unpaid", "Do not pay, and let them die", "unpaid", f"{name} dies", grave=True),
        )
        answer = yield Choice(
            key="pays", purpose="Is the doc paid?", options=options, final=True, insist=True
        )
        if answer != "again":
            yield (
                Pay(-fee, fine=True, debt=True) if answer == "pay" else Note("The doc is not paid")
            )
            return answer == "pay"
        may_roll_again = False
