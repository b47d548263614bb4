"""Changing a campaign's settings and tables. Each change is a new version of its house rules."""

import hashlib
from collections.abc import Mapping
from typing import Any

from campaign.journal import Actor, Journal, Refused, writing
from campaign.models import Member, RulesVersion
from rulesets.core.tables import Table
from rulesets.house.table_data import read_table, write_table
from rulesets.house.table_words import differences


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
        journal.require_organiser()
        game = journal.game
        for table_id, data in tables.items():
            rules = journal.campaign.rules
            new = game.tables[table_id] if data is None else read_table(game, table_id, data)
            old = rules.table(table_id)
            if seen not in (None, fingerprint(old)):
                raise Stale(game.tables[table_id], old)
            if old != new:
                own = {id_: each for id_, each in rules.tables.items() if id_ != table_id}
                if new != game.tables[table_id]:
                    own[table_id] = write_table(new)
                what = f"{new.title}: {differences(old, new) or 'emptied'}"
                new_version(journal, what, tables=own)


def new_version(journal: Journal, what: str, **changed: Any) -> None:
    campaign, rules = journal.campaign, journal.campaign.rules
    with journal.entry("rules", f"Changed the house rules. {what}") as entry:
        values = {"settings": rules.settings, "tables": rules.tables, **changed}
        entry.set(campaign, rules_version=entry.create(RulesVersion, **values))
    for member in Member.objects.filter(campaign=campaign, removed=False):
        link = journal.entries[-1].get_absolute_url()
        journal.notify(member.pk, "changed the house rules", link, by=journal.member)
