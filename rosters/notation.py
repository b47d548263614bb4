"""The notation for a list in a cell: `Knife, "Sword, notched" (10) [WS +1; offsets: deafened]`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from rosters.limits import at_most
from rosters.roster import Unclear
from rosters.spelling import INVISIBLE, excerpt, is_blank, stat_named
from rulesets.core.limits import LONGEST_NOTE
from rulesets.core.ruleset import Ruleset

# A quotation mark straight after a word or number is an inch sign, and opens nothing.
QUOTED = re.compile(r'(?<![^\s,;:\[])"(?:[^"\\]|\\.)*"')
_COUNT = r"([1-9]\d{0,3})"
_FORMS = (
    rf"^{_COUNT} ?(?:x |x(?-i:(?=[A-Z][a-z]))|[×*])",
    rf"\((?:[x×] ?{_COUNT}|{_COUNT} ?[x×])\)$",
    rf'(?:(?<=[ )\]"])x|[×*]) ?{_COUNT}$',
    rf"(?<= ){_COUNT}[x×]$",
)
TIMES = re.compile("|".join(_FORMS), re.IGNORECASE)
MODIFIER = re.compile(
    r"(?P<before>[a-z][a-z _]{0,30})?(?P<change>[+−-] ?\d{1,6})(?P<after>[a-z _]{1,30})?",
    re.IGNORECASE,
)


def quoted(text: str) -> str:
    escaped = (json.dumps(char, ensure_ascii=not char.isprintable())[1:-1] for char in text)
    return f'"{"".join(escaped)}"'


def quote(text: str) -> str:
    """The text, in quotation marks if any of it could be taken for notation."""
    plain = text.isprintable() and text == text.strip() and not re.search(r'[,;|:()\[\]"]', text)
    like_a_count = TIMES.search(text) or TIMES.search(f"{text} ")
    return text if plain and not (is_blank(text) or like_a_count) else quoted(text)


def counted(entry: str) -> tuple[str, int]:
    """Splits an entry from its count: `2x Sword`, `Sword x2` or `Sword (x2)`."""
    found = TIMES.search(entry)
    rest = (entry[: found.start()] + entry[found.end() :]).strip() if found else ""
    return (rest, int(found[found.lastindex or 0])) if found and rest else (entry, 1)


def headcount(name: str) -> tuple[str, int]:
    """Splits like `counted`, and also `5 Gangers`. The caller must rule out `12 gauge`."""
    found = re.fullmatch(rf"{_COUNT} (?![x×*] )(.+)", name)
    return (found[2], int(found[1])) if found else counted(name)


def keep_whole(cell: str, names: Iterable[str]) -> str:
    """The cell, with quotation marks round any of these names that a comma would split."""
    for name in names:
        if "," in name:
            typed = r"\s*,\s*".join(re.escape(part.strip()) for part in name.split(","))
            whole = rf'(?<![^\s,;]){typed}(?![\w"])'
            cell = re.sub(whole, lambda found: quoted(found[0]), cell, flags=re.IGNORECASE)
    return cell


def unquote(text: str) -> str:
    text = text.strip()
    if not QUOTED.fullmatch(text):
        return text.replace("\n", " ")
    try:
        return INVISIBLE.sub("", json.loads(text))
    except ValueError:
        return text


def masked(text: str) -> str:
    """The text with whatever is quoted blotted out, for finding its punctuation."""
    return QUOTED.sub(lambda found: "_" * len(found[0]), text)


def entries(cell: str, separators: str = ",;|\n") -> Iterator[str]:
    """Splits a cell at the separators that are outside brackets and quotation marks."""
    depth = start = 0
    for mark in re.finditer(rf"[()\[\]{separators}]|\Z", masked(cell)):
        if mark[0] in ("(", "["):
            depth += 1
        elif mark[0] in (")", "]"):
            depth = max(depth - 1, 0)
        elif not depth:
            if not is_blank(entry := cell[start : mark.start()].strip()):
                yield entry
            start = mark.end()
    if depth:
        raise Unclear(f"A bracket is never closed in {excerpt(cell[start:])}.")


def last_bracket(entry: str, pair: str) -> tuple[str, str]:
    """Splits an entry into the text before its final brackets and the text inside them."""
    opening = masked(entry).rfind(pair[0])
    if opening < 1 or not entry.endswith(pair[1]):
        return entry, ""
    return entry[:opening].strip(), entry[opening + 1 : -1].strip()


def read_modifier(text: str, game: Ruleset) -> tuple[str, int] | None:
    """The characteristic and the change in `T -1` or `+1 BS`."""
    found = MODIFIER.fullmatch(text)
    stat = found and stat_named((found["before"] or "") + (found["after"] or ""), game)
    if not found or not stat:
        return None
    return stat, int(found["change"].replace(" ", "").replace("−", "-"))


def read_details(
    entry: str, known: Iterable[str], game: Ruleset
) -> tuple[str, dict[str, str], dict[str, int]]:
    """An entry's name, notes and modifiers. Brackets that hold anything else stay in the name."""
    head, inside = last_bracket(entry, "[]")
    notes, modifiers = {}, {}
    for part in entries(inside, ";"):
        name, colon, note = part.partition(":")
        if colon and name.casefold() in known:
            notes[name.casefold()] = note = unquote(note)
            at_most(LONGEST_NOTE, len(note), "characters in a note")
        elif modifier := read_modifier(part, game):
            modifiers[modifier[0]] = modifier[1]
        else:
            return entry, {}, {}
    return head, notes, modifiers


def write_details(notes: Mapping[str, str], modifiers: Mapping[str, int], game: Ruleset) -> str:
    parts = [f"{game.stats[stat].label} {change:+}" for stat, change in modifiers.items()]
    parts += [f"{name}: {quote(note)}" for name, note in notes.items() if note]
    return f" [{'; '.join(parts)}]" if parts else ""
