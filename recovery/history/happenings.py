"""A fighter's steps, each with the rolls, conditions and changes of status that came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from campaign.models import Roll, id_of, key_of
from campaign.queries.fates import Fate
from campaign.queries.roster_rows import Gained, Rosters
from recovery.models import Answer, Step


@dataclass
class Happening:
    step: Step
    culprit: str = ""
    """Who the report says took them down."""
    rolls: list[Roll] = field(default_factory=list)
    gained: list[Gained] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    swapped_back: bool = False


def happenings(
    steps: Sequence[Step], rosters: Rosters, fates: Sequence[Fate], culprits: Mapping[int, str]
) -> list[Happening]:
    """Of those steps that are a fighter's in these rosters. `culprits` are by the lines' keys."""
    found = {
        step.pk: Happening(step, culprits.get(step.line or 0, ""))
        for step in steps
        if key_of(step.fighter_id) in rosters.fighters
    }
    answers = Answer.objects.filter(step__in=found)
    by_entry = {each.step.opened_id: each for each in found.values()}
    by_entry |= {entry: found[step] for entry, step in answers.values_list("entry", "step")}
    for roll in Roll.objects.filter(pk__in=answers.values("entry")).defer("odds").order_by("pk"):
        if roll.pk in by_entry:
            by_entry[roll.pk].rolls.append(roll)
    for gained in (each for history in rosters.history.values() for each in history):
        if gained.cause_id in by_entry:
            by_entry[gained.cause_id].gained.append(gained)
    swaps = {(each.fighter, each.entry.battle_id) for each in fates if each.entry.action == "swap"}
    for fate in fates:
        moved = (id_of(fate.entry.campaign_id, each.key) for each in fate.entry.data.changes)
        for each in filter(None, map(found.get, moved)):
            each.fates.append(fate)
            each.swapped_back = (fate.fighter, fate.entry.battle_id) in swaps
    return list(found.values())
