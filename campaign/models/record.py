"""Entries, rolls and voids. Database triggers refuse to update or delete any of them."""

from datetime import datetime
from functools import cached_property
from typing import ClassVar, Self

from django.db import models

from campaign.models.addresses import row_url
from campaign.models.battles import Battle
from campaign.models.campaigns import Campaign, Member, RulesVersion
from campaign.models.door import GuardedManager, Journalled
from campaign.models.warbands import Fighter, Warband
from campaign.schema import entries
from campaign.schema.values import SPAN

RECEIPT_LENGTH = 16


class RecordRow(Journalled):
    objects: ClassVar[models.Manager[Self]] = GuardedManager()

    class Meta:
        abstract = True
        base_manager_name = "objects"


class Entry(RecordRow):
    """One change to a campaign. `body` is the truth; the other columns repeat it for queries."""

    id = models.BigIntegerField(primary_key=True)
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="+", db_index=False)
    body = models.TextField()
    hash = models.CharField(max_length=64)
    token = models.CharField(max_length=64, null=True)
    action = models.CharField(max_length=30)
    battle = models.ForeignKey(Battle, models.PROTECT, null=True, related_name="+", db_index=False)
    flagged = models.BooleanField()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(
                fields=["token"], condition=models.Q(token__isnull=False), name="a_form_counts_once"
            )
        ]
        indexes = [
            models.Index(fields=["battle", "id"], name="entries_by_battle"),
            models.Index(fields=["id"], condition=~models.Q(action="roll"), name="other_entries"),
            models.Index(fields=["action", "id"], name="entries_by_action"),
        ]

    def __str__(self) -> str:
        return self.data.text

    def get_absolute_url(self) -> str:
        return row_url("entry", self.pk)

    @property
    def number(self) -> int:
        return self.id % SPAN

    @cached_property
    def data(self) -> entries.Body:
        return entries.read(self.body)

    @property
    def at(self) -> datetime:
        return self.data.at

    @property
    def receipt(self) -> str:
        return f"{self.number}-{self.hash[:RECEIPT_LENGTH]}"


class Roll(RecordRow):
    """The audit row of a roll: its entry again, in columns."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="roll")
    at = models.DateTimeField()
    day = models.PositiveIntegerField(null=True)
    actor = models.ForeignKey(Member, models.PROTECT, related_name="+", db_index=False)
    behalf = models.BooleanField(default=False)
    warband = models.ForeignKey(
        Warband, models.PROTECT, null=True, related_name="+", db_index=False
    )
    fighter = models.ForeignKey(
        Fighter, models.PROTECT, null=True, related_name="+", db_index=False
    )
    battle = models.ForeignKey(Battle, models.PROTECT, null=True, related_name="+", db_index=False)
    step = models.PositiveIntegerField(null=True, help_text="The step's key.")
    rule = models.CharField(max_length=40, default="")
    question = models.TextField(default="")
    purpose = models.TextField()
    dice = models.CharField(max_length=20)
    sides = models.PositiveSmallIntegerField(help_text="Of each die that was thrown.")
    faces = models.JSONField()
    modifier = models.SmallIntegerField(default=0)
    modifier_reason = models.TextField(default="")
    target = models.TextField(default="")
    value = models.IntegerField()
    result = models.TextField()
    label = models.TextField()
    folded_label = models.TextField(default="", help_text="To find it by, in any letter case.")
    span = models.TextField(default="", help_text="The row that was hit, such as 34-36.")
    discarded = models.BooleanField(default=False)
    by_app = models.BooleanField()
    kept_from = models.ForeignKey(
        Entry,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="The voided roll whose dice were used again.",
    )
    table = models.CharField(max_length=40, default="", help_text="A campaign table, if any.")
    rules_version = models.ForeignKey(
        RulesVersion, models.PROTECT, null=True, related_name="+", db_index=False
    )
    odds = models.JSONField(default=list, help_text="Otherwise [result, label, span, chance].")
    changed = models.JSONField(default=list)

    class Meta:
        indexes = [
            *(
                models.Index(fields=[name, "entry"], name=f"rolls_by_{name}")
                for name in ("actor", "warband", "fighter", "battle", "rule")
            ),
            models.Index(fields=["folded_label", "entry"], name="rolls_by_folded_label"),
            # An id divided by SPAN is its campaign's.
            models.Index(models.F("entry") / SPAN, "at", "entry", name="rolls_by_time"),
            *(
                models.Index(fields=["entry"], condition=condition, name=name)
                for name, condition in {
                    "app_rolls": models.Q(by_app=True),
                    "table_rolls": models.Q(by_app=False),
                    "rolls_for_another": models.Q(behalf=True),
                }.items()
            ),
            models.Index(
                fields=["kept_from"], condition=models.Q(kept_from__isnull=False), name="kept_rolls"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.purpose}: {self.label}"

    def get_absolute_url(self) -> str:
        return row_url("entry", self.pk)

    @property
    def amend_url(self) -> str:
        return row_url("amend", self.pk)

    @property
    def number(self) -> int:
        return self.entry_id % SPAN


class Void(RecordRow):
    """The mark that an entry was rewound, and by which later entry."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="void")
    by = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    keeps_dice = models.BooleanField(help_text="The same question gets the same faces again.")

    def __str__(self) -> str:
        return f"Entry {self.entry_id % SPAN} is void"
