"""Who can work after a battle, which territories they work, and who works which."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulesets.core.effects import Remember
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda.switches import TERRITORIES, TRADE
from rulesets.necromunda.takings import CHEM_PIT, SPORE_CAVE, Holding, Worker
from rulesets.necromunda.territories import SHIPPED, reminder

MOST_WORKED = 10
HARM = {CHEM_PIT: "scarred", SPORE_CAVE: "falls_sick"}
"""The rule for what each hazard does to its worker."""


def out_of_action(now: Situation) -> set[int]:
    reported = (line.fighter for line in now.battle.lines if line.facts.get("state") == "out")
    return {*reported, *now.recall("out")}


def able_to_work(now: Situation, rules: HouseRules) -> list[Fighter]:
    """The gangers who can work or search: at home, not the leader, and not out of action."""
    gang, out = now.warband, out_of_action(now)
    return [
        fighter
        for fighter in gang.present
        if rules.type_of(fighter).works and fighter.key != gang.leader and fighter.key not in out
    ]


def why_nobody_trades(now: Situation) -> str:
    gang, then = now.warband, now.battle.mustered
    was = then.fighter(then.leader)
    leader = gang.fighter(gang.deputy if was and was.captor and gang.deputy else gang.leader)
    if leader is None or leader.gone:
        return "the gang has no leader to send"
    if leader.captor or leader.key in now.recall("captured"):
        return f"{leader.name} was captured"
    return ""


def pick_territories(scene: Scene) -> Procedure:
    territories = scene.facts["territories"]
    count, may_search = min(scene.facts["workers"], len(territories)), scene.rules[TRADE]
    matters = count < len(territories) and len({name for name, *_ in territories}) > 1
    picked = territories[:count]
    if count and (matters or may_search):
        worth_it = may_search and not why_nobody_trades(scene.now)
        search = " Each one that you untick frees a ganger to search for one more rare item."
        picked = yield Choice(
            key="territories",
            purpose="Which territories are worked?",
            hint=f"{count} can be worked. The best are ticked.{search if worth_it else ''}",
            options=tuple(
                _option(scene, str(index), listed) for index, listed in enumerate(territories)
            ),
            count=count,
            or_fewer=worth_it,
            insist=may_search,
        )
    worked = [Holding(*listed) for listed in picked if listed]
    return (yield from _with_those_won_late(scene, worked, scene.facts["workers"] - count))


def _with_those_won_late(scene: Scene, worked: list[Holding], spare: int) -> Procedure:
    """Add territories won late to those worked.

    Without a spare ganger, the player names before any dice the territory that one replaces.
    """
    options = [Option("no", "No", 0)]
    options += (
        Option(str(land.key), f"In place of {land.name}", land.key, _describe(scene, land))
        for land in worked
    )
    for position, (claim, name, confirmed) in enumerate(scene.facts.get("claims", ())):
        won = [Holding(*confirmed)] if confirmed else []
        if position < spare:
            worked += won
            continue
        replaced = yield Choice(
            key=f"instead:{claim}",
            purpose=f"Is {name} worked{'' if won else ', once it is confirmed'}?",
            hint="" if won else "You then roll for it, and are paid the difference.",
            options=tuple(options),
            final=True,
            blind=True,
        )
        if replaced:
            worked = [won[0] if won and land.key == replaced else land for land in worked]
            options = [option for option in options if option.value != replaced]
    return worked


def _option(scene: Scene, id_: str, listed: Sequence[Any]) -> Option:
    """The option to work a territory. A correction keeps one that has harmed its worker."""
    land = Holding(*listed)
    stays = any(
        Plan(rule, "", Worker(*worker).key, mark=land.key).slot in scene.now.begun
        for worker in scene.facts.get("hands", ())
        for rule in HARM.values()
    )
    return Option(id_, land.name, list(listed), _describe(scene, land), stays=stays)


def _describe(scene: Scene, land: Holding) -> str:
    known = SHIPPED.get(land.hazard) if scene.rules[TERRITORIES] else None
    also = f". {reminder(scene.rules, known.row_id, known.reminder)}" if known else ""
    return f"{land.dice} credits{also}"


def assign_workers(scene: Scene, worked: Sequence[Holding]) -> Procedure:
    """Ask who works where, for Fixers and hazards. Return those workers by the territory's key."""
    workers = [Worker(*listed) for listed in scene.facts.get("hands", ())]
    spare = len(workers) - len(worked)
    posts: dict[int, Worker] = {}
    for fixer in [worker for worker in workers if worker.is_fixer]:
        free = [land for land in worked if land.key not in posts]
        if not any(land.dice.count for land in free):
            break
        options = [
            Option(str(land.key), land.name, land.key, _describe(scene, land)) for land in free
        ]
        if spare > 0:
            options.append(Option("none", "None of them", 0))
        skill = scene.rules.skills.name_for("Fixer")
        purpose = f"Which territory does {fixer.name}, a {skill}, work?"
        workers.remove(fixer)
        if key := (yield _final_choice(f"post:{fixer.key}", purpose, options)):
            posts[key] = fixer
        else:
            spare -= 1
    for land in worked if scene.rules[TERRITORIES] else ():
        if land.hazard in HARM and land.key not in posts:
            options = [Option(str(worker.key), worker.name, list(worker)) for worker in workers]
            who = _final_choice(f"worker:{land.key}", f"Who works the {land.name}?", options)
            if picked := (yield replace(who, otherwise=Option("other", "Someone else"))):
                posts[land.key] = Worker(*picked)
                workers.remove(posts[land.key])
    return posts


def stand_in(scene: Scene) -> Procedure:
    """Ask who suffers a hazard, when the worker whom it struck turns out not to have worked."""
    options = tuple(Option(str(key), name, key) for key, name in scene.facts["hands"])
    worker = yield Choice(
        key="stand_in",
        purpose=f"Who worked the {scene.facts['name']} instead?",
        hint="Its dice stand, and so does what they did to its worker.",
        options=options,
        insist=True,
    )
    yield Remember({scene.facts["hazard"]: worker})


def _final_choice(key: str, purpose: str, options: Sequence[Option]) -> Choice:
    return Choice(key=key, purpose=purpose, options=tuple(options), final=True)
