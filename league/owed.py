"""Which requests a campaign is waiting on, and from whom, whatever their kind."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from django.db.models import F, Q, Value
from django.utils import timezone

from campaign.journal.reading import entries_of
from campaign.models import Campaign, Member, id_of
from campaign.models.campaigns import Stamp
from campaign.queries.cache import cached
from league.requests import KINDS, Request, Turn

Owed = tuple[str, int, Turn]
"""A kind's name, a campaign's id, and whose turn it is."""

DEPARTED = Member.objects.filter(Q(removed=True) | Q(account=None)).values_list(
    Value(""), "pk", F("pk")
)


def owed_in(stamp: Stamp) -> list[Owed]:
    """A campaign's open turns, without their words. Every page's badge counts these."""
    now, turns = timezone.now(), cached("owed", stamp, partial(_find_turns, stamp))
    return [(name, stamp[0], turn) for name, turn in turns if (turn.starts or now) <= now]


def _find_turns(stamp: Stamp) -> list[tuple[str, Turn]]:
    """One query finds the rows of every kind, and the players who have left."""
    rows = (kind.rows.filter(**{kind.campaign: stamp[0]}) for kind in KINDS.values())
    found = defaultdict(list)
    for name, pk, member in DEPARTED.filter(campaign=stamp[0]).union(*rows, all=True):
        found[name].append(Turn(pk, member))
    departed = {turn.member for turn in found.pop("", [])}
    for name, turns in found.items():
        if find_turns := KINDS[name].find_turns:
            turns[:] = find_turns(stamp, [turn.id for turn in turns])
    # What waits for a player who has left goes to the organisers.
    return [
        (name, turn._replace(member=None) if turn.member in departed else turn)
        for name, turns in found.items()
        for turn in turns
    ]


def described(owed: list[Owed]) -> Iterator[Request]:
    """Each request once, urgent ones first, in a few queries for each kind."""
    for name, kind in sorted(KINDS.items(), key=lambda item: not item[1].urgent):
        campaigns = {turn.id: campaign for kind_name, campaign, turn in owed if kind_name == name}
        for request in kind.describe(set(campaigns)) if campaigns else ():
            yield request._replace(kind=name, campaign_id=campaigns[request.id], urgent=kind.urgent)


def reminders(campaign: Campaign) -> dict[int | None, list[Request]]:
    """The requests to chase, in their public words, by member's id or None for the organisers."""
    owed = [(name, pk, turn) for name, pk, turn in owed_in(campaign.stamp) if KINDS[name].chased]
    members = defaultdict(set)
    for name, _, turn in owed:
        members[name, turn.id].add(turn.member)
    actions = {KINDS[name].dated_by for name, _ in members} - {""}
    changed = {
        (entry.action, id_of(campaign.pk, change.key)): entry.at
        for entry in entries_of(campaign.pk).filter(action__in=actions).order_by("pk")
        for change in entry.data.changes
    }
    found = defaultdict(list)
    for request in described(owed):
        since = changed.get((KINDS[request.kind].dated_by, request.id), request.since)
        public = request._replace(text=request.public_text or request.text, since=since)
        for member in members[request.kind, request.id]:
            found[member].append(public)
    return dict(found)
