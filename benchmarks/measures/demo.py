"""Every kind of page in the demo, and the common actions, for the organiser and for a player."""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from benchmarks.bench import Benches
from benchmarks.page import Page, PageError
from benchmarks.player import Player, Request
from benchmarks.sites import DEMO_PASSWORD, Server
from benchmarks.table import Row, compare_times, milliseconds
from benchmarks.turns import serving
from campaign.schema.values import SPAN

TIMES = 3
SLOWER = 1.2
"""The ratio above which a page is listed as having become slower."""
LISTED, SUSPECTS, RETIMED = 5, 20, 5
HUBS = ("/warbands/N/", "/battles/N/")
"""Links are taken from every page of these shapes, since they depend on its owner and state."""
ACTIONS = {
    "/campaigns/N/rolls/new/": {"label": ""},
    "/campaigns/N/settings/": {"name": ""},
    "/warbands/N/purse/": {"amount": "1", "reason": ""},
    "/warbands/N/edit/": {"name": ""},
    "/warbands/N/hire/typed/": {"name": "", "cost": "1", "reason": ""},
    "/warbands/N/buy/other/?for": {"name": "", "cost": "1", "reason": ""},
}
"""What is typed into the form on each of these pages. A blank stands for new text each time."""


class Kind(NamedTuple):
    """What a request is, in terms that are the same for both checkouts."""

    method: str
    account: str
    campaign: int
    """Counted from the top of the list, since a checkout with a further game has other ids."""
    shape: str


@dataclass
class Visit:
    player: Player
    path: str
    times: list[float] = field(default_factory=list)


Visits = dict[Kind, Visit]


async def demo(benches: Benches) -> list[Row]:
    with serving(benches, "demo") as servers:
        before, now = sides = await asyncio.gather(*map(_crawl, servers))
        await _time(sides, before | now, benches.tree.size.samples // 25 + 1)
        # The worst of many short trials is partly luck, so the suspects are timed afresh.
        suspects = {*_slowest(before), *_slowest(now), *_slower(before, now)[:SUSPECTS]}
        await _time(sides, suspects, min(RETIMED, benches.tree.size.samples // 2))
    (earlier, earlier_text), (times, text) = (_spread(side, suspects) for side in sides)
    what = f"The demo's slowest page or action, against its median page ({len(now)} kinds)"
    rows = [Row(what, f"{TIMES} ×", text, times <= TIMES, earlier_text, f"{times / earlier:.2f}")]
    retimed = {kind: visit for kind, visit in now.items() if kind in suspects}
    for title, kinds in {"Slowest": _slowest(retimed), "Slower": _slower(before, retimed)}.items():
        for kind in kinds:
            what = f"{title}: `{kind.method} {now[kind].path}` as {kind.account}"
            seconds = [median(side[kind].times) for side in sides if kind in side]
            new = Row(what, "", milliseconds(seconds[-1]), None)
            rows.append(compare_times(what, seconds) if kind in before else new)
    return rows


async def _crawl(server: Server) -> Visits:
    """Follow links within the site, to one page of each shape in each campaign for each account."""
    visits: Visits = {}
    for account in ("organiser", "player1"):
        player, paths, opened = Player(server.port), deque(["/"]), set()
        form = (await player.open("/accounts/login/")).form(":has([name=password])")
        await player.send(form, ("username", account), ("password", DEMO_PASSWORD))
        listed = (await player.open("/")).links(r"/campaigns/\d+/")
        newest = max(int(link.split("/")[2]) for link in listed)
        while paths:
            path = paths.popleft().partition("#")[0]
            kind = _kind_of(account, path, newest)
            if path in opened or (kind in visits and kind.shape not in HUBS):
                continue
            opened.add(path)
            page = await player.deliver(Request("GET", path))
            if page.status >= 500:
                raise PageError(f"GET {path} gave {page.status} for {account}")
            if page.status == 200:
                visits.setdefault(kind, Visit(player, path))
                paths += page.links(r"/(?!/|static/|icons/|manifest).*")
                if kind.shape in ACTIONS:
                    visits[kind._replace(method="POST")] = Visit(player, path)
    return visits


def _kind_of(account: str, path: str, newest: int) -> Kind:
    number = int(found[1]) if (found := re.search(r"/(\d+)/", path)) else 0
    shape = re.sub(r"=[^&]*|(?<=/tables/)[^/]+|(?<=/rolls/on/)[^/]+|(?<=/join/)[^/]+", "", path)
    campaign = number and newest + 1 - (number // SPAN or number)
    return Kind("GET", account, campaign, re.sub(r"\d+", "N", shape))


async def _time(sides: list[Visits], kinds: Collection[Kind], rounds: int) -> None:
    """Time these kinds afresh. Each round starts with a change to each campaign's gangs."""
    payments = [kind for kind in sides[-1] if kind.method == "POST" and "/purse/" in kind.shape]
    order = dict.fromkeys([*payments, *sorted(kinds, reverse=True)])
    turns = [(kind, side[kind]) for kind in order for side in sides if kind in side]
    for _, visit in turns:
        visit.times.clear()
    for _ in range(rounds):
        for kind, visit in turns:
            visit.times.append((await _request(kind, visit)).seconds)


async def _request(kind: Kind, visit: Visit) -> Page:
    page = await visit.player.open(visit.path)
    if kind.method == "GET":
        return page
    typed = ACTIONS[kind.shape]
    form, new = page.form(f":has([name={next(iter(typed))}])"), secrets.token_hex(4)
    blanks = form.node.css("input:is([required], [type=number]):not([value])")
    fields = {blank.attrs["name"] or "": "1" for blank in blanks} | typed
    return await visit.player.send(form, *((name, text or new) for name, text in fields.items()))


def _slowest(visits: Visits) -> list[Kind]:
    return sorted(visits, key=lambda kind: -median(visits[kind].times))[:LISTED]


def _slower(before: Visits, now: Visits) -> list[Kind]:
    """The kinds that have become slower, with the greatest ratio first."""
    shared = before.keys() & now.keys()
    ratios = {kind: median(now[kind].times) / median(before[kind].times) for kind in shared}
    return sorted(
        (kind for kind in shared if ratios[kind] > SLOWER), key=lambda kind: -ratios[kind]
    )


def _spread(visits: Visits, retimed: Iterable[Kind]) -> tuple[float, str]:
    """The slowest time as a multiple of the median page's, as a number and in words."""
    usual = median(median(visit.times) for kind, visit in visits.items() if kind.method == "GET")
    times = max(median(visits[kind].times) for kind in retimed if kind in visits) / usual
    return times, f"{times:.2f} × {milliseconds(usual)}"
