"""Plays one step: records each answer, with its effects, as one entry."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from campaign.errors import Refused
from campaign.journal import EntryDraft, Journal
from campaign.models import Roll, key_of
from campaign.schema import entries
from campaign.schema.entries import Flag, Part
from campaign.services.house_rules import adopt_built_in_tables
from campaign.services.rolls import audit, faces_for, in_words
from recovery import models
from recovery.wizard.board import Board
from recovery.wizard.earlier_answers import dice_to_throw, kept_dice
from recovery.wizard.effects import write_effects
from recovery.wizard.later_play import with_overtaken_note
from recovery.wizard.planning import Task, answerer_of, kept_answers, rules_version_of
from recovery.wizard.replay import already_made, replay, start_of
from recovery.wizard.situation import situation_of
from rulesets.core import questions
from rulesets.core.notes import Note
from rulesets.core.questions import Answer, Choice, Option


class Play:
    """One step being played: its rule's run so far, and the ways to answer it."""

    def __init__(self, journal: Journal, board: Board, task: Task) -> None:
        self.journal, self.board, self.task = journal, board, task
        self.run = replay(board, task)
        self._written = self.run.scene.fighter if task.step else self.run.start
        """The fighter as the step knows them, as far as its effects have been written."""

    @property
    def kept(self) -> Roll | None:
        """The earlier roll whose dice stand for the question now asked."""
        return kept_dice(self.run, kept_answers(self.board, self.task))

    def make_automatic_choices(self) -> None:
        """Answer the choices that have only one option, or that were made before."""
        if self.task.outdated and self._may_make_itself(self.run.question):
            # Only a choice is made from how the others stand.
            self.task.now, self.task.outdated = situation_of(self.board, self.task.warband), False
            self.run = replay(self.board, self.task)
        while isinstance(question := self.run.question, Choice) and (
            made := already_made(self.board, self.task, self.run)
        ):
            self.choose(question, *made, automatic=True)

    def _may_make_itself(self, question: questions.Question | None) -> bool:
        """True for a choice that might be answered without asking the player."""
        return isinstance(question, Choice) and (
            not question.insist or bool(kept_answers(self.board, self.task))
        )

    def play_on(self, *, roll_the_rest: bool = False) -> None:
        """Go on while nobody is needed. With `roll_the_rest`, the app rolls for the actor."""
        while not self.task.done:
            self.make_automatic_choices()
            question = self.run.question
            if isinstance(question, questions.Roll) and self._app_rolls(
                question, roll_the_rest=roll_the_rest
            ):
                self.roll(question)
            elif question is None and not self.task.done:
                self._record(None, "step", automatic=not self.task.plan.optional)
            else:
                return

    def _app_rolls(self, question: questions.Roll, *, roll_the_rest: bool) -> bool:
        """True if the app makes this roll now: it was asked to, or all the dice were kept."""
        journal, board = self.journal, self.board
        mine = roll_the_rest and journal.may.roll_for(answerer_of(board, self.task), board.sides)
        return not journal.reached_write_limit and bool(
            mine or not dice_to_throw(question, self.kept)
        )

    def roll(
        self,
        question: questions.Roll,
        entered: Sequence[int] | None = None,
        modifier: int = 0,
        reason: str = "",
    ) -> None:
        """Answer a roll with the `entered` faces, or the app's. Any kept dice come first."""
        kept = self.kept
        faces: list[int] = kept.faces[: len(question.sides)] if kept else []
        if new := dice_to_throw(question, kept):
            faces += faces_for(self.journal, new, entered)
        if kept:
            modifier, reason = kept.modifier, kept.modifier_reason
        if modifier and not (question.takes_modifier and reason):
            raise Refused(
                "A modifier needs a reason."
                if question.takes_modifier
                else "This roll takes no modifier."
            )
        question = replace(question, modifier=modifier)
        row = audit(question, faces, by_app=entered is None)
        row.modifier_reason = reason if modifier else ""
        row.kept_from = kept.number if kept else None
        self._record_roll(question, row, in_place_of=None if new else kept)

    def amend(self, question: questions.Roll, mistaken: Roll, faces: Sequence[int]) -> None:
        """Answer a roll with the right faces, in place of table dice that were entered wrongly."""
        question = replace(question, modifier=mistaken.modifier)
        row = audit(question, faces, by_app=False)
        row.modifier_reason = mistaken.modifier_reason
        self._record_roll(question, row, in_place_of=mistaken, flags=["amended"])

    def _record_roll(
        self,
        question: questions.Roll,
        row: entries.Roll,
        in_place_of: Roll | None,
        flags: Sequence[Flag] = (),
    ) -> None:
        """Record a roll as the answer. One that takes another's place stays its roller's."""
        row.question = self.run.asking
        if first := in_place_of:
            row.actor, row.behalf, row.by_app = key_of(first.actor_id), first.behalf, first.by_app
        flags = [*flags, "modifier"] if row.modifier else flags
        answer = Answer(question.key, row.faces, row.modifier, reading=question.read(row.faces))
        self._record(answer, "roll", in_words(row), row=row, automatic=bool(first), flags=flags)

    def choose(
        self,
        question: Choice,
        picked: Sequence[Option],
        number: int | None = None,
        *,
        automatic: bool = False,
    ) -> None:
        if ruling := any(option.organiser_only for option in picked):
            self.journal.may.administer().require()
        labels = (f"{pick.label} ({number})" if pick.asks else pick.label for pick in picked)
        said = ", ".join(labels) or "None"
        self._record(
            Answer(
                question.key,
                value=question.value(picked, number),
                picks=[option.id for option in picked],
            ),
            "choice",
            f"{question.purpose} {said}"
            if question.purpose.endswith("?")
            else f"{question.purpose}: {said}",
            relies=[key for option in picked for key in option.relies],
            automatic=automatic,
            ruling=ruling,
        )

    def _record(
        self,
        answer: Answer | None,
        action: str,
        what: str = "",
        *,
        row: entries.Roll | None = None,
        relies: Sequence[int] = (),
        automatic: bool = False,
        ruling: bool = False,
        flags: Sequence[Flag] = (),
    ) -> None:
        """Write one entry, with the answer, its effects, and the step's new or changed row."""
        board, task = self.board, self.task
        if answer and not task.step and self.run.outcome.status:
            # A fate that no die decides has its own entry, which a correction can leave standing.
            self._record(None, "step", automatic=True)
        if not (task.step or rules_version_of(board, task)):
            adopt_built_in_tables(self.journal)
        with self.journal.entry(
            action,
            warband=answerer_of(board, task),
            fighter=task.fighter,
            battle=board.battle,
            automatic=automatic,
            ruling=ruling or task.plan.organiser_only,
        ) as entry:
            start = None if task.step else self._start(entry)
            position = self.run.position
            if answer:
                kept_answers(board, task).pop(self.run.asking, None)
                self.run.answer(answer)
            changed, state = self._apply(entry, row)
            if task.step:
                entry.set(task.step, **state)
            else:
                task.step = entry.create(models.Step, **(start or {}), **state)
                board.steps.append(task.step)
                board.answers[task.step.key], board.cache.rolls[task.step.key] = [], []
            step = task.step
            board.cache.outcomes[step.key] = state["outcome"]
            if answer:
                given = {
                    name: getattr(answer, name)
                    for name in ("faces", "modifier", "value", "reading", "picks")
                }
                stored = entry.create(
                    models.Answer,
                    step=step,
                    entry=entry.id,
                    position=position,
                    question=answer.key,
                    **given,
                )
                board.answers[step.key].append(stored.as_given)
            if row:
                row.step, row.rule = step.key, step.rule
                row.changed = [*map(str, changed), *entry.remarks]
                row.rules_version = key_of(step.rules_version_id)
                entry.body.roll = row
                entry.body.flags += flags
            news = (note.text for note in changed if not (row and note.names(row.result)))
            who = task.fighter or task.warband
            told = [f"{who} {what}"] if row else [f"{who}: {step.title}", what]
            entry.body.text = ". ".join(filter(None, [*told, *news]))
            entry.body.day = step.day
            entry.rely_on(*relies)
            board.mark_done(entry, step)
        if row and step.key in board.cache.rolls:
            board.cache.rolls[step.key].append(self.journal.rolls[-1])

    def _start(self, entry: EntryDraft) -> dict[str, Any]:
        """The fixed parts of a new step's row. Outside a battle, the entry relies on them."""
        board, task, plan = self.board, self.task, self.task.plan
        side = board.side_of(task.warband)
        if not side:
            entry.rely_on(plan.fighter)
            if plan.day is not None:
                entry.rely_on(board.campaign.key, part=Part.DATE)
        return {
            "warband": task.warband,
            "side": side,
            "fighter": task.fighter,
            "opened": entry.id,
            "slot": plan.slot,
            "briefing": task.briefing,
            "rules_version": rules_version_of(board, task) or board.campaign.rules_version,
            "snapshot": start_of(task.now, plan),
            **{name: getattr(plan, name) for name in ("line", "rule", "title", "day")},
        }

    def _apply(
        self, entry: EntryDraft, roll: entries.Roll | None
    ) -> tuple[list[Note], dict[str, Any]]:
        """Write the new effects. Returns their notes, and the step's new state."""
        task, question = self.task, self.run.question
        notes = task.step.read_notes(self.board.game) if task.step else []
        effects = self.run.take_effects()
        earlier = self.run.effects[: len(self.run.effects) - len(effects)]
        changed = list(write_effects(entry, self.board, task, self._written, effects, earlier))
        self._written = self.run.scene.fighter
        notes = with_overtaken_note(entry, notes + changed)
        chooser = question and question.chooser and self.board.rosters.known[question.chooser]
        if roll and question is None and not notes:
            notes = [Note(roll.label, result=roll.result)]
        return changed, {
            "done": question is None,
            "chooser": chooser or None,
            "moved": self.journal.first_number,
            "notes": notes,
            "memo": (outcome := self.run.outcome).memo,
            "outcome": outcome,
        }
