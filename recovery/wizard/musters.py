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
from rulesets.core.situation import fighter_of


def is_mustered(game: Ruleset, battle: Battle) -> bool:
    """Whether the time for its musters has come."""
    return not battle.called_off and (battle.over or not battle.briefed or game.report.live)


def muster_of(board: Board, side: Side) -> Mustered:
    """The one on record, or else the one that would be recorded now."""
    if side.pk not in board.cache.musters:
        found = _recorded(board, side.muster) if side.muster else _taken_now(board, side)
        is_open = not (side.report_confirmed or side.battle.corrected)
        board.cache.musters[side.pk] = _with_post_filled(found, side) if is_open else found
    return board.cache.musters[side.pk]


def _with_post_filled(muster: Mustered, side: Side) -> Mustered:
    """Where nobody was there to lead, whoever is appointed before the first roll did."""
    leader, deputy = key_of(side.warband.leader_id), key_of(side.warband.deputy_id)
    warband = replace(muster.warband, leader=leader, deputy=deputy)
    led_by = leader_among(warband, muster.fit)
    if led_by is None or leader_among(muster.warband, muster.fit):
        return muster
    return replace(muster, warband=warband, led_by=led_by)


def outcome_of(board: Board, step: Step) -> Outcome:
    if step.outcome is None and step.key not in board.cache.outcomes:
        own = {side.pk for side in board.sides}
        outcomes_of(board, [each for each in board.steps if each.side_id in own])
    return outcomes_of(board, [step])[0]


def outcomes_of(board: Board, steps: list[Step]) -> list[Outcome]:
    known = board.cache.outcomes
    unknown = [step for step in steps if step.key not in known]
    if bare := [step for step in unknown if step.outcome is None]:
        known.update(stored_battles.outcomes_of(board, bare))
    for step in (step for step in unknown if step.outcome is not None):
        known[step.key] = msgspec.convert(step.outcome, Outcome)
    return [known[step.key] for step in steps]


def reopened_in(side: Side) -> dict[str, Outcome]:
    return msgspec.convert(side.reopened, dict[str, Outcome])


def as_played(board: Board, side: Side) -> values.Warband:
    """Its muster, as this battle's steps have left it."""
    return _after(board, side, {})


def as_last_settled(board: Board, side: Side) -> values.Warband:
    """As played, but with each step that has been reopened as it last came out."""
    return _after(board, side, reopened_in(side))


def _after(board: Board, side: Side, replaced: dict[str, Outcome]) -> values.Warband:
    steps = (step for step in board.steps_after(side) if step.fighter_id)
    outcomes = [
        (key_of(s.fighter_id), outcome_of(board, s)) for s in steps if s.slot not in replaced
    ]
    outcomes += ((fighter_of(slot), outcome) for slot, outcome in replaced.items())
    return after_steps(board.game, before_its_steps(board, side), outcomes)


def before_its_steps(board: Board, side: Side) -> values.Warband:
    """Its muster, after whatever had fallen due on the calendar by then and was rolled later."""
    steps = calendar_steps_before(board, side)
    fighters = (key_of(step.fighter_id) for step in steps)
    outcomes = zip(fighters, outcomes_of(board, steps), strict=True)
    return after_steps(board.game, muster_of(board, side).warband, outcomes)


def calendar_steps_before(board: Board, side: Side) -> list[Step]:
    """Those that were overdue at the muster, and were played before their fighter's first step."""
    warband, calendar, day = muster_of(board, side).warband, board.game.calendar, side.battle.day
    behind = [
        id_of(side.campaign_id, each.key)
        for each in warband.members
        if calendar and any(event.day <= day for event in calendar.outlook(each))
    ]
    if not (behind and side.muster):
        return []
    own = Step.with_void.filter(side=side, fighter__in=behind)
    first = dict(own.order_by("-pk").values_list("fighter", "pk"))
    taken = id_of(side.campaign_id, side.muster.taken)
    later = Step.objects.filter(fighter__in=behind, side=None, day__lte=day, opened__gt=taken)
    return [
        step
        for step in later.exclude(outcome=None).order_by("pk")
        if step.pk < first.get(step.fighter_id or 0, step.pk + 1)
    ]


def captives_at_muster(board: Board) -> dict[int, int]:
    """By the key of each fighter who was already a captive, that of their captor."""
    fighters = (each for side in board.sides for each in muster_of(board, side).warband.fighters)
    return {fighter.key: fighter.captor for fighter in fighters if fighter.captor}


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


def roster_to_record(
    game: Ruleset, warband: values.Warband, owed: list[int], taken: int
) -> values.Warband:
    """Without the steps of these earlier sides, which count as they stand when it is next read.

    `warband` is as it stood at the entry with the number `taken`.
    """
    fighters = {each.key: each for each in warband.fighters}
    for step, outcome in reversed(_outcomes_in(owed)):
        if (key := step.start.fighter.key) in fighters and key_of(step.opened_id) < taken:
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
        yield from ((key, Outcome(status=Status.ACTIVE)) for key, _ in swap.data.touches)


def _outcomes_in(sides: list[int]) -> list[tuple[Step, Outcome]]:
    steps = Step.objects.filter(side__in=sides, briefing=False).exclude(outcome=None)
    return [(step, msgspec.convert(step.outcome, Outcome)) for step in steps.order_by("pk")]


def mustered_as(game: Ruleset, warband: values.Warband) -> Mustered:
    fit = _fit(game, warband)
    return Mustered(warband, fit, game.rating(warband), leader_to_opponents(warband, fit), None)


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
