"""An organiser's end to a step that cannot go on."""

from campaign.errors import Refused
from campaign.journal import Actor, writing
from recovery.models import Step
from recovery.wizard.answering import find_task, open_board
from recovery.wizard.difference import writing_differences
from recovery.wizard.progress import play_and_finish
from rulesets.core.notes import Note


def close_step(*, actor: Actor, step: Step, reason: str) -> None:
    """End an open step where it stands."""
    with writing(actor) as journal:
        journal.may.administer().require()
        step = journal.fresh(step, "side", "warband")
        if step.done:
            raise Refused("That step has already ended.")
        board, warband = open_board(journal, step.side or step.warband)
        task = find_task(board, warband, step.slot)
        text = f"Closed {task.name}, as it stood"
        with (
            writing_differences(journal, board, correcting=False),
            journal.entry(
                "ruling",
                text,
                warband=warband,
                fighter=task.fighter,
                battle=board.battle,
                reason=reason,
                ruling=True,
            ) as entry,
        ):
            entry.set(
                task.step or step,
                done=True,
                chooser=None,
                notes=[*step.notes, Note("Closed by an organiser")],
            )
            board.mark_done(entry, task.step or step)
        play_and_finish(journal, board, warband)
