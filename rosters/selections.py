"""The tree that BattleScribe saves as XML, and New Recruit as XML or JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from rosters import markup
from rosters.limits import MOST_DEPTH, MOST_NOTE, MOST_SELECTIONS, MOST_SUM, MOST_TAGS, at_most
from rosters.spelling import excerpt, key, one_line
from rulesets.core.errors import RuleError


@dataclass(frozen=True)
class Profile:
    kind: str
    characteristics: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Selection:
    name: str
    custom_name: str
    kind: str
    number: int
    costs: Mapping[str, float]
    """For the whole number, without the children."""
    profiles: tuple[Profile, ...]
    children: tuple["Selection", ...]

    def walk(self) -> Iterator["Selection"]:
        waiting = [self]
        while waiting:
            yield (selection := waiting.pop())
            waiting += selection.children


def from_xml(xml: bytes) -> list[Selection]:
    root = markup.parse(xml)
    if root.tag != "roster":
        raise RuleError(f"This XML holds {excerpt(root.tag)}, and not a roster.")
    return _tree(root)


def from_json(text: str) -> list[Selection]:
    at_most(MOST_TAGS, text.count("{"), "objects in a file")
    try:
        data = json.loads(text)
    except RecursionError:
        raise RuleError(f"The limit is {MOST_DEPTH} levels of nesting.") from None
    except ValueError as error:
        raise RuleError(f"The JSON is damaged: {error}.") from error
    if not isinstance(data, dict) or not isinstance(data.get("roster"), dict):
        raise RuleError("This JSON has no “roster” in it, as New Recruit's has.")
    root = Element("roster")
    _fill(root, data["roster"], 1)
    return _tree(root)


def _fill(element: Element, data: Mapping[str, Any], depth: int) -> None:
    """Make the JSON into the XML that it mirrors."""
    at_most(MOST_DEPTH, depth, "levels of nesting")
    for name, value in data.items():
        if isinstance(value, dict):
            _fill(SubElement(element, name), value, depth + 1)
        elif isinstance(value, list):
            wrapped = element.tag == f"{name}s"
            group = element if wrapped else SubElement(element, name)
            for each in value:
                if isinstance(each, dict):
                    child = SubElement(group, group.tag.removesuffix("s"))
                    _fill(child, each, depth + (1 if wrapped else 2))
        elif value is not None and name == "$text":
            element.text = str(value)
        elif value is not None:
            element.set(name, str(value))


def _tree(root: Element) -> list[Selection]:
    at_most(MOST_SELECTIONS, len(root.findall(".//selection")), "selections in a roster")
    longest = max(len(element.get("name", "")) for element in root.iter())
    at_most(MOST_NOTE, longest, "characters in the name of a selection or profile")
    return list(_selections(root))


def _selections(parent: Element) -> Iterator[Selection]:
    for element in parent.iterfind("selections/selection"):
        yield _selection(element)
    # The oldest files keep a force's selections under its categories.
    for path in ("categories/category", "forces/force"):
        for group in parent.iterfind(path):
            yield from _selections(group)


def _selection(element: Element) -> Selection:
    name = one_line(element.get("name", ""))
    number = _amount(element.get("number", "1"), f"The number of {excerpt(name)}")
    if number < 0 or not number.is_integer():
        raise RuleError(f"The number of {excerpt(name)} is {number:g}, which is not a count.")
    return Selection(
        name=name,
        custom_name=one_line(element.get("customName", "")),
        kind=key(element.get("type", "")),
        number=int(number),
        costs={
            key(cost.get("name", "")): _amount(
                cost.get("value", ""), f"The cost of {excerpt(name)}"
            )
            for cost in element.iterfind("costs/cost")
        },
        profiles=tuple(map(_profile, element.iterfind("profiles/profile"))),
        children=tuple(_selections(element)),
    )


def _profile(element: Element) -> Profile:
    return Profile(
        key(element.get("typeName") or element.get("profileTypeName") or ""),
        {
            one_line(each.get("name", "")): one_line(each.text or "")
            or one_line(each.get("value", ""))
            for each in element.iterfind("characteristics/characteristic")
        },
    )


def _amount(text: str, what: str) -> float:
    try:
        amount = float(text.strip() or 0)
    except ValueError:
        amount = math.nan
    if math.isnan(amount):
        raise RuleError(f"{what} is {excerpt(text)}, which is not a number.")
    if abs(amount) > MOST_SUM:
        raise RuleError(f"{what} is over the limit of {MOST_SUM:,}.")
    return amount
