"""Starting a campaign, and what its organisers decide about it."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.models import User
from campaign.journal import Actor, Journal, Refused, writing
from campaign.journal.writer import refuse_repeat
from campaign.members import seat
from campaign.models import Campaign, Member, RulesVersion, id_of
from rulesets.fighters import Facts
from rulesets.house import read_table, write_table
from rulesets.tables import Table


def create_campaign(
    *, user: User, name: str, ruleset: str, settings: Facts | None = None, token: str | None = None
) -> Member:
    """Returns the founder's membership."""
    with transaction.atomic():
        # There is no campaign to lock yet, so a double tap queues on the account.
        User.objects.select_for_update().get(pk=user.pk)
        refuse_repeat(token)
        campaign = Campaign.objects.create(invitation=_secret())
        journal = Journal(campaign, Member(id=id_of(campaign.pk, 1)), token)
        with journal.entry("campaign", f"Started the campaign {name}") as entry:
            member = entry.create(Member, organiser=True)
            version = entry.create(RulesVersion, settings=dict(settings or {}))
            entry.set(campaign, name=name, ruleset=ruleset, rules_version=version)
        seat(member, user)
        journal.close()
    member.campaign = campaign
    return member


def change_settings(*, actor: Actor, name: str, table_dice: bool, settings: Facts) -> None:
    with writing(actor) as journal:
        journal.require_organiser()
        campaign, rules = journal.campaign, journal.campaign.rules
        with journal.entry(
            "campaign", f"Renamed the campaign from {campaign.name} to {name}"
        ) as entry:
            entry.set(campaign, name=name)
        verb = "Allowed" if table_dice else "Ruled out"
        with journal.entry("campaign", f"{verb} dice rolled on the table") as entry:
            entry.set(campaign, table_dice=table_dice)
        changes = [
            f"{field.label}: {field.show(rules[key])} to {field.show(settings[key])}"
            for key, field in journal.game.settings.items()
            if settings.get(key, rules[key]) != rules[key]
        ]
        if changes:
            _new_rules(journal, "; ".join(changes), settings={**rules.settings, **settings})


def change_tables(*, actor: Actor, tables: Mapping[str, object]) -> None:
    """Replace the campaign's copies of these tables. None goes back to the built-in one."""
    with writing(actor) as journal:
        journal.require_organiser()
        game = journal.game
        for table_id, data in tables.items():
            rules = journal.campaign.rules
            new = game.tables[table_id] if data is None else read_table(game, table_id, data)
            if (old := rules.table(table_id)) != new:
                own = {id_: each for id_, each in rules.tables.items() if id_ != table_id}
                if new != game.tables[table_id]:
                    own[table_id] = write_table(new)
                _new_rules(journal, f"{new.title}: {_differences(old, new)}", tables=own)


def _differences(old: Table, new: Table) -> str:
    changed = [f"{row.span} is now {row.result.name}" for row in new.rows if row not in old.rows]
    dice = [f"rolled with {new.dice}"] if old.dice != new.dice else []
    return ", ".join(dice + changed) or "emptied"


def _new_rules(journal: Journal, what: str, **changed: Any) -> None:
    campaign, rules = journal.campaign, journal.campaign.rules
    with journal.entry("rules", f"Changed the house rules. {what}") as entry:
        values = {"settings": rules.settings, "tables": rules.tables, **changed}
        entry.set(campaign, rules_version=entry.create(RulesVersion, **values))
    for member in Member.objects.filter(campaign=campaign, removed=False):
        link = journal.entries[-1].get_absolute_url()
        journal.notify(member.pk, "changed the house rules", link, by=journal.member)


def set_archived(*, actor: Actor, archived: bool) -> None:
    with writing(actor, even_if_archived=True) as journal:
        journal.require_organiser()
        with journal.entry(
            "campaign", f"{'Archived' if archived else 'Reopened'} the campaign"
        ) as entry:
            entry.set(journal.campaign, archived=archived)


def set_link(*, actor: Actor, which: str, on: bool) -> None:
    """Issue a new `invitation` or `public_link`, or revoke it. Either way the old one is dead."""
    with writing(actor, even_if_archived=True) as journal:
        journal.require_organiser()
        if which not in ("invitation", "public_link"):
            raise Refused("There is no such link.")
        Campaign.objects.filter(pk=journal.campaign.pk).update(**{which: _secret() if on else None})


def _secret() -> str:
    return secrets.token_urlsafe(16)
