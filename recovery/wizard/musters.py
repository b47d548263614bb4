"""What was true when the fighting ended, and what a battle's steps have made of it."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
from msgspec import structs

from campaign.journal.reading import within
from campaign.models import Battle, Entry, Muster, Side, Territory, id_of, key_of
from campaign.queries.roster_rows import territory_value
from recovery.models import Step
from recovery.wizard.board import Board, Mustered
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.outcomes import Outcome, after_steps, before_steps, with_changed_territories
from rulesets.core.ruleset import Ruleset
from rulesets.core.situation import fighter_of


def is_mustered(game: Ruleset, battle: Battle) -> bool:
    """True once the time has come to record the battle's musters."""
    report = game.report
    may_roll = report.rolls_during_battle and (report.wounds_restart_recovery or battle.began > 0)
    return not battle.called_off and (battle.over or not battle.briefed or may_roll)


def muster_of(board: Board, side: Side) -> Mustered:
    """The side's muster on record, or else the muster that would be recorded now."""
    if side.muster is None:
        return board.remember(("muster", side.pk), lambda: _muster(board, side))
    if side.pk not in board.cache.musters:
        board.cache.musters[side.pk] = _muster(board, side)
    return board.cache.musters[side.pk]


def _muster(board: Board, side: Side) -> Mustered:
    found = (
        _read_muster(board, side.muster)
        if side.muster
        else mustered_as(board.game, board.rosters.rules, board.rosters.warband(side.warband))
    )
    is_open = not (side.report_confirmed or side.battle.corrected)
    return _with_late_leader(board.game, found, side) if is_open else found


def _with_late_leader(game: Ruleset, muster: Mustered, side: Side) -> Mustered:
    """A muster that had no leader, led by whoever is appointed before the first roll."""
    leader, deputy = key_of(side.warband.leader_id), key_of(side.warband.deputy_id)
    warband = replace(muster.warband, leader=leader, deputy=deputy)
    led_by = game.leader_among(warband, muster.fit)
    if led_by is None or game.leader_among(muster.warband, muster.fit):
        return muster
    return replace(muster, warband=warband, led_by=led_by)


def outcome_of(board: Board, step: Step) -> Outcome:
    if step.key not in board.cache.outcomes:
        board.cache.outcomes[step.key] = msgspec.convert(step.outcome, Outcome)
    return board.cache.outcomes[step.key]


def reopened_in(side: Side) -> dict[str, Outcome]:
    """What each of the side's reopened steps last came to, by slot."""
    return msgspec.convert(side.reopened, dict[str, Outcome])


def as_played(board: Board, side: Side) -> values.Warband:
    """The side's muster, as this battle's steps have left it."""
    return _after_outcomes(board, side, {})


def as_last_played(board: Board, side: Side) -> values.Warband:
    """The side's warband as played, but with each reopened step as it last came out."""
    return _after_outcomes(board, side, reopened_in(side))


def _after_outcomes(board: Board, side: Side, replaced: dict[str, Outcome]) -> values.Warband:
    """The side's muster with its steps' outcomes applied, those in `replaced` standing in."""
    outcomes = [
        (key_of(step.fighter_id), outcome_of(board, step))
        for step in board.recovery_steps(side)
        if step.slot not in replaced
    ]
    outcomes += ((fighter_of(slot), outcome) for slot, outcome in replaced.items())
    # Play mostly adds outcomes, so the work goes on from where it last stopped.
    start = before_its_steps(board, side)
    began, applied, warband = board.cache.played.get(side.pk, (start, [], start))
    if began is not start or outcomes[: len(applied)] != applied:
        applied, warband = [], start
    warband = after_steps(board.game, warband, outcomes[len(applied) :])
    board.cache.played[side.pk] = start, outcomes, warband
    return warband


def before_its_steps(board: Board, side: Side) -> values.Warband:
    """The side's muster, after the stake and any calendar steps that were due by then."""
    steps = calendar_steps_before(board, side)
    outcomes = [(key_of(step.fighter_id), outcome_of(board, step)) for step in steps]
    return after_steps(board.game, _after_the_stake(board, side), outcomes)


def _after_the_stake(board: Board, side: Side) -> values.Warband:
    """The side's mustered warband, with the battle's stake where the result has left it."""
    battle, warband = side.battle, muster_of(board, side).warband
    if battle.stake_with == battle.staked_by:
        return warband
    if board.cache.staked.get(side.pk, (None,))[0] is not warband:
        kept = [land for land in warband.territories if land.key != key_of(battle.stake_id)]
        won = [_stake_of(board)] if battle.stake_with == warband.key else []
        board.cache.staked[side.pk] = warband, replace(warband, territories=(*kept, *won))
    return board.cache.staked[side.pk][1]


def _stake_of(board: Board) -> values.Territory:
    """The battle's stake as it was on the day."""
    stake = board.sides[0].battle.stake_id or 0
    held = (land for side in board.sides for land in muster_of(board, side).warband.territories)
    if mustered := next((land for land in held if land.key == key_of(stake)), None):
        return mustered
    unclaimed = territory_value(board.rosters.rules, Territory.objects.get(pk=stake))
    return replace(unclaimed, labourers=0)


