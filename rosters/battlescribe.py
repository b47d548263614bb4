"""Reads a warband out of a tree of BattleScribe or New Recruit selections."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rosters.belongings import EXPERIENCE, Sorter, bare_name, portion, share
from rosters.draft import Figures, RosterDraft, located
from rosters.layout import MOST_LEFT_OUT, Choices, Layout, NoFighters
from rosters.limits import MOST_TERRITORIES, at_most
from rosters.matching import Matcher
from rosters.profiles import OF_A_WEAPON, body_of, stats_in
from rosters.roster import Equipment, ListedFighter, Roster, Unsettled
from rosters.selections import Profile, Selection
from rosters.spelling import excerpt, faction_named, key, phrase, type_named
from rosters.units import arranged
from rulesets.core.fighters import Territory
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.ruleset import Ruleset

MONEY = ("cr", "credits", "creds", "pts", "points", "pt")
NO_PROFILE = Profile("", "", {})


def read_selections(whole: Selection, game: Ruleset, choices: Choices) -> Roster:
    """`whole` is the roster itself, with its name and total."""
    selections = [arranged(each, game) for each in whole.children]
    numbered = dict(enumerate(each for top in selections for each in top.walk()))
    marked = {each for number, each in numbered.items() if number in choices.fighters}
    reader = TreeReader(selections, game, marked)
    for selection in selections:
        reader.read(selection)
    draft = reader.draft
    doubtful = [pair for pair in numbered.items() if pair[1] in reader.not_fighters]
    layout = Layout(
        choices, left_out={number: excerpt(each.name) for number, each in doubtful[:MOST_LEFT_OUT]}
    )
    if not draft.fighters:
        message = "The roster has no fighters: no selection has a fighter's profile."
        raise NoFighters(message, layout)
    if game.armoury:
        matcher, weapons = Matcher(game.armoury), _weapons_among(numbered.values())
        draft.fighters = [_with_questions(each, matcher, weapons) for each in draft.fighters]
    draft.state("name", whole.name[:100])
    if (total := round(whole.costs.get(reader.sorter.currency, 0))) > 0:
        draft.stated["total"] = total
    if not any(each.cost or any(item.cost for item in each.equipment) for each in draft.fighters):
        draft.warn("The file gives no costs, so every cost is 0 until you fill it in.")
    return replace(draft.finish(), layout=layout)


def _weapons_among(selections: Iterable[Selection]) -> set[str]:
    """The names of those that have a weapon's profile."""
    return {
        selection.name
        for selection in selections
        for profile in selection.profiles
        if not OF_A_WEAPON.isdisjoint(map(key, profile.characteristics))
    }


def _with_questions(fighter: ListedFighter, matcher: Matcher, weapons: set[str]) -> ListedFighter:
    """What is free, no weapon and not in the armoury may be a keyword, so the player is asked."""
    if not any(fighter.stats.values()):
        return fighter  # Our armoury says nothing about another game's kit.
    equipment, unsettled = [], list(fighter.unsettled)
    for item in fighter.equipment:
        is_listed = all(matcher.listed(part.name) for part in matcher.split([item]))
        if item.cost or is_listed or item.name in weapons:
            equipment.append(item)
        else:
            unsettled.append(Unsettled(item.name, may_be_equipment=True))
    return replace(fighter, equipment=tuple(equipment), unsettled=tuple(unsettled))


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


def _with_fighters(
    selections: Iterable[Selection], marked: Collection[Selection]
) -> set[Selection]:
    """The selections, at any depth, that are fighters or hold some."""
    found: set[Selection] = set()
    for selection in selections:
        within = _with_fighters(selection.children, marked)
        if within or selection in marked or body_of(selection):
            found |= within | {selection}
    return found


class TreeReader:
    def __init__(
        self, selections: Sequence[Selection], game: Ruleset, marked: Collection[Selection]
    ) -> None:
        """`marked` are those that the player says are fighters."""
        self.game, self.marked = game, marked
        self.with_fighters = _with_fighters(selections, marked)
        self.not_fighters = set(marked)
        """Those that have no profile, but stand where a fighter could."""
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
            self.not_fighters.add(selection)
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
            self.not_fighters.add(selection)
            self._leave_out(name, cost)

    def _leave_out(self, name: str, cost: int) -> None:
        self.draft.left_out[name] = cost
        self.draft.warn(f"{excerpt(name)} was left out, as it is not a fighter.")

    def _hold(self, name: str, count: int) -> None:
        for _ in range(min(count, MOST_TERRITORIES + 1)):
            self.draft.hold(Territory(0, name, ""))

    def _muster(self, selection: Selection) -> None:
        """Enlist a fighter, or the models of a unit."""
        body = body_of(selection) or (NO_PROFILE if selection in self.marked else None)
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
            if (written := stats_in(body, self.game)) is None and body is not NO_PROFILE:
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
        """A unit's cost is shared by its unpriced models. All else goes to the first."""
        fighters, cost = self.draft.fighters, self.sorter.cost(unit)
        alone = len(fighters) == first + 1
        unpaid = [place for place in range(first, len(fighters)) if not fighters[place].cost]
        if cost and unpaid and not alone:
            for turn, place in enumerate(unpaid):
                fighters[place] = replace(fighters[place], cost=share(cost, len(unpaid), turn))
            self.draft.warn(
                f"The cost of {excerpt(unit.name)}, {cost}, was shared among those of its fighters "
                "who have none of their own."
            )
            cost = 0
        self.not_fighters.update(
            each for each in unit.children if each.number and not self.game.armoury.find(each.name)
        )
        fighter = fighters[first]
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
