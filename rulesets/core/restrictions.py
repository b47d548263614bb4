"""What a warband may hold, and who may carry what. Each check gives the limits that break."""

from collections.abc import Iterator, Sequence

from rulesets.core.armoury import AS_WEAPON, STASH, Ware
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.names import name_key
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset


def own_members(rules: HouseRules, warband: Warband) -> list[Fighter]:
    """The members who count towards a warband's size, which leaves out hired fighters."""
    return [fighter for fighter in warband.members if not rules.type_of(fighter).fee]


def limits_broken_by_hiring(
    rules: HouseRules, warband: Warband, kinds: Sequence[FighterType]
) -> list[str]:
    """The limits that hiring these types would break. Shares wait until founding is over."""
    size = len(own_members(rules, warband)) + sum(not kind.fee for kind in kinds)
    return [
        broken
        for kind in {kind.row_id: kind for kind in kinds}.values()
        for broken in _too_many(
            rules,
            kind,
            _count(warband, kind) + kinds.count(kind),
            None if warband.founding else size,
        )
    ]


def limits_broken_at_founding(game: Ruleset, rules: HouseRules, warband: Warband) -> Iterator[str]:
    """The limits that a new warband breaks, each as a sentence."""
    size, a_warband = len(own_members(rules, warband)), f"A {game.words.warband}"
    if size < game.founding.fewest:
        yield f"{a_warband} must have at least {game.founding.fewest} {game.words.fighter}s."
    for kind in rules.types.values():
        if (count := _count(warband, kind)) < kind.least:
            yield f"{a_warband} must have at least {_so_many(kind.least, kind)}."
        yield from _too_many(rules, kind, count, size)
    if game.territories and not warband.territories:
        yield f"A new {game.words.warband} rolls its territories."


def _so_many(count: int, kind: FighterType) -> str:
    """A number of a type in words, phrased to need no plural, which a group's type may lack."""
    return f"one {kind.name}" if count == 1 else f"{count} of the type {kind.name}"


def _count(warband: Warband, kind: FighterType) -> int:
    return sum(
        fighter.type == kind.row_id or (kind.leads and fighter.key == warband.leader)
        for fighter in warband.members
    )


def _too_many(rules: HouseRules, kind: FighterType, count: int, size: int | None) -> Iterator[str]:
    words = rules.game.words
    if kind.most is not None and count > kind.most:
        yield f"A {words.warband} has at most {_so_many(kind.most, kind)}."
    if kind.most_percent is not None and size and 100 * count > kind.most_percent * size:
        yield f"At most {kind.at_most} of a {words.warband} can be of the type {kind.name}."


def why_not_for_sale(game: Ruleset, rules: HouseRules, row_id: str) -> str:
    """Why an item with this id cannot just be bought, if there is a reason."""
    rare = [ware for ware in rules.armoury.behind(row_id) if ware.rare]
    return (
        f"{rare[0].name} is rare, and is bought only when offered."
        if rare and rules.in_play(game.rare_trade)
        else ""
    )


class Bearer:
    """A fighter, reduced to what decides the items that they may carry."""

    def __init__(self, game: Ruleset, rules: HouseRules, fighter: Fighter, *, leads: bool) -> None:
        self._game, self._armoury, self.fighter = game, rules.armoury, fighter
        self._rules = rules
        self.kind = kind = rules.type_of(fighter)
        # An heir takes the leader's lists.
        leaders = [other.row_id for other in rules.types.values() if other.leads and leads]
        skills = [
            condition.about_id for condition in fighter.conditions if game.kind_of(condition).asks
        ]
        self._counts_as = set(map(name_key, [kind.row_id, kind.equips_as, *leaders, *skills]))
        self._carries = {
            ware.category.casefold()
            for item in fighter.items
            for ware in self._armoury.counts_as(item.row_id)
        }

    def is_for(self, ware: Ware) -> bool:
        users = {name_key(user) for user in ware.users} - {name_key(AS_WEAPON)}
        return bool(self.kind.fee) or not users or not users.isdisjoint(self._counts_as)

    def against(self, row_id: str) -> str:
        """Why the fighter may not also carry an item with this id, or "" if they may."""
        for ware in [] if self.kind.fee else self._armoury.behind(row_id):
            if not self.is_for(ware):
                if STASH & set(map(name_key, ware.users)):
                    return f"{ware.name} stays in the stash."
                return (
                    f"{ware.name} is only for: {', '.join(map(self._rules.user_name, ware.users))}."
                )
        for ware in [] if self.kind.fee else self._armoury.counts_as(row_id):
            if (category := ware.category.casefold()) in self._carries & self._game.one_each.keys():
                return f"{self.fighter.name} already carries {self._game.one_each[category]}."
        return ""

    def take(self, row_id: str) -> str:
        """Count an item as carried from now on, and return any reason `against` it."""
        reason = self.against(row_id)
        self._carries.update(ware.category.casefold() for ware in self._armoury.counts_as(row_id))
        return reason
