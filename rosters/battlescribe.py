"""Reads a warband out of a tree of BattleScribe or New Recruit selections."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rosters.belongings import EXPERIENCE, Sorter, bare_name, portion, share
from rosters.draft import NumberReader, RosterDraft, located
from rosters.layout import MOST_LEFT_OUT, Choices, Layout, NoFighters
from rosters.limits import MOST_TERRITORIES, at_most, short_name
from rosters.matching import Matcher
from rosters.profiles import WEAPON_HEADINGS, fighter_profile, stats_in
from rosters.roster import Equipment, ListedFighter, Roster, Unsettled
from rosters.selections import Profile, Selection
from rosters.spelling import excerpt, key, phrase
from rosters.type_names import faction_named, type_named
from rosters.units import arranged
from rulesets.core.fighters import Territory
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LARGEST_SUM, LONGEST_NAME
from rulesets.core.ruleset import Ruleset

MONEY = ("cr", "credits", "creds", "pts", "points", "pt")
NO_PROFILE = Profile("", "", {})


def read_selections(root: Selection, game: Ruleset, choices: Choices) -> Roster:
    """Reads the roster from `root`, the selection that holds its name, total and contents."""
    selections = [arranged(child, game) for child in root.children]
    numbered = dict(enumerate(selection for top in selections for selection in top.walk()))
    marked = {selection for number, selection in numbered.items() if number in choices.fighters}
    reader = TreeReader(selections, game, marked)
    for selection in selections:
        reader.read(selection)
    draft = reader.draft
    doubtful = [number for number in numbered if numbered[number] in reader.not_fighters]
    left_out = {number: excerpt(numbered[number].name) for number in doubtful[:MOST_LEFT_OUT]}
    layout = Layout(choices, left_out=left_out)
    if not draft.fighters:
        message = "The roster has no fighters: no selection has a fighter's profile."
        raise NoFighters(message, layout)
    if game.armoury:
        matcher, weapons = Matcher(game.armoury), _weapons_among(numbered.values())
        draft.fighters = [_with_questions(fighter, matcher, weapons) for fighter in draft.fighters]
    draft.set_detail("name", root.name[:LONGEST_NAME])
    if (total := round(root.costs.get(reader.sorter.currency, 0))) > 0:
        draft.stated["total"] = total
    if not any(
        fighter.cost or any(item.cost for item in fighter.equipment) for fighter in draft.fighters
    ):
        draft.warn("The file gives no costs, so every cost is 0 until you fill it in.")
    return replace(draft.finish(), layout=layout)


def _weapons_among(selections: Iterable[Selection]) -> set[str]:
    """The names of the selections that have a weapon's profile."""
    return {
        selection.name
        for selection in selections
        for profile in selection.profiles
        if not WEAPON_HEADINGS.isdisjoint(map(key, profile.characteristics))
    }


def _with_questions(fighter: ListedFighter, matcher: Matcher, weapons: set[str]) -> ListedFighter:
    """Turns each free item that is no weapon or ware into a question: it may be a keyword."""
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
    """The word "stash" or "territory" if the text has it, or else nothing."""
    return next((word for word in ("stash", "territory") if word in phrase(text).split()), "")


def _with_fighters(
    selections: Iterable[Selection], marked: Collection[Selection]
) -> set[Selection]:
    """The selections, at any depth, that are fighters or hold some."""
    found: set[Selection] = set()
    for selection in selections:
        within = _with_fighters(selection.children, marked)
        if within or selection in marked or fighter_profile(selection):
            found |= within | {selection}
    return found


