"""Amending a mis-tapped table die, which a player can do once, at once, and in view of all."""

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
from recovery.wizard.difference import writing_differences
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
AUTOMATIC_ACTIONS = ("roll", "choice", "step", "swap", "difference", "amend")
"""The actions that may follow from a roll by themselves."""


def step_of(roll: Roll) -> Step:
    steps = Step.with_void.select_related("warband", "side__battle")
    return steps.get(pk=id_of(roll.entry.campaign_id, roll.step or 0))


def looks_amendable(roll: Roll, step: Step) -> bool:
    """Return whether a roll passes the checks for amending that need no query."""
    asked = step.amendment and step.amendment["roll"] == roll.number
    return not (roll.by_app or roll.kept_from_id or asked or "amended" in roll.entry.data.flags)


def pending_amendment(roll: Roll, step: Step) -> Amendment | None:
    """Return the amendment of this roll that awaits approval, if any."""
    pending = step.pending_amendment
    return pending if pending and pending["roll"] == roll.number else None


def waiting(board: Board) -> list[tuple[Step, int]]:
    """Return each step whose amendment awaits approval, with the id of its roll."""
    return [
        (step, id_of(board.campaign.pk, pending["roll"]))
        for warband in board.rosters.warbands.values()
        for step in board.steps_of(warband)
        if (pending := step.pending_amendment)
    ]


def _entries_to_undo(campaign: Campaign, roll: Roll, step: Step) -> list[Entry]:
    """Return the entries that amending a roll would undo. Refuse if play has moved on since."""
    if roll.by_app:
        raise Refused("The app's dice are final.")
    if not (looks_amendable(roll, step) or pending_amendment(roll, step)):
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
        or any(entry.action not in AUTOMATIC_ACTIONS for entry in resting)
        or any(fate.entry.pk > roll.pk and not fate.in_the_battle for fate in fates)
    ):
        raise Refused("More has happened since that roll, so only an organiser can put it right.")
    return resting


def needs_approval(campaign: Campaign, roll: Roll, step: Step) -> bool:
    """Return whether amending a roll undoes a death, capture or other change of status.

    A change that waits only for the player's final choice counts too.
    """
    resting = _entries_to_undo(campaign, roll, step)
    return (not step.done and _final_choice_changes_status(campaign, step)) or any(
        _changes_status(change) for entry in resting for change in entry.data.changes
    )


def _changes_status(change: Change) -> bool:
    if isinstance(change, Payment) or change.kind not in ("fighter", "step"):
        return False
    was = {} if isinstance(change, Create) else values_before(change.pairs)
    before, after = ((row.get("outcome") or row).get("status") for row in (was, change.values))
    return bool(before != after)


def _final_choice_changes_status(campaign: Campaign, step: Step) -> bool:
    given = (answer.as_given for answer in step.answers.order_by("position"))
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
    """Change a table roll's faces, or ask the opponents and organisers if that needs approval."""
    with writing(actor) as journal:
        step = step_of(roll)
        board, _ = open_board(journal, step.side or step.warband)
        journal.may.roll_for(roll.warband or step.warband, board.sides).require()
        approval_needed = needs_approval(journal.campaign, roll, step)
        if pending_amendment(roll, step):
            raise Refused("You have asked already. It waits for the opponent or an organiser.")
        if len(faces) != len(roll.faces) or not all(1 <= face <= roll.sides for face in faces):
            raise Refused(f"Give {len(roll.faces)} of the faces from 1 to {roll.sides}.")
        if list(faces) == roll.faces:
            raise Refused("Those are the faces on record.")
        if not approval_needed or may_agree(journal.may, roll, board.sides):
            _replace_roll(journal, roll, step, faces, "Amended")
            return
        text = f"Asked to amend {_describe_change(roll, faces)}"
        reads = _result_label(journal.campaign, roll, step, faces)
        request = Amendment(roll=roll.number, faces=list(faces), reads=reads, refused=False)
        _record_request(journal, step, text, request)


def answer_request(*, actor: Actor, roll: Roll, agree: bool) -> None:
    """Agree to a requested amendment, or refuse it. Whoever asked can refuse too, to roll on."""
    with writing(actor) as journal:
        step = step_of(roll)
        board, warband = open_board(journal, step.side or step.warband)
        if agree or not journal.may.roll_for(warband, board.sides):
            may_agree(journal.may, roll, board.sides).require()
        if not (asked := pending_amendment(roll, step)):
            raise Refused("That is no longer asked.")
        if agree:
            _replace_roll(journal, roll, step, asked["faces"], f"Agreed to let {warband} amend")
        else:
            _record_request(
                journal, step, f"Let the first roll stand: {roll.entry}", {**asked, "refused": True}
            )
        said = "agreed" if agree else "would not agree"
        news = f"{said} to amend the roll for {step.fighter or warband}"
        journal.notify(warband.owner_id, news, step.question_url, by=journal.member)


def _result_label(campaign: Campaign, roll: Roll, step: Step, faces: Sequence[int]) -> str:
    earlier = step.answers.filter(entry__lt=roll.pk).order_by("position")
    question = resume(campaign, step, (answer.as_given for answer in earlier), Situation()).question
    if not isinstance(question, questions.Roll):
        raise Refused(NOT_ASKED)
    return replace(question, modifier=roll.modifier).read(faces).label


def _record_request(journal: Journal, step: Step, text: str, amendment: Amendment) -> None:
    battle = step.side.battle if step.side else None
    with journal.entry("amend", text, fighter=step.fighter, battle=battle) as entry:
        entry.body.flags.append("amended")
        entry.set(step, amendment=amendment)


def _replace_roll(journal: Journal, roll: Roll, step: Step, faces: Sequence[int], did: str) -> None:
    _entries_to_undo(journal.campaign, roll, step)
    text = f"{did} {_describe_change(roll, faces)}"

    def afresh(entry: Entry, _step: int) -> bool:
        return entry.number == roll.number

    if step.side:
        board = board_to_write(journal, step.side.battle_id)
        with writing_differences(journal, board), rewinding(journal, board, text) as entry:
            entry.body.flags.append("amended")
            reopen_steps(entry, board, {step.key: roll.number}, afresh)
        play_every_side(journal, board)
    else:
        with journal.entry("rewind", text) as entry:
            entry.body.flags.append("amended")
            rewind = plan_rewind(journal.campaign, roll.entry)
            rewind.write(entry, afresh)
            restate_outcomes(entry, journal.campaign, rewind.entries)
    board, warband = open_board(journal, step.side or step.warband)
    with playing(journal, board, find_task(board, warband, step.slot)) as play:
        play.make_automatic_choices()
        if not isinstance(question := play.run.question, questions.Roll):
            raise Refused(NOT_ASKED)
        question.check(faces)
        play.amend(question, roll, faces)
        play.play_on()
    play_and_finish(journal, board, warband)


def _describe_change(roll: Roll, faces: Sequence[int]) -> str:
    was, now = " ".join(map(str, roll.faces)), " ".join(map(str, faces))
    return f"a table roll from {was} to {now}. It had been: {roll.entry}"
