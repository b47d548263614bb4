"""A draft of a table, laid out for the editor's page."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from campaign.forms.tables import SELF, RowDraft, TableDraft
from campaign.models import Campaign
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset
from rulesets.core.tables import Table, Verb
from rulesets.house.table_data import MOST_DEEDS, MOST_ROWS, read_table, verbs_for
from rulesets.house.table_words import verb_labels


@dataclass(frozen=True)
class Head:
    row: RowDraft
    number: int
    name: str
    chance: Fraction | None


def sheet_of(campaign: Campaign, table: Table, draft: TableDraft) -> dict[str, Any]:
    game, rules = campaign.game, campaign.rules
    shipped = rules.built_in(table.id)
    heads = [_head(shipped, draft, row) for row in draft.rows]
    sheet = {
        "table": table,
        "draft": draft,
        "signed": draft.signed(table),
        "heads": heads,
        "problem": _problem(game, table, draft),
        "within_sign_up_limit": len(heads) < MOST_ROWS,
    }
    if not (row := draft.open):
        return sheet
    labels = verb_labels(game, table)
    others = {head.row.id: head.name for head in heads if head.row.id not in ("", row.id)}
    effects = [
        {**each, "pass_over": [SELF if id_ == row.id else id_ for id_ in each.get("pass_over", ())]}
        for each in row.effects
    ]
    return sheet | {
        "head": heads[draft.number(row) - 1],
        "built_in": shipped.results.values(),
        "callable": (added := [each.title for each in rules.added if each.id != table.id]),
        "verbs": {
            verb.value: labels[verb]
            for verb in verbs_for(game, shipped)
            if added or verb is not Verb.TABLE
        },
        "effects": [*effects, *[{}] * MOST_DEEDS][:MOST_DEEDS],
        "passable": [(SELF, "This result"), *others.items()],
    }


def _head(shipped: Table, draft: TableDraft, row: RowDraft) -> Head:
    built_in = shipped.results.get(row.result)
    dice, (low, high) = draft.rolled_with, row.ends
    chance = dice.chance(low, high) if dice and low is not None and high is not None else None
    return Head(row, draft.number(row), built_in.name if built_in else row.name, chance)


def _problem(game: Ruleset, table: Table, draft: TableDraft) -> str:
    try:
        read_table(game, table.id, draft.data(table))
    except RuleError as error:
        return str(error)
    return ""
