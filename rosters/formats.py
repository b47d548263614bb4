"""The way in: tells a file's format from its content."""

import math
import re
from pathlib import PurePosixPath

from charset_normalizer import from_bytes

from rosters import archive, delimited, selections, workbook
from rosters.battlescribe import read_selections
from rosters.limits import MOST_BYTES, TOO_LARGE
from rosters.roster import Roster
from rosters.spreadsheet import read_sheet
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

FORMATS = "Use CSV, XLSX, or a roster from BattleScribe or New Recruit."
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
XML = re.compile(r"\s*<(\?xml|!|(\w+:)?roster\b)")
JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{])')


def read(data: bytes, game: Ruleset) -> Roster:
    """The roster in a file. Raises RuleError, with a message for the player."""
    _check_size(len(data))
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _read_zip(data, game)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RuleError("This is an old .xls workbook, or has a password. Save it as XLSX or CSV.")
    text = _decode(data)
    if XML.match(text):
        return read_selections(selections.from_xml(data), game)
    if data and (not text or "\0" in text):
        raise RuleError(f"The file is not text or a workbook. {FORMATS}")
    return _read_text(text, game)


def read_pasted(text: str, game: Ruleset) -> Roster:
    """The roster in cells copied from a spreadsheet."""
    _check_size(len(text))
    return _read_text(text, game)


def _decode(data: bytes) -> str:
    """In the first encoding that fits. How likely the text looks is no guide in a short file."""
    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return str(min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=""))


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise RuleError(TOO_LARGE)


def _read_text(text: str, game: Ruleset) -> Roster:
    if not text.strip():
        raise RuleError("The roster is empty.")
    if JSON.match(text):
        return read_selections(selections.from_json(text), game)
    return read_sheet(delimited.readings(text), game)


def _read_zip(data: bytes, game: Ruleset) -> Roster:
    parts = archive.unpack(data)
    if "[Content_Types].xml" in parts:
        return read_sheet(workbook.tabs(data, parts), game)
    # A Mac adds hidden files of its own to a zip.
    files = [name for name in parts if parts[name] and not PurePosixPath(name).name.startswith(".")]
    rosters = [name for name in files if name.lower().endswith(".ros")] or files
    if len(rosters) != 1:
        raise RuleError(f"The zip does not hold exactly one .ros file. {FORMATS}")
    return read_selections(selections.from_xml(parts[rosters[0]]), game)
