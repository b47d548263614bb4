"""An organiser's rewind of an entry, a step or a whole recovery."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from campaign.journal import Actor, Journal, Refused, writing
from campaign.journal.reading import entries_of
from campaign.journal.rewind import rewind
from campaign.models import Battle, Entry, Member, Side, Warband, id_of, key_of
from recovery.models import Deal, Step

Voidable = Entry | Step | Battle
"""One entry, one step, or the whole of a battle's recovery."""


@dataclass(frozen=True)
class Rewound:
    entries: list[Entry]
    kept: frozenset[int]
    """The numbers of the rolls whose dice will be used again."""


def void(
    *,
    actor: Actor,
    subject: Voidable,
    reason: str,
    fresh_dice: bool = False,
    expected: int | None = None,
) -> Rewound:
    """The subject's own rolls are made afresh. Those that only go along keep their dice.

    `expected` is how many entries the preview listed.
    """
    with writing(actor) as journal:
        journal.require_organiser()
        if subject.campaign_id != journal.campaign.pk:
            raise Refused("That is no part of this campaign.")
        targets, steps = _targets(subject)
        battle = subject if isinstance(subject, Battle) else None
        rewound = void_entries(journal, targets, reason, None if fresh_dice else steps, battle)
        if expected not in (None, len(rewound.entries)):
            raise Refused("More has happened since the preview. Check the list again.")
    return rewound


def preview(*, actor: Actor, subject: Voidable) -> Rewound:
    with transaction.atomic():
        rewound = void(actor=Actor(actor.member), subject=subject, reason="")
        transaction.set_rollback(True)
    return rewound


def _targets(subject: Voidable) -> tuple[set[int], set[int]]:
    """The numbers of a subject's first entries, and the keys of its steps."""
    if isinstance(subject, Entry):
        return {subject.number}, {subject.data.get("roll", {}).get("step", 0)}
    if isinstance(subject, Step):
        return {key_of(subject.opened_id)}, {subject.key}
    steps = list(Step.objects.filter(side__battle=subject, briefing=False))
    confirmed = Entry.objects.filter(battle=subject, action="confirm", void=None)
    targets = {*(entry.number for entry in confirmed), *(key_of(step.opened_id) for step in steps)}
    if not targets:
        raise Refused("Nothing has been rolled after that battle.")
    return targets, {step.key for step in steps}


def void_entries(
    journal: Journal,
    targets: Collection[int],
    reason: str,
    reroll: Collection[int] | None,
    battle: Battle | None,
) -> Rewound:
    with journal.entry("rewind", battle=battle, reason=reason, ruling=True) as entry:
        doomed = rewind(journal, entry, targets, reroll=reroll)
        _spare_the_disbanded(journal)
        kept = frozenset(entry.extra["kept"])
        fresh = [each for each in doomed if "roll" in each.data and each.number not in kept]
        entry.battle = battle or doomed[0].battle
        more = f", and {len(doomed) - 1} with it" if len(doomed) > 1 else ""
        entry.text = f"Voided entry {doomed[0].number} ({doomed[0]}){more}"
        entry.text += ". Fresh dice will be rolled" if fresh else ""
    members = Member.objects.filter(campaign=journal.campaign, removed=False)
    if not fresh:
        keys = {each.data["warband"] for each in doomed if "warband" in each.data}
        warbands = Warband.with_void.filter(
            pk__in=[id_of(journal.campaign.pk, key) for key in keys]
        )
        members = members.filter(pk__in=warbands.values("owner"))
    news = "voided rolls, to be made with fresh dice" if fresh else "corrected the record"
    for member in members:
        journal.notify(member.pk, news, journal.entries[-1].get_absolute_url(), by=journal.member)
    return Rewound(doomed, kept)


def _spare_the_disbanded(journal: Journal) -> None:
    """Nobody can act for a disbanded warband, so a rewind must not leave it anything to do."""
    for warband in Warband.objects.filter(campaign=journal.campaign, disbanded=True):
        loose_ends = (
            warband.captives.all(),
            warband.steps.filter(done=False),
            warband.sides.filter(state=Side.State.JOINED, finished=False, battle__called_off=False),
            Deal.objects.filter(Q(captor=warband) | Q(owner=warband), ended=False),
        )
        if any(rows.exists() for rows in loose_ends):
            endings = entries_of(journal.campaign.pk).filter(action="disband", void=None)
            number = max(each.number for each in endings if each.data["warband"] == warband.key)
            raise Refused(f"{warband} has since been disbanded. Void entry {number} first.")
