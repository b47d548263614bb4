"""Plays one rule with no database."""

import json
from pathlib import Path

from rulesets import RULESETS
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.questions import Answer, Roll
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Situation
from rulesets.house.versions import read_rules
from tests.games import BASE

HERE = Path(__file__).parent
VARIANT_FILE = HERE / "variant.json"
VARIANT = json.loads(VARIANT_FILE.read_bytes())["tables"]
CROWS = {"key": 90, "name": "Crows", "faction": "Escher", "leader": {"key": 91, "name": "Vex"}}
OUT = {"state": "out", "house": "Orlock", "suspects": [CROWS]}


def fighter(game, *conditions, stats=None, **more):
    base = BASE[game] | (stats or {})
    return Fighter(**{"key": 1, **more}, base=base, conditions=tuple(map(Condition, conditions)))


def start(game, rule, who=None, facts=None, *, now=None, settings=None, tables=None):
    rules = read_rules(RULESETS[game], settings or {}, tables or {})
    scene = Scene(rules, who or fighter(game), facts or {}, now or Situation())
    return Run(rules.game.rule(rule), scene)


def play(run, *answers):
    """Give faces for rolls and ids for choices. The rule must use them all."""
    left = list(answers)
    while left:
        question = run.question
        assert question, f"The rule ended with {left} to spare"
        if isinstance(question, Roll):
            faces = [left.pop(0) for _ in question.sides]
            question.check(faces)
            run.answer(Answer(question.key, faces))
        else:
            picks = [left.pop(0) for _ in range(question.count or 1)]
            run.answer(Answer(question.key, value=question.value(question.pick(picks))))
    return run


def ends(run, *answers):
    """The fighter, after exactly these answers."""
    assert play(run, *answers).question is None
    return run.scene.fighter


def names(who):
    return [condition.name for condition in who.conditions]


def own(low, high, name, *effects, text=""):
    return {"from": low, "to": high, "name": name, "text": text, "effects": list(effects)}


def d6(*rows):
    return {"dice": "D6", "rows": list(rows)}
