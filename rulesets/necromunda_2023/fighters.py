"""Fighters as a step's facts name them, and who can take an action after a battle."""

from collections.abc import Iterable

from rulesets.core.effects import OnFighter, ToOthers, Track
from rulesets.core.fighters import FATE, Facts, Fighter, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import FighterType
from rulesets.core.situation import Situation
from rulesets.necromunda_2023.conditions import ACTED, MISHAP, RESTING
from rulesets.necromunda_2023.houses import CHAMPION, LEADER, is_a


def named(fighter: Fighter) -> Facts:
    return {"key": fighter.key, "name": fighter.name}


def to_others(fighters: Iterable[Facts], effect: OnFighter) -> ToOthers:
    """An effect on fighters whom a step knows only by key and name."""
    return ToOthers(tuple(Fighter(own["key"], own["name"]) for own in fighters), effect)


def recruit(kind: FighterType, **tracks: object) -> Fighter:
    return Fighter(
        name=kind.short_name, type=kind.row_id, base=kind.stats, cost=kind.value, tracks=tracks
    )


def is_up(fighter: Fighter) -> bool:
    """True if the fighter is with the gang, and neither in recovery nor between life and death."""
    return fighter.status == Status.ACTIVE and not fighter.tracks.keys() & {"misses", FATE}


def fit_to_earn(now: Situation) -> list[Fighter]:
    """Those who came out of the battle fit, whatever a territory has done to them since."""
    fighters, battle = now.warband.fighters, now.battle.key
    return [own for own in fighters if is_up(own) or own.tracks.get(MISHAP) == battle]


def with_actions(rules: HouseRules, gang: Warband) -> list[Fighter]:
    """The leader and the champions."""
    return [
        fighter
        for fighter in gang.members
        if fighter.key == gang.leader or is_a(rules, fighter, LEADER, CHAMPION)
    ]


def why_laid_up(now: Situation, fighter: Fighter | None) -> str:
    """Why a fighter can take no action at all after the gang's latest battle, or ""."""
    if not fighter or fighter.status != Status.ACTIVE:
        return "Not with the gang"
    if not is_up(fighter):
        return "Critically injured" if FATE in fighter.tracks else "In recovery"
    return "Convalescing" if fighter.tracks.get(RESTING) == now.mission else ""


def why_no_action(now: Situation, fighter: Fighter | None, track: str = ACTED) -> str:
    """Why a fighter has no action left, or "". Another `track` counts only one kind of action."""
    tracks = (fighter.tracks, now.tracks_now.get(fighter.key, {})) if fighter else ()
    has_acted = any(known.get(track) == now.mission for known in tracks)
    return why_laid_up(now, fighter) or ("Has taken an action" if has_acted else "")


def takes_an_action(fighters: Iterable[Facts], battle: int, *more_tracks: str) -> ToOthers:
    return to_others(fighters, Track(dict.fromkeys((ACTED, *more_tracks), battle)))
