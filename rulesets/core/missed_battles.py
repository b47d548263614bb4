"""Missing battles, and which results a fighter misses them for."""

from collections.abc import Iterator

from rulesets.core.effects import Track
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.runner import Procedure, Scene
from rulesets.core.tables import Verb


def misses(scene: Scene, cause: str, battles: int) -> Procedure:
    """Make the fighter miss battles for `cause`. In most games, absences overlap."""
    words, causes = scene.rules.game.words, _causes(scene.fighter, scene.rules)
    owed, adds_up = scene.fighter.tracks.get("misses", 0), scene.rules.game.absences_add_up
    total = owed + max(battles, 0) if adds_up else max(battles, owed)
    if total > 0 and adds_up:
        yield Track({"misses": total}, f"Misses {words.battles(total)}")
    elif total > 0:
        causes[cause] = max(battles, causes.get(cause, 0))
        yield Track({"misses": total, "misses_for": causes}, f"Misses {words.battles(total)}")
    else:
        yield Note(f"Misses no {words.battle}")


def sits_out(scene: Scene) -> Procedure:
    left = scene.fighter.tracks.get("misses", 1) - 1
    say = f"{left} more to miss" if left > 0 else "Fit to fight again"
    yield Track({"misses": max(left, 0) or None}, say)


def cancel_missed_battles(before: Fighter, after: Fighter, rules: HouseRules) -> Iterator[Track]:
    """Cancel the battles that a fighter was missing for a condition that has been lifted."""
    causes = _causes(before, rules)
    standing = {condition.label for condition in after.conditions}
    left = {cause: battles for cause, battles in causes.items() if cause in standing}
    if left != causes:
        yield Track({"misses": max(left.values(), default=None), "misses_for": left or None})


def _causes(fighter: Fighter, rules: HouseRules) -> dict[str, int]:
    """The battles still to miss, by the label that the condition was given when it was gained."""
    left = fighter.tracks.get("misses", 0)
    # If no cause is on record, blame each condition whose table result makes them miss battles.
    given = fighter.tracks.get("misses_for") or {
        had.label: left
        for result in rules.own_results
        if any(deed.verb is Verb.MISS for deed in result.deeds)
        for had in fighter.conditions
        if had.result_id == result.id
    }
    missed = max(given.values(), default=0) - left
    return {cause: battles - missed for cause, battles in given.items() if battles > missed}
