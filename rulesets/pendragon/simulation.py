"""A case of Pendragon: from first aid until the knight is healthy or dead."""

from typing import Any

from rulesets.core.case import Case, one_of, whole
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Facts, Fighter, Warband
from rulesets.core.questions import Choice
from rulesets.core.situation import Situation
from rulesets.pendragon.convalescence import coming
from rulesets.pendragon.knights import LEVELS, ORDINARY, level

NAMED = "reserves:2"


def play(case: Case) -> dict[str, Any]:
    given = case.facts(
        level=None, treatment="none", healer=None, passion=None, again=True, chirurgery=10
    )
    mortal = one_of("level", given["level"], LEVELS[1:]) == "mortal"
    where = one_of(
        "treatment", given["treatment"], ("field", "reserves", "squire" if mortal else "none")
    )
    chirurgery = whole("chirurgery", given["chirurgery"])

    def choose(choice: Choice) -> tuple[str, int | None]:
        if choice.key == "treatment":
            named = where in ("field", "reserves") and any(
                option.id == NAMED for option in choice.open
            )
            return NAMED if named else where, None
        picks = {
            "use_passion": "yes",
            "again": "yes" if given["again"] else "no",
            "healer": "hired",
        }
        return picks.get(choice.key, "none"), chirurgery

    now = Situation(Warband(fighters=_healers(given)))
    knight = case.fighter(defaults=ORDINARY)
    knight = case.run("first_aid", knight, {"level": given["level"], "day": 0}, now, choose)
    after_first_aid = "dead" if knight.gone else level(knight)
    event: Facts = {"rule": "con", "day": 0}
    while not knight.gone and level(knight) != "healthy":
        knight = case.run(event["rule"], knight, event, Situation(), choose)
        event = next(iter(coming(knight)), event)
    return {"status": str(knight.status), "after_first_aid": after_first_aid, "days": event["day"]}


def _healers(given: Facts) -> tuple[Fighter, ...]:
    """The named healer, as a physician: a case takes their right to treat for granted."""
    if given["healer"] is None:
        if given["passion"] is not None:
            raise RuleError("A passion needs a named healer.")
        return ()
    passion = None if given["passion"] is None else whole("passion", given["passion"])
    base = {**ORDINARY, "first_aid": whole("healer", given["healer"])}
    return (
        Fighter(
            2, type="Physician", base=base, tracks={"notable_healer": True, "passion": passion}
        ),
    )
