"""A player's own mending of a mis-tapped table die: once, at once, and in view of all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.net_changes import values_before
from campaign.journal.rewind import plan_rewind, resting_on
from campaign.journal.undoing import Undoing
from campaign.models import Campaign, Entry, Roll, Side, id_of
from campaign.permissions import Rights, Verdict
from campaign.schema.entries import Change, Create, Payment
from campaign.schema.values import Amendment
from recovery.models import Step
from recovery.wizard.answering import find_task, open_board
from recovery.wizard.board import Board
from recovery.wizard.difference import with_the_difference
from recovery.wizard.later_play import status_changes
from recovery.wizard.mustering import board_to_write
from recovery.wizard.progress import play_and_finish, play_every_side, playing
from recovery.wizard.reopening import reopen_steps
from recovery.wizard.replay import resume
from recovery.wizard.step_outcomes import restate_outcomes
from recovery.wizard.taking_back import rewinding
from rulesets.core import questions
from rulesets.core.runner import DivergedError
from rulesets.core.situation import Situation

NOT_ASKED = "The rules no longer ask for that roll."
FOLLOWING = ("roll", "choice", "step", "swap", "difference", "amend")
"""The actions that may follow from a roll by themselves."""


def step_of(roll: Roll) -> Step:
    steps = Step.with_void.select_related("warband", "side__battle")
    return steps.get(pk=id_of(roll.entry.campaign_id, roll.step or 0))


def looks_amendable(roll: Roll, step: Step) -> bool:
    """As far as can be told without asking the database."""
    asked = step.amendment and step.amendment["roll"] == roll.number
    return not (roll.by_app or roll.kept_from_id or asked or "amended" in roll.entry.data.flags)


def asked_for(roll: Roll, step: Step) -> Amendment | None:
    """What waits for somebody's yes."""
    return put if (put := step.pending_amendment) and put["roll"] == roll.number else None


def waiting(board: Board) -> list[tuple[Step, int]]:
    """Each step with an amendment that waits for a yes, and the id of its roll."""
    return [
        (step, id_of(board.campaign.pk, put["roll"]))
        for warband in board.rosters.warbands.values()
        for step in board.steps_of(warband)
        if (put := step.pending_amendment)
    ]


def _resting_on(campaign: Campaign, roll: Roll, step: Step) -> list[Entry]:
    """What amending it would undo. Refuses unless it is the last answer, with nothing on top."""
    if roll.by_app:
        raise Refused("The app's dice are final.")
    if not (looks_amendable(roll, step) or asked_for(roll, step)):
        raise Refused("A roll can be amended only once. An organiser can still void it.")
    if not Entry.objects.filter(pk=roll.pk, void=None).exists():
        raise Refused("That has already been voided.")
    resting = list(resting_on(Undoing(campaign), campaign, roll.entry))
    thrown_since = Roll.objects.filter(warband=step.warband, pk__gt=roll.pk)
    fates = status_changes(roll.battle, step.fighter) if roll.battle and step.fighter else []
    if (
        step.warband.steps.filter(moved__gt=roll.number).exists()
        or thrown_since.exclude(step=None).filter(kept_from=None, entry__void=None).exists()
        or step.warband.sides.filter(muster__taken__gt=roll.number, state=Side.State.JOINED)
        .exclude(pk=step.side_id or 0)
        .exists()
        or any(each.action not in FOLLOWING for each in resting)
        or any(fate.entry.pk > roll.pk and not fate.in_the_battle for fate in fates)
    ):
        raise Refused("More has happened since that roll, so only an organiser can put it right.")
    return resting


def needs_a_yes(campaign: Campaign, roll: Roll, step: Step) -> bool:
    """Whether it undoes a death, a capture or the like, or one that only a choice holds back."""
    resting = _resting_on(campaign, roll, step)
    return (not step.done and _would_be_a_fate(campaign, step)) or any(
        _changes_a_fate(change) for entry in resting for change in entry.data.changes
    )


def _changes_a_fate(change: Change) -> bool:
    if isinstance(change, Payment) or change.kind not in ("fighter", "step"):
        return False
    was = {} if isinstance(change, Create) else values_before(change.pairs)
    before, after = ((each.get("outcome") or each).get("status") for each in (was, change.values))
    return bool(before != after)


def _would_be_a_fate(campaign: Campaign, step: Step) -> bool:
    given = (each.as_given for each in step.answers.order_by("position"))
    with suppress(DivergedError):
        run = resume(campaign, step, given, Situation())
        if isinstance(question := run.question, questions.Choice) and question.final:
            first = question.open[:1]
            run.answer(questions.Answer(question.key, value=question.value(first)))
            return bool(run.outcome.status)
    return False


