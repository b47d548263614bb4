"""Tells a roster file's format from its content, and passes it to the right reader."""

import json
import math
import re
from pathlib import PurePosixPath

from charset_normalizer import from_bytes

from rosters import archive, delimited, markup, selections, unsupported, workbook, yaktribe
from rosters.battlescribe import read_selections
from rosters.layout import AS_FOUND, Choices
from rosters.limits import MOST_BYTES, MOST_DEPTH, MOST_TAGS, TOO_LARGE, at_most
from rosters.roster import Roster
from rosters.spelling import excerpt
from rosters.spreadsheet import read_sheet
from rosters.unsupported import CELLS, FORMATS
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
NOT_WESTERN = re.compile("[¢-ª¬-º¼-¾À-ÿ]{3}|[a-z][¹³]|[\N{SMALL TILDE}ƒ]")
"""The look of another alphabet when it is read as Windows-1252."""
XML = re.compile(r"\s*<(\?xml|!|(\w+:)?(roster|gang)\b)")
PASTED_XML = re.compile(r"\s*(This XML file[^<]{0,200})?(<\?xml[^>]*>\s*)?(?=<(roster|gang)\b)")
"""The lead-in to pasted XML: a browser's own remark, and an encoding that no longer holds."""
JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{])')


def read(data: bytes, game: Ruleset, choices: Choices = AS_FOUND) -> Roster:
    """The roster in a file. Raises RuleError, with a message for the player."""
    _check(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_zip(data, game, choices)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return read_sheet(workbook.tabs(data, {}), game, choices)
    text, encoding = _decode(data)
    if XML.match(text):
        return _read_xml(data, game, choices)
    if data and (not text or "\0" in text or (encoding == "cp1252" and NOT_WESTERN.search(text))):
        raise RuleError(
            "The file is not text or a workbook, or is in an encoding that is not supported. "
            "If it is a spreadsheet, save it as CSV UTF-8."
        )
    return _read_json_or_sheet(text, game, choices)


def read_pasted(text: str, game: Ruleset, choices: Choices = AS_FOUND) -> Roster:
    """The roster in cells copied from a spreadsheet, or in the text of an export."""
    _check(text.encode(errors="replace"))
    if start := PASTED_XML.match(text):
        return _read_xml(text[start.end() :].encode(errors="replace"), game, choices)
    return _read_json_or_sheet(text, game, choices)


def _decode(data: bytes) -> tuple[str, str]:
    """The text and the first encoding that fits. Likelihood is no guide in a short file."""
    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    fit = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=None)
    return (str(fit), fit.encoding) if fit else ("", "")


def _check(data: bytes) -> None:
    if len(data) > MOST_BYTES:
        raise RuleError(TOO_LARGE)
    unsupported.check_start(data)


def _read_json_or_sheet(text: str, game: Ruleset, choices: Choices) -> Roster:
    if not text.strip():
        raise RuleError("The roster is empty.")
    if JSON.match(text):
        return _read_json(text, game, choices)
    return read_sheet(delimited.readings(text), game, choices)


def _read_xml(xml: bytes, game: Ruleset, choices: Choices) -> Roster:
    root = markup.parse(xml)
    if root.tag == "roster":
        return read_selections(selections.from_xml(root), game, choices)
    if gang := yaktribe.gang_in(yaktribe.as_record(root)):
        return yaktribe.read_gang(gang, game)
    if seems := unsupported.BY_ROOT.get(root.tag):
        raise unsupported.refusal(seems)
    raise RuleError(f"This XML holds {excerpt(root.tag)}, and not a roster. {FORMATS}")


def _read_json(text: str, game: Ruleset, choices: Choices) -> Roster:
    at_most(MOST_TAGS, text.count("{"), "objects in a file")
    try:
        data = json.loads(text)
    except RecursionError:
        raise RuleError(f"The limit is {MOST_DEPTH} levels of nesting.") from None
    except ValueError as error:
        raise RuleError(f"The JSON is damaged: {error}.") from error
    if gang := yaktribe.gang_in(data):
        return yaktribe.read_gang(gang, game)
    if isinstance(data, dict) and isinstance(data.get("roster"), dict):
        return read_selections(selections.from_json(data["roster"]), game, choices)
    raise RuleError(
        f"This JSON has no “roster” as New Recruit's has, nor “gangers” as YakTribe's. {FORMATS}"
    )


def _read_zip(data: bytes, game: Ruleset, choices: Choices) -> Roster:
    parts = archive.unpack(data)
    unsupported.check_parts(parts)
    if "content.xml" in parts and b"spreadsheet" not in parts.get("mimetype", b""):
        raise unsupported.refusal(f"a word processor's document. {CELLS}")
    if parts.keys() & {"[Content_Types].xml", "content.xml"}:
        return read_sheet(workbook.tabs(data, parts), game, choices)
    # A Mac adds hidden files of its own to a zip.
    files = [name for name in parts if parts[name] and not PurePosixPath(name).name.startswith(".")]
    rosters = [name for name in files if name.lower().endswith(".ros")] or files
    if len(rosters) != 1 or b"<" not in parts[rosters[0]][:16]:
        raise RuleError(f"The zip does not hold exactly one .ros file. Unpack it first. {FORMATS}")
    return _read_xml(parts[rosters[0]], game, choices)
