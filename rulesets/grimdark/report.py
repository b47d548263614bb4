"""What is reported of a fighter after a mission."""

from typing import Any

from rulesets.core.fighters import Facts, Fighter
from rulesets.core.game import Game
from rulesets.core.parts import Field, by_name
from rulesets.core.report import Report
from rulesets.grimdark import body

MOST_DAMAGE = 50
MOST_INJURIES = 20
FIELDS = by_name(
    [
        Field("damage", "Damage taken", "count", most=MOST_DAMAGE),
        Field("injuries", "Injuries", "tally", choices=body.INJURIES, most=MOST_INJURIES),
        Field("unconscious", "Knocked unconscious", "flag"),
        Field("by", "By whose attack", "attacker", needs="unconscious"),
        Field("left_behind", "Left behind", "flag"),
        Field("dragged_off", "Dragged off", "flag"),
        Field("dragged_by", "Dragged off by", "enemy", needs="dragged_off"),
    ]
)


def _implies(game: Game, fighter: Fighter, facts: Facts, name: str, value: Any) -> Facts:
    """Refuse an injury to a lost limb, and tick "unconscious" when damage reaches Toughness."""
    if name == "injuries":
        body.check_injuries(fighter, [part for part in value if part not in facts.get(name, ())])
    if name != "damage":
        return {}
    carried, toughness = fighter.tracks.get("damage", 0), game.profile(fighter)["toughness"]
    was, now = (taken > 0 and carried + taken >= toughness for taken in (facts.get(name, 0), value))
    return {"unconscious": now} if was != now else {}


REPORT = Report(FIELDS, can_flee=True, implies=_implies)