def may_agree(may: Rights, roll: Roll, sides: Sequence[Side]) -> Verdict:
    opponents = (
        side.warband.owner_id
        for side in sides
        if side.warband_id != roll.warband_id and side.state != Side.State.DECLINED
    )
    own = may.member.pk in (roll.actor_id, roll.warband and roll.warband.owner_id)
    allowed = may.member.organiser or (may.member.pk in opponents and not own)
    return may.play() and Verdict(allowed, "That is for the opponent or an organiser to say.")


def amend(*, actor: Actor, roll: Roll, faces: Sequence[int]) -> None:
    """It happens at once, or else is put to the opponents and the organisers."""
    with writing(actor) as journal:
        step = step_of(roll)
        board, _ = open_board(journal, step.side or step.warband)
        journal.may.roll_for(roll.warband or step.warband, board.sides).require()
        grave = needs_a_yes(journal.campaign, roll, step)
        if asked_for(roll, step):
            raise Refused("You have asked already. It waits for the opponent or an organiser.")
        if len(faces) != len(roll.faces) or not all(1 <= each <= roll.sides for each in faces):
            raise Refused(f"Give {len(roll.faces)} of the faces from 1 to {roll.sides}.")
        if list(faces) == roll.faces:
            raise Refused("Those are the faces on record.")
        if not grave or may_agree(journal.may, roll, board.sides):
            _enter(journal, roll, step, faces, "Amended")
            return
        text = f"Asked to amend {_change(roll, faces)}"
        reads = _reading(journal.campaign, roll, step, faces)
        _note(
            journal,
            step,
            text,
            Amendment(roll=roll.number, faces=list(faces), reads=reads, refused=False),
        )


def answer_request(*, actor: Actor, roll: Roll, agree: bool) -> None:
    """Whoever asked can also say no, so as to roll on."""
    with writing(actor) as journal:
        step = step_of(roll)
        board, warband = open_board(journal, step.side or step.warband)
        if agree or not journal.may.roll_for(warband, board.sides):
            may_agree(journal.may, roll, board.sides).require()
        if not (asked := asked_for(roll, step)):
            raise Refused("That is no longer asked.")
        if agree:
            _enter(journal, roll, step, asked["faces"], f"Agreed to let {warband} amend")
        else:
            _note(
                journal, step, f"Let the first roll stand: {roll.entry}", {**asked, "refused": True}
            )
        said = "agreed" if agree else "would not agree"
        news = f"{said} to amend the roll for {step.fighter or warband}"
        journal.notify(warband.owner_id, news, step.question_url, by=journal.member)


def _reading(campaign: Campaign, roll: Roll, step: Step, faces: Sequence[int]) -> str:
    earlier = step.answers.filter(entry__lt=roll.pk).order_by("position")
    question = resume(campaign, step, (each.as_given for each in earlier), Situation()).question
    if not isinstance(question, questions.Roll):
        raise Refused(NOT_ASKED)
    return replace(question, modifier=roll.modifier).read(faces).label


def _note(journal: Journal, step: Step, text: str, amendment: Amendment) -> None:
    battle = step.side.battle if step.side else None
    with journal.entry("amend", text, fighter=step.fighter, battle=battle) as entry:
        entry.body.flags.append("amended")
        entry.set(step, amendment=amendment)


def _enter(journal: Journal, roll: Roll, step: Step, faces: Sequence[int], did: str) -> None:
    _resting_on(journal.campaign, roll, step)
    text = f"{did} {_change(roll, faces)}"

    def afresh(entry: Entry, _step: int) -> bool:
        return entry.number == roll.number

    if step.side:
        board = board_to_write(journal, step.side.battle_id)
        with with_the_difference(journal, board), rewinding(journal, board, text) as entry:
            entry.body.flags.append("amended")
            reopen_steps(entry, board, {step.key: roll.number}, afresh)
        play_every_side(journal, board)
    else:
        with journal.entry("rewind", text) as entry:
            entry.body.flags.append("amended")
            rewind = plan_rewind(journal.campaign, roll.entry)
            rewind.write(entry, afresh)
            restate_outcomes(entry, journal.campaign, rewind.entries)
    journal.flush()
    board, warband = open_board(journal, step.side or step.warband)
    with playing(journal, board, find_task(board, warband, step.slot)) as play:
        play.make_settled_choices()
        if not isinstance(question := play.run.question, questions.Roll):
            raise Refused(NOT_ASKED)
        question.check(faces)
        play.amend(question, roll, faces)
        play.play_on()
    play_and_finish(journal, board, warband)


def _change(roll: Roll, faces: Sequence[int]) -> str:
    was, now = (" ".join(map(str, each)) for each in (roll.faces, faces))
    return f"a table roll from {was} to {now}. It had been: {roll.entry}"
