"""Data sets arrange a unit in many ways. This puts a tree into the one that the reader knows."""

from dataclasses import replace

from rosters.notation import headcount
from rosters.profiles import body_of
from rosters.selections import Selection
from rosters.spelling import phrase, type_named
from rulesets.core.ruleset import Ruleset


def arranged(selection: Selection, game: Ruleset) -> Selection:
    children = (_as_a_fighter(arranged(each, game), selection, game) for each in selection.children)
    return _with_its_count(replace(selection, children=tuple(children)))


def _as_a_fighter(child: Selection, parent: Selection, game: Ruleset) -> Selection:
    """The profile may be on an option, such as "Lasgun and Knife". That is then what they carry."""
    body = body_of(child)
    who = phrase(body.name) if body else ""
    if not (body and who) or body_of(parent) or who in phrase(child.name):
        return child
    is_type = type_named(body.name, game) and not type_named(child.name, game)
    if not (is_type or (parent.kind == "model" and who == phrase(parent.name))):
        return child
    if who not in phrase(parent.name):
        return child
    option = replace(child, kind="upgrade", costs={}, profiles=(), children=())
    return replace(child, name=body.name, children=(option, *child.children))


def _with_its_count(unit: Selection) -> Selection:
    """How many there are may be in its name, or in that of a child such as "5 Gangers"."""
    if not (body := body_of(unit)):
        return unit
    name, count = headcount(unit.name)
    names = {phrase(each) for each in (name, body.name, "model")}
    if count > 1 and phrase(name) == phrase(body.name):
        unit = replace(unit, name=name, number=unit.number * count)
    for child in unit.children:
        what, count = headcount(child.name)
        is_a_count = phrase(what) in names and (what != child.name or child.kind != "model")
        if is_a_count and child.number and not body_of(child):
            kinds = unit.costs.keys() | child.costs.keys()
            return replace(
                unit,
                number=count * max(child.number, unit.number),
                costs={kind: unit.costs.get(kind, 0) + child.costs.get(kind, 0) for kind in kinds},
                children=(*(each for each in unit.children if each is not child), *child.children),
            )
    return unit
