"""An organiser's rewind of an entry, a step or a whole recovery."""

from collections.abc import Collection

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.reading import entries_of
from campaign.journal.rewind import Rewind, plan_rewind
from campaign.models import Battle, Campaign, Entry, Fighter, Member, Side, Warband, id_of, key_of
from recovery.models import Deal, Step

Voidable = Entry | Step | Battle
"""One entry, one step, or the whole of a battle's recovery."""


def void(
    *,
    actor: Actor,
    subject: Voidable,
    reason: str,
    fresh_dice: bool = False,
    expected: int | None = None,
) -> Rewind:
    """The subject's own rolls are made afresh. Those that only go along keep their dice.

    `expected` is how many entries the preview listed.
    """
    with writing(actor) as journal:
        journal.may.administer().require()
        if subject.campaign_id != journal.campaign.pk:
            raise Refused("That is no part of this campaign.")
        targets, steps = _targets(subject)
        battle = subject if isinstance(subject, Battle) else None
        rewound = void_entries(journal, targets, reason, None if fresh_dice else steps, battle)
        if expected not in (None, len(rewound.entries)):
            raise Refused("More has happened since the preview. Check the list again.")
    return rewound


def preview(campaign: Campaign, subject: Voidable) -> Rewind:
    return _plan(campaign, *_targets(subject))


def _targets(subject: Voidable) -> tuple[set[int], set[int]]:
    """The numbers of a subject's first entries, and the keys of its steps."""
    if isinstance(subject, Entry):
        roll = subject.data.roll
        return {subject.number}, {roll.step} if roll and roll.step else set()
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
) -> Rewind:
    journal.flush()
    rewind = _plan(journal.campaign, targets, reroll)
    with journal.entry("rewind", battle=battle, reason=reason, ruling=True) as entry:
        rewind.write(entry)
        doomed, kept = rewind.entries, set(rewind.kept)
        fresh = [each for each in doomed if each.data.roll and each.number not in kept]
        entry.battle = battle or doomed[0].battle
        more = f", and {len(doomed) - 1} with it" if len(doomed) > 1 else ""
        entry.body.text = f"Voided entry {doomed[0].number} ({doomed[0]}){more}"
        entry.body.text += ". Fresh dice will be rolled" if fresh else ""
    members = Member.objects.filter(campaign=journal.campaign, removed=False)
    if not fresh:
        keys = {each.data.warband for each in doomed if each.data.warband}
        warbands = Warband.with_void.filter(
            pk__in=[id_of(journal.campaign.pk, key) for key in keys]
        )
        members = members.filter(pk__in=warbands.values("owner"))
    news = "voided rolls, to be made with fresh dice" if fresh else "corrected the record"
    for member in members:
        journal.notify(member.pk, news, journal.entries[-1].get_absolute_url(), by=journal.member)
    return rewind


def _plan(campaign: Campaign, targets: Collection[int], reroll: Collection[int] | None) -> Rewind:
    """Nobody can act for a disbanded warband, so a rewind must not leave it anything to do."""
    rewind = plan_rewind(campaign, targets, reroll=reroll)
    revived = [each.pk for each in rewind.leaves(Warband) if not each.disbanded]
    disbanded = Warband.objects.filter(campaign=campaign, disbanded=True).exclude(pk__in=revived)
    for warband in disbanded.filter(pk__in=_left_with_work(rewind)):
        endings = entries_of(campaign.pk).filter(action="disband", void=None)
        number = max(each.number for each in endings if each.data.warband == warband.key)
        raise Refused(f"{warband} has since been disbanded. Void entry {number} first.")
    return rewind


def _left_with_work(rewind: Rewind) -> set[int | None]:
    """The ids of the warbands that would hold a captive, or have a step, battle or deal open."""
    battles = {each.pk: each for each in rewind.leaves(Battle)}
    sides = Side.objects.filter(battle__in=battles).in_bulk() | {
        each.pk: each for each in rewind.leaves(Side)
    }
    deals = [deal for deal in rewind.leaves(Deal) if not deal.ended]
    return {
        *(fighter.captor_id for fighter in rewind.leaves(Fighter)),
        *(step.warband_id for step in rewind.leaves(Step) if not step.done),
        *(
            side.warband_id
            for side in sides.values()
            if side.state == Side.State.JOINED
            and not (side.finished or (battles.get(side.battle_id) or side.battle).called_off)
        ),
        *(party for deal in deals for party in (deal.captor_id, deal.owner_id)),
    }
