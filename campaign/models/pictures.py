from django.db import models

from campaign.models.campaigns import Campaign


class Picture(models.Model):
    """A fighter's photo or a warband's emblem. It is outside the journal, so it can be removed."""

    id = models.BigIntegerField(primary_key=True, help_text="That of its fighter or warband.")
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=16, help_text="In its address, so that it can be cached.")
    size = models.PositiveIntegerField(help_text="Of `large`, which is what an export holds.")
    large = models.BinaryField()
    small = models.BinaryField()

    def __str__(self) -> str:
        return f"The picture of {self.pk}"
