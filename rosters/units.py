"""Rearranges the many ways in which BattleScribe data sets lay out a unit into a single one."""

from dataclasses import replace

from rosters.notation import headcount
from rosters.profiles import fighter_profile
from rosters.selections import Selection
from rosters.spelling import phrase
from rosters.type_names import type_named
from rulesets.core.ruleset import Ruleset


def arranged(selection: Selection, game: Ruleset) -> Selection:
    children = (
        _as_a_fighter(arranged(child, game), selection, game) for child in selection.children
    )
    return _with_its_count(replace(selection, children=tuple(children)))


def _as_a_fighter(child: Selection, parent: Selection, game: Ruleset) -> Selection:
    """Turns an option with a profile, such as "Lasgun and Knife", into a fighter who has it."""
    body = fighter_profile(child)
    who = phrase(body.name) if body else ""
    if not (body and who) or fighter_profile(parent) or who in phrase(child.name):
        return child
    is_type = type_named(body.name, game) and not type_named(child.name, game)
    if not (is_type or (parent.kind == "model" and who == phrase(parent.name))):
        return child
    if who not in phrase(parent.name):
        return child
    option = replace(child, kind="upgrade", costs={}, profiles=(), children=())
    return replace(child, name=body.name, children=(option, *child.children))


def _with_its_count(unit: Selection) -> Selection:
    """The unit, numbered by any count in its name or in a child's, such as "5 Gangers"."""
    if not (body := fighter_profile(unit)):
        return unit
    name, count = headcount(unit.name)
    names = {phrase(text) for text in (name, body.name, "model")}
    if count > 1 and phrase(name) == phrase(body.name):
        unit = replace(unit, name=name, number=unit.number * count)
    for child in unit.children:
        what, count = headcount(child.name)
        is_a_count = phrase(what) in names and (what != child.name or child.kind != "model")
        if is_a_count and child.number and not fighter_profile(child):
            kinds = unit.costs.keys() | child.costs.keys()
            return replace(
                unit,
                number=count * max(child.number, unit.number),
                costs={kind: unit.costs.get(kind, 0) + child.costs.get(kind, 0) for kind in kinds},
                children=(
                    *(other for other in unit.children if other is not child),
                    *child.children,
                ),
            )
    return unit
