"""Plays one step: records each answer, with its effects, as one entry."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from campaign.journal import Draft, Journal, Refused
from campaign.models import Roll, key_of
from recovery import models
from recovery.history.recording import audit, faces_for
from recovery.wizard import effects
from recovery.wizard.board import Board
from recovery.wizard.planning import Task
from rulesets.core import questions
from rulesets.core.effects import Remember
from rulesets.core.questions import Answer, Choice, Option


class Play:
    def __init__(self, journal: Journal, board: Board, task: Task) -> None:
        self.journal, self.board, self.task = journal, board, task
        self.run = board.replay(task)

    @property
    def kept(self) -> Roll | None:
        task = self.task
        return self.board.kept_dice(task.warband).find(
            self.run, task.plan.rule, task.fighter, task.day, task.line
        )

    def skip_forced(self) -> None:
        while isinstance(question := self.run.question, Choice) and question.forced:
            self.choose(question, question.open, automatic=True)

    def carry_on(self, *, dice: bool = False) -> None:
        """Go on while nobody is needed. With `dice`, the app rolls what the actor may roll."""
        while not self.task.done:
            self.skip_forced()
            question = self.run.question
            mine = dice and self.board.may_roll(self.journal.member, self.board.answerer(self.task))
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
        by_app, extra = entered is None, {}
        if kept := self.kept:
            self.board.kept_dice(self.task.warband).use(kept)
            faces, by_app = kept.faces[: len(question.sides)], kept.by_app
            modifier, reason, extra = (
                kept.modifier,
                kept.modifier_reason,
                {"kept_from": kept.number},
            )
        else:
            faces = faces_for(self.journal, question, entered)
        if modifier and not (question.takes_modifier and reason):
            raise Refused(
                "A modifier needs a reason."
                if question.takes_modifier
                else "This roll takes no modifier."
            )
        row = audit(replace(question, modifier=modifier), faces, by_app=by_app)
        row |= {
            **extra,
            "question": self.run.asking,
            **({"modifier_reason": reason} if modifier else {}),
        }
        answer = Answer(question.key, faces, modifier)
        self._record(
            answer, "roll", f"{question.purpose}: {row['label']}", row=row, automatic=bool(kept)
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
            self.journal.require_organiser()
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
        row: dict[str, Any] | None = None,
        relies: Sequence[int] = (),
        automatic: bool = False,
        ruling: bool = False,
    ) -> None:
        board, task = self.board, self.task
        with self.journal.entry(
            action,
            warband=board.answerer(task),
            fighter=task.fighter,
            battle=board.battle,
            automatic=automatic,
            ruling=ruling or task.plan.organiser_only,
        ) as entry:
            start = None if task.step else self._start(entry)
            position = self.run.position
            if answer:
                self.run.answer(answer)
            changed, state = self._apply(entry, last=row["label"] if row else "")
            if task.step:
                entry.set(task.step, **state)
            else:
                task.step = entry.create(models.Step, **(start or {}), **state)
                board.steps.append(task.step)
                board.answers(task.step, new=True)
            step = task.step
            if answer:
                board.answers(step).append(answer)
                given = {"faces": answer.faces, "modifier": answer.modifier, "value": answer.value}
                entry.create(
                    models.Answer,
                    step=step,
                    entry=entry.id,
                    position=position,
                    question=answer.key,
                    **given,
                )
            if row:
                about = {
                    "step": step.key,
                    "rule": step.rule,
                    "rules_version": key_of(step.rules_version_id),
                }
                entry.extra["roll"] = {**row, **about, "changed": changed}
                entry.flags += ["modifier"] if "modifier" in row else []
            news = (change for change in changed if not (row and change == row["label"]))
            entry.text = ". ".join([f"{task.fighter or task.warband}, {what or step.title}", *news])
            entry.about["day"] = step.day
            entry.rely_on(*relies)
            self._close(entry, step)

    def _start(self, entry: Draft) -> dict[str, Any]:
        """The fixed parts of a new step's row. The entry relies on what they rest on."""
        board, task, plan = self.board, self.task, self.task.plan
        side = board.side_of(task.warband)
        lines = board.lines_of(side, task.fighter) if side else []
        entry.rely_on(*plan.relies, *(line.key for line in lines))
        if side:
            entry.relies |= {f"{side.key}.state", f"{side.key}.fixed"}
            entry.relies |= {f"{key_of(side.battle_id)}.result"} if plan.on_result else set()
            entry.relies |= {f"{key_of(side.battle_id)}.over"} if side.battle.over else set()
        elif plan.day is not None:
            entry.relies.add("0.day")
        return {
            "warband": task.warband,
            "side": side,
            "fighter": task.fighter,
            "opened": entry.id,
            "slot": plan.slot,
            "briefing": task.briefing,
            "rules_version": board.campaign.rules_version_id,
            "snapshot": board.snapshot(task),
            **{name: getattr(plan, name) for name in ("line", "rule", "title", "day", "on_result")},
        }

    def _apply(self, entry: Draft, last: str) -> tuple[list[str], dict[str, Any]]:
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

    def _close(self, entry: Draft, step: models.Step) -> None:
        entry.touches |= {f"{key}.*" for key in (step.key, key_of(step.fighter_id)) if key}
        for line in self.board.lines if step.done else ():
            if line.key == step.line:
                entry.set(line, resolved=True)
