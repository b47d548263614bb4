"""Checks that a table is playable: every roll has one row, and the rolling comes to an end."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from rulesets.core.dice import Dice
from rulesets.core.errors import RowError, RuleError
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.questions import span_of
from rulesets.core.tables import LEAST_CHANCE, Row, Verb

ROUNDING = 1e-9
MOST_ADDED = 20


def check_rows(dice: Dice, rows: Sequence[Row]) -> None:
    _check_cover(dice, rows)
    _check_names(rows)
    _check_rolling_ends(dice, rows)


def _row_label(rows: Sequence[Row], index: int) -> str:
    return f"{index + 1} ({rows[index].result.name})"


def _fault(rows: Sequence[Row], index: int, problem: str) -> RowError:
    return RowError(f"Row {_row_label(rows, index)} {problem}", index + 1)


def _check_cover(dice: Dice, rows: Sequence[Row]) -> None:
    gap: list[int] = []
    for total in dice.chances:
        covering = [index for index, row in enumerate(rows) if row.low <= total <= row.high]
        if len(covering) > 1:
            first, second = (_row_label(rows, index) for index in covering[:2])
            raise RuleError(f"Rows {first} and {second} overlap at {total}.")
        if gap and covering:
            before = _row_label(rows, covering[0])
            raise RuleError(f"No row covers {span_of(gap)}, before row {before}.")
        if not covering:
            gap.append(total)
    if gap:
        last = max(range(len(rows)), key=lambda index: rows[index].high, default=None)
        after = "" if last is None else f", after row {_row_label(rows, last)}"
        raise RuleError(f"No row covers {span_of(gap)}{after}.")


def _check_names(rows: Sequence[Row]) -> None:
    results = {row.result.id: row.result for row in rows}
    for index, row in enumerate(rows):
        if results[row.result.id] != row.result:
            raise _fault(rows, index, "shares its name with a different result.")
        named = {name for deed in row.result.deeds for name in deed.passes_over}
        if row.result.own and (unknown := named - results.keys()):
            name = min(unknown)[:LONGEST_NAME]
            raise _fault(rows, index, f"passes over “{name}”, which is not in this table.")


def _check_rolling_ends(dice: Dice, rows: Sequence[Row]) -> None:
    """Refuses a row that, directly or through others, comes back once or more on average."""
    chances = [float(dice.chance(row.low, row.high)) for row in rows]
    leads_to = {index: _further_rolls(rows, chances, index) for index in range(len(rows))}
    # Gaussian elimination: each row in turn is folded into those that lead to it.
    for index in range(len(rows)):
        onward = leads_to.pop(index)
        escapes = 1 - onward.pop(index, 0)
        if escapes < ROUNDING:
            raise _fault(
                rows,
                index,
                "could roll for ever. Have it pass over the results that roll again, "
                "or call for fewer rolls.",
            )
        for other in leads_to.values():
            if times := other.pop(index, 0):
                for row, often in onward.items():
                    other[row] += times * often / escapes


def _further_rolls(rows: Sequence[Row], chances: Sequence[float], index: int) -> dict[int, float]:
    """The mean number of times that each row comes up in the rolls that row `index` calls for."""
    often: dict[int, float] = defaultdict(float)
    for deed in rows[index].result.deeds:
        if deed.verb is Verb.AGAIN and deed.amount:
            stand = [
                other for other, row in enumerate(rows) if row.result.id not in deed.passes_over
            ]
            standing = sum(chances[other] for other in stand)
            if standing + ROUNDING < LEAST_CHANCE:
                how_much = "nearly every" if stand else "every"
                raise _fault(rows, index, f"passes over {how_much} result, so it never ends.")
            weight = float(deed.amount.mean) / standing
            for other in stand:
                often[other] += weight * chances[other]
    return often


def check_calls(rules: HouseRules) -> None:
    """Refuses rules in which a table calls a missing table, or leads back to itself."""
    added = {table.id: table for table in rules.added}
    if len(added) > MOST_ADDED:
        raise RuleError(f"A campaign can add at most {MOST_ADDED} tables.")
    for table in rules.tables.values():
        for title in table.calls:
            if rules.id_for(title) not in added:
                raise RuleError(
                    f"{table.title} rolls on {title}, and there would be no such table."
                )
    try:
        TopologicalSorter(
            {id_: map(rules.id_for, table.calls) for id_, table in added.items()}
        ).prepare()
    except CycleError as error:
        circle = " rolls on ".join(added[id_].title for id_ in reversed(error.args[1]))
        raise RuleError(f"That could roll for ever: {circle}.") from None
