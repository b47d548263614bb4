"""The steps of recovery that have begun, and their answers."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
from django.db import models

from campaign.models import Campaign, Entry, Fighter, GameRow, Roll, RulesVersion, Side, Warband
from campaign.models.addresses import row_url
from campaign.schema.values import Amendment
from recovery.models.stored_notes import notes_of
from rulesets.core import questions
from rulesets.core.game import Game
from rulesets.core.notes import Note
from rulesets.core.outcomes import Outcome
from rulesets.core.situation import Start

NOT_VOID = models.Q(void=False)


class Step(GameRow):
    """One procedure for one fighter or warband. The row exists from the first answer."""

    # SQLite would prefer an index on the campaign alone to `open_steps`.
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="+", db_index=False)
    warband = models.ForeignKey(Warband, models.PROTECT, related_name="steps")
    side = models.ForeignKey(Side, models.PROTECT, null=True, related_name="steps")
    fighter = models.ForeignKey(Fighter, models.PROTECT, null=True, related_name="steps")
    line = models.PositiveIntegerField(null=True, help_text="The key of the line that it resolves.")
    opened = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    rule = models.CharField(max_length=40)
    slot = models.TextField()
    title = models.TextField()
    day = models.PositiveIntegerField(null=True)
    briefing = models.BooleanField(default=False)

    rules_version = models.ForeignKey(
        RulesVersion, models.PROTECT, related_name="+", db_index=False
    )
    snapshot = models.JSONField(help_text="The fighter and the facts, as they were at the start.")

    done = models.BooleanField(default=False)
    chooser = models.ForeignKey(
        Warband,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Another warband, whose answer it waits for.",
    )
    moved = models.PositiveIntegerField(
        help_text="The first entry of the action that last moved it."
    )
    notes = models.JSONField(default=list, help_text="What it changed, in words.")
    memo = models.JSONField(default=dict)
    outcome = models.JSONField(null=True, default=None, help_text="What it changed, as data.")
    amendment = models.JSONField(
        null=True, default=None, help_text="A table roll that its player has asked to amend."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["side", "slot"], condition=NOT_VOID, name="one_step_a_slot"
            )
        ]
        indexes = [
            models.Index(
                fields=["campaign"], condition=NOT_VOID & models.Q(done=False), name="open_steps"
            ),
            models.Index(
                fields=["campaign"],
                condition=models.Q(amendment__isnull=False),
                name="amended_steps",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return row_url("step", self.pk)

    @property
    def question_url(self) -> str:
        if self.side_id:
            return row_url("wizard", self.side_id)
        return row_url("between_battles", self.warband_id)

    @property
    def pending_amendment(self) -> Amendment | None:
        amendment: Amendment | None = self.amendment
        return amendment if amendment and not amendment["refused"] else None

    @property
    def sentences(self) -> list[str]:
        """The text of all the step's notes."""
        return [str(note) for note in msgspec.convert(self.notes, list[Note | str])]

    def read_notes(self, game: Game, rolls: Sequence[Roll] = ()) -> list[Note]:
        """The step's notes. Give its rolls, to learn which notes only name their results."""
        gained = msgspec.convert(self.outcome or {}, Outcome).conditions
        return notes_of(self.notes, game, self.start.fighter, gained, rolls)

    def news_of(self, game: Game, roll: Roll) -> list[str]:
        """What one of the step's rolls changed, without the notes that only name its result."""
        named = {note.text for note in self.read_notes(game, [roll]) if note.names(roll.result)}
        return [change for change in roll.changed if change not in named]

    @cached_property
    def start(self) -> Start:
        """The step's snapshot. A part that a release has added since takes its default."""
        return msgspec.convert(self.snapshot, Start)


class Answer(GameRow):
    step = models.ForeignKey(Step, models.PROTECT, related_name="answers")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    position = models.PositiveIntegerField()
    question = models.TextField()
    faces = models.JSONField(default=list)
    modifier = models.SmallIntegerField(default=0)
    value = models.JSONField(null=True, default=None)
    picks = models.JSONField(default=list, help_text="The ids of the options that gave it.")
    reading = models.JSONField(null=True, default=None, help_text="What the faces were read as.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["step", "position"], condition=NOT_VOID, name="a_question_is_answered_once"
            )
        ]

    def __str__(self) -> str:
        return self.question

    @property
    def as_given(self) -> questions.Answer:
        """The answer as a plain value, for the rules."""
        reading = msgspec.convert(self.reading, questions.Reading) if self.reading else None
        return questions.Answer(
            self.question, self.faces, self.modifier, self.value, reading, self.picks
        )
