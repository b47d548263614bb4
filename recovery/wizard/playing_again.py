"""Playing a side's battle again in memory, from its muster, with the same dice and choices."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec

from campaign.models import Side, key_of
from recovery.models import Step
from recovery.wizard.board import Board, StepAnswers
from recovery.wizard.earlier_answers import answers_of, dice_to_throw, kept_choice, kept_dice
from recovery.wizard.musters import (
    as_last_played,
    before_its_steps,
    muster_of,
    outcome_of,
    reopened_in,
)
from recovery.wizard.replay import start_of
from recovery.wizard.situation import situation_of
from rulesets.core import fighters as values
from rulesets.core.outcomes import Outcome, after_steps
from rulesets.core.questions import Answer, Choice, Option, Roll
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Plan, Situation, Start

Judge = Callable[[Step, Start], Outcome]
"""A function that gives the outcome of a step, were it to have this start."""


class StepOrder(NamedTuple):
    starts: dict[int, Start]
    """What each step on record would start with, by key."""
    slots: set[str]
    """The slots of all the steps that the rules plan, played or not."""


def situation_to_play_again(board: Board, side: Side) -> Situation:
    """The side's situation for playing steps again, with reopened ones as they last came out.

    The steps' choices were open when they were made, so nobody is busy and nothing is used up.
    """
    now = situation_of(board, side.warband)
    sides = {other.warband.key: other for other in board.sides}

    def as_on_the_day(seen: values.Warband) -> values.Warband:
        own = sides[seen.key]
        played = as_last_played(board, own)
        fighters = tuple(played.fighter(fighter.key) or fighter for fighter in seen.fighters)
        return replace(
            seen, fighters=fighters, stash=muster_of(board, own).warband.stash + seen.stash
        )

    # A reopened step that has no row yet goes ahead of all that have.
    keys = {slot: -index for index, slot in enumerate(side.reopened)}
    keys |= {step.slot: step.key for step in board.recovery_steps(side)}
    return replace(
        now,
        warband=as_on_the_day(now.warband),
        battle=replace(now.battle, enemies=tuple(map(as_on_the_day, now.battle.enemies))),
        busy=frozenset(),
        memos={**now.memos, **{keys[slot]: was.memo for slot, was in reopened_in(side).items()}},
    )


def order_on_record(board: Board, side: Side) -> StepOrder:
    """The walk of the side's steps with their recorded outcomes, made once until the next entry."""
    return board.remember(("order", side.pk), lambda: walk_steps(board, side))


def walk_steps(
    board: Board, side: Side, judge: Judge | None = None, *, reopening: Collection[int] = ()
) -> StepOrder:
    """Walk the side's steps in the rules' order, to find what each would start with.

    `judge` may give a step another outcome than the recorded one. What is still to be rolled holds
    nothing up. A step is left out if the rules would not plan it, or if it has to follow one that
    is open or among the keys `reopening`.
    """
    muster, steps = muster_of(board, side), {step.slot: step for step in board.recovery_steps(side)}
    rules, reopened, starts = board.rules(muster.version), reopened_in(side), {}
    unfinished: set[int | None] = set()
    now = replace(
        situation_to_play_again(board, side),
        warband=before_its_steps(board, side),
        done=frozenset(),
        under_way=frozenset(),
        memos={},
        left=frozenset(),
    )
    while plans := list(_first_per_fighter(now.pending(board.game.after_battle(now, rules)))):
        outcomes, memos = [], dict(now.memos)
        for plan in plans:
            step = steps.get(plan.slot)
            outcome = outcome_of(board, step) if step else None
            if step and not (plan.in_order and plan.fighter in unfinished):
                starts[step.key] = _as_stored(start_of(now, plan))
                outcome = judge(step, starts[step.key]) if judge else outcome
            if not (step and step.done) or step.key in reopening:
                unfinished.add(plan.fighter)
            if outcome := reopened.get(plan.slot) or outcome:
                outcomes.append((plan.fighter, outcome))
                # An early release kept a memo with its step, and not in its outcome.
                is_apart = step and not outcome_of(board, step).memo
                memos[len(memos)] = outcome.memo or (step.memo if step and is_apart else {})
        now = replace(
            now,
            warband=after_steps(board.game, now.warband, outcomes),
            done=now.done | {plan.slot for plan in plans},
            memos=memos,
        )
    return StepOrder(starts, set(now.done))


