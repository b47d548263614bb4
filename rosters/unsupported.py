"""Says what a file seems to be when it is not a roster, and what would work."""

import re
from collections.abc import Iterable

from rulesets.core.errors import RuleError

FORMATS = (
    "Use a spreadsheet (CSV, XLSX, XLS or ODS), an export from YakTribe, "
    "or a roster from BattleScribe or New Recruit."
)
CELLS = "Copy its table and paste the cells here, or save it as CSV UTF-8 or XLSX."
NOT_THE_PAGE = "Download the export (XML or JSON from YakTribe, .rosz from BattleScribe) instead."
GAME_DATA = "BattleScribe's data for a game. Choose a saved roster, a .rosz file."

BY_FIRST_BYTES = {
    rb"%PDF": f"a PDF, which is made for printing. {FORMATS}",
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp": f"a picture. {FORMATS}",
    rb"\{\\rtf": f"a word processor's document. {CELLS}",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!": "a packed archive. Unpack it, and choose the roster inside.",
    rb"(?i)\W*(<\?xml[^>]*>\s*)?<(!doctype html|html)": f"a web page. {NOT_THE_PAGE}",
    rb"\s*https?://\S+\s*\Z": f"a link, and Aftermath does not fetch those. {NOT_THE_PAGE}",
}
BY_PART = {
    r"word/": f"a Word document. {CELLS}",
    r"ppt/": f"a presentation. {CELLS}",
    r".*\.iwa$": "from Numbers or Pages. Use its Export To, and pick Excel or CSV.",
    r".*\.(cat|gst)z?$": GAME_DATA,
}
BY_ROOT = {
    "catalogue": GAME_DATA,
    "gameSystem": GAME_DATA,
    "Workbook": "a spreadsheet in Excel's old XML format. Save it as XLSX.",
    "document": "an office document saved as flat XML. Save it as ODS or XLSX.",
}


def refusal(seems: str) -> RuleError:
    return RuleError(f"This seems to be {seems}")


def check_start(data: bytes) -> None:
    for pattern, seems in BY_FIRST_BYTES.items():
        if re.match(pattern, data[:2000], re.DOTALL):
            raise refusal(seems)


def check_parts(names: Iterable[str]) -> None:
    for name in names:
        for pattern, seems in BY_PART.items():
            if re.match(pattern, name):
                raise refusal(seems)
