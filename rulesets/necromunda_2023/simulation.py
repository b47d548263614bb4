"""A case of Necromunda (2023): one fighter's succumbing, lasting injuries and escape."""

from dataclasses import replace
from typing import Any

from rulesets.core.case import ENEMY, Case, one_of, whole
from rulesets.core.fighters import FATE, Status
from rulesets.core.questions import Choice
from rulesets.core.situation import Situation
from rulesets.necromunda_2023.conditions import CRITICAL, DYING, RESTING, TAKEN
from rulesets.necromunda_2023.report import INJURED, OUT
from rulesets.necromunda_2023.wrap_up import BY_RESULT


def play(case: Case) -> dict[str, Any]:
    given = case.facts(state=OUT, rolls=1, result="lost")
    facts = {
        "state": one_of("state", given["state"], (OUT, INJURED)),
        "rolls": whole("rolls", given["rolls"], 10),
        "result": one_of("result", given["result"], list(BY_RESULT)),
        "battle": 1, "suspects": [ENEMY], "web": "", "webbed": False, "doses": [], "sprawl": False,
    }  # fmt: skip

    def choose(asked: Choice) -> tuple[str, None]:
        return asked.open[0].id, None

    fighter = case.run("injury", case.fighter(), facts, Situation(), choose)
    if fighter.tracks.get(FATE) == TAKEN and not fighter.gone:
        fighter = case.run("escape", fighter, facts, Situation(), choose)
    status = {DYING: Status.DEAD, CRITICAL: CRITICAL}.get(
        fighter.tracks.get(FATE, ""), fighter.status
    )
    rests = {"recovery": "misses", "convalescence": RESTING} if status != Status.DEAD else {}
    return {
        **case.describe(replace(fighter, status=status)),
        "experience": fighter.experience,
        "rest": next((rest for rest, track in rests.items() if track in fighter.tracks), "none"),
    }
