"""Reading a battle of release 0.1.0, which kept no musters and no outcomes."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from campaign.journal.net_changes import net_changes, values_before
from campaign.models import Entry, Side, key_of
from recovery.models import Answer, Step
from recovery.wizard.board import Board
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.outcomes import Outcome
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Situation

logger = logging.getLogger(__name__)


def as_it_was(board: Board, side: Side, today: values.Warband) -> values.Warband:
    """Today's warband, put back as far as the side's steps and its confirmation allow."""
    steps = board.steps_after(side)
    first = {key_of(step.fighter_id): step.start.fighter for step in reversed(steps)}
    if not side.before:
        return replace(today, fighters=tuple(first.get(each.key, each) for each in today.fighters))
    fighters = tuple(
        first.get(each.key) or _as_confirmed(board, side, each)
        for each in today.fighters
        if str(each.key) in side.before or (each.gone and each.key < side.key)
    )
    worked = (each for step in steps if (each := step.start.facts.get("territories")) is not None)
    listed = next(worked, None)
    return replace(
        today,
        fighters=fighters,
        leader=side.led_by,
        deputy=None,
        territories=today.territories
        if listed is None
        else tuple(values.Territory(0, *each) for each in listed),
    )


def _as_confirmed(board: Board, side: Side, fighter: values.Fighter) -> values.Fighter:
    if (tracks := side.before.get(str(fighter.key))) is None:
        return fighter
    at_home = replace(fighter, tracks=tracks, status=Status.ACTIVE, captor=None)
    # One who could not be fielded, and for no other reason, was a captive.
    captive = fighter.key not in side.fit and not board.game.unfit(at_home)
    captive = captive and Status.CAPTURED in board.game.statuses
    if not captive:
        return at_home
    swaps = Entry.objects.filter(battle=side.battle_id, action="swap", void=None)
    swapped = values_before(net_changes(swaps).get(("fighter", fighter.key), {}))
    return replace(at_home, status=Status.CAPTURED, captor=swapped.get("captor", fighter.captor))


def outcomes_of(board: Board, steps: list[Step]) -> Iterator[tuple[int, Outcome]]:
    """By the steps' keys: what their own snapshots, rules and answers come to."""
    answers = defaultdict(list)
    for answer in Answer.objects.filter(step__in=steps).order_by("position"):
        answers[answer.step_id].append(answer.as_given)
    for step in steps:
        try:
            rules, start = board.rules(board.version_of(step)), step.start
            run = Run(
                board.game.rule(step.rule), Scene(rules, start.fighter, start.facts, Situation())
            )
            for given in answers[step.pk]:
                run.answer(given)
        except Exception:
            logger.warning("Step %s no longer fits the rules", step.pk, exc_info=True)
            yield step.key, Outcome()
        else:
            yield step.key, run.outcome
