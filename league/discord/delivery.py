"""Posting, in the background. An unanswered post is sent once more, so it may arrive twice."""

from datetime import timedelta

from django.db.models import F, Min, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django_tasks import task

from campaign.models import Post, Webhook
from campaign.services.news import tell_organisers
from league.discord import api
from league.discord.api import DeliveryResult
from league.discord.news import gather

QUEUE = "discord"
LONGEST_REST = timedelta(minutes=10)
FIRST_RETRY = timedelta(seconds=10)
IN_FLIGHT = timedelta(minutes=1)
GIVEN_UP_AFTER = timedelta(days=7)
KEPT_FOR = timedelta(days=30)
HELD_UP = "Discord did not answer an earlier post."
MOST_AT_ONCE = 10
"""The posts sent for one campaign before the others have their turn."""


def look_for_news() -> None:
    """Queue each webhook that is due or whose campaign changed. This runs every few seconds."""
    now = timezone.now()
    changed = Webhook.objects.filter(~Q(revision=F("campaign__revision")) | Q(look_at__lte=now))
    for pk, look_at, revision in changed.values_list("pk", "look_at", "campaign__revision"):
        # Only one machine's worker wins this.
        unclaimed = Webhook.objects.filter(pk=pk, look_at=look_at)
        if unclaimed.update(revision=revision, look_at=now + LONGEST_REST):
            catch_up.enqueue(pk)


@task(queue_name=QUEUE)
def catch_up(webhook_id: int) -> None:
    rows = Webhook.objects.filter(pk=webhook_id)
    for hook in rows.select_related("campaign__rules_version"):
        gather(hook)
        _expire_old_posts(hook)
        for _ in range(MOST_AT_ONCE):
            if not _send_next(rows):
                break
        if due := _waiting(hook).aggregate(due=Min("due"))["due"]:
            for quiet_until in rows.filter(refusal="").values_list("quiet_until", flat=True):
                then = max(due, quiet_until)
                rows.filter(look_at__gt=then).update(look_at=then)


def _waiting(hook: Webhook) -> QuerySet[Post]:
    return hook.posts.filter(state=Post.State.WAITING)


def _expire_old_posts(hook: Webhook) -> None:
    now = timezone.now()
    hook.posts.exclude(topic=Webhook.Topic.MOVES).filter(made__lt=now - KEPT_FOR).delete()
    stale = _waiting(hook).filter(made__lt=now - GIVEN_UP_AFTER)
    stale.update(state=Post.State.FAILED, trouble="It could not be sent for a week.")
    if hook.refusal:
        _waiting(hook).filter(due__lte=now).update(trouble=hook.refusal)


def _send_next(rows: QuerySet[Webhook]) -> bool:
    now = timezone.now()
    if not (hook := rows.filter(refusal="", quiet_until__lte=now).first()):
        return False
    ready = _waiting(hook).filter(due__lte=now)
    post = ready.order_by("pk").first()
    if not (post and ready.filter(pk=post.pk).update(due=now + IN_FLIGHT)):
        return False
    _record(hook, post, api.send(hook.secret, post.content, post.mentions))
    return True


def _record(hook: Webhook, post: Post, delivery: api.Delivery) -> None:
    row, wait = hook.posts.filter(pk=post.pk), timedelta(seconds=delivery.wait)
    row.update(due=post.due, trouble=delivery.trouble)
    match delivery.result:
        case DeliveryResult.SENT:
            row.update(state=Post.State.SENT, content="", mentions=[])
        case DeliveryResult.REJECTED:
            row.update(state=Post.State.FAILED)
        case DeliveryResult.UNANSWERED if post.unanswered:
            trouble = f"{delivery.trouble} Look in the channel before you try it again."
            row.update(state=Post.State.FAILED, trouble=trouble)
        case DeliveryResult.UNANSWERED | DeliveryResult.RETRY_LATER:
            unanswered = post.unanswered or delivery.result is DeliveryResult.UNANSWERED
            row.update(tries=post.tries + 1, unanswered=unanswered)
            wait = min(FIRST_RETRY * 2 ** min(post.tries, 10), LONGEST_REST)
    # An organiser may have pasted another address meanwhile.
    same = Webhook.objects.filter(pk=hook.pk, secret=hook.secret)
    same.update(quiet_until=timezone.now() + wait)
    if delivery.result not in (DeliveryResult.SENT, DeliveryResult.REJECTED):
        behind = _waiting(hook).filter(due__lte=timezone.now()).exclude(pk=post.pk)
        behind.update(
            trouble=HELD_UP if delivery.result is DeliveryResult.UNANSWERED else delivery.trouble
        )
    if delivery.result is DeliveryResult.ADDRESS_REFUSED and same.update(refusal=delivery.trouble):
        text = "Discord no longer accepts posts. Paste a new webhook address"
        tell_organisers(hook.campaign_id, text, reverse("discord", args=[hook.campaign_id]))
