"""Reading forms and rolls out of a page. A full HTML parser would cost more than the server."""

import re
from dataclasses import dataclass
from html import unescape

from benchmarks.wire import Response

Tag = dict[str, str]
Fields = list[tuple[str, str]]

ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
FORM = re.compile(r"<form\b([^>]*)>(.*?)</form>", re.DOTALL)
ROLL = re.compile(r'<a class="roll[^"]*" href="/entries/(\d+)/">(.*?)</a>', re.DOTALL)
FACE = re.compile(r'class="die (?:pips-|poly">)(\d+)')


class PageError(Exception):
    """A page is not what a player would expect."""


def tags(name: str, html: str) -> list[Tag]:
    return [_attributes(found) for found in re.findall(rf"<{name}\b([^>]*)>", html)]


def _attributes(text: str) -> Tag:
    return {name: unescape(value) for name, value in ATTRIBUTE.findall(text)}


@dataclass(frozen=True)
class Form:
    tag: Tag
    html: str
    page: "Page"

    @property
    def fields(self) -> Fields:
        """What a browser would send with nothing filled in."""
        ticks = ("checkbox", "radio")
        return [
            (each["name"], each.get("value", "on" if each.get("type") in ticks else ""))
            for each in tags("(?:input|textarea)", self.html)
            if "name" in each and (each.get("type") not in ticks or "checked" in each)
        ]

    @property
    def buttons(self) -> Fields:
        """Those that have a name and can be pressed, wherever on the page they stand."""
        docked = re.findall(rf'<button [^>]*form="{self.tag.get("id")}"[^>]*>', self.page.html)
        return [
            (each["name"], each.get("value", ""))
            for each in tags("button", self.html + "".join(docked))
            if "name" in each and "disabled" not in each
        ]


@dataclass(frozen=True)
class Page:
    path: str
    response: Response

    @property
    def html(self) -> str:
        return self.response.text

    def forms(self, holding: str) -> list[Form]:
        """The forms whose HTML has this text in it."""
        return [
            Form(_attributes(found[1]), found[2], self)
            for found in FORM.finditer(self.html)
            if holding in found[0]
        ]

    def form(self, holding: str) -> Form:
        for form in self.forms(holding):
            return form
        raise PageError(f"{self.path} has no form with {holding}")

    def links(self, pattern: str) -> list[str]:
        return re.findall(rf'(?:href|src)="({pattern})["#]', self.html)

    @property
    def rolls(self) -> dict[int, list[int]]:
        """The faces on show, by the id of their entry."""
        found = ROLL.findall(self.html)
        return {int(entry): list(map(int, FACE.findall(html))) for entry, html in found}
