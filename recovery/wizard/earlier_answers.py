"""Dice that were rolled and choices that were made, which stand when their question comes again.

That is after a correction or a void, and in the briefing that follows a battle called off.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from campaign import models
from campaign.models import Side, Warband
from recovery.models import Answer, Step
from recovery.wizard.board import Board, Given, StepAnswers
from rulesets.core.questions import Choice, Option, Roll
from rulesets.core.runner import Run
from rulesets.core.situation import Plan

ANSWERS = Answer.with_void.select_related("step", "entry__void", "entry__roll").order_by("pk")


def answers_of(step: Step) -> StepAnswers:
    """Those that stand."""
    same = ANSWERS.filter(step__side=step.side_id, step__slot=step.slot)
    found: StepAnswers = {}
    standing = set()
    for asking, answer in _asked(same):
        if not answer.void:
            standing.add(asking)
        if answer.void and not answer.entry.void.keeps_dice:
            found.pop(asking, None)
        else:
            found[asking] = _given(answer, found.get(asking))
    return {asking: found[asking] for asking in standing}


def kept_for(board: Board, warband: Warband, step: Step | Plan) -> StepAnswers:
    """What stands for this step. Whoever uses an answer takes it out."""
    if warband.pk not in board.cache.kept:
        board.cache.kept[warband.pk] = _kept(board, warband)
    return board.cache.kept[warband.pk].get(_about(step), {})


def kept_dice(run: Run, earlier: StepAnswers) -> models.Roll | None:
    """For the question now asked. There may be more of them than it needs, or fewer."""
    question, given = run.question, earlier.get(run.asking)
    roll = given.roll if given else None
    return roll if roll and isinstance(question, Roll) and roll.sides == question.sides[0] else None


def dice_to_throw(question: Roll, kept: models.Roll | None) -> Roll | None:
    """The question, with only as many dice as have not been thrown."""
    if kept is None:
        return question
    more = len(question.sides) - len(kept.faces)
    return replace(question, dice=replace(question.dice, count=more)) if more > 0 else None


def kept_choice(run: Run, earlier: StepAnswers, own: int) -> tuple[list[Option], int | None] | None:
    """The options, and any number, that answer the question now asked. `own` is the step's warband.

    A single one may be barred for now, and then the step has to wait.
    """
    question, given = run.question, earlier.get(run.asking)
    if not isinstance(question, Choice) or not earlier:
        return None
    if question.count:
        return _several(question, question.count, given.answer.value if given else []), None
    if question.blind and not given and any(each.roll for each in earlier.values()):
        return question.open[:1], None
    made = (
        [e for e in (*given.replaced, given) if e.by == (question.chooser or own)] if given else []
    )
    for answer in (each.answer for each in made):
        number = answer.value.get("number") if isinstance(answer.value, dict) else None
        for option in question.options:
            same = (
                option.id in answer.picks or question.value([option], number or 0) == answer.value
            )
            if same and question.final:
                return [replace(option, barred=False)], number
            if same and (option.for_now or not option.barred) and not option.organiser_only:
                return [option], number
    return ([question.otherwise or question.open[0]], None) if made and question.final else None


def _several(question: Choice, count: int, values: list[object]) -> list[Option]:
    """Nobody picks again once the dice are known.

    When fewer are needed, places that were left empty go first, and then the last picks that
    can go. The best of the rest make up any that are short.
    """
    rest, picked = question.open, []
    for value in values:
        if option := next((each for each in rest if each.value == value), None):
            rest.remove(option)
            picked.append(option)
    wanted = min(count, max(count, len(values)) - values.count(None))
    staying = sorted([*picked, *rest], key=lambda option: not option.stays)[:wanted]
    return [option for option in (*picked, *rest) if option in staying]


def _about(step: Step | Plan) -> object:
    """Whom and what a step is for. Its rule is left out, since a correction can change that."""
    fighter, _, mark = step.slot.partition(":")[2].partition(":")
    return fighter, (mark if step.day is None else (step.day, step.line))


def _kept(board: Board, warband: Warband) -> dict[object, StepAnswers]:
    side = board.side_of(warband)
    kept: defaultdict[object, StepAnswers] = defaultdict(dict)
    called_off, played = _briefings_before(side) if side else ([], [])
    for asking, answer in _asked(_candidates(board, warband, [*called_off, *played])):
        step, void = answer.step, getattr(answer.entry, "void", None)
        own = kept[_about(step)]
        if not (void.keeps_dice if void else step.side_id in called_off):
            own.pop(asking, None)  # It has been answered since, or is to be answered afresh.
        elif not _continues(own.get(asking), answer):
            own[asking] = _given(answer, own.get(asking))
    return kept


def _continues(first: Given | None, answer: Answer) -> bool:
    """Whether this only used those dice again."""
    return bool(first and answer.faces and first.answer.faces[: len(answer.faces)] == answer.faces)


def _candidates(board: Board, warband: Warband, earlier: list[int]) -> Iterable[Answer]:
    if not (earlier or board.rewound):
        return ()
    side = board.side_of(warband)
    own = ANSWERS.filter(step__warband=warband, step__side=side)
    if earlier:
        return own | ANSWERS.filter(step__side__in=earlier, step__briefing=True)
    first = own.filter(entry__void__keeps_dice=True).order_by("step").first()
    return own.filter(step__gte=first.step_id) if first else ()


def _briefings_before(side: Side) -> tuple[list[int], list[int]]:
    """The sides whose briefing rolls pass on to this one, and the one played before those.

    They pass to the very next battle, and lapse if that has no briefing.
    """
    if side.battle.over or not side.battle.briefed:
        return [], []
    others = side.warband.sides.filter(state=Side.State.JOINED).exclude(pk=side.pk)
    rows = list(others.order_by("-pk").values_list("pk", "battle__called_off", "battle__briefed"))
    passed = [pk for pk, *_ in takewhile(lambda row: all(row[1:]), rows)]
    return passed, [pk for pk, *_ in rows[len(passed) :][:1]] if passed else []


def _asked(answers: Iterable[Answer]) -> Iterator[tuple[str, Answer]]:
    """Each with which time of asking it answers. A void one gives up its position to the next."""
    asked: defaultdict[int, list[str]] = defaultdict(list)
    for answer in answers:
        questions = asked[answer.step_id]
        questions[answer.position :] = [answer.question]
        yield f"{answer.question}#{questions.count(answer.question)}", answer


def _given(answer: Answer, before: Given | None) -> Given:
    roll = getattr(answer.entry, "roll", None)
    replaced = (*before.replaced, before) if before and not roll else ()
    return Given(answer.as_given, answer.entry.data.warband, roll, answer.step, replaced)
