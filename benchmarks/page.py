"""A page as it arrived, and the forms and rolls on it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

Fields = list[tuple[str, str]]


class PageError(Exception):
    """A page is not what a player would expect."""


def _pairs(nodes: list[LexborNode], default: str = "") -> Fields:
    """Each node's name and value. Only a missing value, not an empty one, gets `default`."""
    return [(tag.attrs["name"] or "", tag.attributes.get("value", default) or "") for tag in nodes]


@dataclass(frozen=True)
class Form:
    node: LexborNode
    page: "Page"

    @property
    def action(self) -> str:
        return self.node.attrs.get("action") or self.page.path

    @property
    def fields(self) -> Fields:
        """The fields that a browser would send with nothing filled in."""
        typed = self.node.css("input[name]:not([type=checkbox], [type=radio], [type=file])")
        texts = [(box.attrs["name"] or "", box.text()) for box in self.node.css("textarea[name]")]
        picked = [
            (select.attrs["name"] or "", option.attrs.get("value") or "")
            for select in self.node.css("select[name]")
            for option in select.css("[selected]")
        ]
        return _pairs(typed) + texts + picked + _pairs(self.node.css("input[name][checked]"), "on")

    @property
    def buttons(self) -> Fields:
        """The form's named and enabled buttons, wherever on the page they stand."""
        button = "button[name]:not([disabled])"
        docked = self.page.tree.css(f'{button}[form="{self.node.id}"]')
        return _pairs(self.node.css(button) + docked)


@dataclass(frozen=True)
class Page:
    path: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    seconds: float

    @property
    def html(self) -> str:
        return self.body.decode()

    @cached_property
    def tree(self) -> LexborHTMLParser:
        return LexborHTMLParser(self.body)

    @property
    def revision(self) -> int:
        return int(self.headers["X-Revision"])

    @property
    def queries(self) -> int:
        """The queries behind a page from a counting server."""
        return int(self.headers["X-Queries"])

    @property
    def size(self) -> int:
        """The bytes in the page's headers and its compressed body."""
        head = sum(len(f"{name}: {value}\r\n") for name, value in self.headers.items())
        return head + int(self.headers["Content-Length"])

    def forms(self, selector: str) -> list[Form]:
        return [Form(node, self) for node in self.tree.css(f"form{selector}")]

    def form(self, selector: str) -> Form:
        if forms := self.forms(selector):
            return forms[0]
        raise PageError(f"{self.path} has no form{selector}")

    def links(self, pattern: str) -> list[str]:
        nodes = self.tree.css("[href], [src]")
        found = (node.attrs.get("href") or node.attrs.get("src") for node in nodes)
        return [link for link in found if link and re.fullmatch(pattern, link)]

    @property
    def rolls(self) -> dict[int, list[int]]:
        """The faces on show, by the id of their entry."""
        return {
            int((roll.attrs["href"] or "").split("/")[2]): [
                int(die.attrs.get("aria-label") or die.text()) for die in roll.css(".die")
            ]
            for roll in self.tree.css("a.roll")
        }
