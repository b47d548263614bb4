"""What was true when the fighting ended, and what a battle's steps have made of it."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
from msgspec import structs

from campaign.journal.reading import within
from campaign.models import Battle, Entry, Muster, Side, id_of, key_of
from recovery.models import Step
from recovery.wizard import stored_battles
from recovery.wizard.board import Board, Mustered
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.outcomes import Outcome, after_reworking, after_steps
from rulesets.core.ruleset import Ruleset


def is_mustered(game: Ruleset, battle: Battle) -> bool:
    """Whether the time for its musters has come."""
    return not battle.called_off and (battle.over or not battle.briefed or game.report.live)


def muster_of(board: Board, side: Side) -> Mustered:
    """The one on record, or else the one that would be recorded now."""
    if side.pk not in board.worked.musters:
        found = _recorded(board, side.muster) if side.muster else _taken_now(board, side)
        board.worked.musters[side.pk] = found
    return board.worked.musters[side.pk]


def outcome_of(board: Board, step: Step) -> Outcome:
    known = board.worked.outcomes
    if step.key in known:
        return known[step.key]
    if step.outcome is None:
        own = {side.pk for side in board.sides}
        bare = [each for each in board.steps if each.outcome is None and each.side_id in own]
        known.update(stored_battles.outcomes_of(board, bare))
    else:
        known[step.key] = msgspec.convert(step.outcome, Outcome)
    return known[step.key]


def as_played(board: Board, side: Side) -> values.Warband:
    """Its muster, as this battle's steps have left it."""
    steps = (step for step in board.steps_after(side) if step.fighter_id)
    outcomes = ((key_of(step.fighter_id), outcome_of(board, step)) for step in steps)
    return after_steps(board.game, before_its_steps(board, side), outcomes)


def before_its_steps(board: Board, side: Side) -> values.Warband:
    """Its muster, after whatever had fallen due on the calendar by then and was rolled later."""
    warband, calendar, day = muster_of(board, side).warband, board.game.calendar, side.battle.day
    behind = [
        id_of(side.campaign_id, each.key)
        for each in warband.members
        if calendar and any(event.day <= day for event in calendar.outlook(each))
    ]
    if not (behind and side.muster_id):
        return warband
    first = {step.fighter_id: step.pk for step in reversed(board.steps_after(side))}
    later = Step.objects.filter(fighter__in=behind, side=None, day__lte=day, pk__gt=side.muster_id)
    outcomes = (
        (key_of(step.fighter_id), msgspec.convert(step.outcome, Outcome))
        for step in later.exclude(outcome=None).order_by("pk")
        if step.pk < first.get(step.fighter_id, step.pk + 1)
    )
    return after_steps(board.game, warband, outcomes)


def leader_among(warband: values.Warband, fielded: frozenset[int]) -> int | None:
    return next((key for key in (warband.leader, warband.deputy) if key in fielded), None)


def leader_to_opponents(warband: values.Warband, fit: frozenset[int]) -> int | None:
    """One who stays at home is still their leader. One who cannot come leaves it to a deputy."""
    on_the_books = frozenset(each.key for each in warband.members)
    return leader_among(warband, fit) or leader_among(warband, on_the_books)


def _fit(game: Ruleset, warband: values.Warband) -> frozenset[int]:
    return frozenset(each.key for each in warband.members if not game.unfit(each))


def _recorded(board: Board, row: Muster) -> Mustered:
    warband, fit = msgspec.convert(row.roster, values.Warband), frozenset(row.fit)
    if row.owed:
        owed = list(_owed_outcomes(board, row))
        warband = after_reworking(after_steps(board.game, warband, owed), (e for _, e in owed))
        fit = _fit(board.game, warband)
    return Mustered(warband, fit, row.rating, row.led_by, board.version_of(row))


def roster_to_record(game: Ruleset, warband: values.Warband, owed: list[int]) -> values.Warband:
    """Without the steps of these earlier sides, which count as they stand when it is next read."""
    fighters = {each.key: each for each in warband.fighters}
    for step, outcome in reversed(_outcomes_in(owed)):
        if (key := step.start.fighter.key) in fighters:
            fighters[key] = outcome.undone(game, fighters[key], step.start.fighter)
    there = (f for f in fighters.values() if not f.gone or game.statuses[f.status].heading)
    return replace(warband, fighters=tuple(there))


def _owed_outcomes(board: Board, muster: Muster) -> Iterator[tuple[int | None, Outcome]]:
    """With the swaps that followed from them."""
    owed = [id_of(muster.campaign_id, key) for key in muster.owed]
    for step, outcome in _outcomes_in(owed):
        today = board.fighter_in(step)
        home_in_time = today and today.status == Status.ACTIVE and today.since < muster.taken
        yield (
            key_of(step.fighter_id),
            structs.replace(outcome, status="") if home_in_time else outcome,
        )
    later = Entry.objects.filter(within(muster.campaign_id, after=muster.taken), void=None)
    for swap in later.filter(action="swap", battle__sides__in=owed):
        yield from ((change.key, Outcome(status=Status.ACTIVE)) for change in swap.data.changes)


def _outcomes_in(sides: list[int]) -> list[tuple[Step, Outcome]]:
    steps = Step.objects.filter(side__in=sides, briefing=False).exclude(outcome=None)
    return [(step, msgspec.convert(step.outcome, Outcome)) for step in steps.order_by("pk")]


def _taken_now(board: Board, side: Side) -> Mustered:
    game, steps = board.game, board.steps_after(side)
    warband = stored_battles.as_it_was(board, side, board.rosters.warband(side.warband))
    rating = side.rating if side.before else game.rating(warband)
    fit = frozenset(side.fit) if side.before else _fit(game, warband)
    version = board.version_of(steps[0]) if steps else None
    return Mustered(warband, fit, rating, leader_to_opponents(warband, fit), version)


def rules_of(board: Board) -> HouseRules:
    """Those that its battle plays by."""
    versions = (muster_of(board, side).version for side in board.sides if not side.warband.outside)
    return board.rules(next(filter(None, versions), None))
