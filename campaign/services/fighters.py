"""Editing and dismissing fighters."""

from dataclasses import replace

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.limits import require_short, require_sums
from campaign.models import Condition, Fighter
from campaign.queries.roster_rows import Rosters, condition_value
from campaign.services.hiring import require_type
from campaign.services.restrictions import go_past
from campaign.services.status import (
    change_status,
    is_hired,
    own_fighter,
    require_free,
    require_no_open_step,
)
from campaign.services.warbands import edits_between
from rulesets.core.effects import Kit, Track, apply
from rulesets.core.fighters import Facts, Status
from rulesets.core.groups import unit_of
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LONGEST_NAME


def edit_fighter(*, actor: Actor, fighter: Fighter, changes: Facts, reason: str = "") -> None:
    """Apply `changes`, which has only the altered fields, traits and current characteristics.

    All but a name are changed for the whole of a group.
    """
    with writing(actor) as journal:
        fighter, rosters = own_fighter(journal, fighter)
        require_free(fighter)
        game, was = journal.game, rosters.fighter(fighter)
        editable = ("name", "type", "experience", "cost")
        fields = {name: value for name, value in changes.items() if name in editable}
        retyped = fields.get("type", fighter.type) != fighter.type
        limits = _limits_of_type(journal, rosters, fighter, fields["type"]) if retyped else []
        require_sums(fields.get("cost", 0), fields.get("experience", 0))
        stats = {name: value for name, value in changes.items() if name in game.stats}
        traits = {name: value or None for name, value in changes.items() if name in game.traits}
        labels = {name: stat.label for name, stat in game.stats.items()}
        labels |= {name: trait.label for name, trait in game.traits.items()}
        before = {**vars(was), **game.profile(was), **was.tracks}
        after = {**fields, **stats, **traits}
        for listed in (before, after) if "type" in after else ():
            listed["type"] = rosters.rules.type_by_id(listed["type"]).name
        edits = edits_between(
            {labels.get(name, name): before.get(name) for name in after},
            {labels.get(name, name): value for name, value in after.items()},
        )
        text = f"Edited {fighter}: {edits}"
        with journal.entry("edit", text, warband=fighter.warband, fighter=fighter) as entry:
            go_past(entry, limits, reason)
            entry.set(
                fighter,
                **fields,
                base=game.base_for(was, stats),
                tracks=apply(Track(traits), was).tracks,
            )
            for mate in rosters.with_group(fighter)[1:] if after.keys() - {"name"} else ():
                require_free(mate)
                shared = {
                    name: getattr(fighter, name) for name in ("type", "experience", "cost", "base")
                }
                entry.set(mate, **shared)


def rename_group(*, actor: Actor, man: Fighter, name: str) -> None:
    """Name a group, by giving each of its men that name and a number."""
    with writing(actor) as journal:
        man, rosters = own_fighter(journal, man)
        men = sorted(rosters.with_group(man), key=lambda row: row.pk)
        for number, row in enumerate(men, 1):
            new = f"{name[: LONGEST_NAME - 7]} {number}"
            text = f"Edited {row}: name from {row} to {new}"
            with journal.entry("edit", text, warband=row.warband, fighter=row) as entry:
                entry.set(row, name=new)


def _limits_of_type(journal: Journal, rosters: Rosters, fighter: Fighter, type_: str) -> list[str]:
    """The limits that hiring this fighter again as another type, with their kit, would break."""
    rules, warband, was = rosters.rules, rosters.warband(fighter.warband), rosters.fighter(fighter)
    kind = require_type(journal, fighter.name, type_)
    if was.group and not kind.group:
        raise Refused(f"{fighter} is in a group, and the type {kind.name} forms none.")
    if kind.hired and fighter.key in (warband.leader, warband.deputy):
        raise Refused(f"One who is hired never leads. Appoint another before {fighter}.")
    if kind.hired and any(item.cost for item in was.items):
        raise Refused(
            f"The kit of one who is hired adds no value. First move {fighter}'s to the stash, "
            "or edit its value to 0."
        )
    unit = unit_of(warband, was)
    others = replace(warband, fighters=tuple(own for own in warband.fighters if own not in unit))
    market = journal.game.market(rules, others)
    retyped = [replace(man, type=type_, items=()) for man in unit]
    bearer = market.bearer(retyped[0])
    stays = is_hired(rules, fighter) and not kind.hired
    return [
        f"{fighter} is hired, and does not join the {journal.game.words.warband}." if stays else "",
        *market.limits_broken_by(retyped),
        *(bearer.take(item.row_id) for item in was.items),
    ]


def kit_on_dismissal(rules: HouseRules, fighter: Fighter) -> Kit:
    return Kit.KEPT if is_hired(rules, fighter) else rules.game.statuses[Status.DISMISSED].kit


def dismiss(*, actor: Actor, fighter: Fighter) -> None:
    with writing(actor) as journal:
        fighter, rosters = own_fighter(journal, fighter)
        require_free(fighter)
        if fighter.status != Status.ACTIVE:
            raise Refused(f"{fighter} has already left {fighter.warband}.")
        kit = kit_on_dismissal(rosters.rules, fighter)
        text = f"Dismissed {fighter}" + (
            ", whose equipment goes to the stash" * (kit is Kit.STASHED)
        )
        with journal.entry("dismiss", text, warband=fighter.warband, fighter=fighter) as entry:
            change_status(entry, rosters, fighter, Status.DISMISSED, kit=kit)


def name_condition(*, actor: Actor, condition: Condition, name: str) -> None:
    """Record which skill or power a fighter's unnamed condition is."""
    with writing(actor) as journal:
        condition = journal.fresh(condition, "fighter__warband")
        fighter, kind = condition.fighter, journal.game.kind_of(condition_value(condition))
        journal.may.act_for(fighter.warband).require()
        require_no_open_step(fighter)
        if not kind.asks or condition.about:
            raise Refused("That has already been named.")
        require_short("name", name)
        typed = replace(condition_value(condition), about=name)
        named = journal.campaign.rules.identified_skill(typed)
        text = f"Named {fighter}'s {kind.label}: {named.about}"
        with journal.entry("edit", text, warband=fighter.warband, fighter=fighter) as entry:
            entry.set(condition, about=named.about, kept_id=named.kept_id)
