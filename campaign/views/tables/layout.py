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
    """The one-line summary of a row in the editor."""

    row: RowDraft
    number: int
    name: str
    chance: Fraction | None


def editor_context(campaign: Campaign, table: Table, draft: TableDraft) -> dict[str, Any]:
    """The template context for the editor, with the open row's fields if there is one."""
    game, rules = campaign.game, campaign.rules
    shipped = rules.built_in(table.id)
    heads = [_head(shipped, draft, row) for row in draft.rows]
    context = {
        "table": table,
        "draft": draft,
        "signed": draft.signed(table),
        "heads": heads,
        "problem": _problem(game, table, draft),
        "has_room": len(heads) < MOST_ROWS,
    }
    if not (row := draft.open):
        return context
    labels = verb_labels(game, table)
    others = {head.row.id: head.name for head in heads if head.row.id not in ("", row.id)}
    effects = [
        {
            **effect,
            "pass_over": [SELF if id_ == row.id else id_ for id_ in effect.get("pass_over", ())],
        }
        for effect in row.effects
    ]
    return context | {
        "head": heads[draft.number(row) - 1],
        "built_in": shipped.results.values(),
        "callable": (added := [other.title for other in rules.added if other.id != table.id]),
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
