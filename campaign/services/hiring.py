"""Hiring fighters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_sums
from campaign.models import Fighter, Warband
from campaign.queries.roster_rows import Rosters
from campaign.services.belongings import give_condition
from campaign.services.equipment import create_item, purchase
from campaign.services.restrictions import go_past
from campaign.services.status import change_status, own_fighter
from rulesets.core import fighters as values
from rulesets.core.effects import Kit, Track, apply
from rulesets.core.fighters import Facts, Status
from rulesets.core.free_kit import beyond_free_kit, free_kit
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LONGEST_NAME, MOST_FIGHTERS, MOST_ITEMS
from rulesets.core.parts import FighterType
from rulesets.core.restrictions import Bearer, limits_broken_by_hiring


@dataclass(frozen=True)
class Recruit:
    """A fighter to be hired. Whatever is left out comes from the type."""

    name: str
    type: str
    """The id of the type."""
    stats: Mapping[str, int] = field(default_factory=dict)
    """Current values: the conditions are already in them."""
    experience: int | None = None
    cost: int | None = None
    equipment: Sequence[values.Item] = ()
    conditions: Sequence[values.Condition] = ()
    traits: Facts = field(default_factory=dict)


def hire(
    *,
    actor: Actor,
    warband: Warband,
    recruits: Sequence[Recruit],
    pay: bool = True,
    stash: Sequence[values.Item] = (),
    reason: str = "",
) -> list[Fighter]:
    """Hire all the recruits or none. Without `pay`, they were paid for elsewhere."""
    with writing(actor) as journal:
        return hire_all(journal, journal.own(warband), recruits, stash, pay=pay, reason=reason)


def hire_all(
    journal: Journal,
    warband: Warband,
    recruits: Sequence[Recruit],
    stash: Sequence[values.Item],
    *,
    pay: bool,
    reason: str,
) -> list[Fighter]:
    stash = list(map(journal.campaign.rules.armoury.identified, stash))
    hired = _hire(journal, warband, recruits, pay=pay, reason=reason, besides=stash)
    text = f"Stashed {', '.join(item.name for item in stash)}"
    with journal.entry("buy", text, warband=warband) as entry:
        for item in stash:
            create_item(entry, warband, None, item)
            entry.pay(warband, -item.cost if pay else 0)
    return hired


def hire_by_type(*, actor: Actor, warband: Warband, type_: str, price: int) -> Fighter:
    """Hire one of a type, with free kit and a stand-in name, at the price that was shown."""
    with writing(actor) as journal:
        warband, kind = journal.own(warband), journal.campaign.rules.types.get(type_)
        if not kind or kind.price != price:
            raise Refused("The types have changed since that was shown. Look again.")
        return hire_one(journal, warband, kind)


def hire_one(
    journal: Journal, warband: Warband, kind: FighterType, *, pay: bool = True, reason: str = ""
) -> Fighter:
    kit = free_kit(kind, journal.campaign.rules.armoury)
    recruit = Recruit(_next_name(warband, kind.name), kind.row_id, equipment=kit)
    return _hire(journal, warband, [recruit], pay=pay, reason=reason)[0]


def hire_another(*, actor: Actor, like: Fighter) -> Fighter:
    """Hire a recruit with the same type and kit as a fighter, at today's prices."""
    with writing(actor) as journal:
        like, rosters = own_fighter(journal, like)
        warband, kind = like.warband, require_type(journal, like.name, like.type)
        bought, armoury = beyond_free_kit(kind, rosters.items(like)), rosters.rules.armoury
        # Where the profile is typed in, so is the cost.
        typed = len(kind.stats) < len(journal.game.stats)
        stats, cost = (like.base, like.cost) if typed else ({}, None)
        name, kit = _next_name(warband, kind.name), free_kit(kind, armoury)
        recruit = Recruit(name, kind.row_id, stats, cost=cost, equipment=kit)
        [fighter] = _hire(journal, warband, [recruit])
        for item in bought:
            rare = any(ware.rare or ware.price.dice for ware in armoury.behind(item.row_id))
            if rare and not kind.fee:
                raise Refused(f"{item.name} is rare, so {like} cannot be copied.")
            purchase(journal, warband, armoury.as_new(item) or item, fighter)
        return fighter


