"""Dice that were rolled and choices that were made, which stand when their question comes again.

A question comes again after a correction or a void, and in the briefing that follows a battle
called off.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from campaign import models
from campaign.models import Side, Warband
from recovery.models import Answer, Step
from recovery.wizard.board import Board, RecordedAnswer, StepAnswers
from rulesets.core.questions import Choice, Option, Roll
from rulesets.core.runner import Run
from rulesets.core.situation import Plan

ANSWERS = Answer.with_void.select_related("step", "entry__void", "entry__roll").order_by("pk")


def answers_of(board: Board, step: Step) -> StepAnswers:
    """The step's standing answers, each choice with any voided ones that it replaced."""
    of_side = board.remember(
        ("answers", step.side_id), lambda: list(ANSWERS.filter(step__side=step.side_id))
    )
    same = (answer for answer in of_side if answer.step.slot == step.slot)
    found: StepAnswers = {}
    standing = set()
    for asking, answer in _with_askings(same):
        if not answer.void:
            standing.add(asking)
        if answer.void and not answer.entry.void.keeps_dice:
            found.pop(asking, None)
        else:
            found[asking] = _as_recorded(answer, found.get(asking))
    return {asking: found[asking] for asking in standing}


def kept_for(board: Board, warband: Warband, step: Step | Plan) -> StepAnswers:
    """The earlier answers that this step must use again. Whoever uses one removes it."""
    if warband.pk not in board.cache.kept:
        board.cache.kept[warband.pk] = _load_kept(board, warband)
    return board.cache.kept[warband.pk].get(subject_of(step), {})


def kept_dice(run: Run, earlier: StepAnswers) -> models.Roll | None:
    """The earlier roll for the question now asked. It may have too many dice, or too few."""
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
    """The options, and any number, with which an earlier choice answers the question now asked.

    `own` is the key of the step's warband. A single option may be barred for now, and then the step
    has to wait.
    """
    question, given = run.question, earlier.get(run.asking)
    if not isinstance(question, Choice) or not earlier:
        return None
    if question.count:
        return _refit_picks(question, question.count, given.answer.value if given else []), None
    if question.blind and not given and any(kept.roll for kept in earlier.values()):
        return question.open[:1], None
    attempts = (*given.replaced, given) if given else ()
    made = [attempt.answer for attempt in attempts if attempt.by == (question.chooser or own)]
    for answer in made:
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


def _refit_picks(question: Choice, count: int, values: list[object]) -> list[Option]:
    """Fit earlier picks to a choice of `count` options, since nobody picks again after the dice.

    When fewer are needed, places that were left empty go first, and then the last picks that can
    go. The best of the rest make up any that are short.
    """
    rest, picked = question.open, []
    for value in values:
        if option := next((other for other in rest if other.value == value), None):
            rest.remove(option)
            picked.append(option)
    wanted = min(count, max(count, len(values)) - values.count(None))
    staying = sorted([*picked, *rest], key=lambda option: not option.stays)[:wanted]
    return [option for option in (*picked, *rest) if option in staying]


def subject_of(step: Step | Plan) -> object:
    """The key for a step's kept answers: its fighter and occasion.

    The rule is left out, since a correction can change that.
    """
    fighter, _, mark = step.slot.partition(":")[2].partition(":")
    return fighter, (mark if step.day is None else (step.day, step.line))


def _load_kept(board: Board, warband: Warband) -> dict[object, StepAnswers]:
    """Load the warband's answers that wait to be used again, by the subject of their step."""
    side = board.side_of(warband)
    kept: defaultdict[object, StepAnswers] = defaultdict(dict)
    called_off, played = briefings_before(side) if side else ([], [])
    for asking, answer in _with_askings(_candidates(board, warband, [*called_off, *played])):
        step, void = answer.step, getattr(answer.entry, "void", None)
        own = kept[subject_of(step)]
        if not (void.keeps_dice if void else step.side_id in called_off):
            own.pop(asking, None)  # The question was answered since, or is to be asked afresh.
        elif not _reuses_dice(own.get(asking), answer):
            own[asking] = _as_recorded(answer, own.get(asking))
    return kept


def _reuses_dice(first: RecordedAnswer | None, answer: Answer) -> bool:
    """True if the answer only used the dice of `first` again."""
    return bool(first and answer.faces and first.answer.faces[: len(answer.faces)] == answer.faces)


def _candidates(board: Board, warband: Warband, earlier: list[int]) -> Iterable[Answer]:
    """The warband's answers that might be kept ones. `earlier` are the ids of earlier sides."""
    if not (earlier or board.rewound):
        return ()
    side = board.side_of(warband)
    own = ANSWERS.filter(step__warband=warband, step__side=side)
    if earlier:
        return own | ANSWERS.filter(step__side__in=earlier, step__briefing=True)
    first = own.filter(entry__void__keeps_dice=True).order_by("step").first()
    return own.filter(step__gte=first.step_id) if first else ()


def briefings_before(side: Side) -> tuple[list[int], list[int]]:
    """The ids of called-off sides whose briefing rolls pass to this one, and of the side before.

    The rolls pass to the very next battle, and lapse if that has no briefing.
    """
    if side.battle.over or not side.battle.briefed:
        return [], []
    others = side.warband.sides.filter(state=Side.State.JOINED).exclude(pk=side.pk)
    rows = list(others.order_by("-pk").values_list("pk", "battle__called_off", "battle__briefed"))
    passed = [pk for pk, *_ in takewhile(lambda row: all(row[1:]), rows)]
    return passed, [pk for pk, *_ in rows[len(passed) :][:1]] if passed else []


def _with_askings(answers: Iterable[Answer]) -> Iterator[tuple[str, Answer]]:
    """Pair each answer with its question and which time that was asked, such as `injury#2`.

    A void answer gives up its position to the next.
    """
    asked: defaultdict[int, list[str]] = defaultdict(list)
    for answer in answers:
        questions = asked[answer.step_id]
        questions[answer.position :] = [answer.question]
        yield f"{answer.question}#{questions.count(answer.question)}", answer


def _as_recorded(answer: Answer, before: RecordedAnswer | None) -> RecordedAnswer:
    roll = getattr(answer.entry, "roll", None)
    replaced = (*before.replaced, before) if before and not roll else ()
    return RecordedAnswer(answer.as_given, answer.entry.data.warband, roll, answer.step, replaced)
