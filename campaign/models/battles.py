from django.db import models

from campaign.models.addresses import row_url
from campaign.models.base import GameRow
from campaign.models.campaigns import RulesVersion
from campaign.models.rounds import Round
from campaign.models.warbands import Fighter, Territory, Warband
from rulesets.core.limits import LONGEST_NAME


class Battle(GameRow):
    title = models.TextField()
    scenario = models.CharField(max_length=LONGEST_NAME, default="")
    opened = models.ForeignKey("Entry", models.PROTECT, related_name="+")
    date = models.DateField()
    round = models.ForeignKey(Round, models.PROTECT, null=True, related_name="battles")
    day = models.PositiveIntegerField(default=0)
    briefed = models.BooleanField(default=False)
    began = models.PositiveIntegerField(default=0, help_text="The entry of its first casualty.")
    over = models.BooleanField(default=False)
    called_off = models.BooleanField(default=False)
    attacker = models.PositiveIntegerField(null=True, help_text="The key of a warband.")
    doubled = models.BooleanField(default=False, help_text="Its experience counts twice.")
    rolled = models.CharField(
        max_length=20,
        default="",
        help_text="Which the dice settled: its scenario, or its attacker.",
    )
    corrected = models.BooleanField(
        default=False, help_text="Since dice were rolled, so any further roll may change others."
    )
    stake = models.ForeignKey(
        Territory, models.PROTECT, null=True, related_name="+", db_index=False
    )
    staked_by = models.PositiveIntegerField(null=True, help_text="The key of its holder, if any.")
    stake_with = models.PositiveIntegerField(
        null=True, help_text="The key of the warband that the result has left it with."
    )

    class Meta:
        indexes = [models.Index(fields=["campaign", "date", "id"], name="battles_by_date")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return row_url("battle", self.pk)


class Muster(GameRow):
    """A side's warband as it stood when the fighting ended."""

    roster = models.JSONField()
    fit = models.JSONField(default=list, help_text="The keys of those who could be fielded.")
    rules_version = models.ForeignKey(
        RulesVersion, models.PROTECT, related_name="+", db_index=False
    )
    taken = models.PositiveIntegerField(help_text="The entry that recorded it.")
    owed = models.JSONField(
        default=list, help_text="The keys of earlier sides, whose rolls will update it."
    )

    # Opponents see these two, so the rolls in `owed` leave them alone.
    rating = models.BigIntegerField(default=0)
    led_by = models.PositiveIntegerField(null=True, help_text="The key of its leader on the day.")

    def __str__(self) -> str:
        return "the muster"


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
    crew_drawn = models.BooleanField(default=False)
    other_income = models.PositiveIntegerField(default=0)
    facts = models.JSONField(default=dict, help_text="What the report says of the whole side.")
    write_up = models.TextField(default="")

    muster = models.ForeignKey(Muster, models.PROTECT, null=True, related_name="+", db_index=False)
    report_confirmed = models.BooleanField(default=False)
    rating = models.BigIntegerField(default=0)
    finished = models.BooleanField(default=False)
    rating_after = models.BigIntegerField(default=0)
    shortfall = models.BigIntegerField(
        default=0, help_text="What a correction would have taken back, had the purse held it."
    )
    shortfalls = models.JSONField(default=dict, help_text="The same, for each counter.")
    reopened = models.JSONField(
        default=dict, help_text="By slot, what each step that waits to be played again came to."
    )

    class Meta:
        indexes = [
            models.Index(fields=["warband"], condition=models.Q(finished=False), name="open_sides")
        ]

    def __str__(self) -> str:
        return self.warband.name

    def get_absolute_url(self) -> str:
        return row_url("wizard", self.pk)


class Line(GameRow):
    """The report on one fighter. A fighter with no line took part, and ended on their feet."""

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


class Conquest(GameRow):
    """A territory that a battle cost one side, once that side has confirmed it."""

    class State(models.TextChoices):
        CLAIMED = "claimed"
        CONFIRMED = "confirmed"
        DROPPED = "dropped"

    battle = models.ForeignKey(Battle, models.PROTECT, related_name="conquests")
    loser = models.ForeignKey(Warband, models.PROTECT, related_name="+", db_index=False)
    taker = models.ForeignKey(Warband, models.PROTECT, null=True, related_name="+", db_index=False)
    territory = models.ForeignKey(
        Territory,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="None until it has been rolled.",
    )
    state = models.CharField(max_length=10, choices=State, default=State.CLAIMED.value)

    def __str__(self) -> str:
        return self.in_words()

    def get_absolute_url(self) -> str:
        return row_url("conquest", self.pk)

    def in_words(self, name: str = "") -> str:
        """Say who lost what to whom. `name` is what the territory was called on the day."""
        taken = f" to {self.taker}" if self.taker else ""
        return f"{self.loser} lost {name or self.territory or 'a territory at random'}{taken}"


class TakenBargain(GameRow):
    """A bargain that was taken, named by its place so that it stands if the dice change."""

    side = models.ForeignKey(Side, models.PROTECT, related_name="+")
    slot = models.TextField()
    position = models.PositiveIntegerField()

    def __str__(self) -> str:
        return "the taking of an offer"
