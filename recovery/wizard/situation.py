"""A board as the rules see it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from math import inf

from campaign.journal.reading import within
from campaign.models import Entry, Line, Side, Warband, key_of
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.musters import as_played, muster_of
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Status
from rulesets.core.situation import Battle, Reported, Situation


def situation_of(board: Board, warband: Warband) -> Situation:
    """Build the plain values from which the rules plan and play a warband's steps."""
    side, steps, rosters = board.side_of(warband), board.steps_of(warband), board.rosters
    then = _with_todays_stash(board, side) if side else rosters.warband(warband)
    battle = battle_for(board, side) if side else Battle()
    there = {key for key, fighter in rosters.fighters.items() if fighter.status in ON_THE_BOOKS}
    # A battle that is played again takes its enemies as they were on the day.
    enemies = () if board.corrected else battle.enemies
    mustered = (fighter for force in (then, *enemies) for fighter in force.members)
    left = frozenset(fighter.key for fighter in mustered if fighter.key not in there)
    busy = [step.fighter_id for step in board.open_steps]
    busy += [
        line.fighter_id
        for line in board.lines
        if line.casualty and not (line.resolved if side else _waits_for_calendar(board, line))
    ]
    return Situation(
        warband=then,
        battle=battle,
        today=board.campaign.day,
        mission=key_of(side.battle_id) if side else board.latest_battle,
        purse=warband.credits,
        captives=tuple(map(rosters.fighter, rosters.captives_of(warband))),
        for_sale=board.for_sale,
        busy=frozenset(key_of(fighter_id) for fighter_id in busy if fighter_id) - left,
        done=frozenset(step.slot for step in steps if step.done and side),
        under_way=frozenset(step.slot for step in steps if not step.done),
        memos={step.key: step.memo for step in steps if step.memo},
        begun={step.slot: step.start for step in steps if side},
        tracks_now={
            fighter.key: fighter.tracks
            for fighter in rosters.fighters_of(warband)
            if fighter.key in there
        },
        left=left,
        left_early=partial(_left_early, board, side, left),
        parted_with=_parted_with(board, side, battle) if side else frozenset(),
        held_since=_held_since(board, side) if side else frozenset(),
        taken_elsewhere=partial(_memos_elsewhere, board.campaign.pk, side),
        rivals=partial(_rivals, side),
    )


def _rivals(side: Side | None) -> dict[int, str]:
    if side is None:
        return {}
    earlier = Warband.objects.filter(campaign=side.campaign_id, pk__lt=side.battle_id)
    others = earlier.filter(outside=False, disbanded=False).exclude(pk=side.warband_id)
    return {key_of(pk): name for pk, name in others.order_by("pk").values_list("pk", "name")}


def _left_early(board: Board, side: Side | None, left: frozenset[int]) -> frozenset[int]:
    """Those who have left, without any who did so only after the side had first finished."""
    if not (left and side and (side.finished or board.corrected)):
        return left

    def first_finish() -> float:
        endings = Entry.objects.filter(battle=side.battle_id, action="finish")
        own = (entry.number for entry in endings if entry.data.warband == side.warband.key)
        return min(own, default=inf)

    finished, rows = board.remember(("finished", side.pk), first_finish), board.rosters.fighters
    return frozenset(key for key in left if key not in rows or rows[key].since < finished)


def _memos_elsewhere(campaign_id: int, side: Side | None, name: str) -> list[object]:
    steps = Step.objects.filter(within(campaign_id), memo__has_key=name).exclude(side=side)
    return [memo[name] for memo in steps.order_by("pk").values_list("memo", flat=True)]


def _parted_with(board: Board, side: Side, battle: Battle) -> frozenset[int]:
    """The keys of the items that reported fighters carried, which the warband no longer owns."""
    reported = (battle.mustered.fighter(line.fighter) for line in battle.lines)
    carried = frozenset(item.key for fighter in reported if fighter for item in fighter.items)
    return carried.difference(board.rosters.owned_by(side.warband) if carried else ())


def _held_since(board: Board, side: Side) -> frozenset[int]:
    """The keys of the reported fighters who are captives, unless an open step captured them."""
    began = {
        step.fighter_id: key_of(step.opened_id)
        for step in board.recovery_steps(side)
        if not step.done
    }
    reported = (
        board.rosters.fighters.get(key_of(line.fighter_id)) for line in board.lines_of(side)
    )
    return frozenset(
        fighter.key
        for fighter in reported
        if fighter and fighter.captor_id and fighter.since < began.get(fighter.pk, inf)
    )


