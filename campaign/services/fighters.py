"""Hiring, editing and dismissing fighters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.limits import require_short, require_sums
from campaign.models import Condition, Fighter, Warband
from campaign.queries.roster_rows import Rosters, condition_value
from campaign.services.belongings import give_condition
from campaign.services.equipment import MOST_ITEMS, create_item
from campaign.services.status import change_status, own_fighter, require_free, require_no_open_step
from campaign.services.warbands import edits_between
from rulesets.core import fighters as values
from rulesets.core.effects import Kit, Track, apply
from rulesets.core.fighters import Facts, Status

MOST_FIGHTERS = 200


@dataclass(frozen=True)
class Recruit:
    """Whatever is left out comes from the type."""

    name: str
    type: str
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
) -> list[Fighter]:
    """All of them or none. Without `pay`, they were paid for before the campaign came here."""
    with writing(actor) as journal:
        warband, words = journal.own(warband), journal.game.words
        if warband.outside:
            raise Refused(f"{warband} has no roster.")
        rosters = Rosters(journal.campaign, [warband])
        if len(rosters.warband(warband).members) + len(recruits) > MOST_FIGHTERS:
            raise Refused(f"A {words.warband} has at most {MOST_FIGHTERS} {words.fighter}s.")
        fighters = [_as_fighter(journal, recruit) for recruit in recruits]
        price = sum(each.value for each in fighters) + sum(item.cost for item in stash)
        if pay and price > warband.credits:
            raise Refused(f"That costs {price} {words.money}, and {warband} has {warband.credits}.")
        hired = [_enlist(journal, rosters, warband, fighter, pay=pay) for fighter in fighters]
        with journal.entry(
            "buy", f"Stashed {', '.join(i.name for i in stash)}", warband=warband
        ) as entry:
            for item in stash:
                create_item(entry, warband, None, item)
                entry.pay(warband, -item.cost * pay)
    return hired


def _require_type(journal: Journal, name: str, type_: str) -> None:
    if type_ not in journal.game.types:
        raise Refused(f"{name} needs a type: {', '.join(journal.game.types)}.")


def _as_fighter(journal: Journal, recruit: Recruit) -> values.Fighter:
    game = journal.game
    _require_type(journal, recruit.name, recruit.type)
    require_sums(recruit.cost or 0, recruit.experience or 0)
    kind = game.types[recruit.type]
    if lacking := [
        s.long for name, s in game.stats.items() if name not in {**kind.stats, **recruit.stats}
    ]:
        raise Refused(f"{recruit.name} needs a value for {', '.join(lacking)}.")
    if len(recruit.equipment) > MOST_ITEMS:
        raise Refused(f"{recruit.name} can carry at most {MOST_ITEMS} items.")
    fighter = values.Fighter(
        name=recruit.name,
        type=kind.name,
        base=kind.stats,
        experience=recruit.experience or 0,
        cost=kind.cost if recruit.cost is None else recruit.cost,
        conditions=tuple(recruit.conditions),
        items=tuple(recruit.equipment),
    )
    if recruit.experience is None and game.advancement:
        fighter = game.advancement.recruit(fighter, journal.campaign.rules)
    fighter = apply(Track({name: value or None for name, value in recruit.traits.items()}), fighter)
    return replace(fighter, base=game.base_for(fighter, recruit.stats))


def _enlist(
    journal: Journal, rosters: Rosters, warband: Warband, fighter: values.Fighter, *, pay: bool
) -> Fighter:
    game = journal.game
    price = f" for {fighter.value} {game.words.money}" if pay and fighter.value else ""
    text = f"{'Hired' if pay else 'Entered'} {fighter.name} ({fighter.type}){price}"
    with journal.entry("hire", text, warband=warband) as entry:
        parts = ("name", "type", "base", "experience", "cost", "tracks")
        row = entry.create(
            Fighter, warband=warband, **{part: getattr(fighter, part) for part in parts}
        )
        entry.body.fighter = row.key
        for condition in fighter.conditions:
            give_condition(entry, rosters, row, condition)
        for item in fighter.items:
            create_item(entry, warband, row, item)
        entry.pay(warband, -fighter.value * pay)
        if game.must_retire(fighter):
            change_status(
                entry, Rosters(journal.campaign, [warband]), row, Status.RETIRED, kit=Kit.STASHED
            )
            entry.body.text += ", who has to retire"
        elif warband.leader_id is None and game.types[fighter.type].leads:
            entry.set(warband, leader=row)
    return row


def edit_fighter(*, actor: Actor, fighter: Fighter, changes: Facts) -> None:
    """`changes` has only what the player altered: fields, traits, and current characteristics."""
    with writing(actor) as journal:
        fighter, rosters = own_fighter(journal, fighter)
        require_free(fighter)
        game, was = journal.game, rosters.fighter(fighter)
        fields = {k: v for k, v in changes.items() if k in ("name", "type", "experience", "cost")}
        _require_type(journal, fighter.name, fields.get("type", fighter.type))
        require_sums(fields.get("cost", 0), fields.get("experience", 0))
        stats = {k: v for k, v in changes.items() if k in game.stats}
        traits = {k: v or None for k, v in changes.items() if k in game.traits}
        labels = {name: stat.label for name, stat in game.stats.items()}
        labels |= {name: trait.label for name, trait in game.traits.items()}
        before = {**vars(was), **game.profile(was), **was.tracks}
        after = {**fields, **stats, **traits}
        edits = edits_between(
            {labels.get(name, name): before.get(name) for name in after},
            {labels.get(name, name): value for name, value in after.items()},
        )
        with journal.entry(
            "edit", f"Edited {fighter}: {edits}", warband=fighter.warband, fighter=fighter
        ) as entry:
            entry.set(
                fighter,
                **fields,
                base=game.base_for(was, stats),
                tracks=apply(Track(traits), was).tracks,
            )


def dismiss(*, actor: Actor, fighter: Fighter) -> None:
    with writing(actor) as journal:
        fighter, rosters = own_fighter(journal, fighter)
        require_free(fighter)
        if fighter.status != Status.ACTIVE:
            raise Refused(f"{fighter} has already left {fighter.warband}.")
        text = f"Dismissed {fighter}, whose equipment goes to the stash"
        with journal.entry("dismiss", text, warband=fighter.warband, fighter=fighter) as entry:
            change_status(entry, rosters, fighter, Status.DISMISSED, kit=Kit.STASHED)


def name_condition(*, actor: Actor, condition: Condition, name: str) -> None:
    """Say which skill or power it is."""
    with writing(actor) as journal:
        condition = journal.fresh(condition, "fighter__warband")
        fighter, kind = condition.fighter, journal.game.kind_of(condition_value(condition))
        journal.may.act_for(fighter.warband).require()
        require_no_open_step(fighter)
        if not kind.asks or condition.about:
            raise Refused("That has already been named.")
        require_short("name", name)
        text = f"Named {fighter}'s {kind.label}: {name}"
        with journal.entry("edit", text, warband=fighter.warband, fighter=fighter) as entry:
            entry.set(condition, about=name)
