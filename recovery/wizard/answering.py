"""What a player does in the wizard: answer, roll the rest, finish."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.journal import Actor, Journal, Refused, Repeated, writing
from campaign.models import Member, Notice, Side, Warband
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.joining import bind
from recovery.wizard.planning import Task
from recovery.wizard.play import Play
from recovery.wizard.progress import confirm, confirms, own_steps, settle
from rulesets.core.questions import Choice, Roll
from rulesets.core.runner import DivergedError

Place = Side | Warband
"""A side's steps in a battle, or a warband's outside one."""

DIVERGED = (
    "The rules have changed under this step. An organiser can close it as it stands, or void it."
)


@dataclass(frozen=True)
class Reply:
    """An answer, and the question that was on the screen when it was given."""

    slot: str
    position: int
    question: str
    faces: Sequence[int] | None = None
    modifier: int = 0
    reason: str = ""
    picks: Sequence[str] = ()
    number: int | None = None


def open_board(journal: Journal, place: Place) -> tuple[Board, Warband]:
    if isinstance(place, Side):
        board = Board.of_battle(journal.campaign, place.battle_id)
        return board, board.side(place).warband
    warband = journal.fresh(place)
    return Board.of_warband(journal.campaign, warband), warband


def answer(*, actor: Actor, place: Place, reply: Reply, then_the_rest: bool = False) -> Board:
    """Returns the board as it then stands."""
    with writing(actor) as journal:
        board, warband = open_board(journal, place)
        task = _find(board, warband, reply.slot)
        _require_turn(journal, board, task)
        if (side := board.side_of(warband)) and not task.step:
            joining = side.state != Side.State.JOINED
            bind(journal, board, side)
            if joining:
                task = _find(board, warband, reply.slot)
            if confirms(task):
                confirm(journal, board, side)
        try:
            play = Play(journal, board, task)
        except DivergedError:
            raise Refused(DIVERGED) from None
        play.skip_forced()
        question = play.run.question
        if play.run.position > reply.position:
            raise Repeated("That question has been answered. Here is how it went.")
        if (play.run.position, question.key if question else "") != (
            reply.position,
            reply.question,
        ):
            raise Refused("Things have changed since that was shown. Look again.")
        if isinstance(question, Roll):
            play.roll(question, reply.faces, reply.modifier, reply.reason)
        elif isinstance(question, Choice):
            play.choose(question, question.pick(reply.picks), reply.number)
        play.carry_on(dice=then_the_rest)
        settle(
            journal, board, warband, dice=then_the_rest and board.may_roll(journal.member, warband)
        )
    return board


def _find(board: Board, warband: Warband, slot: str) -> Task:
    tasks = [task for task in board.tasks(warband) if task.slot == slot]
    for task in tasks:
        if not task.done:
            return task
    if tasks:
        raise Repeated("That step has been rolled. Here is how it went.")
    raise Refused("That step is no longer due.")


def _require_turn(journal: Journal, board: Board, task: Task) -> None:
    answerer = board.answerer(task)
    if not board.may_roll(journal.member, answerer) or answerer.disbanded:
        raise Refused(f"That is for {answerer} to answer.")
    if task.plan.organiser_only:
        journal.require_organiser()
    if task.waits:
        raise Refused(f"{task.name} has to wait. {task.waits}.")


def finish(*, actor: Actor, side: Side) -> Board:
    """End a side's recovery when nothing is left to roll, passing up what is only on offer."""
    with writing(actor) as journal:
        board, warband = open_board(journal, side)
        side = board.side(side)
        if not board.may_roll(journal.member, warband):
            raise Refused(f"That is for {warband} to do.")
        bind(journal, board, side)
        confirm(journal, board, side)
        settle(journal, board, warband, finish=True)
        if not side.finished:
            raise Refused(f"Still to roll: {own_steps(board.tasks(warband))[0].name}.")
    return board


def report_divergence(task: Task, link: str) -> None:
    """A release now asks an open step something else. What it has applied stays as it is."""
    organisers = Member.objects.filter(campaign=task.warband.campaign_id, organiser=True)
    for organiser in organisers:
        Notice.objects.get_or_create(
            member=organiser, text=f"{task.name}. {DIVERGED}", link=link, by=None
        )


def close_step(*, actor: Actor, step: Step, reason: str) -> None:
    """End an open step where it stands."""
    with writing(actor) as journal:
        journal.require_organiser()
        step = journal.fresh(step, "side", "warband")
        if step.done:
            raise Refused("That step has already ended.")
        board, warband = open_board(journal, step.side or step.warband)
        task = _find(board, warband, step.slot)
        text = f"Closed {task.name}, as it stood"
        with journal.entry(
            "ruling",
            text,
            warband=warband,
            fighter=task.fighter,
            battle=board.battle,
            reason=reason,
            ruling=True,
        ) as entry:
            entry.set(
                task.step or step,
                done=True,
                chooser=None,
                notes=[*step.notes, "Closed by an organiser"],
            )
            for line in board.lines:
                if line.key == step.line:
                    entry.set(line, resolved=True)
        settle(journal, board, warband)
