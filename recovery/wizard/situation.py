"""A board as the rules see it."""

from dataclasses import replace
from typing import Any

from campaign.models import Side, Warband, key_of
from recovery.wizard.board import Board
from rulesets.core import fighters as values
from rulesets.core.situation import Battle, Reported, Situation


def confirmation(board: Board, side: Side) -> dict[str, Any]:
    """What confirming its report fixes about a side, or has fixed."""
    if side.fixed:
        return {name: getattr(side, name) for name in ("fit", "before", "led_by", "rating", "gap")}
    own = board.rosters.warband(side.warband)
    rating = board.game.rating(own)
    enemies = [
        each.rating if each.fixed else board.rosters.rating(each.warband)
        for each in board.playing
        if each is not side
    ]
    fit = [fighter.key for fighter in own.members if not board.game.unfit(fighter)]
    benched = {key_of(line.fighter_id) for line in board.lines_of(side) if line.benched}
    fielded = (key for key in (own.leader, own.deputy) if key in fit and key not in benched)
    return {
        "fit": fit,
        "led_by": next(fielded, None),
        "before": {str(fighter.key): fighter.tracks for fighter in own.members},
        "rating": rating,
        "gap": max(0, max(enemies, default=0) - rating),
    }


def situation_of(board: Board, warband: Warband) -> Situation:
    side, steps, rosters = board.side_of(warband), board.steps_of(warband), board.rosters
    busy = [step.fighter_id for step in board.steps if not step.done]
    busy += [
        line.fighter_id for line in board.lines if line.casualty and not (side and line.resolved)
    ]
    return Situation(
        warband=rosters.warband(warband),
        battle=_battle_for(board, side) if side else Battle(),
        today=board.campaign.day,
        mission=key_of(side.battle_id) if side else board.latest_battle,
        captives=tuple(map(rosters.fighter, rosters.captives_of(warband))),
        for_sale=board.for_sale,
        busy=frozenset(key_of(each) for each in busy if each),
        done=frozenset(step.slot for step in steps if step.done and side),
        under_way=frozenset(step.slot for step in steps if not step.done),
        memos={step.key: step.memo for step in steps if step.memo},
    )


def _battle_for(board: Board, side: Side) -> Battle:
    fixed, lines, battle = confirmation(board, side), board.lines_of(side), side.battle
    benched = {key_of(line.fighter_id) for line in lines if line.benched}
    reported = {key_of(line.fighter_id) for line in lines if line.facts}
    others = [each for each in board.playing if each is not side]
    others = others or [each for each in board.sides if each is not side]
    return Battle(
        key=battle.key,
        opened=key_of(battle.opened_id),
        day=battle.day,
        over=battle.over,
        won=side.result == Side.Result.WON,
        fled=frozenset(each.warband.key for each in board.sides if each.fled),
        gap=fixed["gap"],
        led_by=fixed["led_by"],
        enemies=tuple(_enemy(board, each.warband) for each in others),
        fought=frozenset({*fixed["fit"], *reported} - benched),
        before={int(key): tracks for key, tracks in fixed["before"].items()},
        lines=tuple(Reported(each.key, key_of(each.fighter_id), each.facts) for each in lines),
    )


def _enemy(board: Board, warband: Warband) -> values.Warband:
    """One that has disbanded has nothing to offer a captive, so no step waits for it."""
    enemy = board.rosters.warband(warband)
    return replace(enemy, stash=()) if warband.disbanded else enemy
