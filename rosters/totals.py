"""Compares a file's own rating or total with ours, and finds the rows behind any difference."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from rosters.matching import matched
from rosters.roster import ListedFighter, Roster
from rosters.spelling import excerpt
from rulesets.core.fighters import Fighter, Item, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.ruleset import Ruleset

MOST_CAUSES = 3


class Share(NamedTuple):
    """One fighter's part of the rating or total, as they would be imported."""

    row: int
    cost: int
    kit: int
    experience: int
    counts: int
    """The amount that counts towards the rating or total."""


class Cause(NamedTuple):
    excess: int
    """The amount by which this cause would put our figure above the file's."""
    words: str
    rows: tuple[int, ...] = ()


def reconciled(
    roster: Roster, game: Ruleset, what: str, stated: int, left_out: Mapping[str, int]
) -> Roster:
    """The roster, with a warning if `stated` is not our figure, and doubts on likely rows."""
    valued = matched(roster, game) if what == "rating" else roster
    shares = [_share(row, fighter, game, what) for row, fighter in enumerate(valued.fighters)]
    living = [share for share in shares if not roster.fighters[share.row].dead]
    ours = sum(share.counts for share in living)
    if stated == ours or (what == "total" and stated in _other_totals(roster, living)):
        return roster
    causes = _causes(valued, shares, left_out)
    found = [cause for cause in causes if cause.excess == ours - stated][:MOST_CAUSES]
    gap = f"{abs(ours - stated)} {'more' if ours > stated else 'less'}"
    why = f"That would fit if the file {', or if it '.join(cause.words for cause in found)}."
    advice = " Leave out any who are dead." if ours > stated else ""
    warning = (
        f"The file gives a {what} of {stated}. Its rows come to {ours} here, which is {gap}. "
        + (why if found else f"No one row explains that.{advice}")
    )
    doubt = f"This row would explain why the {what} is {gap} than the file's."
    rows = {row for cause in found for row in cause.rows}
    fighters = (
        replace(fighter, doubts=(*fighter.doubts, doubt)) if row in rows else fighter
        for row, fighter in enumerate(roster.fighters)
    )
    return replace(roster, fighters=tuple(fighters), warnings=(warning, *roster.warnings))


def _share(row: int, listed: ListedFighter, game: Ruleset, what: str) -> Share:
    kind = game.types.get(listed.type or "")
    cost, kit = listed.cost or 0, sum(item.cost for item in listed.equipment)
    experience = listed.experience or 0
    if kind and what == "rating":
        cost = kind.value if listed.cost is None or kind.hired else cost
        kit = 0 if kind.hired else kit
        experience = kind.experience if listed.experience is None else experience
    items = tuple(Item(0, item.name) for item in listed.equipment)
    fighter = Fighter(type=listed.type or "", cost=cost + kit, experience=experience, items=items)
    rules = HouseRules(game)
    counts = game.rating(Warband(fighters=(fighter,)), rules) if what == "rating" else fighter.value
    return Share(row, cost, kit, counts - fighter.value, counts)


def _other_totals(roster: Roster, living: list[Share]) -> set[int]:
    """Other sums that a total may mean: without equipment, or with stash, purse or experience."""
    value = sum(share.counts for share in living)
    stash, purse = sum(item.cost for item in roster.stash), roster.warband.credits or 0
    experience = sum(roster.fighters[share.row].experience or 0 for share in living)
    extras = (stash, stash + purse, experience, stash + purse + experience)
    return {sum(share.cost for share in living), *(value + extra for extra in extras)}


def _causes(roster: Roster, shares: list[Share], left_out: Mapping[str, int]) -> Iterator[Cause]:
    """Yields possible reasons for a difference from the file's figure, the likeliest first."""
    names = [fighter.name for fighter in roster.fighters]
    living = [share for share in shares if not roster.fighters[share.row].dead]
    for row, *_, counts in shares:
        if roster.fighters[row].dead:
            yield Cause(-counts, f"counts {names[row]}, who is dead", (row,))
        else:
            yield Cause(counts, f"does not count {names[row]}, who may be dead", (row,))
    yield Cause(sum(share.experience for share in living), "does not count experience")
    yield Cause(-sum(item.cost for item in roster.stash), "counts the stash")
    for name, cost in left_out.items():
        yield Cause(-cost, f"counts {excerpt(name)}, which was left out")
    for share in living:
        if (written := roster.fighters[share.row].cost) is not None:
            words = f"values {names[share.row]} at {written}, and not {share.cost}"
            yield Cause(share.cost - written, words, (share.row,))
    for share in living:
        words = f"has the equipment of {names[share.row]} in their cost already"
        yield Cause(share.kit, words, (share.row,))
    for one, other in combinations(living, 2):
        words = f"counts neither {names[one.row]} nor {names[other.row]}"
        yield Cause(one.counts + other.counts, words, (one.row, other.row))
