"""Long work that a page waits for. It is no part of a campaign, and is soon deleted."""

from django.conf import settings
from django.db import models


class Job(models.Model):
    """The latest run of one kind of work, for one campaign or one account. So only one can run."""

    name = models.CharField(max_length=60, primary_key=True)
    campaign = models.ForeignKey("campaign.Campaign", models.CASCADE, null=True, related_name="+")
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    asked = models.DateTimeField()
    head = models.PositiveIntegerField(default=0, help_text="The campaign's, when it was asked.")
    starts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    finished = models.BooleanField(default=False)
    result = models.TextField(default="", help_text="As JSON.")
    failure = models.TextField(default="")

    def __str__(self) -> str:
        return self.name


class Piece(models.Model):
    """Part of the file that a job was given, or has made."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of the file of {self.job_id}"
