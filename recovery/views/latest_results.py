"""What the wizard shows around its question: the steps that the latest action moved."""

from dataclasses import dataclass, field

from campaign.models import Roll
from recovery.battles.toll import Casualty, casualties_in
from recovery.corrections import amending
from recovery.models import Answer, Step
from recovery.wizard.board import Board
from recovery.wizard.musters import outcome_of
from recovery.wizard.planning import Task
from rulesets.core.game import Game
from rulesets.core.notes import ShownDice

FEW = 2
"""How many results, or rolls of one result, leave room on a phone for what follows them."""
ADVANCE, TAKINGS, GAIN, PLAIN = "advance", "takings", "gain", "plain"
TONES = (ADVANCE, TAKINGS, GAIN, PLAIN)
"""How a result that harms nobody is drawn, with the most welcome first."""
ICONS = {ADVANCE: "advance", TAKINGS: "coins", GAIN: "star", PLAIN: "dice"}


@dataclass(frozen=True)
class StepResult:
    game: Game
    task: Task
    step: Step
    rolls: list[Roll]
    tone: str
    """One of `TONES`, by what the step gave."""
    casualty: Casualty | None
    among_many: bool

    @property
    def icon(self) -> str:
        return ICONS[self.tone]

    @property
    def working(self) -> list[str]:
        """Those of its notes that only say how an amount was reached."""
        return list((self.step.outcome or {}).get("working", ()))

    @property
    def handfuls(self) -> dict[str, ShownDice]:
        """The dice that go with any of its notes, by the note's text."""
        return (
            {note.text: note.dice for note in self.step.read_notes(self.game) if note.dice}
            if self.tone == TAKINGS
            else {}
        )

    @property
    def folded(self) -> list[Roll]:
        """The rolls to fold away, since a long run would push what follows off the screen."""
        if self.among_many and self.step.done:
            return self.rolls if self.casualty and len(self.rolls) > FEW else []
        earlier = [roll for roll in self.rolls if roll.number < self.step.moved]
        return earlier if len(earlier) > 1 else []

    @property
    def shown(self) -> list[Roll]:
        return self.rolls[len(self.folded) :]

    @property
    def notes(self) -> list[str]:
        """What the step has changed. If some rolls are folded away, only what the others did."""
        game, step = self.game, self.step
        if not self.folded or not self.shown:
            shown = [roll.result for roll in self.rolls if len(self.rolls) == 1]
            notes = step.read_notes(game, self.rolls)
            said = [note.text for note in notes if not note.names(*shown)]
        else:
            said = [change for roll in self.shown for change in step.news_of(game, roll)]
        return self.casualty.beyond_the_headline(game, step, said) if self.casualty else said


@dataclass
class Results:
    casualties: list[tuple[Casualty, list[StepResult]]] = field(default_factory=list)
    leading: list[StepResult] = field(default_factory=list)
    """The other results that come before the question."""
    rest: list[StepResult] = field(default_factory=list)
    """The results that come after the question."""
    steps: set[int] = field(default_factory=set)
    """The keys of all the steps that are shown."""
    amendable: Roll | None = None

    @property
    def before_the_question(self) -> int:
        return len(self.casualties) + len(self.leading)


def latest_results(board: Board, tasks: list[Task], since: int, current: Task | None) -> Results:
    """Sort the latest results, with the gravest first.

    A side that has nothing left to answer is also shown its earlier casualties and advances,
    until it takes one of the steps that wait in the shop.
    """
    started = [
        (task, task.step)
        for task in tasks
        if task.step and (task.step.moved >= since or task is current)
    ]
    if not started:
        return Results()
    latest = max(step.moved for _, step in started)
    is_in_town = any(board.was_on_offer(step) for _, step in started if step.moved == latest)
    if board.battle and not (current or is_in_town):
        shown = [(task, task.step) for task in tasks if task.step]
    else:
        shown = [(task, step) for task, step in started if step.moved == latest]
    casualties = casualties_in(board, (step for _, step in shown))
    harmed = {step.key: casualty for casualty in casualties for step in casualty.steps}
    tones = {step.key: tone_of(board, step) for _, step in shown}
    shown = [
        (task, step)
        for task, step in shown
        if step.moved == latest or step.key in harmed or tones[step.key] in (ADVANCE, TAKINGS)
    ]
    rolls, many = _rolls_in(board, [step for _, step in shown]), len(shown) > FEW
    results = {
        (key := step.key): StepResult(
            board.game, task, step, rolls[key], tones[key], harmed.get(key), many
        )
        for task, step in shown
    }
    leading, rest = _before_and_after(list(results.values()), latest, current)
    return Results(
        [(casualty, [results[step.key] for step in casualty.steps]) for casualty in casualties],
        leading,
        rest,
        set(results),
        _amendable([result for result in results.values() if result.step.moved == latest]),
    )


def tone_of(board: Board, step: Step) -> str:
    """Which of `TONES` a step has, by its stored outcome."""
    if not step.outcome:
        return PLAIN
    outcome, game = outcome_of(board, step), board.game
    gained = (
        *outcome.conditions,
        *(mark for _, other in outcome.others for mark in other.conditions),
    )
    if outcome.type or any(game.kind_of(mark).group == "advance" for mark in gained):
        return ADVANCE
    counted = (name for name, change in outcome.counters.items() if change > 0)
    if outcome.credits > 0 or any(game.counters[name].label for name in counted):
        return TAKINGS
    return GAIN if outcome.experience > 0 or outcome.stowed or outcome.bargains else PLAIN


def _before_and_after(
    results: list[StepResult], latest: int, current: Task | None
) -> tuple[list[StepResult], list[StepResult]]:
    """Split the results that are not casualties', so that the question stays in sight."""
    rolled = [result for result in results if result.rolls and result.step.moved == latest]

    def leads(result: StepResult) -> bool:
        if result.task is current or not result.among_many:
            return True
        if len(rolled) <= FEW and result in rolled:
            return True
        return not current and result.tone in (ADVANCE, TAKINGS)

    others = [result for result in results if not result.casualty]
    others.sort(key=lambda result: (result.task is current, TONES.index(result.tone)))
    return list(filter(leads, others)), [result for result in others if not leads(result)]


def _rolls_in(board: Board, steps: list[Step]) -> dict[int, list[Roll]]:
    """The rolls of these steps and perhaps others, by each step's key."""
    known = board.cache.rolls
    if missing := [step for step in steps if step.key not in known]:
        entries = Answer.objects.filter(step__in=missing).values("entry")
        rolls = Roll.objects.filter(pk__in=entries).select_related("entry").order_by("pk")
        known |= {step.key: [roll for roll in rolls if roll.step == step.key] for step in missing}
    return known


def _amendable(results: list[StepResult]) -> Roll | None:
    """Return the table roll with which the latest action began, if it can be amended."""
    rolls = ((roll, result.step) for result in results for roll in result.rolls)
    latest = ((roll, step) for roll, step in rolls if roll.number >= step.moved)
    return next((roll for roll, step in latest if amending.looks_amendable(roll, step)), None)