def _first_per_fighter(plans: list[Plan]) -> Iterator[Plan]:
    """The first ready plan of each fighter. Their later steps may depend on it."""
    seen = set()
    for plan in plans:
        if not (plan.waits or plan.fighter in seen):
            seen.add(plan.fighter)
            yield plan


def _as_stored(start: Start) -> Start:
    """The start as it would be read back from a step's row, so that the two compare equal."""
    return msgspec.json.decode(msgspec.json.encode(start), type=Start)


def play_again(board: Board, now: Situation, step: Step, start: Start) -> Run | None:
    """Play a step in memory with its own answers. None if it asks what they do not answer."""
    run, earlier = _begin(board, now, step, start), answers_of(board, step)
    while run.question:
        if not (answer := _answer_again(run, earlier, step)):
            return None
        run.answer(answer)
    return run


def shared_beginning(
    board: Board, now: Situation, step: Step, start: Start
) -> tuple[int, Run | None]:
    """Find how much of the step stands, with the same results, if it is given this start.

    Returns the number of its first entry that does not, and its run up to there, if any is left.
    """
    was, run = (_begin(board, now, step, snapshot) for snapshot in (step.start, start))
    on_record, earlier = list(step.answers.order_by("position")), answers_of(board, step)
    if was.outcome.results != run.outcome.results:
        return key_of(step.opened_id), None
    last = None if on_record and on_record[0].entry_id == step.opened_id else step.opened_id
    shared = _begin(board, now, step, start)
    for answer in on_record:
        again = _answer_again(run, earlier, step)
        if not (again and _is_same_question(was, run) and again.key == answer.question):
            break
        if (list(again.faces), again.value) != (answer.faces, answer.value):
            break
        was.answer(answer.as_given)
        run.answer(answer.as_given)
        if was.outcome.results != run.outcome.results:
            break
        shared.answer(answer.as_given)
        last = answer.entry_id
    return (key_of(last) + 1, shared) if last else (key_of(step.opened_id), None)


def _is_same_question(was: Run, run: Run) -> bool:
    """True if both runs ask the same. A choice's options may differ: the pick is checked apart."""
    return was.asking == run.asking and (
        isinstance(run.question, Choice) or was.question == run.question
    )


def _begin(board: Board, now: Situation, step: Step, start: Start) -> Run:
    """Begin a run of the step's rule, seeing only the memos of the steps before it."""
    now = replace(now, memos={key: memo for key, memo in now.memos.items() if key < step.key})
    rules = board.rules(board.version_of(step))
    return Run(board.game.rule(step.rule), Scene(rules, start.fighter, start.facts, now))


def _answer_again(run: Run, earlier: StepAnswers, step: Step) -> Answer | None:
    """The answer that the step's earlier dice or choices give to the run's question, if any."""
    question, kept = run.question, kept_dice(run, earlier)
    if isinstance(question, Roll) and kept and not dice_to_throw(question, kept):
        return Answer(question.key, kept.faces[: len(question.sides)], kept.modifier)
    if isinstance(question, Choice) and (
        made := kept_choice(run, earlier, key_of(step.warband_id)) or _default_picks(question)
    ):
        return Answer(question.key, value=question.value(*made))
    return None


def _default_picks(question: Choice) -> tuple[list[Option], None] | None:
    """The picks for a choice that was never put: its only option, or its first `count`."""
    return (question.open[: question.count], None) if question.forced or question.count else None
