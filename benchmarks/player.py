"""A signed-in player at a browser. The benchmark and the drill both play through this."""

import re
from random import Random
from urllib.parse import urlencode

from benchmarks.page import Fields, Form, Page, PageError
from benchmarks.wire import HOST, Connection, Request, Response

ROLL = ("app", "one")
ROLL_THE_REST = ("app", "rest")
HTMX = {"HX-Request": "true", "HX-Target": "live", "Accept": "*/*"}


class Player:
    def __init__(self, port: int, session: str = "") -> None:
        self.connection = Connection(port)
        self.host = f"{HOST}:{port}"
        self.cookies = {"sessionid": session} if session else {}
        self.at = "/"

    async def open(self, path: str) -> Page:
        page = await self._fetch(self.request("GET", path))
        self.at = page.path
        return page

    async def refresh(self, source: str) -> Page:
        """Fetch a live page's fragment."""
        return await self._fetch(self.request("GET", source, self._htmx))

    async def submit(self, form: Form, *given: tuple[str, str]) -> Page:
        """Send a form, with these values in place of any that it has by the same names."""
        names = {name for name, _ in given}
        body = urlencode([*(each for each in form.fields if each[0] not in names), *given]).encode()
        headers = {
            **(self._htmx if "hx-post" in form.tag else {}),
            "Origin": f"http://{self.host}",
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": str(len(body)),
        }
        path = form.tag.get("action", form.page.path)
        return await self._fetch(self.request("POST", path, headers, body))

    def request(
        self, method: str, path: str, extra: dict[str, str] | None = None, body: bytes = b""
    ) -> Request:
        headers = {
            "Host": self.host,
            "User-Agent": "Mozilla/5.0 (Aftermath benchmark)",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate, br",
            "Referer": f"http://{self.host}{self.at}",
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
        }
        return Request(method, path, headers | (extra or {}), body)

    async def deliver(self, request: Request) -> Response:
        return await self.connection.exchange(request)

    @property
    def _htmx(self) -> dict[str, str]:
        return HTMX | {"HX-Current-URL": f"http://{self.host}{self.at}"}

    async def _fetch(self, request: Request) -> Page:
        response = await self.deliver(request)
        for cookie in response.cookies:
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
            if "Max-Age=0" in cookie:
                del self.cookies[name]
        if response.status == 302 and "/login/" not in response.headers["location"]:
            return await self.open(response.headers["location"])
        if response.status != 200:
            why = re.search(r"data-refusal>([^<]*)", response.text)
            raise PageError(f"{request} gave {response.status}. {why[1] if why else ''}".strip())
        return Page(request.path, response)


def next_move(wizard: Page, random: Random) -> tuple[Form, Fields] | None:
    """The wizard's form and the button to press: `ROLL` if there is one. None at the end."""
    for form in wizard.forms('id="ask-') or wizard.forms('name="finish"'):
        buttons = form.buttons
        if ROLL in buttons:
            return form, [ROLL]
        options = [each for each in buttons if each != ROLL_THE_REST]
        return form, [random.choice(options)] if options else []
    return None
