"""The rows of a sheet that are about the whole warband: a label, and its value beside it."""

import re
from collections.abc import Iterator

from rosters import notation
from rosters.draft import RosterDraft
from rosters.grid import Cells
from rosters.roster import Unclear
from rosters.spelling import one_line, phrase
from rulesets.core.fighters import Territory, Warband
from rulesets.core.ruleset import Ruleset

SAVED_BY = ("Saved by", "Aftermath")
LED_BY, TERRITORY = "Led by", "Territory"
INCOME = re.compile(r"(?P<income>[^;]*\d[^;]*)(?:; ?(?P<labourers>\d{1,4}) labourers?)?")


def labels(game: Ruleset) -> dict[str, str]:
    """What each label gives."""
    warband, money = game.words.warband, game.words.money
    written = {
        "name": ("name", warband, f"{warband} name"),
        "faction": (game.words.faction, f"{warband} type"),
        "credits": (money, f"{money} in hand", f"stash {money}", f"{warband} {money}"),
        "rating": ("rating", f"{warband} rating"),
        "leader": (LED_BY,),
        "territory": (TERRITORY,),
        "saved": SAVED_BY[:1],
    }
    return {phrase(label): what for what, each in written.items() for label in each}


def pairs_in(cells: Cells, known: dict[str, str]) -> list[tuple[str, str]]:
    """Each label that has a value in the next cell that is filled."""
    texts, found = [cells[place] for place in sorted(cells)], []
    while len(texts) > 1:
        if what := known.get(phrase(texts.pop(0)[:60])):
            found.append((what, texts.pop(0)))
    return found


def take(draft: RosterDraft, what: str, text: str) -> None:
    if what == "saved":
        draft.matched = text == SAVED_BY[1]
    elif what != "territory":
        draft.state(what, one_line(text))
    else:
        try:
            for land in read_territories(text):
                draft.hold(land)
        except Unclear as error:
            draft.warn(f"{error} Add that territory yourself.")


def read_territories(cell: str) -> Iterator[Territory]:
    """`Slag, Mine Workings (D6x10; 2 labourers), Old Ruins x2`"""
    for entry, times in map(notation.counted, notation.entries(cell)):
        name, inside = notation.last_bracket(entry, "()")
        found = INCOME.fullmatch(inside)
        income, labourers = (found["income"], found["labourers"]) if found else ("", 0)
        land = Territory(0, notation.unquote(name if found else entry), income, int(labourers or 0))
        yield from [land] * times


def write_territory(land: Territory) -> str:
    labourers = f"; {land.labourers} labourers" if land.labourers else ""
    return notation.quote(land.name) + (f" ({land.income}{labourers})" if land.income else "")


def rows_of(warband: Warband, credits: int, game: Ruleset) -> Iterator[tuple[str, str | int]]:
    yield game.words.warband.capitalize(), one_line(warband.name)
    if warband.faction:
        yield game.words.faction.capitalize(), one_line(warband.faction)
    yield game.words.money.capitalize(), credits
    if (leader := warband.fighter(warband.leader)) and not leader.gone:
        yield LED_BY, one_line(leader.name)
    yield from ((TERRITORY, write_territory(each)) for each in warband.territories)
    yield SAVED_BY
