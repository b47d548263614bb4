"""Saving a table from a page that may have gone stale."""

from django.contrib import messages
from django.db import transaction

from campaign.campaigns import change_tables
from campaign.forms.tables import fingerprint
from campaign.journal import Refused
from campaign.journal.writer import lock, refuse_repeat
from campaign.views.visit import Visit
from rulesets.table_words import differences


class Stale(Refused):
    def __init__(self, message: str, seen: str) -> None:
        super().__init__(message)
        self.seen = seen
        """What the page has now been told of, so that a second try goes through."""


def save(visit: Visit, table_id: str, data: object, seen: str) -> None:
    with transaction.atomic():
        lock(visit.campaign.pk)
        refuse_repeat(visit.actor.token)
        table = visit.reloaded().rules.table(table_id)
        if fingerprint(table) != seen:
            now = differences(visit.game.tables[table_id], table)
            raise Stale(
                f"{table.title} was changed after you opened this page, and now "
                f"{f'has {now}' if now else 'is as built in'}. Nothing was saved. "
                "Send this again to replace that version.",
                fingerprint(table),
            )
        change_tables(actor=visit.actor, tables={table_id: data})
    messages.success(visit.request, "Saved. Steps already under way keep the old table.")
