"""Plays one of Mordheim's rules for a small warband, with no database."""

from collections import Counter
from dataclasses import replace

from rulesets.core.effects import AddTo, Bargain, Enlist, Pay, Stow, ToOthers
from rulesets.core.fighters import GROUP, Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Battle, Reported, Situation
from rulesets.mordheim import RULESET
from rulesets.mordheim.warbands import leader_type
from rulesets.mordheim.wares import new_item
from rulesets.mordheim.warriors import new_warrior
from tests.club import condition, script_of
from tests.rulesets.bench import play

RULES = HouseRules(RULESET)


def warrior(type_, *items, key=1, has=(), **changes):
    """A new warrior. His items have the keys that follow 100 times his own."""
    kind = RULESET.types[type_]
    fighter = new_warrior(RULES, kind)
    kit = (*fighter.items, *(new_item(RULES.armoury, item) for item in items))
    changes = {"name": f"No. {key}", "tracks": {GROUP: key} if kind.group else {}, **changes}
    return replace(
        fighter,
        key=key,
        items=tuple(replace(item, key=n) for n, item in enumerate(kit, 100 * key)),
        conditions=tuple(map(condition, has)),
        **changes,
    )


def leader_of(faction, *items, **more):
    return warrior(leader_type(RULES, faction).row_id, *items, **more)


def band(leader, *others, **parts):
    faction = RULESET.types[leader.type].faction
    return Warband(70, "Rats", faction, leader.key, None, (leader, *others), **parts)


def after_battle(warband, lines=None, *, absent=(), memo=None, **battle):
    """The situation after a battle. `lines` has the report's facts by the warrior's key."""
    fought = frozenset(own.key for own in warband.present) - set(absent)
    battle = Battle(
        fought=fought,
        led_by=RULESET.leader_among(warband, fought),
        mustered=warband,
        before={own.key: own.tracks for own in warband.members},
        lines=tuple(Reported(key + 50, key, facts) for key, facts in (lines or {}).items()),
        **battle,
    )
    return Situation(warband, battle, memos={1: memo} if memo else {})


def planned(now, rule, steps=RULESET.after_battle):
    return [plan for plan in steps(now, RULES) if plan.rule == rule]


def begin(now, rule, script="", steps=RULESET.after_battle):
    """The first step of a rule, played as far as the script goes."""
    plan = planned(now, rule, steps)[0]
    scene = Scene(RULES, now.warband.fighter(plan.fighter) or Fighter(), plan.facts, now)
    return play(Run(RULESET.rule(rule), scene), *script_of(script))


def gains(now, rule, script="", steps=RULESET.after_battle):
    """What a whole step gives the warband: gold, counters, items and recruits, by their names."""
    run, found = begin(now, rule, script, steps), Counter()
    assert run.question is None, f"Still asks: {run.question.purpose}"
    for effect in run.effects:
        match effect:
            case Pay(amount):
                found["gold"] += amount
            case AddTo(counter, amount):
                found[counter] += amount
            case Stow(item):
                found[item.name] += 1
            case Enlist(fighter):
                found[fighter.type] += 1
            case Bargain(name, price):
                found[f"{name} for {price}"] += 1
    return {name: count for name, count in found.items() if count}


def others_after(run):
    """The warriors whom a step has reached besides its own, as it leaves them, by key."""
    found = {}
    for effect in (effect for effect in run.effects if isinstance(effect, ToOthers)):
        for fighter in effect.fighters:
            found[fighter.key] = effect.effect.applied(found.get(fighter.key, fighter))
    return found


def options_of(run):
    return [option.id for option in run.question.open]
