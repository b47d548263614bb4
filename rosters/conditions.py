"""Conditions in a cell: `Leg Wound (left), +1 BS, Skill: Dodge, Rot [T -1; house rule: rot]`."""

import re
from collections.abc import Iterator
from itertools import repeat

from rosters import notation
from rosters.glossary import glossary
from rosters.limits import at_most, short_name
from rosters.roster import Unclear, Unsettled
from rosters.spelling import one_line
from rulesets.core.fighters import Condition
from rulesets.core.limits import LONGEST_NAME, LONGEST_NOTE
from rulesets.core.ruleset import Ruleset


def read_conditions(
    cell: str, game: Ruleset, *, skills: bool = False, learnt_as: str = ""
) -> Iterator[Condition | Unsettled]:
    """Reads a cell's conditions. An unclosed bracket is taken to close at the next separator."""
    try:
        entries = list(notation.entries(cell))
    except Unclear:
        entries = list(filter(None, map(str.strip, re.split("[,;|\n]", cell))))
    for entry in entries:
        yield from repeat(*read_condition(entry, game, skills=skills, learnt_as=learnt_as))


def read_condition(
    entry: str, game: Ruleset, *, skills: bool = False, learnt_as: str = ""
) -> tuple[Condition | Unsettled, int]:
    """One entry's condition and its count. Among `skills`, an unknown name is a skill.

    With `learnt_as`, it is that condition instead.
    """
    known = glossary(game)
    if advance := known.advance(entry):
        return Condition(advance[0]), advance[1]
    entry, times = (entry, 1) if ":" in entry else notation.counted(entry)
    if condition := _recognise(entry, game) or known.learnt(entry):
        return condition, times
    if skills and (advance := known.advance(f"+1 {entry}")):
        return Condition(advance[0]), times
    if skills and known.skill and len(entry) <= LONGEST_NAME and known.may_be_a_skill(entry):
        return Condition(learnt_as or known.skill, about=notation.unquote(entry)), times
    at_most(LONGEST_NOTE, len(entry), "characters in an injury")
    if name := known.only_meaning(entry):
        return Condition(name), times
    return Unsettled(one_line(entry), known.candidates(entry)), times


def _recognise(entry: str, game: Ruleset) -> Condition | None:
    """The condition that the entry names exactly, or defines as a house rule."""
    known = glossary(game)
    head, notes, modifiers = notation.read_details(entry, ("house rule", "text"), game)
    text = notes.get("text", "")
    colon = notation.masked(head).find(":")
    label, about = (head, "") if colon < 0 else (head[:colon], head[colon + 1 :])
    if own := notes.get("house rule"):
        label, about = short_name(notation.unquote(label)), notation.unquote(about)
        return Condition(short_name(own), label, text, short_name(about), modifiers=modifiers)
    if '"' not in about and (name := known.named(head) or _with_reminder(head, game)):
        return Condition(name, text=text, modifiers=modifiers)
    if about and (name := known.named(label)):
        about = notation.unquote(about)
        at_most(LONGEST_NOTE, len(about), "characters in a note")
        return Condition(name, text=text, about=about, modifiers=modifiers)
    return None


def _with_reminder(entry: str, game: Ruleset) -> str | None:
    """The condition in `Chest Wound (-1 T)`, if the brackets only repeat what it does."""
    head, reminder = notation.last_bracket(entry, "()")
    name = glossary(game).named(head)
    modifier = notation.read_modifier(reminder, game)
    repeats = name and modifier and modifier in game.conditions[name].modifiers.items()
    return name if repeats else None


def write_condition(condition: Condition, game: Ruleset) -> str:
    own = bool(condition.label) or condition.name not in game.conditions
    label = game.kind_of(condition).label
    head = notation.quote(label) if own else label
    if condition.about:
        # Unquoted, `Implant: brain` would be read as the brain implant.
        mistakable = glossary(game).named(f"{head} {condition.about}")
        head += f": {(notation.quoted if mistakable else notation.quote)(condition.about)}"
    notes = {"house rule": condition.name if own else "", "text": condition.text}
    return head + notation.write_details(notes, condition.modifiers, game)
