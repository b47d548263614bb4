"""The requests that a campaign is waiting on, and whose turn each is, whatever their kind."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from campaign.journal.reading import entries_of
from campaign.models import Campaign, Member, id_of
from campaign.models.campaigns import Stamp
from campaign.queries.cache import cached_for_all
from campaign.queries.compiled import CompiledQuery
from league.requests import KINDS, Request, Turn

DEPARTED = Member.objects.filter(Q(removed=True) | Q(account=None)).values_list(
    Value(""), "pk", F("pk"), "campaign"
)


def owed_in(stamps: Collection[Stamp]) -> dict[int, list[Turn]]:
    """The open turns, without their words, by campaign id. Every page's badge counts these."""
    now = timezone.now()
    return {
        campaign_id: [turn for turn in turns if (turn.starts or now) <= now]
        for campaign_id, turns in cached_for_all("owed", stamps, _find_turns).items()
    }


@cache
def _open_rows(names: tuple[str, ...]) -> CompiledQuery:
    """One query for the open rows of these kinds, and for the players who have left."""

    def build(campaign_ids: list[int]) -> QuerySet[Any, Any]:
        kinds = (KINDS[name] for name in names)
        rows = (kind.rows.filter(**{f"{kind.campaign}__in": campaign_ids}) for kind in kinds)
        return DEPARTED.filter(campaign__in=campaign_ids).union(*rows, all=True)

    return CompiledQuery(build)


def _find_turns(stamps: list[Stamp]) -> dict[int, list[Turn]]:
    turns: dict[int, list[Turn]] = {stamp[0]: [] for stamp in stamps}
    found: defaultdict[str, list[Turn]] = defaultdict(list)
    for name, pk, member, campaign_id in _open_rows(tuple(KINDS))(turns.keys()):
        found[name].append(Turn(pk, member, campaign_id=campaign_id))
    departed = {turn.member for turn in found.pop("", [])}
    stamp_of = {stamp[0]: stamp for stamp in stamps}
    for name, rows in found.items():
        find_turns = KINDS[name].find_turns
        open_rows = {row.id: stamp_of[row.campaign_id] for row in rows}
        for turn in find_turns(open_rows) if find_turns else rows:
            # What waits for a player who has left goes to the organisers.
            member = None if turn.member in departed else turn.member
            campaign_id = turn.campaign_id or open_rows[turn.id][0]
            turns[campaign_id].append(
                turn._replace(member=member, kind=name, campaign_id=campaign_id)
            )
    return turns


def described(turns: list[Turn]) -> Iterator[Request]:
    """The turns' requests, once each and urgent ones first, in a query or two for each kind."""
    for name, kind in sorted(KINDS.items(), key=lambda item: not item[1].urgent):
        campaigns = {turn.id: turn.campaign_id for turn in turns if turn.kind == name}
        for request in kind.describe(set(campaigns)) if campaigns else ():
            yield request._replace(kind=name, campaign_id=campaigns[request.id], urgent=kind.urgent)


def reminders(campaign: Campaign) -> Iterator[tuple[int | None, Request]]:
    """The requests to chase, in their public words, each with the member whom it waits for."""
    turns = [turn for turn in owed_in([campaign.stamp])[campaign.pk] if KINDS[turn.kind].chased]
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