def _next_name(warband: Warband, type_: str) -> str:
    taken = set(warband.fighters.values_list("name", flat=True))
    names = (f"{type_[: LONGEST_NAME - 7]} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _hire(
    journal: Journal,
    warband: Warband,
    recruits: Sequence[Recruit],
    *,
    pay: bool = True,
    reason: str = "",
    besides: Sequence[values.Item] = (),
) -> list[Fighter]:
    words, rules = journal.game.words, journal.campaign.rules
    if warband.outside:
        raise Refused(f"{warband} has no roster.")
    rosters = Rosters(journal.campaign, [warband])
    if len((before := rosters.warband(warband)).members) + len(recruits) > MOST_FIGHTERS:
        raise Refused(f"A {words.warband} has at most {MOST_FIGHTERS} {words.fighter}s.")
    fighters = [_as_fighter(journal, recruit) for recruit in recruits]
    kinds = [rules.type_of(fighter) for fighter in fighters]
    prices = [
        (kind.fee or fighter.value) if pay else 0
        for kind, fighter in zip(kinds, fighters, strict=True)
    ]
    if pay and (price := sum(prices) + sum(item.cost for item in besides)) > warband.credits:
        raise Refused(f"That costs {price} {words.money}, and {warband} has {warband.credits}.")
    hired = []
    for fighter, kind, price in zip(fighters, kinds, prices, strict=True):
        bearer = Bearer(journal.game, rules, replace(fighter, items=()), leads=False)
        limits = [bearer.take(item.row_id) for item in fighter.items]
        if fighter is fighters[-1]:
            limits += limits_broken_by_hiring(rules, before, kinds)
        paid = f" for {price} {words.money}" if price else ""
        text = f"{'Hired' if pay else 'Entered'} {fighter.name} ({kind.name}){paid}"
        with journal.entry("hire", text, warband=warband) as entry:
            go_past(entry, limits, reason)
            entry.pay(warband, -price)
            bought = beyond_free_kit(kind, fighter.items)
            if not kind.fee and any(map(rules.armoury.disagrees_with, bought)):
                entry.body.flags.append("by_hand")
            hired.append(_enlist(entry, rosters, warband, fighter, leads=kind.leads))
    return hired


def _as_fighter(journal: Journal, recruit: Recruit) -> values.Fighter:
    game, rules = journal.game, journal.campaign.rules
    kind = require_type(journal, recruit.name, recruit.type)
    require_sums(recruit.cost or 0, recruit.experience or 0)
    known = {**kind.stats, **recruit.stats}
    if lacking := [stat.long for name, stat in game.stats.items() if name not in known]:
        raise Refused(f"{recruit.name} needs a value for {', '.join(lacking)}.")
    if len(recruit.equipment) > MOST_ITEMS:
        raise Refused(f"{recruit.name} can carry at most {MOST_ITEMS} items.")
    fighter = values.Fighter(
        name=recruit.name,
        type=kind.row_id,
        base=kind.stats,
        experience=recruit.experience or 0,
        cost=kind.value if recruit.cost is None or kind.fee else recruit.cost,
        conditions=tuple(map(rules.identified_skill, recruit.conditions)),
    )
    for given in map(rules.armoury.identified, recruit.equipment):
        item = rules.fitted(replace(given, cost=0) if kind.fee else given)
        fighter = replace(fighter, items=(*fighter.items, item))
    _require_sides(rules, fighter)
    if recruit.experience is None and game.advancement:
        fighter = game.advancement.recruit(fighter, rules)
    fighter = apply(Track({name: value or None for name, value in recruit.traits.items()}), fighter)
    return replace(fighter, base=game.base_for(fighter, recruit.stats))


def _require_sides(rules: HouseRules, fighter: values.Fighter) -> None:
    """Refuse a recruit who would retire on arrival because an item's side is not given."""
    for item in fighter.items if rules.game.must_retire(fighter) else ():
        for side in rules.sides_for(item.row_id, item.offsets):
            items = (*fighter.items, replace(item, offsets=side.name))
            if not rules.game.must_retire(replace(fighter, items=items)):
                raise Refused(
                    f"{fighter.name} would have to retire without {item.name}. Say which side it "
                    f'is on, as in {item.name} [offsets: "{side.one}"].'
                )


def _enlist(
    entry: EntryDraft, rosters: Rosters, warband: Warband, fighter: values.Fighter, *, leads: bool
) -> Fighter:
    parts = ("name", "type", "base", "experience", "cost", "tracks")
    row = entry.create(Fighter, warband=warband, **{part: getattr(fighter, part) for part in parts})
    entry.body.fighter = row.key
    for condition in fighter.conditions:
        give_condition(entry, rosters, row, condition)
    for item in fighter.items:
        create_item(entry, warband, row, item)
    if rosters.game.must_retire(fighter):
        change_status(
            entry, Rosters(rosters.campaign, [warband]), row, Status.RETIRED, kit=Kit.STASHED
        )
        entry.body.text += ", who has to retire"
    elif leads and warband.leader_id is None:
        entry.set(warband, leader=row)
    return row


def require_type(journal: Journal, name: str, type_: str) -> FighterType:
    if type_ not in (types := journal.campaign.rules.types):
        raise Refused(f"{name} needs a type: {', '.join(kind.name for kind in types.values())}.")
    return types[type_]
