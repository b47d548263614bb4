"""A case of Mordheim: one warrior's injury."""

from dataclasses import replace
from typing import Any

from rulesets.core.case import ENEMY, Case, one_of
from rulesets.core.effects import Lose, Pay
from rulesets.core.fighters import GROUP, Fighter, Status, Warband
from rulesets.core.questions import Choice
from rulesets.core.situation import Battle, Situation
from rulesets.mordheim.report import OUT
from rulesets.mordheim.wares import new_item

KIT = ("Sword", "Lucky charm")
"""A weapon and something else, by which to tell what the warrior loses."""
LOSSES = ("nothing", "weapons_and_armour", "everything")


def play(case: Case) -> dict[str, Any]:
    given = case.facts(**{"class": "hero"}, attacker="hero", pit_fight="lost")
    in_a_group = one_of("class", given["class"], ("hero", "henchman")) == "henchman"
    by_a_hero = one_of("attacker", given["attacker"], ("hero", "henchman", "unknown")) == "hero"
    pit_fight = one_of("pit_fight", given["pit_fight"], ("won", "lost"))
    kit = (replace(new_item(case.rules.armoury, name), key=key) for key, name in enumerate(KIT, 1))
    warrior = replace(case.fighter(), items=tuple(kit), tracks={GROUP: 1} if in_a_group else {})
    now = Situation(
        battle=Battle(enemies=(Warband(key=1, fighters=(Fighter(key=2),) * by_a_hero),))
    )

    def choose(asked: Choice) -> tuple[str, None]:
        return pit_fight if asked.key == "pit_fight" else asked.open[0].id, None

    warrior = case.run("injury", warrior, {"state": OUT, "suspects": [ENEMY]}, now, choose)
    lost = sum(isinstance(effect, Lose) for effect in case.effects)
    return {
        **case.describe(warrior),
        "experience": warrior.experience,
        "gold": sum(effect.amount for effect in case.effects if isinstance(effect, Pay)),
        "misses": warrior.tracks.get("misses", 0),
        "lost": LOSSES[-1 if warrior.status == Status.DEAD else lost],
    }
