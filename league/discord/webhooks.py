"""An organiser's Discord actions. The journal never says which channel."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.urls import reverse
from django.utils import timezone

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Post, Webhook
from league.discord import news
from league.discord.wording import Passage
from league.periods import monday_of


def link(
    *, actor: Actor, secret: str | None, topics: list[str], untouched: Collection[str] = ()
) -> None:
    """Link a channel, to post what happens from now on. With no `secret`, the address stays.

    The `untouched` topics stay as they are, so that an old page cannot undo a newer choice.
    """
    with writing(actor, even_if_archived=True) as journal:
        journal.may.administer().require()
        campaign = journal.campaign
        if secret:
            Webhook.objects.update_or_create(
                campaign=campaign,
                defaults={"secret": secret, "refusal": "", "quiet_until": timezone.now()},
                create_defaults={
                    "secret": secret,
                    "topics": topics,
                    "head": campaign.head,
                    "week": monday_of(campaign.today),
                },
            )
            with journal.entry("campaign", "Linked the campaign to a Discord channel") as entry:
                entry.body.noted = True
                entry.retract(reverse("discord", args=[campaign.pk]))
        hook = _linked(campaign.pk)
        topics = [
            topic
            for topic in Webhook.Topic.values
            if topic in (hook.topics if topic in untouched else topics)
        ]
        Webhook.objects.filter(pk=hook.pk).update(topics=topics)
        hook.posts.exclude(state=Post.State.SENT).exclude(topic__in=["", *topics]).delete()


def unlink(*, actor: Actor) -> None:
    with writing(actor, even_if_archived=True) as journal:
        journal.may.administer().require()
        with journal.entry("campaign", "Stopped posting to Discord") as entry:
            entry.body.noted = bool(Webhook.objects.filter(campaign=journal.campaign).delete()[0])


def post(*, actor: Actor, text: str, path: str) -> None:
    """Queue an organiser's post. A second tap on the same form posts nothing more."""
    with _own_webhook(actor) as hook:
        subject = f"sent:{actor.token or secrets.token_hex()}"
        news.save(news.posts(hook, "", subject, [Passage(text)], path))


def try_again(*, actor: Actor) -> None:
    with _own_webhook(actor) as hook:
        undelivered = hook.posts.exclude(state=Post.State.SENT).exclude(trouble="")
        undelivered.update(state=Post.State.WAITING, made=timezone.now(), tries=0, trouble="")


def discard_undelivered(*, actor: Actor) -> None:
    """Mark undelivered posts as discarded. A deleted reminder would be posted afresh."""
    with _own_webhook(actor) as hook:
        hook.posts.exclude(trouble="").update(state=Post.State.DISCARDED, trouble="", content="")


@contextmanager
def _own_webhook(actor: Actor) -> Iterator[Webhook]:
    """Yield an organiser's webhook, ending any pause after a failure so that it posts at once."""
    with writing(actor, even_if_archived=True) as journal:
        journal.may.administer().require()
        hook = _linked(journal.campaign.pk)
        if hook.held_up:
            Webhook.objects.filter(pk=hook.pk).update(quiet_until=timezone.now())
        yield hook


def _linked(campaign_id: int) -> Webhook:
    for hook in Webhook.objects.filter(campaign=campaign_id):
        return hook
    raise Refused("First paste the address of a webhook.")
