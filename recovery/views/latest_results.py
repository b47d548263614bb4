"""What the wizard shows above its question: the steps that the latest action moved."""

from dataclasses import dataclass

from campaign.models import Roll
from recovery.corrections import amending
from recovery.models import Answer, Step
from recovery.wizard.board import Board
from recovery.wizard.planning import Task
from rulesets.core.game import Game


@dataclass(frozen=True)
class StepResult:
    game: Game
    task: Task
    step: Step
    rolls: list[Roll]

    @property
    def folded(self) -> list[Roll]:
        """The earlier rolls to fold away, since a long run would push the next dice off screen."""
        earlier = [roll for roll in self.rolls if roll.number < self.step.moved]
        return earlier if len(earlier) > 1 else []

    @property
    def shown(self) -> list[Roll]:
        return self.rolls[len(self.folded) :]

    @property
    def notes(self) -> list[str]:
        """What the step has changed. If rolls are folded away, only what the shown ones did."""
        if not self.folded or not self.shown:
            shown = [roll.result for roll in self.rolls if len(self.rolls) == 1]
            notes = self.step.read_notes(self.game, self.rolls)
            return [note.text for note in notes if not note.names(*shown)]
        return [change for roll in self.shown for change in self.step.news_of(self.game, roll)]


def latest_results(
    board: Board, tasks: list[Task], since: int, current: Task | None
) -> list[StepResult]:
    started = [
        (task, task.step)
        for task in tasks
        if task.step and (task.step.moved >= since or task is current)
    ]
    if not started:
        return []
    latest = max(step.moved for _, step in started)
    moved = [(task, step) for task, step in started if step.moved == latest]
    rolls = _rolls_in(board, [step for _, step in moved])
    return [StepResult(board.game, task, step, rolls[step.key]) for task, step in moved]


def _rolls_in(board: Board, steps: list[Step]) -> dict[int, list[Roll]]:
    """The rolls of these steps and perhaps others, by each step's key."""
    known = board.cache.rolls
    if missing := [step for step in steps if step.key not in known]:
        entries = Answer.objects.filter(step__in=missing).values("entry")
        rolls = Roll.objects.filter(pk__in=entries).select_related("entry").order_by("pk")
        known |= {step.key: [roll for roll in rolls if roll.step == step.key] for step in missing}
    return known


def amendable(results: list[StepResult]) -> Roll | None:
    """Return the table roll with which the latest action began, if it can be amended."""
    rolls = ((roll, result.step) for result in results for roll in result.rolls)
    latest = ((roll, step) for roll, step in rolls if roll.number >= step.moved)
    return next((roll for roll, step in latest if amending.looks_amendable(roll, step)), None)
