"""Putting a roll on record."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from campaign.journal import Actor, Journal, Refused, writing
from campaign.journal.limits import require_short
from campaign.models import Roll
from rulesets.core import questions
from rulesets.core.dice import Dice, throw
from rulesets.core.questions import Amount, Odds
from rulesets.core.ruleset import Ruleset
from rulesets.core.tables import TableRoll, roll_of


def audit(question: questions.Roll, faces: Sequence[int], *, by_app: bool) -> dict[str, Any]:
    """What any roll's audit row holds. A campaign table is named, and other odds are spelt out."""
    reading = question.read(faces)
    table = question.table.id if isinstance(question, TableRoll) and not question.modifier else ""
    row: dict[str, Any] = {
        "purpose": question.purpose,
        "dice": str(question.dice),
        "sides": question.sides[0],
        "faces": list(faces),
        "value": reading.value,
        "result": reading.result,
        "label": reading.label,
        "by_app": by_app,
    }
    extras = {
        "modifier": question.modifier,
        "target": question.target,
        "discarded": reading.discarded,
        "table": table,
        "span": question.table.row_at(reading.value + question.modifier).span
        if isinstance(question, TableRoll)
        else "",
        "odds": []
        if table or isinstance(question, Amount)
        else list(map(_stored, question.odds())),
    }
    return row | {name: value for name, value in extras.items() if value}


def _stored(odds: Odds) -> list[Any]:
    return [odds.result, odds.label, odds.span, f"{odds.chance}"]


def odds_of(roll: Roll, game: Ruleset) -> list[Odds]:
    """The table that a roll was made on, as it was then."""
    if roll.table and roll.rules_version:
        return roll_of(roll.rules_version.read(game).table(roll.table)).odds()
    return [
        Odds(result, label, span, Fraction(chance)) for result, label, span, chance in roll.odds
    ]


def faces_for(
    journal: Journal, question: questions.Roll, entered: Sequence[int] | None
) -> Sequence[int]:
    """The faces that were rolled on the table, or with None the app's."""
    if entered is None:
        return throw(question.sides)
    if not journal.campaign.table_dice:
        raise Refused("In this campaign the app rolls all the dice.")
    question.check(entered)
    return entered


def free_roll(*, actor: Actor, label: str, dice: str, faces: Sequence[int] | None = None) -> Roll:
    with writing(actor) as journal:
        require_short("label", label)
        question = Amount(key="free", purpose=label, dice=Dice.parse(dice))
        if not question.sides:
            raise Refused("Give dice to roll, such as D6, 2D6 or D66.")
        row = audit(question, faces_for(journal, question, faces), by_app=faces is None)
        with journal.entry("roll", f"{label}: {row['label']}") as entry:
            entry.extra["roll"] = {**row, "rule": "free"}
    return journal.rolls[0]
