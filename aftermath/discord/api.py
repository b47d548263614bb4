"""Discord's side: what a webhook's address is, and what it answers.

The address that an organiser pastes is never called. Its secret is put after Discord's own.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from enum import Enum, auto
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec
from django.conf import settings

ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks/"
    r"(?P<hook>\d{17,20}/[\w-]{20,200})/?(?P<thread>\?thread_id=\d{17,20})?",
    re.ASCII | re.IGNORECASE,
)
SECONDS_TO_ANSWER = 10
LONGEST_WAIT = 3600.0
NO_PREVIEWS = 1 << 2
HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (Aftermath, 1)"}


class Fared(Enum):
    SENT = auto()
    TOO_FAST = auto()
    NO_ANSWER = auto()
    """It may work later."""
    REJECTED = auto()
    """This message never will."""
    SHUT_OUT = auto()
    """No message will, and Discord bans a site that goes on trying."""


@dataclass(frozen=True)
class Delivery:
    fared: Fared
    trouble: str = ""
    """In our own words, since an error's may quote the address."""
    wait: float = 0
    """The seconds that Discord wants before the next message."""


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def secret_in(address: str) -> str | None:
    found = ADDRESS.fullmatch(address)
    return found["hook"] + (found["thread"] or "") if found else None


def send(secret: str, content: str, mentions: list[str]) -> Delivery:
    """Only the users in `mentions` are notified, whatever the content says."""
    message = {
        "content": content,
        "allowed_mentions": {"parse": [], "users": mentions},
        "flags": NO_PREVIEWS,
    }
    # Without `wait`, a message that Discord did not save is answered like one that it did.
    url = f"{settings.DISCORD_API}/webhooks/{secret}{'&' if '?' in secret else '?'}wait=true"
    request = Request(url, msgspec.json.encode(message), HEADERS)  # noqa: S310 - the site's setting
    try:
        with build_opener(_NoRedirects).open(request, timeout=SECONDS_TO_ANSWER) as response:
            spent = response.headers["X-RateLimit-Remaining"] == "0"
            wait = _seconds(response.headers, "X-RateLimit-Reset-After") if spent else 0
            return Delivery(Fared.SENT, wait=wait)
    except HTTPError as error:
        with error:
            return _of_status(error.code, error.headers)
    except (OSError, HTTPException):
        return Delivery(Fared.NO_ANSWER, "Discord could not be reached. Is this site online?")


def _of_status(status: int, headers: Message) -> Delivery:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Delivery(Fared.TOO_FAST, wait=_seconds(headers, "Retry-After"))
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
        why = f"Discord does not accept this address ({status}). Its webhook may have been deleted."
        return Delivery(Fared.SHUT_OUT, why)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Delivery(Fared.NO_ANSWER, f"Discord is having trouble ({status}).")
    if status < HTTPStatus.BAD_REQUEST:
        return Delivery(
            Fared.REJECTED, f"The answer was a redirect ({status}), which is not followed."
        )
    return Delivery(
        Fared.REJECTED,
        f"Discord refused it ({status}). If the channel is a forum, add a thread_id.",
    )


def _seconds(headers: Message, name: str) -> float:
    with suppress(ValueError):
        if (seconds := float(headers.get(name, ""))) >= 0:
            return min(seconds, LONGEST_WAIT)
    return SECONDS_TO_ANSWER
