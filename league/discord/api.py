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
from ssl import SSLCertVerificationError
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec
from django.conf import settings

from accounts.models import is_discord_id

ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks/"
    r"(?P<hook>(?P<id>\d+)/[\w-]{20,200})/?(?P<thread>\?thread_id=(?P<thread_id>\d+))?",
    re.ASCII | re.IGNORECASE,
)
SECONDS_TO_ANSWER = 25
USUAL_WAIT, LONGEST_WAIT = 10.0, 3600.0
LONGEST_ANSWER = 2**16
NO_PREVIEWS = 1 << 2
HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (Aftermath, 1)"}
GATEWAY_TIMEOUTS = (HTTPStatus.GATEWAY_TIMEOUT, 524)
"""Status 524 is the timeout of Cloudflare, which stands in front of Discord."""
BLOCKED_MESSAGE = {
    200000: "The server’s AutoMod blocked it.",
    240000: "Discord’s filter for harmful links blocked it.",
}
REASONS = {
    **BLOCKED_MESSAGE,
    10003: "It knows no such thread. Check the thread_id in the address.",
    50083: "The thread is archived.",
    160005: "The thread is locked.",
    220001: "The channel is a forum, so add a thread_id to the address.",
}
"""The reasons for a refusal, by the `code` in Discord's answer."""


class DeliveryResult(Enum):
    SENT = auto()
    RATE_LIMITED = auto()
    RETRY_LATER = auto()
    """The message was not posted, and may be later."""
    UNANSWERED = auto()
    """The message went out, so it may have been posted."""
    REJECTED = auto()
    """Discord will never accept this message."""
    ADDRESS_REFUSED = auto()
    """Discord accepts nothing at this address, and bans a site that goes on trying."""


@dataclass(frozen=True)
class Delivery:
    result: DeliveryResult
    trouble: str = ""
    """The problem in our own words, since an error's text may quote the secret address."""
    wait: float = 0
    """The seconds that Discord wants before the next message."""


class ErrorBody(msgspec.Struct):
    code: int = 0
    retry_after: float = USUAL_WAIT


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def secret_in(address: str) -> str | None:
    found = ADDRESS.fullmatch(address)
    if found and all(map(is_discord_id, filter(None, found.group("id", "thread_id")))):
        return found["hook"] + (found["thread"] or "")
    return None


def send(secret: str, content: str, mentions: list[str]) -> Delivery:
    """Post a message. Only the users in `mentions` are notified, whatever the content says."""
    message = {
        "content": content,
        "allowed_mentions": {"parse": [], "users": list(filter(is_discord_id, mentions))},
        "flags": NO_PREVIEWS,
    }
    # Without `wait`, a message that Discord did not save is answered like one that it did.
    url = f"{settings.DISCORD_API}/webhooks/{secret}{'&' if '?' in secret else '?'}wait=true"
    request = Request(url, msgspec.json.encode(message), HEADERS)  # noqa: S310 - the site's setting
    try:
        with build_opener(_NoRedirects).open(request, timeout=SECONDS_TO_ANSWER) as response:
            spent = response.headers["X-RateLimit-Remaining"] == "0"
            wait = _seconds(response.headers, "X-RateLimit-Reset-After") if spent else 0
            return Delivery(DeliveryResult.SENT, wait=wait)
    except HTTPError as error:
        with error:
            return _delivery_for_status(error.code, error.headers, _body_of(error))
    except URLError as error:  # urllib wraps only what goes wrong before the request is sent.
        return Delivery(DeliveryResult.RETRY_LATER, _why_unreached(error))
    except (OSError, HTTPException):
        return Delivery(
            DeliveryResult.UNANSWERED, "Discord did not answer, so it may have arrived."
        )


def _why_unreached(error: URLError) -> str:
    if isinstance(error.reason, SSLCertVerificationError):
        return (
            "Discord’s certificate could not be verified. Whoever runs this site should check its "
            "clock, its root certificates, and any proxy or Wi-Fi sign-in page."
        )
    return "Discord could not be reached. Is this site online?"


def _body_of(error: HTTPError) -> ErrorBody:
    """The JSON of an error, or the defaults if Cloudflare answered with a web page."""
    with suppress(OSError, HTTPException, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(error.read(LONGEST_ANSWER), type=ErrorBody)
    return ErrorBody()


def _delivery_for_status(status: int, headers: Message, body: ErrorBody) -> Delivery:
    coded = f"{status}, code {body.code}" if body.code else status
    reason = REASONS.get(body.code)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Delivery(
            DeliveryResult.RATE_LIMITED, wait=_seconds(headers, "Retry-After", body.retry_after)
        )
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        why = reason or "Its webhook may have been deleted."
        return Delivery(
            DeliveryResult.ADDRESS_REFUSED, f"Discord does not accept this address ({coded}). {why}"
        )
    if status == HTTPStatus.FORBIDDEN and body.code not in BLOCKED_MESSAGE:
        why = reason or "Such a block often passes."
        return Delivery(
            DeliveryResult.RETRY_LATER, f"Discord is turning this site away ({coded}). {why}"
        )
    if status in GATEWAY_TIMEOUTS:
        why = f"Discord did not answer in time ({status}), so it may have arrived."
        return Delivery(DeliveryResult.UNANSWERED, why)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Delivery(DeliveryResult.RETRY_LATER, f"Discord is having trouble ({status}).")
    if status < HTTPStatus.BAD_REQUEST:
        why = f"The answer was a redirect ({status}), which is not followed."
        return Delivery(DeliveryResult.REJECTED, why)
    return Delivery(
        DeliveryResult.REJECTED, f"Discord refused it ({coded}). {reason or ''}".strip()
    )


def _seconds(headers: Message, name: str, otherwise: float = USUAL_WAIT) -> float:
    with suppress(ValueError):
        if (seconds := float(headers.get(name, otherwise))) >= 0:
            return min(seconds, LONGEST_WAIT)
    return USUAL_WAIT
