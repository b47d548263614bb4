"""What a live page tells its stream: where it is drawn from, and which changes can show on it."""

from collections.abc import Collection
from typing import NamedTuple

from django.core.signing import Signer
from django.http import HttpRequest, QueryDict
from django.templatetags.static import static

from campaign.models import Campaign, Member
from campaign.models.addresses import row_url


class Reach(NamedTuple):
    """What a live page depends on. None is everything, and everyone."""

    keys: Collection[int] | None = None
    """The keys of the parts of the campaign that it shows."""
    players: Collection[int | None] | None = None
    """The ids of the members, besides organisers, who see it in a way of their own."""

    def stamp(self, campaign: Campaign) -> str:
        """A stamp that changes whenever the page may have."""
        return str(campaign.revision) if self.keys is None else campaign.stamp_of(self.keys)

    def is_same_for(self, member: Member) -> bool:
        """True if the member sees the page as any onlooker does."""
        return not (self.players is None or member.organiser or member.pk in self.players)


class Ticket(NamedTuple):
    """A live page as it was drawn. It is signed, so a stream draws no other kind of page."""

    source: str
    keys: list[int] | None
    stamp: str

    def signed(self, campaign: Campaign) -> str:
        return _signer(campaign).sign_object(self, compress=True)

    @classmethod
    def read(cls, campaign: Campaign, signed: str) -> "Ticket":
        """Raises BadSignature, also for a page that has been open since before an upgrade."""
        return cls(*_signer(campaign).unsign_object(signed))


def stream_url(campaign: Campaign, source: str, reach: Reach) -> str:
    """The address of the stream for a page that has just been drawn from `source`."""
    ticket = Ticket(
        source, None if reach.keys is None else sorted(reach.keys), reach.stamp(campaign)
    )
    return f"{row_url('live', campaign.pk)}?page={ticket.signed(campaign)}"


def _signer(campaign: Campaign) -> Signer:
    return Signer(salt=f"live:{campaign.pk}:{static('live.js')}")


class Redraw(HttpRequest):
    """The request with which a stream draws a live page again, for a member whom it has checked."""

    htmx = True

    def __init__(self, member: Member, source: str, csrf_token: str) -> None:
        super().__init__()
        self.method, self.member, self.csrf_token = "GET", member, csrf_token
        self.path, _, query = source.partition("?")
        self.path_info, self.GET, self.META["QUERY_STRING"] = self.path, QueryDict(query), query
        self.reach = Reach()
        """Set by the page, as it is drawn."""
