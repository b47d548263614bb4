"""Reads a warband out of a tree of BattleScribe or New Recruit selections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rosters.belongings import EXPERIENCE, Sorter, bare_name, portion, share
from rosters.draft import Figures, RosterDraft, located
from rosters.limits import MOST_TERRITORIES, at_most
from rosters.profiles import body_of, stats_in
from rosters.roster import Equipment, ListedFighter, Roster
from rosters.selections import Profile, Selection
from rosters.spelling import excerpt, faction_named, key, phrase, type_named
from rosters.units import arranged
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Territory
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.ruleset import Ruleset

MONEY = ("cr", "credits", "creds", "pts", "points", "pt")


def read_selections(whole: Selection, game: Ruleset) -> Roster:
    """`whole` is the roster itself, with its name and total."""
    selections = [arranged(each, game) for each in whole.children]
    reader = TreeReader(selections, game)
    for selection in selections:
        reader.read(selection)
    draft = reader.draft
    if not draft.fighters:
        raise RuleError("The roster has no fighters: no selection has a fighter's profile.")
    draft.state("name", whole.name[:100])
    if (total := round(whole.costs.get(reader.sorter.currency, 0))) > 0:
        draft.stated["total"] = total
    if not any(each.cost or any(item.cost for item in each.equipment) for each in draft.fighters):
        draft.warn("The file gives no costs, so every cost is 0 until you fill it in.")
    return draft.finish()


def _currency(selections: Sequence[Selection], game: Ruleset) -> str:
    """The kind of cost that is money: one known by its name, or else the one most spent."""
    spent: Counter[str] = Counter()
    for top in selections:
        for selection in top.walk():
            spent.update({kind: round(cost) for kind, cost in selection.costs.items()})
    kinds = [kind for kind, _ in spent.most_common() if kind not in EXPERIENCE]
    money = [kind for kind in kinds if kind in (key(game.words.money), *MONEY)]
    return next(iter(money + kinds), "")


def _heading(text: str) -> str:
    return next((each for each in ("stash", "territory") if each in phrase(text).split()), "")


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
        self.with_fighters = _with_fighters(selections)
        self.draft = RosterDraft(game)
        self.sorter = Sorter(self.draft, _currency(selections, game))
        lands = game.territories.listed(HouseRules(game, {}, {})) if game.territories else []
        self.lands = {phrase(each.name): each.name for each in lands}

    def read(self, selection: Selection) -> None:
        if selection in self.with_fighters:
            self._muster(selection)
        elif selection.number:
            with located(excerpt(selection.name)):
                self._read_aside(selection)

    def _read_aside(self, selection: Selection, under: str = "") -> None:
        """What belongs to the whole warband, at any depth. `under` is "stash" or "territory"."""
        name, draft, cost = bare_name(selection), self.draft, self.sorter.cost(selection)
        under = under or _heading(selection.group)
        if key(name).removeprefix("stash") in (key(self.game.words.money), "credits"):
            draft.state("credits", str((draft.warband.credits or 0) + max(selection.number, cost)))
        elif phrase(name) in self.lands:
            self._hold(self.lands[phrase(name)], selection.number)
        elif faction_named(name, self.game):
            draft.state("faction", name)
        elif not under and (selection.children or _heading(name)):
            for child in (each for each in selection.children if each.number):
                self._read_aside(child, _heading(name))
            if cost:
                self._leave_out(name, cost)
        elif under == "territory":
            self._hold(name, selection.number)
        elif under == "stash":
            found = list(portion(self.sorter.lots([selection])))
            draft.store(each for each in found if isinstance(each, Equipment))
            if not all(isinstance(each, Equipment) for each in found):
                draft.warn(f"{excerpt(name)} was left out of the stash, as it is not equipment.")
        else:
            self._leave_out(name, cost)

    def _leave_out(self, name: str, cost: int) -> None:
        self.draft.left_out[name] = cost
        self.draft.warn(f"{excerpt(name)} was left out, as it is not a fighter.")

    def _hold(self, name: str, count: int) -> None:
        for _ in range(min(count, MOST_TERRITORIES + 1)):
            self.draft.hold(Territory(0, name, ""))

    def _muster(self, selection: Selection) -> None:
        """Enlist a fighter, or the models of a unit."""
        body = body_of(selection)
        first = len(self.draft.fighters)
        nested, ranks, own = [], [], []
        for child in selection.children:
            if child in self.with_fighters:
                nested.append(child)
            elif body and child.kind == "model" != selection.kind and not child.profiles:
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
                name = child.name if type_named(child.name, self.game) else selection.name
                if phrase(name) not in phrase(child.name):
                    self.draft.warn(f"{excerpt(child.name)} was taken for {excerpt(name)}.")
                custom = child.custom_name or selection.custom_name
                self._enlist(replace(child, name=name, custom_name=custom), body)
        if (ranks or not body) and len(self.draft.fighters) > first:
            with located(excerpt(selection.name)):
                self._hand_down(replace(selection, children=tuple(own)), first)

    def _enlist(self, selection: Selection, body: Profile) -> None:
        name, count = selection.custom_name or selection.name or "Unnamed", selection.number
        first, figures = len(self.draft.fighters), Figures(self.game)
        with located(excerpt(name)):
            if (written := stats_in(body, self.game)) is None:
                self.draft.warn_of_another_game()
            cost, experience = self.sorter.cost(selection), self._experience(selection)
            for place in range(count):
                self.draft.enlist(
                    ListedFighter(
                        name=name,
                        type=type_named(selection.name, self.game),
                        type_as_written=selection.name,
                        stats=figures.stats(written or {}),
                        experience=experience and share(experience, count, place),
                        cost=share(cost, count, place),
                        unclear=figures.unclear,
                    )
                )
            lots = list(self.sorter.lots(selection.children))
            for place in range(count):
                self.draft.give(portion(lots, count, place), to=first + place)
        if count > 1:
            self.draft.warn(f"{excerpt(name)} stands for {count} models, so each is a fighter.")

    def _hand_down(self, unit: Selection, first: int) -> None:
        """What a unit has apart from its models goes to the first of them."""
        fighter, cost = self.draft.fighters[first], self.sorter.cost(unit)
        alone = len(self.draft.fighters) == first + 1
        if alone and unit.custom_name and fighter.name == fighter.type_as_written:
            self.draft.fighters.pop()
            self.draft.enlist(fighter := replace(fighter, name=unit.custom_name))
        if alone and fighter.experience is None:
            fighter = replace(fighter, experience=self._experience(unit))
        self.draft.fighters[first] = replace(fighter, cost=(fighter.cost or 0) + cost)
        self.draft.give(portion(self.sorter.lots(unit.children)), to=first)
        if not alone and (cost or unit.children):
            self.draft.warn(
                f"What {excerpt(unit.name)} costs and carries as a whole went to its first "
                f"fighter, {excerpt(fighter.name)}."
            )

    def _experience(self, fighter: Selection) -> int | None:
        # Only the innermost counts where a group and its entry are both called Experience.
        counts = [
            each.number
            for each in fighter.walk()
            if key(each.name) in EXPERIENCE
            and not any(key(child.name) in EXPERIENCE for child in each.children)
        ]
        at_most(LARGEST_SUM, sum(counts), "for experience")
        return sum(counts) if counts and self.game.advancement else None
