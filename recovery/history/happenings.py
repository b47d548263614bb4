"""A fighter's steps, each with the rolls, conditions and changes of status that came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db.models import F

from campaign.models import Entry, Roll, Warband, id_of, key_of
from campaign.queries.compiled import CompiledQuery, CompiledRows
from campaign.queries.fates import Fate
from campaign.queries.roster_rows import Gained, Rosters
from recovery.models import Answer, Step
from rulesets.core.fighters import Status
from rulesets.core.outcomes import Outcome

_ANSWERS = CompiledQuery(
    lambda steps: Answer.objects.filter(step__in=steps).values_list("entry", "step")
)
_ROLLS = CompiledRows(
    Roll,
    lambda steps: (
        Roll.objects.filter(pk__in=Answer.objects.filter(step__in=steps).values("entry"))
        .defer("odds")
        .order_by("pk")
    ),
)
_SWAPS = CompiledRows(
    Entry,
    lambda sides: Entry.objects.filter(action="swap", battle__sides__in=sides, void=None).annotate(
        side=F("battle__sides")
    ),
)


@dataclass
class Happening:
    step: Step
    culprit: str = ""
    """The name of whoever the report says took the fighter down."""
    rolls: list[Roll] = field(default_factory=list)
    gained: list[Gained] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    status: str = ""
    """The status that the step left the fighter with, if it changed that."""
    captor: Warband | None = None
    swapped_back: bool = False


def happenings(
    steps: Sequence[Step], rosters: Rosters, fates: Sequence[Fate], culprits: Mapping[int, str]
) -> list[Happening]:
    """Gather what came of each step of a fighter in these rosters.

    `culprits` holds names, by the keys of the report's lines.
    """
    found = {
        step.pk: Happening(step, culprits.get(step.line or 0, ""))
        for step in steps
        if key_of(step.fighter_id) in rosters.fighters
    }
    answers = _ANSWERS(found)
    by_entry = {happening.step.opened_id: happening for happening in found.values()}
    by_entry |= {entry: found[step] for entry, step in answers}
    for roll in _ROLLS(found):
        if roll.pk in by_entry:
            by_entry[roll.pk].rolls.append(roll)
    history = (gained for own in rosters.history.values() for gained in own)
    for gained in sorted(history, key=lambda gained: gained.cause_id):
        if gained.cause_id in by_entry:
            by_entry[gained.cause_id].gained.append(gained)
    for fate in fates:
        moved = (id_of(fate.entry.campaign_id, change.key) for change in fate.entry.data.changes)
        for happening in filter(None, map(found.get, moved)):
            happening.fates.append(fate)
            happening.status, happening.captor = fate.status, fate.captor
    for happening in found.values():
        _add_what_was_overtaken(happening)
    _mark_swaps([happening for happening in found.values() if happening.status == Status.CAPTURED])
    return list(found.values())


def as_stored(step: Step, outcome: Outcome, captor: Warband | None) -> Happening:
    """What came of a step by its outcome alone, without its rolls or anything since."""
    gained = [Gained(0, step.opened_id, False, condition) for condition in outcome.conditions]
    return Happening(step, gained=gained, status=outcome.status, captor=captor)


def _add_what_was_overtaken(happening: Happening) -> None:
    """Add the status and conditions that a correction gave too late to change today's rows.

    They are still part of the story.
    """
    step = happening.step
    outcome = msgspec.convert(step.outcome or {}, Outcome)
    if outcome.status and not happening.fates:
        captor_id = id_of(step.campaign_id, outcome.captor or 0)
        happening.status = outcome.status
        happening.captor = Warband.objects.get(pk=captor_id) if outcome.captor else None
    if len(outcome.conditions) > len(happening.gained):
        rows = {gained.condition.name: gained for gained in happening.gained}
        happening.gained = [
            rows.pop(condition.name, Gained(0, step.opened_id, False, condition))
            for condition in outcome.conditions
        ]


def _mark_swaps(captures: list[Happening]) -> None:
    """Set `swapped_back` on each capture that a swap in the same battle ended."""
    swaps: list[Any] = _SWAPS({side for capture in captures if (side := capture.step.side_id)})
    swapped = {(swap.side, key) for swap in swaps for key, _ in swap.data.touches}
    for capture in captures:
        capture.swapped_back = (capture.step.side_id, key_of(capture.step.fighter_id)) in swapped
