"""Each visitor has one request worked on at a time, so that nobody can take all the threads."""

import asyncio
from concurrent.futures import Executor
from importlib import import_module
from weakref import WeakValueDictionary

from cachetools import TTLCache
from django.conf import settings
from django.contrib.auth import get_user
from django.db import Error, close_old_connections
from django.http import HttpRequest, parse_cookie

from aftermath.server.gateway import Environ

SESSIONS_REMEMBERED = 10_000
SECONDS_REMEMBERED = 300


class Turns:
    """A lock for each account, and for each address that is not signed in.

    A remembered session only chooses the lock. Django still checks it on every request.
    """

    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self._accounts: TTLCache[str, int] = TTLCache(SESSIONS_REMEMBERED, SECONDS_REMEMBERED)

    async def turn_of(self, environ: Environ) -> asyncio.Lock:
        """The lock that a request must hold while it is worked on."""
        address = environ["REMOTE_ADDR"]
        session = parse_cookie(environ.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
        if not session:
            return self._lock(address)
        return self._lock(self._accounts.get(session) or await self._look_up(session, address))

    async def _look_up(self, session: str, address: str) -> int | str:
        """A session's account, or else the address. Made-up sessions get one thread at most."""
        async with self._lock(("look-up", address)):
            if account := self._accounts.get(session):
                return account
            loop = asyncio.get_running_loop()
            if account := await loop.run_in_executor(self._threads, _account_of, session):
                self._accounts[session] = account
            return account or address

    def _lock(self, visitor: object) -> asyncio.Lock:
        return self._locks.setdefault(visitor, asyncio.Lock())


def _account_of(session: str) -> int | None:
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session)
    try:
        return get_user(request).pk
    except Error:
        return None  # The page will meet the same trouble, and report it.
    finally:
        close_old_connections()
