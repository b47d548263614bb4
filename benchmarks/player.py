"""A signed-in player at a browser. The benchmark and the drill both play through this."""

import asyncio
import re
import time
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

import aiohttp
import uvloop

from benchmarks.databases import HOST
from benchmarks.page import Fields, Form, Page, PageError

Result = TypeVar("Result")

ROLL = ("app", "one")
ROLL_THE_REST = ("app", "rest")
HTMX = {"HX-Request": "true", "HX-Target": "live"}
SCRIPT = re.compile(rb'"X-Script": "([^"]+)"')
NO_RESPONSE = (aiohttp.ClientError, TimeoutError)
"""The errors that a request raises when no whole response comes."""
TIMEOUT = aiohttp.ClientTimeout(sock_read=60)

_browsers: list[aiohttp.ClientSession] = []


def run(play: Awaitable[Result]) -> Result:
    """Run a coroutine that uses players, and then close their browsers."""

    async def main() -> Result:
        try:
            return await play
        finally:
            await asyncio.gather(*(browser.close() for browser in _browsers))
            _browsers.clear()

    return uvloop.run(main())


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    fields: Fields | aiohttp.FormData | None = None

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


class Player:
    def __init__(self, port: int, session: str = "") -> None:
        self.port, self.session = port, session
        self._script = ""
        site = f"http://{HOST}:{port}"
        self.browser = aiohttp.ClientSession(
            site,
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # Accepts cookies from an IP address.
            cookies={"sessionid": session} if session else {},
            headers={"Origin": site},
            timeout=TIMEOUT,
        )
        _browsers.append(self.browser)

    async def open(self, path: str) -> Page:
        return await self._fetch(Request("GET", path))

    async def refresh(self, source: str) -> Page:
        """Fetch a live page's fragment."""
        return await self._fetch(Request("GET", source, HTMX))

    async def submit(self, form: Form, *given: tuple[str, str]) -> Page:
        """Send a form, with these values in place of any that it has by the same names."""
        return await self._fetch(_post_request(form, given))

    async def send(self, form: Form, *given: tuple[str, str]) -> Page:
        """Submit a form without going on to the page that it leads to."""
        request = _post_request(form, given)
        page = await self.deliver(request)
        if page.status != 302:
            why = "".join(error.text() for error in page.tree.css(".errorlist, [data-refusal]"))
            raise PageError(f"{request} gave {page.status}. {why}".strip())
        return page

    async def upload(self, form: Form, file: bytes) -> Page:
        data = aiohttp.FormData(form.fields)
        data.add_field("file", file, filename="upload")
        return await self._fetch(Request("POST", form.action, {}, data))

    async def deliver(self, request: Request) -> Page:
        """Make one request. The drill's players override this to meet faults on the way."""
        return await self.exchange(request)

    async def exchange(self, request: Request) -> Page:
        script = {"X-Script": self._script} if "HX-Request" in request.headers else {}
        began = time.perf_counter()
        async with self.browser.request(
            request.method,
            request.path,
            headers=request.headers | script,
            data=request.fields,
            allow_redirects=False,
        ) as response:
            body = await response.read()
        seconds = time.perf_counter() - began
        if not script and (named := SCRIPT.search(body)):
            self._script = named[1].decode()
        return Page(request.path, response.status, response.headers, body, seconds)

    async def _fetch(self, request: Request) -> Page:
        page = await self.deliver(request)
        if page.status == 302 and "/login/" not in page.headers["Location"]:
            return await self.open(page.headers["Location"])
        if page.status != 200:
            why = "".join(refusal.text() for refusal in page.tree.css("[data-refusal]"))
            raise PageError(f"{request} gave {page.status}. {why}".strip())
        if "HX-Refresh" in page.headers:
            raise PageError(f"{request} was taken for a request from an outdated page")
        return page


def _post_request(form: Form, given: Sequence[tuple[str, str]]) -> Request:
    names = {name for name, _ in given}
    fields = [*((name, value) for name, value in form.fields if name not in names), *given]
    return Request("POST", form.action, HTMX if "hx-post" in form.node.attrs else {}, fields)


def next_move(wizard: Page, random: Random) -> tuple[Form, Fields] | None:
    """The wizard's form and the button to press: `ROLL` if there is one. None at the end."""
    for form in wizard.forms("[id^=ask-]") or wizard.forms(":has([name=finish])"):
        buttons = form.buttons
        if ROLL in buttons:
            return form, [ROLL]
        options = [button for button in buttons if button != ROLL_THE_REST]
        return form, [random.choice(options)] if options else []
    return None
