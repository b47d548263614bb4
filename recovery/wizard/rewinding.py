"""Voiding entries, in a way that leaves every open battle with someone to finish it."""

from collections.abc import Callable, Collection

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.journal.reading import entries_of
from campaign.journal.rewind import Rewind, plan_rewind
from campaign.models import Battle, Campaign, Entry, Fighter, Side, Warband
from recovery.models import Deal, Step

Afresh = Callable[[Entry, int], bool]
"""Whether this entry's answer, in the step with this key, is to be given afresh."""


def rewind(
    journal: Journal,
    targets: Collection[int],
    text: str,
    *,
    battle: Battle | None,
    afresh: Afresh = lambda _entry, _step: False,
    reason: str = "",
    ruling: bool = False,
) -> Rewind:
    journal.flush()
    planned = plan(journal.campaign, targets, afresh)
    with journal.entry("rewind", text, battle=battle, reason=reason, ruling=ruling) as entry:
        planned.write(entry)
    journal.flush()
    return planned


def plan(campaign: Campaign, targets: Collection[int], afresh: Afresh) -> Rewind:
    """Nobody can act for a disbanded warband, so a rewind must not leave it anything to do."""
    planned = plan_rewind(campaign, targets, afresh=afresh)
    revived = [each.pk for each in planned.leaves(Warband) if not each.disbanded]
    disbanded = Warband.objects.filter(campaign=campaign, disbanded=True).exclude(pk__in=revived)
    for warband in disbanded.filter(pk__in=_left_with_work(planned)):
        endings = entries_of(campaign.pk).filter(action="disband", void=None)
        number = max(each.number for each in endings if each.data.warband == warband.key)
        raise Refused(f"{warband} has since been disbanded. Void entry {number} first.")
    return planned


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
