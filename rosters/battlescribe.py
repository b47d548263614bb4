"""Reads fighters out of a tree of BattleScribe or New Recruit selections."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rosters.conditions import read_condition
from rosters.draft import Belonging, RosterDraft, located
from rosters.glossary import glossary
from rosters.limits import MOST_SUM, at_most
from rosters.profiles import body_of, stats_in
from rosters.roster import Equipment, ListedFighter, Roster
from rosters.selections import Profile, Selection
from rosters.spelling import excerpt, key, singular, type_named, words
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

MONEY = ("cr", "credits", "creds", "pts", "points", "pt")
EXPERIENCE = ("experience", "xp", "exp", "experiencepoints")
HURT = {"injury", "wound", "scar"}
LEARNT = {"skill", "advance", "advancement"}

Lot = tuple[Belonging, int]
"""A thing and how many there are of it. An item's cost is that of them all."""


def read_selections(selections: Sequence[Selection], game: Ruleset) -> Roster:
    reader = TreeReader(selections, game)
    for selection in selections:
        reader.read(selection)
    if not reader.draft.fighters:
        raise RuleError("The roster has no fighters: no selection has a fighter's profile.")
    return reader.draft.finish()


def _currency(selections: Sequence[Selection], game: Ruleset) -> str:
    """The kind of cost that is money: one known by its name, or else the one most spent."""
    spent: Counter[str] = Counter()
    for top in selections:
        for selection in top.walk():
            spent.update({kind: round(cost) for kind, cost in selection.costs.items()})
    kinds = [kind for kind, _ in spent.most_common() if kind not in EXPERIENCE]
    money = [kind for kind in kinds if kind in (key(game.words.money), *MONEY)]
    return next(iter(money + kinds), "")


def _share(total: int, among: int, place: int) -> int:
    """One of the most even whole shares that add up to the total."""
    return total // among + (place < total % among)


def _portion(lots: Iterable[Lot], among: int = 1, place: int = 0) -> Iterator[Belonging]:
    """What falls to one of the models that share these lots."""
    for thing, number in lots:
        for copy in range(place, number, among):
            if isinstance(thing, Equipment):
                yield replace(thing, cost=_share(thing.cost, number, copy))
            else:
                yield thing


def _with_fighters(selections: Iterable[Selection]) -> set[Selection]:
    """The selections, at any depth, that are fighters or hold some."""
    found: set[Selection] = set()
    for selection in selections:
        if (within := _with_fighters(selection.children)) or body_of(selection):
            found |= within | {selection}
    return found


