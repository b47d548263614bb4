"""The requests that a campaign is waiting on, and whose turn each is, whatever their kind."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import F, Q, Value
from django.utils import timezone

from campaign.journal.reading import entries_of
from campaign.models import Campaign, Member, id_of
from campaign.models.campaigns import Stamp
from campaign.queries.cache import cached
from league.requests import KINDS, Request, Turn

DEPARTED = Member.objects.filter(Q(removed=True) | Q(account=None)).values_list(
    Value(""), "pk", F("pk")
)


def owed_in(stamp: Stamp) -> list[Turn]:
    """A campaign's open turns, without their words. Every page's badge counts these."""
    now, turns = timezone.now(), cached("owed", stamp, lambda: list(_find_turns(stamp)))
    return [turn for turn in turns if (turn.starts or now) <= now]


def _find_turns(stamp: Stamp) -> Iterator[Turn]:
    """Find the open turns. One query reads every kind's rows, and the players who have left."""
    rows = (kind.rows.filter(**{kind.campaign: stamp[0]}) for kind in KINDS.values())
    found = defaultdict(list)
    for name, pk, member in DEPARTED.filter(campaign=stamp[0]).union(*rows, all=True):
        found[name].append(Turn(pk, member))
    departed = {turn.member for turn in found.pop("", [])}
    for name, turns in found.items():
        find_turns = KINDS[name].find_turns
        for turn in find_turns(stamp, [row.id for row in turns]) if find_turns else turns:
            # What waits for a player who has left goes to the organisers.
            member = None if turn.member in departed else turn.member
            yield turn._replace(member=member, kind=name, campaign_id=stamp[0])


def described(turns: list[Turn]) -> Iterator[Request]:
    """The turns' requests, once each and urgent ones first, in a query or two for each kind."""
    for name, kind in sorted(KINDS.items(), key=lambda item: not item[1].urgent):
        campaigns = {turn.id: turn.campaign_id for turn in turns if turn.kind == name}
        for request in kind.describe(set(campaigns)) if campaigns else ():
            yield request._replace(kind=name, campaign_id=campaigns[request.id], urgent=kind.urgent)


def reminders(campaign: Campaign) -> Iterator[tuple[int | None, Request]]:
    """The requests to chase, in their public words, each with the member whom it waits for."""
    turns = [turn for turn in owed_in(campaign.stamp) if KINDS[turn.kind].chased]
    members = defaultdict(set)
    for turn in turns:
        members[turn.kind, turn.id].add(turn.member)
    actions = {KINDS[turn.kind].dated_by for turn in turns} - {""}
    changed = {
        (entry.action, id_of(campaign.pk, change.key)): entry.at
        for entry in entries_of(campaign.pk).filter(action__in=actions).order_by("pk")
        for change in entry.data.changes
    }
    for request in described(turns):
        since = changed.get((KINDS[request.kind].dated_by, request.id), request.since)
        public = request._replace(text=request.public_text or request.text, since=since)
        yield from ((member, public) for member in members[request.kind, request.id])
