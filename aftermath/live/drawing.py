"""Draws a change once for each page and role, with the views that a reload would run."""

import logging
import secrets
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.urls import resolve

from aftermath.live.screens import Event, Screen
from campaign.models import Campaign, Member
from campaign.views.live import Reach, Redraw

CSRF_STAND_IN = secrets.token_hex(32)
"""Each stream puts its own browser's token in the place of this."""
SECONDS_FOR_A_MEMBER = 0.25
"""The processor time that one change may take to draw for one member. Their other pages ask."""
logger = logging.getLogger(__name__)


class Drawing(NamedTuple):
    html: str | None
    reach: Reach


def redraw(campaign: Campaign, screens: list[Screen]) -> Iterator[tuple[Screen, Event]]:
    """Yield each screen's event as soon as it is drawn, and note what the screen then shows."""
    members = Member.objects.in_bulk({screen.member_id for screen in screens})
    drawings: dict[tuple[str, int | None], Drawing] = {}
    spent: defaultdict[int, float] = defaultdict(float)
    for screen in screens:
        member, source = members[screen.member_id], screen.source
        member.campaign = campaign
        shared = drawings.get((source, None))
        if shared and shared.reach.is_same_for(member):
            drawing = shared
        elif (source, member.pk) in drawings:
            drawing = drawings[source, member.pk]
        elif screen.asks or spent[member.pk] > SECONDS_FOR_A_MEMBER:
            drawing = Drawing(None, Reach())
        else:
            began = time.thread_time()
            drawing = _draw(member, source)
            spent[member.pk] += (seconds := time.thread_time() - began)
            screen.asks = seconds > SECONDS_FOR_A_MEMBER
            drawings[source, None if drawing.reach.is_same_for(member) else member.pk] = drawing
        screen.reach, screen.stamp = drawing.reach, drawing.reach.stamp(campaign)
        yield screen, {"revision": campaign.revision, "html": drawing.html}


def _draw(member: Member, source: str) -> Drawing:
    """Draw a page's live part. If that fails, the page asks for itself and so learns why."""
    request = Redraw(member, source, CSRF_STAND_IN)
    try:
        view, args, kwargs = resolve(request.path)
        response = view(request, *args, **kwargs)
        if response.status_code == 200:
            return Drawing(response.text, request.reach)
    except (Http404, PermissionDenied):
        pass
    except Exception:
        logger.exception("A live page could not be drawn")
    return Drawing(None, Reach())