class TreeReader:
    def __init__(self, selections: Sequence[Selection], game: Ruleset) -> None:
        self.game = game
        self.currency = _currency(selections, game)
        self.with_fighters = _with_fighters(selections)
        self.draft = RosterDraft()

    def read(self, selection: Selection) -> None:
        if selection in self.with_fighters:
            self._muster(selection)
        elif "stash" in words(selection.name):
            with located(excerpt(selection.name)):
                found = _portion(self._lots(selection.children))
                self.draft.store(each for each in found if isinstance(each, Equipment))
        else:
            self.draft.warn(f"{excerpt(selection.name)} was left out, as it is not a fighter.")

    def _muster(self, selection: Selection) -> None:
        """Enlist a fighter, or the models of a unit."""
        body = body_of(selection)
        first = len(self.draft.fighters)
        nested, ranks, own = [], [], []
        for child in selection.children:
            if child in self.with_fighters:
                nested.append(child)
            elif body and (selection.kind, child.kind) == ("unit", "model") and not child.profiles:
                ranks.append(child)
            else:
                own.append(child)
        if body and not ranks:
            self._enlist(replace(selection, children=tuple(own)), body)
        for child in nested:
            self._muster(child)
        # A unit's rank and file have no profile but the unit's.
        if body:
            for child in ranks:
                name = child.custom_name or selection.custom_name
                self._enlist(replace(child, name=selection.name, custom_name=name), body)
        if (ranks or not body) and len(self.draft.fighters) > first:
            with located(excerpt(selection.name)):
                self._hand_down(replace(selection, children=tuple(own)), first)

    def _enlist(self, selection: Selection, body: Profile) -> None:
        name, count = selection.custom_name or selection.name or "Unnamed", selection.number
        first = len(self.draft.fighters)
        with located(excerpt(name)):
            stats = stats_in(body, self.game)
            if stats is None:
                self.draft.warn(
                    f"The characteristics in the file are not those of {self.game.name}, "
                    "so they are left for you to fill in."
                )
            cost, experience = self._cost(selection), self._experience(selection)
            for place in range(count):
                self.draft.enlist(
                    ListedFighter(
                        name=name,
                        type=type_named(selection.name, self.game),
                        type_as_written=selection.name,
                        stats=stats or dict.fromkeys(self.game.stats),
                        experience=experience and _share(experience, count, place),
                        cost=_share(cost, count, place),
                    )
                )
            lots = list(self._lots(selection.children))
            for place in range(count):
                self.draft.give(_portion(lots, count, place), to=first + place)
        if count > 1:
            self.draft.warn(f"{excerpt(name)} stands for {count} models, so each is a fighter.")

    def _hand_down(self, unit: Selection, first: int) -> None:
        """What a unit has apart from its models goes to the first of them."""
        fighter, cost = self.draft.fighters[first], self._cost(unit)
        alone = len(self.draft.fighters) == first + 1
        if alone and unit.custom_name and fighter.name == fighter.type_as_written:
            self.draft.fighters.pop()
            self.draft.enlist(fighter := replace(fighter, name=unit.custom_name))
        if alone and fighter.experience is None:
            fighter = replace(fighter, experience=self._experience(unit))
        self.draft.fighters[first] = replace(fighter, cost=(fighter.cost or 0) + cost)
        self.draft.give(_portion(self._lots(unit.children)), to=first)
        if not alone and (cost or unit.children):
            self.draft.warn(
                f"What {excerpt(unit.name)} costs and carries as a whole went to its first "
                f"fighter, {excerpt(fighter.name)}."
            )

    def _cost(self, selection: Selection) -> int:
        cost = selection.costs.get(self.currency, 0)
        counted = max(round(cost), 0)
        if counted != cost:
            self.draft.warn(f"{excerpt(selection.name)} costs {cost:g}, taken as {counted}.")
        return counted

    def _experience(self, fighter: Selection) -> int | None:
        # Only the innermost counts where a group and its entry are both called Experience.
        counts = [
            each.number
            for each in fighter.walk()
            if key(each.name) in EXPERIENCE
            and not any(key(child.name) in EXPERIENCE for child in each.children)
        ]
        at_most(MOST_SUM, sum(counts), "for experience")
        return sum(counts) if counts and self.game.advancement else None

    def _lots(self, selections: Iterable[Selection], under: str = "") -> Iterator[Lot]:
        for selection in selections:
            if not selection.number:
                continue
            if (group := self._group(selection)) is not None:
                yield from self._lots(selection.children, group or under)
            elif self._is_condition(selection, under):
                text = self._wording(selection)
                condition, times = read_condition(text, self.game, skills=under == "skills")
                yield condition, times * selection.number
            else:
                yield (
                    Equipment(selection.name or "Unnamed", self._cost(selection)),
                    selection.number,
                )
                yield from self._lots(selection.children)

    def _group(self, selection: Selection) -> str | None:
        """What the selection gathers, if it is a mere heading: "injuries", "skills" or anything."""
        said = words(selection.name)
        if key(selection.name) in EXPERIENCE:
            return "skills"
        if selection.costs.get(self.currency) or glossary(self.game).mentions(selection.name):
            return None
        if "injuries" in said:
            return "injuries"
        if {"skills", "advances"} & set(said) or (selection.children and LEARNT & set(said)):
            return "skills"
        if not selection.children or selection.profiles or HURT & set(map(singular, said)):
            return None
        return ""

    def _is_condition(self, selection: Selection, under: str) -> bool:
        known, name = glossary(self.game), selection.name
        if selection.costs.get(self.currency):
            return under == "injuries"
        sounds_hurt = not selection.profiles and HURT & set(map(singular, words(name)))
        return bool(under or known.advance(name) or known.mentions(name) or sounds_hurt)

    def _wording(self, injury: Selection) -> str:
        """An injury with its particulars, such as the three `Lost Finger` of a hand."""
        known = glossary(self.game)
        if not injury.children:
            return injury.name
        count = sum(child.number for child in injury.children)
        particulars = ", ".join(
            child.name if child.number == 1 else f"{child.number} × {child.name}"
            for child in injury.children
        )
        counted = f"{injury.name} {count}"
        if not known.named(injury.name) and known.named(counted):
            return counted
        return f"{injury.name}: {particulars}"
