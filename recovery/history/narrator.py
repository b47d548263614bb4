"""The notes in which a step tells its effects."""

from dataclasses import dataclass

from django.utils.text import capfirst

from campaign.models import Warband
from campaign.queries.roster_rows import Rosters
from campaign.services.status import parted_with
from recovery.history.wording import experience_change, promotion, purse_change, stat_change
from rulesets.core.effects import Effect, Kit, apply, tell
from rulesets.core.fighters import Condition, Fighter, Status
from rulesets.core.notes import Note, Topic
from rulesets.core.parts import Words


@dataclass(frozen=True)
class Narrator:
    """The `Voice` of one warband's steps."""

    rosters: Rosters
    warband: Warband

    def notes(self, fighter: Fighter, *found: Effect) -> list[Note]:
        """The notes for some effects, given the fighter as the first of them found them."""
        notes: list[Note] = []
        for effect in found:
            notes += tell(effect, self, fighter)
            fighter = apply(effect, fighter)
        return notes

    @property
    def words(self) -> Words:
        return self.rosters.game.words

    def stats(self, before: Fighter, after: Fighter) -> list[Note]:
        game = self.rosters.game
        return [
            Note(capfirst(stat_change(game, stat, by, now)), Topic.STAT, about=stat, by=by, now=now)
            for stat, by, now in game.changes(before, after)
        ]

    def condition(self, gained: Condition, before: Fighter, after: Fighter) -> list[Note]:
        game, changes = self.rosters.game, self.stats(before, after)
        kind, label = game.kind_of(gained), game.label(gained)
        result = None if gained.about else gained.result_id
        if kind.group == "advance":
            raised = [Note(change.text, Topic.ADVANCE) for change in changes]
            return raised or [Note(label, Topic.ADVANCE, result=result)]
        if kind.health:
            return [Note(f"Is now {label.lower()}", Topic.CONDITION), *changes]
        topic = Topic.CONDITION if kind.is_told else Topic.REMARK
        return [Note(label, topic, result=result), *changes]

    def experience(self, before: Fighter, after: Fighter, *, spent: bool) -> Note:
        by = after.experience - before.experience
        return Note(
            capfirst(experience_change(by, after.experience, "spends" if spent else "loses"))
        )

    def promotion(self, type_id: str) -> Note:
        return Note(capfirst(promotion(self.rosters.rules, type_id)), Topic.ADVANCE)

    def fate(self, before: Fighter, status: str, kit: Kit, captor: int | None) -> list[Note]:
        """The notes for a change of status, and for what becomes of the fighter's kit."""
        known, notes = self.rosters.known, []
        if captor:
            notes.append(Note(f"Captured by {known[captor]}", Topic.STATUS, about=status))
        elif status != Status.ACTIVE:
            absence = self.rosters.game.statuses[status].absence
            notes.append(Note(absence, Topic.STATUS, result=status, about=status))
        if moved := [item.name for item in parted_with(self.rosters.rules, before, kit)]:
            is_, goes = ("is", "goes") if len(moved) == 1 else ("are", "go")
            stash = f"{goes} into the stash of {known.get(before.captor or 0, self.warband)}"
            where = f"{is_} lost" if kit is Kit.LOST else stash
            between = "; " if any("," in name for name in moved) else ", "
            listed = " and ".join(filter(None, [between.join(moved[:-1]), moved[-1]]))
            notes.append(Note(f"Their {listed} {where}"))
        return notes

    def purse(self, change: int) -> Note:
        return Note(purse_change(change, self.words.money))

    def counter(self, name: str, change: int) -> list[Note]:
        counter = self.rosters.game.counters[name]
        if counter.is_a_figure and change:
            return [Note(f"{counter.label} {change:+}")]
        said = counter.reminder.format(change).removesuffix(".")
        return [Note(said)] if said and change > 0 else []
