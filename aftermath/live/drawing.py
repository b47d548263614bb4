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
SECONDS_OF_ASKING = 60
logger = logging.getLogger(__name__)


class Drawing(NamedTuple):
    html: str | None
    reach: Reach


class Drawings:
    """The drawings of one change: those that all onlookers share, and each member's own."""

    def __init__(self) -> None:
        self._shared: dict[str, Drawing] = {}
        self._own: dict[tuple[str, int], Drawing] = {}
        self._seconds: defaultdict[int, float] = defaultdict(float)

    def of(self, screen: Screen, member: Member) -> Drawing:
        shared = self._shared.get(screen.source)
        if shared and shared.reach.is_same_for(member):
            return shared
        return self._own.get((screen.source, member.pk)) or self._new(screen, member)

    def _new(self, screen: Screen, member: Member) -> Drawing:
        if time.monotonic() < screen.asks_until or self._seconds[member.pk] > SECONDS_FOR_A_MEMBER:
            return Drawing(None, screen.reach)
        began = time.thread_time()
        drawing = _draw(member, screen.source)
        self._seconds[member.pk] += (seconds := time.thread_time() - began)
        if seconds > SECONDS_FOR_A_MEMBER:
            screen.asks_until = time.monotonic() + SECONDS_OF_ASKING
        if drawing.reach.is_same_for(member):
            self._shared[screen.source] = drawing
        else:
            self._own[screen.source, member.pk] = drawing
        return drawing


def redraw(campaign: Campaign, screens: list[Screen]) -> Iterator[tuple[Screen, Event]]:
    """Yield each screen's event as soon as it is drawn, and note what the screen then shows."""
    members, drawings = Member.objects.in_bulk({screen.member_id for screen in screens}), Drawings()
    for screen in screens:
        member = members[screen.member_id]
        member.campaign = campaign
        html, screen.reach = drawings.of(screen, member)
        screen.stamp = screen.reach.stamp(campaign)
        yield screen, {"revision": campaign.revision, "html": html}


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