class TreeReader:
    """Walks a tree of selections, and adds its fighters, stash and territories to a draft."""

    def __init__(
        self, selections: Sequence[Selection], game: Ruleset, marked: Collection[Selection]
    ) -> None:
        """`marked` holds the selections that the player says are fighters."""
        self.game, self.marked = game, marked
        self.with_fighters = _with_fighters(selections, marked)
        self.not_fighters = set(marked)
        """The selections that have no profile, but stand where a fighter could."""
        self.draft = RosterDraft(game)
        self.sorter = Sorter(self.draft, _currency(selections, game))
        lands = game.territories.listed(HouseRules(game, {}, {})) if game.territories else []
        self.lands = {phrase(land.name): land.name for land in lands}

    def read(self, selection: Selection) -> None:
        if selection in self.with_fighters:
            self._read_unit(selection)
        elif selection.number:
            with located(excerpt(selection.name)):
                self._read_warband_entry(selection)

    def _read_warband_entry(self, selection: Selection, under: str = "") -> None:
        """Reads credits, faction, stash or territories. `under` is the heading above, if any."""
        name, draft, cost = bare_name(selection), self.draft, self.sorter.cost(selection)
        under = under or _heading(selection.group)
        if key(name).removeprefix("stash") in (key(self.game.words.money), "credits"):
            credits = (draft.warband.credits or 0) + max(selection.number, cost)
            draft.set_detail("credits", str(credits))
        elif phrase(name) in self.lands:
            self._add_territories(self.lands[phrase(name)], selection.number)
        elif faction_named(name, self.game):
            draft.set_detail("faction", name)
        elif not under and (selection.children or _heading(name)):
            for child in (child for child in selection.children if child.number):
                self._read_warband_entry(child, _heading(name))
            self.not_fighters.add(selection)
            if cost:
                self._leave_out(name, cost)
        elif under == "territory":
            self._add_territories(name, selection.number)
        elif under == "stash":
            found = list(portion(self.sorter.lots([selection])))
            draft.add_to_stash(thing for thing in found if isinstance(thing, Equipment))
            if not all(isinstance(thing, Equipment) for thing in found):
                draft.warn(f"{excerpt(name)} was left out of the stash, as it is not equipment.")
        else:
            self.not_fighters.add(selection)
            self._leave_out(name, cost)

    def _leave_out(self, name: str, cost: int) -> None:
        self.draft.left_out[name] = cost
        self.draft.warn(f"{excerpt(name)} was left out, as it is not a fighter.")

    def _add_territories(self, name: str, count: int) -> None:
        for _ in range(min(count, MOST_TERRITORIES + 1)):
            self.draft.add_territory(Territory(0, name, ""))

    def _read_unit(self, selection: Selection) -> None:
        """Adds a fighter, or all the models of a unit, to the draft."""
        body = fighter_profile(selection) or (NO_PROFILE if selection in self.marked else None)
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
            self._add_models(replace(selection, children=tuple(own)), body)
        for child in nested:
            self._read_unit(child)
        # A unit's rank and file have no profile but the unit's.
        if body:
            for child in ranks:
                name = child.name if type_named(child.name, self.game) else selection.name
                if phrase(name) not in phrase(child.name):
                    self.draft.warn(f"{excerpt(child.name)} was taken for {excerpt(name)}.")
                custom = child.custom_name or selection.custom_name
                self._add_models(replace(child, name=name, custom_name=custom), body)
        if (ranks or not body) and len(self.draft.fighters) > first:
            with located(excerpt(selection.name)):
                self._share_out_unit(replace(selection, children=tuple(own)), first)

    def _add_models(self, selection: Selection, body: Profile) -> None:
        """Adds one fighter for each model of the selection, sharing out its cost and kit."""
        name, count = selection.custom_name or selection.name or "Unnamed", selection.number
        first, figures = len(self.draft.fighters), NumberReader(self.game)
        with located(excerpt(name)):
            if (written := stats_in(body, self.game)) is None and body is not NO_PROFILE:
                self.draft.warn_of_another_game()
            cost, experience = self.sorter.cost(selection), self._experience(selection)
            for place in range(count):
                self.draft.add_fighter(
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
                self.draft.add_belongings(portion(lots, count, place), to=first + place)
        if count > 1:
            self.draft.warn(f"{excerpt(name)} stands for {count} models, so each is a fighter.")

    def _share_out_unit(self, unit: Selection, first: int) -> None:
        """Shares a unit's cost among its unpriced models. All else goes to the one at `first`."""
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
            child
            for child in unit.children
            if child.number and not self.game.armoury.find(child.name)
        )
        fighter = fighters[first]
        if alone and unit.custom_name and fighter.name == fighter.type_as_written:
            fighter = replace(fighter, name=short_name(unit.custom_name))
        if alone and fighter.experience is None:
            fighter = replace(fighter, experience=self._experience(unit))
        self.draft.fighters[first] = replace(fighter, cost=(fighter.cost or 0) + cost)
        self.draft.add_belongings(portion(self.sorter.lots(unit.children)), to=first)
        if not alone and (cost or unit.children):
            self.draft.warn(
                f"What {excerpt(unit.name)} costs and carries as a whole went to its first "
                f"fighter, {excerpt(fighter.name)}."
            )

    def _experience(self, fighter: Selection) -> int | None:
        # Only the innermost counts where a group and its entry are both called Experience.
        counts = [
            selection.number
            for selection in fighter.walk()
            if key(selection.name) in EXPERIENCE
            and not any(key(child.name) in EXPERIENCE for child in selection.children)
        ]
        at_most(LARGEST_SUM, sum(counts), "for experience")
        return sum(counts) if counts and self.game.advancement else None