def _waits_for_calendar(board: Board, line: Line) -> bool:
    """True if the line's wound must wait for something that fell due on the calendar before it."""
    fighter = board.rosters.fighter(board.rosters.fighters[key_of(line.fighter_id)])
    return not line.resolved and board.game.calendar.has_due(fighter, line.side.battle.day)


def who_could_fight(board: Board, side: Side) -> frozenset[int]:
    """The keys of those who were fit. A draw gives each a line, and admits nobody afterwards."""
    fit = muster_of(board, side).fit
    if not side.crew_drawn:
        return fit
    return fit.intersection(key_of(line.fighter_id) for line in board.lines_of(side))


def who_fought(board: Board, side: Side) -> frozenset[int]:
    lines = board.lines_of(side)
    benched = {key_of(line.fighter_id) for line in lines if line.benched}
    reported = {key_of(line.fighter_id) for line in lines if line.facts}
    return frozenset({*who_could_fight(board, side), *reported} - benched)


def _absent(board: Board, side: Side) -> set[int]:
    mustered = muster_of(board, side).warband.fighters
    return {fighter.key for fighter in mustered} - who_fought(board, side)


def battle_for(board: Board, side: Side) -> Battle:
    """The battle as one side's rules see it."""
    muster, lines, battle = muster_of(board, side), board.lines_of(side), side.battle
    fought = who_fought(board, side)
    others = [other for other in board.playing if other is not side]
    strongest = max((muster_of(board, other).rating for other in others), default=0)
    # With nobody left on the other side, somebody still did the harm.
    others = others or [other for other in board.sides if other is not side]
    return Battle(
        key=battle.key,
        began=_began(side),
        day=battle.day,
        over=battle.over,
        won=side.result == Side.Result.WON,
        drawn=side.result == Side.Result.DRAW,
        fled=frozenset(routed.warband.key for routed in board.sides if routed.fled),
        rating=(rating := board.rating(muster.warband)),
        gap=max(0, strongest - rating),
        led_by=board.game.leader_among(muster.warband, fought),
        enemies=tuple(_enemy(board, other) for other in others),
        absent=frozenset(key for other in others for key in _absent(board, other)),
        fought=fought,
        before={fighter.key: fighter.tracks for fighter in muster.warband.members},
        lines=_reported(lines),
        enemy_lines=_reported(line for other in others for line in board.lines_of(other))
        if board.game.report.credits_attackers
        else (),
        mustered=muster.warband,
        scenario=battle.scenario,
        attacker=battle.attacker,
        doubled=battle.doubled,
        other_income=side.other_income,
        facts=side.facts,
        claims={
            claim.key: str(claim.territory or f"the territory won from {claim.loser}")
            for claim in board.claims
            if claim.taker_id == side.warband_id
        },
    )


def _reported(lines: Iterable[Line]) -> tuple[Reported, ...]:
    return tuple(Reported(line.key, key_of(line.fighter_id), line.facts) for line in lines)


def _began(side: Side) -> int:
    """The entry at which the battle began: if briefed, its first casualty or else its result."""
    battle = side.battle
    if not (battle.briefed and side.muster):
        return key_of(battle.opened_id)
    return min(battle.began or side.muster.taken, side.muster.taken)


def _enemy(board: Board, side: Side) -> values.Warband:
    """An opposing side as the rules see it: its members at the muster, and that day's leader."""
    muster, enemy = muster_of(board, side), _with_todays_stash(board, side)
    there = {muster.led_by, *(fighter.key for fighter in muster.warband.members)}
    fighters = tuple(fighter for fighter in enemy.fighters if fighter.key in there)
    return replace(enemy, fighters=fighters, leader=muster.led_by)


def _with_todays_stash(board: Board, side: Side) -> values.Warband:
    """The side's warband as played, with today's stash, since what a step spends must be there.

    A disbanded warband has nothing to spend. An implant counts if someone at home is carrying it.
    """
    rosters, anatomy = board.rosters, board.game.anatomy
    stash = rosters.items(side.warband)
    for fighter in rosters.fighters_of(side.warband) if anatomy else ():
        if anatomy and fighter.status == Status.ACTIVE:
            stash += filter(anatomy.kind_of, rosters.items(fighter))
    return replace(as_played(board, side), stash=() if side.warband.disbanded else tuple(stash))
