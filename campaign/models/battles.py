from django.db import models
from django.urls import reverse

from campaign.models.base import GameRow
from campaign.models.warbands import Fighter, Warband
from rulesets.core.limits import LONGEST_NAME


class Battle(GameRow):
    title = models.TextField()
    scenario = models.CharField(max_length=LONGEST_NAME, default="")
    opened = models.ForeignKey("Entry", models.PROTECT, related_name="+")
    date = models.DateField()
    day = models.PositiveIntegerField(default=0)
    briefed = models.BooleanField(default=False)
    over = models.BooleanField(default=False)
    called_off = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("battle", args=[self.pk])


class Side(GameRow):
    class State(models.TextChoices):
        INVITED = "invited"
        JOINED = "joined"
        DECLINED = "declined"
        OUTSIDE = "outside"

    class Result(models.TextChoices):
        WON = "won"
        LOST = "lost"
        DRAW = "draw"

    battle = models.ForeignKey(Battle, models.PROTECT, related_name="sides")
    warband = models.ForeignKey(Warband, models.PROTECT, related_name="sides")
    state = models.CharField(max_length=10, choices=State)
    result = models.CharField(max_length=10, choices=Result, default="")
    fled = models.BooleanField(default=False)
    proxy = models.BooleanField(default=False, help_text="Opponents may roll for it.")

    # Set once, when the report is confirmed.
    fixed = models.BooleanField(default=False)
    fit = models.JSONField(default=list, help_text="The keys of those who could be fielded.")
    before = models.JSONField(default=dict, help_text="Everyone's tracks, by key.")
    led_by = models.PositiveIntegerField(null=True, help_text="The key of its leader on the day.")
    rating = models.BigIntegerField(default=0)
    gap = models.BigIntegerField(default=0)

    finished = models.BooleanField(default=False)
    rating_after = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["warband"], condition=models.Q(finished=False), name="open_sides")
        ]

    def __str__(self) -> str:
        return self.warband.name

    def get_absolute_url(self) -> str:
        return reverse("wizard", args=[self.pk])


class Line(GameRow):
    """What the report says of a fighter. One with no line took part, and ended on their feet."""

    side = models.ForeignKey(Side, models.PROTECT, related_name="lines")
    fighter = models.ForeignKey(Fighter, models.PROTECT, related_name="lines")
    benched = models.BooleanField(default=False)
    barred = models.TextField(default="", help_text="Why the rules benched them.")
    facts = models.JSONField(default=dict)
    casualty = models.BooleanField(default=False)
    late = models.BooleanField(default=False, help_text="A casualty added after confirming.")
    resolved = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"the report on {self.fighter}"
