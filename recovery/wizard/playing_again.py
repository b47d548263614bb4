"""Playing a side's battle again in memory, from its muster, with the same dice and choices."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from campaign.models import Side, key_of
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.earlier_answers import answers_of, dice_to_throw, kept_choice, kept_dice
from recovery.wizard.musters import before_its_steps, muster_of
from recovery.wizard.replay import start_of
from recovery.wizard.situation import situation_of
from rulesets.core.outcomes import Outcome, after_steps
from rulesets.core.questions import Answer, Choice, Option, Roll
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Plan, Situation, Start

Judge = Callable[[Step, Start], Outcome | None]
"""What a step comes to when it starts like this. None leaves it unplayed."""


def go_through(board: Board, side: Side, judge: Judge) -> dict[int, Start]:
    """What each of its steps would start with, by key, had they been taken in the rules' order.

    One that the rules would not plan is left out. What is still to be rolled holds nothing up.
    """
    muster, steps = muster_of(board, side), {step.slot: step for step in board.steps_after(side)}
    rules, starts = board.rules(muster.version), {}
    now = replace(
        situation_of(board, side.warband),
        warband=before_its_steps(board, side),
        done=frozenset(),
        under_way=frozenset(),
        memos={},
        left=frozenset(),
    )
    while plans := list(_next_for_each(now.pending(board.game.after_battle(now, rules)))):
        outcomes, memos = [], dict(now.memos)
        for plan in plans:
            if step := steps.get(plan.slot):
                starts[step.key] = _as_stored(start_of(now, plan))
                if outcome := judge(step, starts[step.key]):
                    outcomes.append((plan.fighter, outcome))
                    memos[step.key] = outcome.memo or step.memo
        now = replace(
            now,
            warband=after_steps(board.game, now.warband, outcomes),
            done=now.done | {plan.slot for plan in plans},
            memos=memos,
        )
    return starts


def _next_for_each(plans: list[Plan]) -> Iterator[Plan]:
    """A fighter's next step may depend on this one, so it is planned afresh."""
    seen = set()
    for plan in plans:
        if not (plan.waits or plan.fighter in seen):
            seen.add(plan.fighter)
            yield plan


def _as_stored(start: Start) -> Start:
    return msgspec.json.decode(msgspec.json.encode(start), type=Start)


def play_again(board: Board, side: Side, step: Step, start: Start) -> Outcome | None:
    """With the step's own answers. None if it would ask something that they do not answer."""
    now, earlier = situation_of(board, side.warband), answers_of(step)
    # Its choices were open when they were made: nobody was busy, and nothing was used up.
    now = replace(
        now,
        warband=replace(
            now.warband, stash=now.warband.stash + muster_of(board, side).warband.stash
        ),
        busy=frozenset(),
        memos={key: memo for key, memo in now.memos.items() if key < step.key},
    )
    rules = board.rules(board.version_of(step))
    run = Run(board.game.rule(step.rule), Scene(rules, start.fighter, start.facts, now))
    while question := run.question:
        kept = kept_dice(run, earlier)
        if isinstance(question, Roll) and kept and not dice_to_throw(question, kept):
            run.answer(Answer(question.key, kept.faces[: len(question.sides)], kept.modifier))
        elif isinstance(question, Choice) and (
            made := kept_choice(run, earlier, side.warband.key) or _unasked(question)
        ):
            run.answer(Answer(question.key, value=question.value(*made)))
        else:
            return None
    return run.outcome


def _unasked(question: Choice) -> tuple[list[Option], None] | None:
    return (question.open[: question.count], None) if question.forced or question.count else None


def as_far_as_the_fate(board: Board, step: Step, start: Start) -> tuple[int, Outcome] | None:
    """If its first answers still lead to the same fate: the entry that follows, and the outcome."""
    rules, rule = board.rules(board.version_of(step)), board.game.rule(step.rule)
    was, now = (
        Run(rule, Scene(rules, s.fighter, s.facts, Situation())) for s in (step.start, start)
    )
    for answer in step.answers.order_by("position"):
        if was.outcome.status:
            same = now.outcome.results == was.outcome.results and answer.entry_id != step.opened_id
            return (key_of(answer.entry_id), now.outcome) if same else None
        if not (now.question and now.question == was.question):
            break
        was.answer(answer.as_given)
        now.answer(answer.as_given)
    return None
