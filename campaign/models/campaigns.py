from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse

from campaign.models.base import GameRow
from rulesets import RULESETS
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.ruleset import Ruleset
from rulesets.house.table_data import HouseRules


class Campaign(models.Model):
    name = models.CharField(max_length=LONGEST_NAME, default="")
    ruleset = models.CharField(max_length=40, default="")
    rules_version = models.ForeignKey("RulesVersion", models.PROTECT, null=True, related_name="+")
    table_dice = models.BooleanField(default=True)
    archived = models.BooleanField(default=False)
    day = models.PositiveIntegerField(default=0)

    # The rest belongs to this site, and stays out of the journal.
    head = models.PositiveIntegerField(default=0)
    head_hash = models.CharField(max_length=64, default="")
    last_key = models.PositiveIntegerField(default=0)
    pulse = models.PositiveBigIntegerField(default=0, help_text="Rises with every write.")
    quiet_pulse = models.PositiveBigIntegerField(default=0, help_text="The last with no entry.")
    invitation = models.CharField(max_length=40, null=True, unique=True)
    public_link = models.CharField(max_length=40, null=True, unique=True)

    key = 0

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def game(self) -> Ruleset:
        return RULESETS[self.ruleset]

    @property
    def rules(self) -> HouseRules:
        return self.rules_version.read(self.game) if self.rules_version else HouseRules(self.game)

    @property
    def date(self) -> str:
        return self.game.date(self.day, self.rules)


class RulesVersion(GameRow):
    """The house rules from one change to the next. A step plays by the version that it began in."""

    settings = models.JSONField(default=dict)
    tables = models.JSONField(default=dict)

    def __str__(self) -> str:
        return "the house rules"

    def read(self, game: Ruleset) -> HouseRules:
        return self._read.setdefault(game.id, HouseRules(game, self.settings, self.tables))

    @cached_property
    def _read(self) -> dict[str, HouseRules]:
        return {}


class Member(GameRow):
    organiser = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)

    # Out of the journal, so that an account can be forgotten and a campaign can change sites.
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships"
    )
    name = models.CharField(max_length=150, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "account"], name="one_seat_each")
        ]

    def __str__(self) -> str:
        return self.name


class Notice(models.Model):
    """Something that a member has not seen yet. It is deleted once they have."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notices")
    by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    link = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.text
