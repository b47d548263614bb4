from django.db import models

from campaign.models import Battle


class MarkerTap(models.Model):
    """One change to a marker, such as pinned. No journal holds it, and it goes with the game."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="+")
    fighter = models.PositiveIntegerField(help_text="The fighter's key.")
    name = models.CharField(max_length=60)
    count = models.PositiveSmallIntegerField(help_text="What the tap left the marker at.")
    token = models.CharField(max_length=64, null=True)

    def __str__(self) -> str:
        return f"{self.name}: {self.count}"
