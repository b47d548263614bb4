"""One warband's challenge to another."""

from django.db import models

from campaign.models.addresses import row_url
from campaign.models.base import GameRow
from campaign.models.battles import Battle
from campaign.models.rounds import Round
from campaign.models.warbands import Territory, Warband


class Challenge(GameRow):
    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    challenger = models.ForeignKey(Warband, models.PROTECT, related_name="+", db_index=False)
    rival = models.ForeignKey(Warband, models.PROTECT, related_name="+", db_index=False)
    made = models.PositiveIntegerField(help_text="The entry that made it.")
    round = models.ForeignKey(Round, models.PROTECT, null=True, related_name="+", db_index=False)
    stake = models.ForeignKey(
        Territory, models.PROTECT, null=True, related_name="+", db_index=False
    )
    date = models.DateField(null=True, help_text="When the challenger proposes to play.")
    rescue = models.BooleanField(default=False, help_text="It is to free the rival's captives.")
    forfeits = models.BooleanField(default=False, help_text="Declining it gives up the stake.")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN.value)
    battle = models.ForeignKey(Battle, models.PROTECT, null=True, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"{self.challenger}'s challenge to {self.rival}"

    def get_absolute_url(self) -> str:
        return row_url("challenge", self.pk)

    @property
    def parties(self) -> tuple[Warband, Warband]:
        return self.challenger, self.rival

    @property
    def fought_in(self) -> Battle | None:
        """The challenge's battle, unless that was called off or deleted."""
        battle = self.battle
        return battle if battle and not (battle.called_off or battle.void) else None

    @property
    def waits(self) -> bool:
        is_live = self.state in (self.State.OPEN, self.State.ACCEPTED) and not self.fought_in
        if not is_live or any(party.disbanded for party in self.parties):
            return False
        held = self.challenger.fighters.filter(captor=self.rival_id, since__lt=self.made)
        return not self.rescue or held.exists()
