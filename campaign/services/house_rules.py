"""Changing a campaign's settings and tables. Each change is a new version of its house rules."""

import hashlib
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Any

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Fighter, RulesVersion
from campaign.services.news import tell_everyone
from rulesets.core.fighters import ON_THE_BOOKS
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import Cells
from rulesets.core.tables import Table
from rulesets.house import list_data
from rulesets.house.table_data import read_table, write_table
from rulesets.house.table_words import differences
from rulesets.house.versions import changed_tables


class Stale(Refused):
    """The table has changed since the page that edits it was opened."""

    def __init__(self, built_in: Table, table: Table) -> None:
        now = differences(built_in, table)
        super().__init__(
            f"{table.title} was changed after you opened this page, and now "
            f"{f'has {now}' if now else 'is as built in'}. Nothing was saved. "
            "Send this again to replace that version."
        )
        self.seen = fingerprint(table)
        """What the page has now been told of, so that a second try goes through."""


def fingerprint(table: Table) -> str:
    return hashlib.sha256(ascii(write_table(table)).encode()).hexdigest()[:16]


def change_tables(*, actor: Actor, tables: Mapping[str, object], seen: str | None = None) -> None:
    """Replace the campaign's copies of these tables. None goes back to the built-in one.

    `seen` is the fingerprint of a lone table, as its editor found it.
    """
    with writing(actor) as journal:
        journal.may.administer().require()
        game = journal.game
        for table_id, data in tables.items():
            if table_id in list_data.LISTS:
                _replace_list(journal, table_id, data)
                continue
            rules = journal.campaign.rules
            new = game.tables[table_id] if data is None else read_table(game, table_id, data)
            old = rules.table(table_id)
            if seen not in (None, fingerprint(old)):
                raise Stale(game.tables[table_id], old)
            if old != new:
                own = {
                    id_: each for id_, each in _version(journal).tables.items() if id_ != table_id
                }
                if new != game.tables[table_id]:
                    own[table_id] = write_table(new)
                what = f"{new.title}: {differences(old, new) or 'emptied'}"
                new_version(journal, what, tables=own)


def change_list(
    *,
    actor: Actor,
    list_id: str,
    rows: Sequence[Cells] = (),
    without: str = "",
    afresh: bool = False,
) -> str:
    """Take out the row with the key `without`, add or change these, and say what that did."""
    with writing(actor) as journal:
        journal.may.administer().require()
        now = [] if afresh else list_data.rows_of(journal.campaign.rules, list_id)
        kept = [row for row in now if list_data.key_of_row(row) != without]
        list_data.require_known_users(journal.campaign.rules, rows)
        return _replace_list(journal, list_id, {"rows": list_data.merged(list_id, kept, rows)})


def _replace_list(journal: Journal, list_id: str, data: object) -> str:
    game = journal.game
    shipped, old = (
        list_data.rows_of(each, list_id) for each in (HouseRules(game), journal.campaign.rules)
    )
    new = shipped if data is None else list_data.checked(game, list_id, data)["rows"]
    if what := list_data.differences(old, new):
        own = {id_: each for id_, each in _version(journal).tables.items() if id_ != list_id}
        own |= {list_id: {"rows": new}} if list_data.differences(shipped, new) else {}
        before = journal.campaign.rules
        new_version(journal, f"{list_data.title_of(game, list_id)}: {what}", tables=own)
        _require_hired_as_before(journal, before)
    return what


def _require_hired_as_before(journal: Journal, before: HouseRules) -> None:
    """Whose a fighter's kit is depends on it."""
    now = journal.campaign.rules
    serving = Fighter.objects.filter(campaign=journal.campaign, status__in=ON_THE_BOOKS)
    for name in set(serving.values_list("type", flat=True)):
        if bool(before.type_named(name).fee) != bool(now.type_named(name).fee):
            one = serving.filter(type=name)[0]
            raise Refused(f"{one} is a {name}, so that type cannot gain or lose its fee.")


def new_version(journal: Journal, what: str, **changed: Any) -> None:
    _append_version(journal, f"Changed the house rules. {what}", **changed)
    tell_everyone(journal, f"changed the house rules. {shorten(what, 200)}", by=journal.member)


def adopt_built_in_tables(journal: Journal) -> None:
    """Before a step begins, put on record any built-in table that a release has changed."""
    if _version(journal).built_in != changed_tables(journal.game):
        news = "A new release changed the built-in tables"
        _append_version(journal, news)
        tell_everyone(journal, news, by=None)


def _version(journal: Journal) -> RulesVersion:
    return journal.campaign.rules_version or RulesVersion()


def _append_version(journal: Journal, text: str, **changed: Any) -> None:
    old = _version(journal)
    with journal.entry("rules", text) as entry:
        values = {"settings": old.settings, "tables": old.tables, **changed}
        version = entry.create(RulesVersion, built_in=changed_tables(journal.game), **values)
        entry.set(journal.campaign, rules_version=version)
