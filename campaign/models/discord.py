"""A campaign's link to a Discord channel. It belongs to this site, and not to the journal."""

from django.db import models
from django.utils import timezone

from campaign.models.campaigns import Campaign


class Webhook(models.Model):
    class Topic(models.TextChoices):
        BATTLES = "battles"
        FIXTURES = "fixtures"
        DIGEST = "digest"
        MOVES = "moves"

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    secret = models.TextField(help_text="The end of its address, with which anyone can post.")
    topics = models.JSONField(default=list)
    refusal = models.TextField(default="", help_text="Why the address is no longer used.")

    head = models.PositiveIntegerField(help_text="The last entry that was read for news.")
    week = models.DateField(help_text="The Monday of the next week to have a digest.")
    revision = models.PositiveBigIntegerField(default=0, help_text="The campaign's, at last look.")
    look_at = models.DateTimeField(default=timezone.now, help_text="Even if nothing has changed.")
    quiet_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"The webhook of campaign {self.campaign_id}"

    @property
    def held_up(self) -> bool:
        """True if posts wait because of a failure. Any other pause is Discord's rate limit."""
        return self.posts.filter(state=Post.State.WAITING).exclude(trouble="").exists()


class Post(models.Model):
    """One message. It is kept for a while after it is sent, so that it is not made again."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"
        DISCARDED = "discarded"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    topic = models.CharField(max_length=20, help_text="Empty for one that an organiser sent.")
    subject = models.CharField(max_length=100, help_text="What it is about, such as `offer:12`.")
    part = models.PositiveSmallIntegerField()
    title = models.TextField()
    content = models.TextField()
    mentions = models.JSONField(default=list)

    made = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    tries = models.PositiveIntegerField(default=0)
    trouble = models.TextField(default="")
    unanswered = models.BooleanField(default=False, help_text="So it may be in the channel.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["webhook", "subject", "part"], name="posted_once")
        ]

    def __str__(self) -> str:
        return self.title
