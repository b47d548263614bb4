"""Entries as a member reads them: with the names that the journal leaves out."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from campaign.journal.reading import entries_of
from campaign.models import Entry, Member, id_of
from recovery.models import Answer, Step

FLAGS = {
    "behalf": "On another’s behalf",
    "ruling": "Ruling",
    "modifier": "Modified",
    "skipped": "Rolls skipped",
}


@dataclass(frozen=True)
class Line:
    entry: Entry
    actor: str
    sentence: str

    @property
    def reason(self) -> str:
        return str(self.entry.data.get("reason", ""))

    @property
    def flags(self) -> list[str]:
        return [FLAGS.get(flag, flag) for flag in self.entry.data.get("flags", ())]


def lines_of(entries: Iterable[Entry]) -> list[Line]:
    entries = list(entries)
    named = {
        id_of(entry.campaign_id, entry.data[role])
        for entry in entries
        for role in ("actor", "member")
        if role in entry.data
    }
    names = {member.key: member.name for member in Member.with_void.filter(pk__in=named)}
    return [
        Line(
            entry,
            names[entry.data["actor"]],
            f"{entry} {names[entry.data['member']]}" if "member" in entry.data else str(entry),
        )
        for entry in entries
    ]


def all_but_rolls(campaign_id: int) -> QuerySet[Entry]:
    return entries_of(campaign_id).exclude(action="roll").select_related("void")


def story_of(step: Step) -> list[Line]:
    """Every answer that the step was given, void or not, and a ruling that closed it."""
    answers = Answer.with_void.filter(step=step).values_list("entry", flat=True)
    last = Q(pk=id_of(step.campaign_id, step.moved), action="ruling")
    entries = Entry.objects.filter(Q(pk__in=[step.opened_id, *answers]) | last)
    return lines_of(entries.select_related("roll", "void").order_by("pk"))
