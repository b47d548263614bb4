"""Plays one step: records each answer, with its effects, as one entry."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from campaign.errors import Refused
from campaign.journal import EntryDraft, Journal
from campaign.models import Roll, key_of
from campaign.schema import entries
from campaign.schema.entries import Part
from campaign.services.house_rules import adopt_built_in_tables
from recovery import models
from recovery.history.recording import audit, faces_for
from recovery.wizard import effects
from recovery.wizard.board import Board
from recovery.wizard.planning import Task, answerer_of, kept_roll
from recovery.wizard.replay import fighter_now, replay
from rulesets.core import questions
from rulesets.core.effects import Remember
from rulesets.core.questions import Answer, Choice, Option


class Play:
    def __init__(self, journal: Journal, board: Board, task: Task) -> None:
        self.journal, self.board, self.task = journal, board, task
        self.run = replay(board, task)

    @property
    def kept(self) -> Roll | None:
        return kept_roll(self.board, self.task, self.run)

    def skip_forced(self) -> None:
        while isinstance(question := self.run.question, Choice) and question.forced:
            self.choose(question, question.open, automatic=True)

    def carry_on(self, *, dice: bool = False) -> None:
        """Go on while nobody is needed. With `dice`, the app rolls what the actor may roll."""
        while not self.task.done:
            self.skip_forced()
            question = self.run.question
            mine = dice and self.journal.may.roll_for(
                answerer_of(self.board, self.task), self.board.sides
            )
            if isinstance(question, questions.Roll) and (mine or self.kept):
                self.roll(question)
            elif question is None and not self.task.done:
                self._record(None, "step", automatic=not self.task.plan.optional)
            else:
                return

    def roll(
        self,
        question: questions.Roll,
        entered: Sequence[int] | None = None,
        modifier: int = 0,
        reason: str = "",
    ) -> None:
        by_app = entered is None
        if kept := self.kept:
            self.board.kept_dice[self.task.warband.key].use(kept)
            faces, by_app = kept.faces[: len(question.sides)], kept.by_app
            modifier, reason = kept.modifier, kept.modifier_reason
        else:
            faces = faces_for(self.journal, question, entered)
        if modifier and not (question.takes_modifier and reason):
            raise Refused(
                "A modifier needs a reason."
                if question.takes_modifier
                else "This roll takes no modifier."
            )
        question = replace(question, modifier=modifier)
        row = audit(question, faces, by_app=by_app)
        row.question, row.modifier_reason = self.run.asking, reason if modifier else ""
        row.kept_from = kept.number if kept else None
        answer = Answer(question.key, faces, modifier, reading=question.read(faces))
        self._record(
            answer, "roll", f"{question.purpose}: {row.label}", row=row, automatic=bool(kept)
        )

    def choose(
        self,
        question: Choice,
        picked: Sequence[Option],
        number: int | None = None,
        *,
        automatic: bool = False,
    ) -> None:
        if any(option.organiser_only for option in picked):
            self.journal.may.administer().require()
        said = ", ".join(option.label for option in picked) + (
            f" ({number})" if picked[0].asks else ""
        )
        self._record(
            Answer(question.key, value=question.value(picked, number)),
            "choice",
            f"{question.purpose} {said}"
            if question.purpose.endswith("?")
            else f"{question.purpose}: {said}",
            relies=[key for option in picked for key in option.relies],
            automatic=automatic,
            ruling=picked[0].organiser_only,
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
    ) -> None:
        board, task = self.board, self.task
        if not task.step:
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
                self.run.answer(answer)
            changed, state = self._apply(entry, last=row.label if row else "")
            if task.step:
                entry.set(task.step, **state)
            else:
                task.step = entry.create(models.Step, **(start or {}), **state)
                board.steps.append(task.step)
                board.answers[task.step.key] = []
            step = task.step
            if answer:
                board.answers[step.key].append(answer)
                given = {
                    name: getattr(answer, name)
                    for name in ("faces", "modifier", "value", "reading")
                }
                entry.create(
                    models.Answer,
                    step=step,
                    entry=entry.id,
                    position=position,
                    question=answer.key,
                    **given,
                )
            if row:
                row.step, row.rule, row.changed = step.key, step.rule, changed
                row.rules_version = key_of(step.rules_version_id)
                entry.body.roll = row
                if row.modifier:
                    entry.body.flags.append("modifier")
            news = (change for change in changed if not (row and change == row.label))
            entry.body.text = ". ".join(
                [f"{task.fighter or task.warband}, {what or step.title}", *news]
            )
            entry.body.day = step.day
            entry.rely_on(*relies)
            self._close(entry, step)

    def _start(self, entry: EntryDraft) -> dict[str, Any]:
        """The fixed parts of a new step's row. The entry relies on what they rest on."""
        board, task, plan = self.board, self.task, self.task.plan
        side = board.side_of(task.warband)
        lines = board.lines_of(side, task.fighter) if side else []
        entry.rely_on(*plan.relies, *(line.key for line in lines))
        if side:
            entry.rely_on(side.key, part=Part.JOINING)
            entry.rely_on(side.key, part=Part.CONFIRMATION)
            if plan.on_result:
                entry.rely_on(side.battle.key, part=Part.RESULT)
            if side.battle.over:
                entry.rely_on(side.battle.key, part=Part.ENDING)
        elif plan.day is not None:
            entry.rely_on(board.campaign.key, part=Part.DATE)
        return {
            "warband": task.warband,
            "side": side,
            "fighter": task.fighter,
            "opened": entry.id,
            "slot": plan.slot,
            "briefing": task.briefing,
            "rules_version": board.campaign.rules_version_id,
            "snapshot": {"fighter": fighter_now(board, task), "facts": plan.facts},
            **{name: getattr(plan, name) for name in ("line", "rule", "title", "day", "on_result")},
        }

    def _apply(self, entry: EntryDraft, last: str) -> tuple[list[str], dict[str, Any]]:
        """Write the new effects. Returns them in words, and the step's new state."""
        task, question = self.task, self.run.question
        notes, memo = (list(task.step.notes), dict(task.step.memo)) if task.step else ([], {})
        changed: list[str] = []
        for effect in self.run.take_effects():
            if isinstance(effect, Remember):
                memo.update(effect.values)
            else:
                changed += effects.write(entry, self.board, task.warband, task.fighter, effect)
        notes += changed
        chooser = question and question.chooser and self.board.rosters.known[question.chooser]
        return changed, {
            "done": question is None,
            "chooser": chooser or None,
            "moved": self.journal.first_number,
            "notes": notes or ([last] if last and question is None else []),
            "memo": memo,
        }

    def _close(self, entry: EntryDraft, step: models.Step) -> None:
        entry.touch(step.key, key_of(step.fighter_id))
        for line in self.board.lines if step.done else ():
            if line.key == step.line:
                entry.set(line, resolved=True)
