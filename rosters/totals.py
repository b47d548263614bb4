"""Sets a file's own rating or total against ours, and looks for the rows behind any difference."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from rosters.matching import matched
from rosters.roster import ListedFighter, Roster
from rosters.spelling import excerpt
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.ruleset import Ruleset

MOST_CAUSES = 3


class Share(NamedTuple):
    """A fighter, as they would be imported."""

    row: int
    cost: int
    kit: int
    experience: int
    counts: int
    """Towards the rating or total."""


class Cause(NamedTuple):
    excess: int
    """By how much it would make ours the higher."""
    words: str
    rows: tuple[int, ...] = ()


def reconciled(
    roster: Roster, game: Ruleset, what: str, stated: int, left_out: Mapping[str, int]
) -> Roster:
    """With a warning of any difference, and a doubt on each row that would explain it."""
    valued = matched(roster, game) if what == "rating" else roster
    shares = [_share(n, each, game, what) for n, each in enumerate(valued.fighters)]
    living = [each for each in shares if not roster.fighters[each.row].dead]
    ours = sum(each.counts for each in living)
    if stated == ours or (what == "total" and stated in _other_totals(roster, living)):
        return roster
    causes = _causes(valued, shares, left_out)
    found = [each for each in causes if each.excess == ours - stated][:MOST_CAUSES]
    gap = f"{abs(ours - stated)} {'more' if ours > stated else 'less'}"
    why = f"That would fit if the file {', or if it '.join(each.words for each in found)}."
    advice = " Leave out any who are dead." if ours > stated else ""
    warning = (
        f"The file gives a {what} of {stated}. Its rows come to {ours} here, which is {gap}. "
        + (why if found else f"No one row explains that.{advice}")
    )
    doubt = f"This row would explain why the {what} is {gap} than the file's."
    rows = {row for each in found for row in each.rows}
    fighters = (
        replace(each, doubts=(*each.doubts, doubt)) if n in rows else each
        for n, each in enumerate(roster.fighters)
    )
    return replace(roster, fighters=tuple(fighters), warnings=(warning, *roster.warnings))


def _share(row: int, listed: ListedFighter, game: Ruleset, what: str) -> Share:
    kind = game.types.get(listed.type or "")
    cost, kit = listed.cost or 0, sum(item.cost for item in listed.equipment)
    experience = listed.experience or 0
    if kind and what == "rating":
        cost = kind.value if listed.cost is None or kind.fee else cost
        kit = 0 if kind.fee else kit
        experience = kind.experience if listed.experience is None else experience
    fighter = Fighter(type=listed.type or "", cost=cost + kit, experience=experience)
    counts = game.rating(Warband(fighters=(fighter,))) if what == "rating" else fighter.value
    return Share(row, cost, kit, counts - fighter.value, counts)


def _other_totals(roster: Roster, living: list[Share]) -> set[int]:
    """A total may leave out the equipment, or take in the stash, the purse or experience."""
    value = sum(each.counts for each in living)
    owned = sum(item.cost for item in roster.stash) + (roster.warband.credits or 0)
    experience = sum(roster.fighters[each.row].experience or 0 for each in living)
    extras = (owned - (roster.warband.credits or 0), owned, experience, owned + experience)
    return {sum(each.cost for each in living), *(value + extra for extra in extras)}


def _causes(roster: Roster, shares: list[Share], left_out: Mapping[str, int]) -> Iterator[Cause]:
    """The likeliest first."""
    names = [each.name for each in roster.fighters]
    living = [each for each in shares if not roster.fighters[each.row].dead]
    for row, *_, counts in shares:
        if roster.fighters[row].dead:
            yield Cause(-counts, f"counts {names[row]}, who is dead", (row,))
        else:
            yield Cause(counts, f"does not count {names[row]}, who may be dead", (row,))
    yield Cause(sum(each.experience for each in living), "does not count experience")
    yield Cause(-sum(item.cost for item in roster.stash), "counts the stash")
    for name, cost in left_out.items():
        yield Cause(-cost, f"counts {excerpt(name)}, which was left out")
    for each in living:
        if (written := roster.fighters[each.row].cost) is not None:
            words = f"values {names[each.row]} at {written}, and not {each.cost}"
            yield Cause(each.cost - written, words, (each.row,))
    for each in living:
        words = f"has the equipment of {names[each.row]} in their cost already"
        yield Cause(each.kit, words, (each.row,))
    for one, other in combinations(living, 2):
        words = f"counts neither {names[one.row]} nor {names[other.row]}"
        yield Cause(one.counts + other.counts, words, (one.row, other.row))
