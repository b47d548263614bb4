"""Each visitor has one request worked on at a time, so that nobody can take all the threads."""

from threading import Lock
from weakref import WeakValueDictionary

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from aftermath.server.middleware import Handler

CAN_WAIT = "aftermath.can_wait"
"""The key in `request.META` that marks a request which the handler can retry."""


class Deferred(HttpResponse):
    """Tells the handler to retry a request once its visitor is free. No browser sees it."""

    def __init__(self, visitor: object) -> None:
        super().__init__()
        self.visitor = visitor


def take_turns(get_response: Handler) -> Handler:
    turns: WeakValueDictionary[object, Lock] = WeakValueDictionary()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if CAN_WAIT not in request.META:
            return get_response(request)
        visitor = request.user.pk or request.META["REMOTE_ADDR"]
        if not (turn := turns.setdefault(visitor, Lock())).acquire(blocking=False):
            return Deferred(visitor)
        try:
            return get_response(request)
        finally:
            turn.release()

    return middleware
