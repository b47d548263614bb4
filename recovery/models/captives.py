"""Offers for captives, and the deals that come of them."""

from collections.abc import Iterable
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaign.models import Battle, Entry, Fighter, GameRow, Member, Warband, id_of


def talks_url(captor_id: int, owner_id: int) -> str:
    return reverse("talks", args=[captor_id, owner_id])


def names_of(captives: Iterable[Fighter]) -> str:
    return ", ".join(map(str, captives))


class Offer(models.Model):
    """One turn in the talks between two warbands. Talks are private, and so not in the journal.

    `owner` is whoever pays, which is a third warband where a captive is traded on.
    """

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        REPLACED = "replaced"
        CLOSED = "closed"

    captor = models.ForeignKey(Warband, models.PROTECT, related_name="+")
    owner = models.ForeignKey(Warband, models.PROTECT, related_name="+")
    from_captor = models.BooleanField()
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    made = models.DateTimeField(default=timezone.now)
    token = models.CharField(max_length=64, null=True, unique=True)

    credits = models.PositiveIntegerField()
    with_equipment = models.BooleanField(default=True)
    kit = models.JSONField(default=list, help_text="The keys of what the captives then carried.")
    goods = models.JSONField(default=list, help_text="The items and territories that are given.")
    final = models.BooleanField(default=False)
    message = models.TextField(default="")

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    why_closed = models.TextField(default="")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.sender}'s offer"

    def get_absolute_url(self) -> str:
        return talks_url(self.captor_id, self.owner_id)

    @property
    def verb(self) -> str:
        return "asks" if self.from_captor else "offers"

    @property
    def sender(self) -> Warband:
        return self.captor if self.from_captor else self.owner

    @property
    def recipient(self) -> Warband:
        return self.owner if self.from_captor else self.captor

    def terms(self, named: Iterable[Fighter], money: str) -> str:
        """Put the offer into words, given every captive whom it names."""
        ransomed, exchanged = self.by_side(named)
        return f"{self.sender} {self.verb} {self.price(exchanged, money)} for {names_of(ransomed)}"

    def price(self, exchanged: Iterable[Fighter], money: str) -> str:
        """What the owner gives, in words: captives whom it holds, goods, a sum, or all of them."""
        names = ", ".join([*map(str, exchanged), *(good["name"] for good in self.goods)])
        paid = f"{self.credits} {money}"
        return f"{names} and {paid}" if names and self.credits else names or paid

    def by_side(self, named: Iterable[Fighter]) -> tuple[list[Fighter], list[Fighter]]:
        """Part the captives into those bargained for, and the captor's who are given for them."""
        fighters = list(named)
        return (
            [fighter for fighter in fighters if fighter.warband_id != self.captor_id],
            [fighter for fighter in fighters if fighter.warband_id == self.captor_id],
        )

    @property
    def fighters(self) -> list[Fighter]:
        return [named.fighter for named in self.captives.all()]


class OfferedCaptive(models.Model):
    """A captive whom an offer would free. In an exchange, some are the captor's own fighters."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="captives")
    fighter = models.ForeignKey(Fighter, models.PROTECT, related_name="+")
    since = models.PositiveIntegerField(help_text="The capture that this is about.")

    def __str__(self) -> str:
        return self.fighter.name

    @property
    def still_held(self) -> bool:
        """True while the fighter is in the same captivity as when the offer was made."""
        return self.fighter.since == self.since and not self.fighter.void


class Deal(GameRow):
    """An agreed ransom that waits for a mission to settle it. It holds the credits meanwhile."""

    captor = models.ForeignKey(Warband, models.PROTECT, related_name="+")
    owner = models.ForeignKey(Warband, models.PROTECT, related_name="+")
    captives = models.JSONField(help_text="Their keys.")
    credits = models.PositiveIntegerField()
    with_equipment = models.BooleanField(default=True)
    battle = models.ForeignKey(Battle, models.PROTECT, null=True, related_name="deals")
    proposal = models.JSONField(
        null=True, default=None, help_text="An ending that one side has put."
    )
    proposer = models.ForeignKey(Warband, models.PROTECT, null=True, related_name="+")
    ended = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"the ransom agreed between {self.captor} and {self.owner}"

    def get_absolute_url(self) -> str:
        return talks_url(self.captor_id, self.owner_id)

    @cached_property
    def fighters(self) -> list[Fighter]:
        ids = [id_of(self.campaign_id, key) for key in self.captives]
        return list(Fighter.objects.filter(pk__in=ids).order_by("pk"))
