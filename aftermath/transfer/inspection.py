"""Checking a stranger's journal, entry by entry, before anything is made from it."""

from campaign.errors import BrokenError
from campaign.journal.fold import Fold
from campaign.schema.checking import check_body, check_change
from campaign.schema.entries import Body, Create, Payment, Update
from campaign.schema.values import LARGEST_TOTAL, Context
from rulesets import RULESETS
from rulesets.core.ruleset import Ruleset


class Inspection:
    """Each method raises `BrokenError`, which names the fault."""

    def __init__(self, first: Body) -> None:
        self._game = _game_of(first)
        self._kinds: dict[int, str] = {}

    def before_folding(self, number: int, body: Body) -> None:
        for change in body.changes:
            if isinstance(change, Create):
                self._kinds.setdefault(change.key, change.kind)
        context = Context(self._game, number, lambda key, kind: self._kinds.get(key) == kind)
        check_body(context, body)
        for change in body.changes:
            check_change(context, change)

    def after_folding(self, body: Body, fold: Fold) -> None:
        purses = {change.key for change in body.changes if isinstance(change, Payment)}
        if not all(0 <= fold.rows[key].values()["credits"] <= LARGEST_TOTAL for key in purses):
            raise BrokenError("it takes a purse below zero, or past all reason")
        if not fold.rows[0].values()["rules_version"]:
            raise BrokenError("it leaves the campaign with no house rules")


def _game_of(first: Body) -> Ruleset:
    for change in first.changes if first.action == "campaign" else ():
        if isinstance(change, Update) and change.kind == "campaign":
            if (name := change.values["ruleset"]) not in RULESETS:
                raise BrokenError(f"this site has no game called {name!a:.40}")
            return RULESETS[name]
    raise BrokenError("it does not start a campaign")
