"""Finding where a step stands, by running its rule over the answers on record."""

import logging
from collections.abc import Iterable

from campaign.models import Campaign
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.planning import Task
from rulesets.core.fighters import Fighter
from rulesets.core.questions import Answer, Choice
from rulesets.core.runner import DivergedError, Run, Scene
from rulesets.core.situation import Situation

logger = logging.getLogger(__name__)


def fighter_now(board: Board, task: Task) -> Fighter:
    """As a step that began now would find them."""
    return board.rosters.fighter(task.fighter) if task.fighter else Fighter()


def replay(board: Board, task: Task) -> Run:
    """Raises DivergedError if the answers are not to the questions that the rules now ask."""
    if task.step:
        return resume(board.campaign, task.step, board.answers[task.step.key], task.now)
    scene = Scene(board.campaign.rules, fighter_now(board, task), task.plan.facts, task.now)
    return Run(board.game.rule(task.plan.rule), scene)


def peek(board: Board, task: Task) -> Run:
    """A step as the player should see it: past any choices that make themselves."""
    run = replay(board, task)
    while isinstance(question := run.question, Choice) and question.forced:
        run.answer(Answer(question.key, value=question.value(question.open)))
    return run


def resume(campaign: Campaign, step: Step, answers: Iterable[Answer], now: Situation) -> Run:
    """A step that another release or a stranger's file wrote can trip a rule in any way."""
    game, version = campaign.game, campaign.rules_version
    if not (version and version.pk == step.rules_version_id):
        version = step.rules_version
    try:
        scene = Scene(version.read(game), step.fighter_then, step.snapshot["facts"], now)
        run = Run(game.rule(step.rule), scene)
        for answer in answers:
            run.answer(answer)
    except Exception as error:
        logger.warning("Step %s no longer fits the rules", step.pk, exc_info=True)
        raise DivergedError(step.rule) from error
    run.take_effects()
    if run.question is None:
        raise DivergedError(step.rule)
    return run
