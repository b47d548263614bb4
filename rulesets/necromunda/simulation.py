"""A case of Necromunda: one serious injury."""

from typing import Any

from rulesets.core.case import ENEMY, Case, one_of
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.situation import Battle, Situation


def play(case: Case) -> dict[str, Any]:
    given = case.facts(state=None, attacker_known=True, same_house=False)
    facts = {
        "state": one_of("state", given["state"], ("down", "out")),
        "suspects": [ENEMY],
        "house": ENEMY["faction"] if given["same_house"] else "Home",
    }
    attackers = (Fighter(key=2),) if given["attacker_known"] else ()
    now = Situation(battle=Battle(enemies=(Warband(key=1, fighters=attackers),)))
    fighter = case.run("injury", case.fighter(), facts, now, lambda ask: (ask.open[0].id, None))
    return {**case.describe(fighter), "experience": fighter.experience}
