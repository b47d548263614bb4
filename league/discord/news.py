"""What is worth posting. It is read from the journal afterwards, so no roll has anything to do."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from zlib import crc32

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as in_words
from django.utils.text import get_text_list

from campaign.journal.reading import entries_of
from campaign.models import Battle, Campaign, Entry, Post, Webhook, id_of
from campaign.queries.old_seats import present
from league.digest import digest_of, table_as_text
from league.discord.wording import Said, as_messages
from league.fixtures import open_schedule
from league.honours import champions, honours
from league.owed import reminders
from league.periods import WEEK, Week, monday_of
from league.standings import standings
from recovery.battles.listing import SIDES, grouped
from recovery.battles.summary import summarise
from recovery.wizard.loading import battle_board

Topic = Webhook.Topic
AT_THE_TABLE = timedelta(minutes=30)
"""A move that is made within this is never posted. An urgent one is posted at once."""
ENDINGS = ("finish", "join")
"""The actions with which a battle can come to be finished."""
MOST_MENTIONED = 10
MONDAY_MORNING = timedelta(hours=9)


def posts(
    hook: Webhook,
    topic: str,
    subject: str,
    said: list[Said],
    path: str,
    wait: timedelta = timedelta(),
) -> list[Post]:
    """Unsaved."""
    link, title = settings.SITE_URL and settings.SITE_URL + path, said[0].text.partition("\n")[0]
    shared = {"topic": topic, "subject": subject, "title": title, "due": timezone.now() + wait}
    return [
        Post(webhook=hook, part=part, **shared, **message._asdict())
        for part, message in enumerate(as_messages(said, link))
    ]


def save(new: Iterable[Post]) -> None:
    """Leaving out what has been posted already."""
    Post.objects.bulk_create(new, ignore_conflicts=True)


def gather(hook: Webhook) -> None:
    campaign = hook.campaign
    since = entries_of(campaign.pk).filter(
        pk__gt=id_of(campaign.pk, hook.head), pk__lte=id_of(campaign.pk, campaign.head)
    )
    week = monday_of(timezone.localdate(timezone.now() - MONDAY_MORNING, campaign.zone))
    if Topic.BATTLES in hook.topics:
        save(_battles(hook, since))
    if Topic.FIXTURES in hook.topics and (drawn := since.filter(action="round").last()):
        save(_fixtures(hook, drawn))
    if Topic.DIGEST in hook.topics:
        save(_weekly(hook, Week(campaign, week - WEEK)) if hook.week < week else ())
        if campaign.ended and (ending := since.filter(action="season").last()):
            save(_closing(hook, ending))
    earlier = hook.posts.filter(topic=Topic.MOVES)
    if campaign.archived:
        earlier.exclude(state=Post.State.SENT).delete()
    elif Topic.MOVES in hook.topics:
        save(moves := list(_moves(hook)))
        earlier.exclude(subject__in={each.subject for each in moves}).delete()
    Webhook.objects.filter(pk=hook.pk).update(head=campaign.head, week=max(week, hook.week))


def _battles(hook: Webhook, since: QuerySet[Entry]) -> Iterator[Post]:
    """Each that has finished, and again whenever an organiser has corrected it."""
    entries = since.filter(action__in=(*ENDINGS, "report", "rewind")).exclude(battle=None)
    telling = [e for e in entries.order_by("pk") if e.action in ENDINGS or "ruling" in e.data.flags]
    latest = {each.battle_id: each.number for each in telling}
    ruled = {each.battle_id for each in telling if "ruling" in each.data.flags}
    played = {each.battle: each for each in grouped(SIDES.filter(battle__in=latest))}
    for battle in Battle.with_void.filter(pk__in=latest).order_by("pk"):
        posted = hook.posts.filter(subject__startswith=f"battle:{battle.key}:").exists()
        if battle not in played or len(played[battle].sides) < 2:
            text = f"Corrected. {battle} no longer counts." * posted
        elif not played[battle].stage or (posted and battle.pk in ruled):
            summary = summarise(battle_board(hook.campaign, battle.pk))
            text = "Corrected. " * (posted or battle.pk in ruled) + summary.text
        else:
            continue
        subject, path = f"battle:{battle.key}:{latest[battle.pk]}", battle.get_absolute_url()
        yield from posts(hook, Topic.BATTLES, subject, [Said(text)], path) if text else ()


def _fixtures(hook: Webhook, drawn: Entry) -> list[Post]:
    if not (schedule := open_schedule(hook.campaign)):
        return []
    round_, ids = schedule.round, _discord_ids(hook.campaign)
    changed = "" if drawn.number == round_.opened else " has changed, and"
    by = in_words(round_.last_day, "l j F")
    said = [Said(f"{hook.campaign}: {round_}{changed} is to be played by {by}")]
    for each in schedule.fixtures:
        players = [ids[w.owner_id] for w in each.warbands if w.owner_id in ids and not each.played]
        note = " has the bye" if each.is_bye else " (played)" if each.played else ""
        said.append(Said(f"- {each}{note}", list(dict.fromkeys(players))))
    return posts(hook, Topic.FIXTURES, f"round:{drawn.number}", said, round_.get_absolute_url())


def _weekly(hook: Webhook, week: Week) -> list[Post]:
    if not (digest := digest_of(week)).news:
        return []
    path = f"{reverse('digest', args=[hook.campaign_id])}?{week.query}"
    return posts(hook, Topic.DIGEST, f"week:{week.monday}", [Said(digest.text)], path)


def _closing(hook: Webhook, ending: Entry) -> list[Post]:
    campaign = hook.campaign
    won = get_text_list([each.name for each in champions(campaign)], "and")
    lines = [
        f"{campaign} is over" + f", and {won} won it" * bool(won),
        *(f"{each.title}: {each.holders}. {each.why}." for each in honours(campaign)),
        f"\n{table_as_text(campaign, standings(campaign))}",
    ]
    path = reverse("season", args=[campaign.pk])
    return posts(hook, Topic.DIGEST, f"end:{ending.number}", list(map(Said, lines)), path)


def _moves(hook: Webhook) -> Iterator[Post]:
    campaign = hook.campaign
    members, ids = list(present(campaign.pk)), _discord_ids(campaign)
    for pk, requests in reminders(campaign).items():
        called = [member for member in members if member.pk == pk or (member.organiser and not pk)]
        names = get_text_list([member.name for member in called], "or")
        mentions = [ids[member.pk] for member in called if member.pk in ids][:MOST_MENTIONED]
        for request in requests:
            if not request.quiet:
                text = f"It is your move, {names}. {request.text}."
                # Whoever gets on with it changes the text, and that starts the wait afresh.
                subject = f"{request.kind}:{request.id}:{crc32(text.encode())}"
                wait = timedelta() if request.urgent else AT_THE_TABLE
                said = [Said(text, mentions)]
                yield from posts(hook, Topic.MOVES, subject, said, request.link, wait)


def _discord_ids(campaign: Campaign) -> dict[int | None, str]:
    given = present(campaign.pk).exclude(account__discord_id="")
    return {pk: str(id_) for pk, id_ in given.values_list("pk", "account__discord_id")}