def calendar_steps_before(board: Board, side: Side) -> list[Step]:
    """The calendar's steps that were overdue at the muster, and came before the fighter's own."""
    warband, calendar, day = muster_of(board, side).warband, board.game.calendar, side.battle.day
    behind = [
        id_of(side.campaign_id, fighter.key)
        for fighter in warband.members
        if calendar.has_due(fighter, day)
    ]
    if not (behind and side.muster):
        return []
    own = Step.with_void.filter(side=side, fighter__in=behind)
    first = dict(own.order_by("-pk").values_list("fighter", "pk"))
    taken = id_of(side.campaign_id, side.muster.taken)
    later = Step.objects.filter(fighter__in=behind, side=None, day__lte=day, opened__gt=taken)
    return [
        step
        for step in later.order_by("pk")
        if step.pk < first.get(step.fighter_id or 0, step.pk + 1)
    ]


def captives_at_muster(board: Board) -> dict[int, int]:
    """The captor's key for each fighter who was already a captive, by the fighter's key."""
    fighters = (
        fighter for side in board.sides for fighter in muster_of(board, side).warband.fighters
    )
    return {fighter.key: fighter.captor for fighter in fighters if fighter.captor}


def leader_to_opponents(game: Ruleset, warband: values.Warband, fit: frozenset[int]) -> int | None:
    """The leader or deputy who could be fielded, or else the one who is still on the books."""
    on_the_books = frozenset(fighter.key for fighter in warband.members)
    return game.leader_among(warband, fit) or game.leader_among(warband, on_the_books)


def _fit_keys(game: Ruleset, warband: values.Warband) -> frozenset[int]:
    """The keys of those who can be fielded. One who follows another needs that one to be."""
    fit = {fighter.key: fighter for fighter in warband.members if not game.unfit(fighter)}
    return frozenset(key for key in fit if fit[key].tracks.get(values.FOLLOWS, key) in fit)


def _read_muster(board: Board, row: Muster) -> Mustered:
    """Read a stored muster, applying the steps of earlier battles that it was owed."""
    warband, fit = msgspec.convert(row.roster, values.Warband), frozenset(row.fit)
    if row.owed:
        owed = list(_owed_outcomes(board, row))
        outcomes = (outcome for _, outcome in owed)
        warband = with_changed_territories(after_steps(board.game, warband, owed), outcomes)
        fit = _fit_keys(board.game, warband)
    return Mustered(warband, fit, row.rating, row.led_by, board.version_of(row))


def roster_to_record(
    game: Ruleset, warband: values.Warband, owed: list[int], taken: int
) -> values.Warband:
    """The warband without the steps of the `owed` sides, which count as they stand when it is read.

    `warband` is as it stood at the entry with the number `taken`.
    """
    steps = [step for step in _steps_of(owed) if key_of(step.opened_id) < taken]
    warband = without_steps(game, warband, steps)
    kept = (
        fighter
        for fighter in warband.fighters
        if not fighter.gone or game.statuses[fighter.status].heading
    )
    return replace(warband, fighters=tuple(kept))


def without_steps(game: Ruleset, warband: values.Warband, steps: list[Step]) -> values.Warband:
    """The warband with the outcomes of these steps undone. The steps are in order."""
    outcomes = [(step.start.fighter, msgspec.convert(step.outcome, Outcome)) for step in steps]
    return before_steps(game, warband, outcomes)


def _owed_outcomes(board: Board, muster: Muster) -> Iterator[tuple[int | None, Outcome]]:
    """The outcomes that a muster is owed, and the swaps that followed, by fighters' keys."""
    owed = [id_of(muster.campaign_id, key) for key in muster.owed]
    for step in _steps_of(owed):
        outcome, today = msgspec.convert(step.outcome, Outcome), board.fighter_in(step)
        home_in_time = today and today.status == Status.ACTIVE and today.since < muster.taken
        yield (
            key_of(step.fighter_id),
            structs.replace(outcome, status="") if home_in_time else outcome,
        )
    later = Entry.objects.filter(within(muster.campaign_id, after=muster.taken), void=None)
    for swap in later.filter(action="swap", battle__sides__in=owed):
        yield from ((key, Outcome(status=Status.ACTIVE)) for key, _ in swap.data.touches)


def _steps_of(side_ids: list[int]) -> list[Step]:
    return list(Step.objects.filter(side__in=side_ids, briefing=False).order_by("pk"))


def mustered_as(game: Ruleset, rules: HouseRules, warband: values.Warband) -> Mustered:
    """The muster that this warband would have, with no rules version yet."""
    fit = _fit_keys(game, warband)
    led_by = leader_to_opponents(game, warband, fit)
    return Mustered(warband, fit, game.rating(warband, rules), led_by, None)


def rules_of(board: Board) -> HouseRules:
    """The house rules that the board's battle plays by."""
    versions = (muster_of(board, side).version for side in board.sides if not side.warband.outside)
    return board.rules(next(filter(None, versions), None))
