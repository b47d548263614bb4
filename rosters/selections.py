"""The tree that BattleScribe saves as XML, and New Recruit as XML or JSON."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from rosters.limits import MOST_DEPTH, MOST_SELECTIONS, at_most
from rosters.spelling import excerpt, key, one_line
from rulesets.core.errors import RuleError
from rulesets.core.limits import LARGEST_SUM, LONGEST_NOTE


@dataclass(frozen=True)
class Profile:
    name: str
    kind: str
    characteristics: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Selection:
    name: str
    custom_name: str
    kind: str
    group: str
    """The headings that the selection is listed under, as in "Advancement::Skills"."""
    number: int
    costs: Mapping[str, float]
    """The costs of all `number` copies, by currency, without the children's."""
    profiles: tuple[Profile, ...]
    children: tuple["Selection", ...]

    def walk(self) -> Iterator["Selection"]:
        waiting = [self]
        while waiting:
            yield (selection := waiting.pop())
            waiting += selection.children


def from_xml(root: Element) -> Selection:
    """The whole roster, as one selection."""
    at_most(MOST_SELECTIONS, sum(1 for _ in root.iter("selection")), "selections in a roster")
    longest = max(len(element.get("name", "")) for element in root.iter())
    at_most(LONGEST_NOTE, longest, "characters in the name of a selection or profile")
    return _selection(root)


def from_json(roster: Mapping[str, Any]) -> Selection:
    root = Element("roster")
    _fill(root, roster, 1)
    return from_xml(root)


def _fill(element: Element, data: Mapping[str, Any], depth: int) -> None:
    """Fills the element with the XML that the JSON mirrors."""
    at_most(MOST_DEPTH, depth, "levels of nesting")
    for name, value in data.items():
        if isinstance(value, dict):
            _fill(SubElement(element, name), value, depth + 1)
        elif isinstance(value, list):
            wrapped = element.tag == f"{name}s"
            group = element if wrapped else SubElement(element, name)
            for entry in value:
                if isinstance(entry, dict):
                    child = SubElement(group, group.tag.removesuffix("s"))
                    _fill(child, entry, depth + (1 if wrapped else 2))
        elif value is not None and name == "$text":
            element.text = str(value)
        elif value is not None:
            element.set(name, str(value))


def _selections(parent: Element) -> Iterator[Selection]:
    yield from map(_selection, parent.iterfind("selections/selection"))
    # The oldest files keep a force's selections under its categories.
    for path in ("categories/category", "forces/force"):
        for group in parent.iterfind(path):
            yield from _selections(group)


def _selection(element: Element) -> Selection:
    name = one_line(element.get("name", ""))
    number = _amount(element.get("number", "1"), f"The number of {excerpt(name)}")
    if number < 0 or not number.is_integer():
        raise RuleError(f"The number of {excerpt(name)} is {number:g}, which is not a count.")
    costs = {cost.get("name", ""): cost.get("value", "") for cost in element.iterfind("costs/cost")}
    if not costs and "points" in element.attrib:  # BattleScribe 1.15 writes this.
        costs = {"pts": element.attrib["points"]}
    return Selection(
        name=name,
        custom_name=one_line(element.get("customName", "")),
        kind=key(element.get("type", "")),
        group=one_line(element.get("group", ""))[:LONGEST_NOTE],
        number=int(number),
        costs={
            key(kind): _amount(cost, f"The cost of {excerpt(name)}") for kind, cost in costs.items()
        },
        profiles=tuple(map(_profile, element.iterfind("profiles/profile"))),
        children=tuple(_selections(element)),
    )


def _profile(element: Element) -> Profile:
    return Profile(
        one_line(element.get("name", "")),
        key(element.get("typeName") or element.get("profileTypeName") or element.get("type") or ""),
        {
            one_line(stat.get("name", "")): one_line(stat.text or "")
            or one_line(stat.get("value", ""))
            for stat in element.iterfind("characteristics/characteristic")
        },
    )


def _amount(text: str, what: str) -> float:
    try:
        amount = float(text.strip() or 0)
    except ValueError:
        amount = math.nan
    if math.isnan(amount):
        raise RuleError(f"{what} is {excerpt(text)}, which is not a number.")
    if abs(amount) > LARGEST_SUM:
        raise RuleError(f"{what} is over the limit of {LARGEST_SUM:,}.")
    return amount
