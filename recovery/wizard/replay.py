"""Finding where a step stands, by running its rule over the answers on record."""

import logging
from collections.abc import Iterable

from campaign.models import Campaign
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.earlier_answers import kept_choice
from recovery.wizard.planning import Task, kept_answers, rules_version_of
from rulesets.core.fighters import Fighter
from rulesets.core.questions import Answer, Choice, Option
from rulesets.core.runner import DivergedError, Run, Scene
from rulesets.core.situation import Plan, Situation, Start

logger = logging.getLogger(__name__)


def start_of(now: Situation, plan: Plan) -> Start:
    """The fighter and the facts that a planned step would start with, if it began now."""
    fighters = (*now.warband.fighters, *now.captives)
    return Start(
        next((fighter for fighter in fighters if fighter.key == plan.fighter), Fighter()),
        plan.facts,
    )


def replay(board: Board, task: Task) -> Run:
    """Run the task's rule up to its first unanswered question.

    Raises DivergedError if the answers on record are not to the questions that the rules now ask.
    """
    if task.step:
        return resume(board.campaign, task.step, board.answers[task.step.key], task.now)
    rules, start = board.rules(rules_version_of(board, task)), start_of(task.now, task.plan)
    scene = Scene(rules, start.fighter, start.facts, task.now)
    return Run(board.game.rule(task.plan.rule), scene)


def peek(board: Board, task: Task) -> Run:
    """The run of a step as the player should see it: past any choices that are made already."""
    run = replay(board, task)
    while isinstance(question := run.question, Choice) and (made := already_made(board, task, run)):
        run.answer(Answer(question.key, value=question.value(*made)))
    return run


def already_made(board: Board, task: Task, run: Run) -> tuple[list[Option], int | None] | None:
    """The answer to a choice that makes itself, or that was made before."""
    if kept := kept_choice(run, kept_answers(board, task), task.warband.key):
        return None if any(option.barred for option in kept[0]) else kept
    question = run.question
    return (question.open, None) if isinstance(question, Choice) and question.forced else None


def why_choice_must_wait(board: Board, task: Task, run: Run) -> str:
    """Why the player must wait, if the option that they chose before is barred for now, or ""."""
    kept = kept_choice(run, kept_answers(board, task), task.warband.key)
    barred = next((option.label for option in kept[0] if option.barred), "") if kept else ""
    return barred and f"{barred} was chosen, and that stands. Make their own rolls first."


def resume(campaign: Campaign, step: Step, answers: Iterable[Answer], now: Situation) -> Run:
    """Run an open step's rule over its answers, up to the next question.

    Any failure is a DivergedError, since a step that another release or a stranger's file wrote can
    trip a rule in any way.
    """
    game, version = campaign.game, campaign.rules_version
    if not (version and version.pk == step.rules_version_id):
        version = step.rules_version
    try:
        scene = Scene(version.read(game), step.start.fighter, step.start.facts, now)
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
