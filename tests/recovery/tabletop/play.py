"""Using the play screen over HTTP."""

from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from tests.cast import client_for
from tests.forms import mark_url, tap


def screen(group, who=None):
    response = client_for(who or group.owner).get(reverse("play", args=[group.latest.pk]))
    return LexborHTMLParser(response.text)


def card(group, name, who=None):
    return screen(group, who).css_first(f"#play-{group[name].pk}")


def words(node):
    return " ".join(node.text().split())


def lit(node):
    return [words(button) for button in node.css("[aria-pressed=true]")]


def stats(node):
    heads, cells = node.css(".profile th"), node.css(".profile td")
    return {head.text(): int(cell.text()) for head, cell in zip(heads, cells, strict=True)}


def send(group, name, who=None, **data):
    """One tap on a fighter's card."""
    client = client_for(who or group.player_of(group[name].warband))
    return tap(client, mark_url(group, name) + "?play", data)
