"""A case of Grimdark: one fighter's way back from a mission."""

from typing import Any

from rulesets.core.case import ENEMY, Case, one_of, some_of, whole
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Fighter, Item, Warband
from rulesets.core.situation import Situation
from rulesets.grimdark import body
from rulesets.grimdark.report import MOST_DAMAGE, MOST_INJURIES


def play(case: Case) -> dict[str, Any]:
    given = case.facts(
        injuries=[],
        damage=0,
        unconscious=False,
        by_enemy=False,
        left_behind=None,
        implants=[],
        surgeon=None,
    )
    fighter = case.fighter(also=["damage"])
    injuries = some_of("injuries", given["injuries"], list(body.INJURIES))
    if len(injuries) > MOST_INJURIES:
        raise RuleError(f"A report holds at most {MOST_INJURIES} injuries for one fighter.")
    body.check_injuries(fighter, injuries)
    facts = {
        "injuries": injuries,
        "damage": whole("damage", given["damage"], MOST_DAMAGE),
        "unconscious": given["unconscious"],
        "by": ENEMY if given["by_enemy"] else None,
        "fate": one_of("left_behind", given["left_behind"], (None, "kidnapped", "both_fled")),
        "suspects": [ENEMY],
        "mission": 0,
    }
    kinds = some_of("implants", given["implants"], ("brain", "lung"))
    stash = tuple(Item(10 + index, kind, kind=kind) for index, kind in enumerate(kinds))
    surgeons: tuple[Fighter, ...] = ()
    if given["surgeon"] is not None:
        sagacity = whole("surgeon", given["surgeon"])
        surgeons = (Fighter(key=2, base={**fighter.base, "sagacity": sagacity}),)
    now = Situation(Warband(fighters=surgeons, stash=stash))
    fighter = case.run("recovery", fighter, facts, now, lambda ask: (ask.open[0].id, None))
    return {
        **case.describe(fighter),
        "damage": fighter.tracks.get("damage", 0),
        "unconscious": bool(fighter.tracks.get("unconscious")),
    }
