"""Putting a roll on record."""

from collections.abc import Sequence
from fractions import Fraction

from django.utils.text import capfirst

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.limits import require_short
from campaign.models import Roll
from campaign.schema import entries
from rulesets.core import questions
from rulesets.core.dice import Dice, throw
from rulesets.core.questions import Amount, Odds
from rulesets.core.ruleset import Ruleset
from rulesets.core.tables import TableRoll, roll_of

FREE, CREW, ROUT = "free", "crew", "rout"
WITHOUT_A_STEP = {CREW: "Drawing a crew", ROUT: "Rout test", FREE: "Free roll"}
"""The rules under which rolls are recorded that belong to no step, with their names."""


def audit(question: questions.Roll, faces: Sequence[int], *, by_app: bool) -> entries.Roll:
    """Build a roll's audit row. A campaign table is named, and other odds are spelt out."""
    reading = question.read(faces)
    row = entries.Roll(
        purpose=question.purpose,
        dice=str(question.dice),
        sides=question.sides[0],
        faces=list(faces),
        by_app=by_app,
        modifier=question.modifier,
        target=question.target,
        **vars(reading),
    )
    if isinstance(question, TableRoll):
        row.table = "" if question.modifier or question.table.is_added else question.table.id
        row.span = question.table.row_at(reading.value + question.modifier).span
    if not (row.table or isinstance(question, Amount)):
        row.odds = [
            (odds.result, odds.label, odds.span, str(odds.chance)) for odds in question.odds()
        ]
    return row


def in_words(row: entries.Roll) -> str:
    """Describe a roll, in words that follow the name of whoever it was for."""
    return f"rolled for “{row.purpose}” and got {row.label}"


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
        question = Amount(key=FREE, purpose=label, dice=Dice.parse(dice))
        if not question.sides:
            raise Refused("Give dice to roll, such as D6, 2D6 or D66.")
        row = audit(question, faces_for(journal, question, faces), by_app=faces is None)
        with journal.entry("roll", capfirst(in_words(row))) as entry:
            row.rule, entry.body.roll = FREE, row
    return journal.rolls[0]
