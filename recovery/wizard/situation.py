"""A board as the rules see it."""

from dataclasses import replace
from math import inf

from campaign.models import Line, Side, Warband, key_of
from recovery.wizard.board import Board
from recovery.wizard.musters import as_played, leader_among, muster_of
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Status
from rulesets.core.situation import Battle, Reported, Situation


def situation_of(board: Board, warband: Warband) -> Situation:
    side, steps, rosters = board.side_of(warband), board.steps_of(warband), board.rosters
    then = _with_todays_stash(board, side) if side else rosters.warband(warband)
    battle = battle_for(board, side) if side else Battle()
    there = {key for key, each in rosters.fighters.items() if each.status in ON_THE_BOOKS}
    # A battle that is played again takes its enemies as they were on the day.
    enemies = () if board.corrected else battle.enemies
    mustered = (each for warband in (then, *enemies) for each in warband.members)
    left = frozenset(each.key for each in mustered if each.key not in there)
    busy = [step.fighter_id for step in board.open_steps]
    busy += [
        line.fighter_id
        for line in board.lines
        if line.casualty and not (line.resolved if side else _behind(board, line))
    ]
    return Situation(
        warband=then,
        battle=battle,
        today=board.campaign.day,
        mission=key_of(side.battle_id) if side else board.latest_battle,
        captives=tuple(map(rosters.fighter, rosters.captives_of(warband))),
        for_sale=board.for_sale,
        busy=frozenset(key_of(each) for each in busy if each) - left,
        done=frozenset(step.slot for step in steps if step.done and side),
        under_way=frozenset(step.slot for step in steps if not step.done),
        memos={step.key: step.memo for step in steps if step.memo},
        begun={step.slot: step.start for step in steps if side},
        tracks_now={
            each.key: each.tracks for each in rosters.fighters_of(warband) if each.key in there
        },
        left=left,
        parted_with=_parted_with(board, side, battle) if side else frozenset(),
        held_since=_held_since(board, side) if side else frozenset(),
    )


def _parted_with(board: Board, side: Side, battle: Battle) -> frozenset[int]:
    lined = (battle.mustered.fighter(line.fighter) for line in battle.lines)
    carried = frozenset(item.key for each in lined if each for item in each.items)
    return carried.difference(board.rosters.owned_by(side.warband) if carried else ())


def _held_since(board: Board, side: Side) -> frozenset[int]:
    """A capture by a step that is still under way came after that step began."""
    began = {e.fighter_id: key_of(e.opened_id) for e in board.steps_after(side) if not e.done}
    lined = (board.rosters.fighters.get(key_of(line.fighter_id)) for line in board.lines_of(side))
    return frozenset(e.key for e in lined if e and e.captor_id and e.since < began.get(e.pk, inf))


def _behind(board: Board, line: Line) -> bool:
    """Whatever fell due on the calendar before this wound comes before it."""
    calendar, rosters = board.game.calendar, board.rosters
    if line.resolved or not calendar:
        return False
    fighter = rosters.fighter(rosters.fighters[key_of(line.fighter_id)])
    return any(event.day <= line.side.battle.day for event in calendar.outlook(fighter))


def who_fought(board: Board, side: Side) -> frozenset[int]:
    lines = board.lines_of(side)
    benched = {key_of(line.fighter_id) for line in lines if line.benched}
    reported = {key_of(line.fighter_id) for line in lines if line.facts}
    return frozenset({*muster_of(board, side).fit, *reported} - benched)


def _absent(board: Board, side: Side) -> set[int]:
    return {each.key for each in muster_of(board, side).warband.fighters} - who_fought(board, side)


def battle_for(board: Board, side: Side) -> Battle:
    muster, lines, battle = muster_of(board, side), board.lines_of(side), side.battle
    fought = who_fought(board, side)
    others = [each for each in board.playing if each is not side]
    strongest = max((muster_of(board, each).rating for each in others), default=0)
    # With nobody left on the other side, somebody still did the harm.
    others = others or [each for each in board.sides if each is not side]
    return Battle(
        key=battle.key,
        began=_began(side),
        day=battle.day,
        over=battle.over,
        won=side.result == Side.Result.WON,
        fled=frozenset(each.warband.key for each in board.sides if each.fled),
        gap=side.gap if side.before else max(0, strongest - board.game.rating(muster.warband)),
        led_by=leader_among(muster.warband, fought),
        enemies=tuple(_enemy(board, each) for each in others),
        absent=frozenset(key for other in others for key in _absent(board, other)),
        fought=fought,
        before={each.key: each.tracks for each in muster.warband.members},
        lines=tuple(Reported(each.key, key_of(each.fighter_id), each.facts) for each in lines),
        mustered=muster.warband,
        scenario=battle.scenario,
        attacker=battle.attacker,
        doubled=battle.doubled,
        other_income=side.other_income,
        claims={
            each.key: str(each.territory or f"the territory won from {each.loser}")
            for each in board.claims
            if each.taker_id == side.warband_id
        },
    )


def _began(side: Side) -> int:
    """After a briefing, that is at its first casualty or its result, whichever was given first."""
    battle = side.battle
    if not (battle.briefed and side.muster):
        return key_of(battle.opened_id)
    return min(battle.began or side.muster.taken, side.muster.taken)


def _enemy(board: Board, side: Side) -> values.Warband:
    muster, enemy = muster_of(board, side), _with_todays_stash(board, side)
    there = {muster.led_by, *(each.key for each in muster.warband.members)}
    fighters = tuple(each for each in enemy.fighters if each.key in there)
    return replace(enemy, fighters=fighters, leader=muster.led_by)


def _with_todays_stash(board: Board, side: Side) -> values.Warband:
    """What a step spends must still be there. One that has disbanded has nothing to spend.

    An implant is as much to hand when someone at home is carrying it.
    """
    rosters, anatomy = board.rosters, board.game.anatomy
    stash = rosters.items(side.warband)
    for fighter in rosters.fighters_of(side.warband) if anatomy else ():
        if anatomy and fighter.status == Status.ACTIVE:
            stash += filter(anatomy.kind_of, rosters.items(fighter))
    return replace(as_played(board, side), stash=() if side.warband.disbanded else tuple(stash))
