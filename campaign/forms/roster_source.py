"""The file behind a preview. It travels in the preview's form, so that it can be read again."""

import base64
import zlib
from dataclasses import dataclass

import msgspec
from django.conf import settings
from django.http import QueryDict

import rosters
from campaign.forms.roster_preview import MOST_UNSETTLED, fields_for
from campaign.forms.roster_reading import fill_reading
from campaign.models import Warband
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

ROOM_TO_MEND = 256 * 1024


@dataclass(frozen=True)
class RosterSource:
    content: bytes
    pasted: bool = False

    def packed(self) -> str:
        return base64.b64encode(zlib.compress(msgspec.msgpack.encode(self))).decode()

    @classmethod
    def unpacked(cls, text: str) -> "RosterSource":
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(text), 2 * rosters.MOST_BYTES)
            return msgspec.msgpack.decode(data, type=cls)
        except (ValueError, zlib.error, msgspec.DecodeError):
            raise RuleError("The file did not come back with this page. Start again.") from None

    def preview(self, choices: rosters.Choices, game: Ruleset, into: Warband | None) -> QueryDict:
        """The preview's fields. Raises RuleError where no other choices would help."""
        try:
            roster = self._read(choices, game)
        except rosters.NoFighters as error:
            if not (error.layout.columns or error.layout.left_out):
                raise
            data, layout = QueryDict(mutable=True), error.layout
            data["unread"] = str(error)
        else:
            roster = _for_warband(roster, game, into)
            data, layout = fields_for(rosters.matched(roster, game), game, into), roster.layout
            _check_injuries(roster)
        fill_reading(data, layout)
        # A preview too large to send back is refused now, before the player has corrected it.
        size = sum(len(f"{name}{values}".encode()) for name, values in data.lists())
        room = settings.DATA_UPLOAD_MAX_MEMORY_SIZE - ROOM_TO_MEND - size
        if room < 0:
            raise RuleError("That is too much text for one go. Import it in parts.")
        if (layout.columns or layout.left_out) and len(packed := self.packed()) <= room:
            data["source"] = packed
        return data

    def _read(self, choices: rosters.Choices, game: Ruleset) -> rosters.Roster:
        if self.pasted:
            return rosters.read_pasted(self.content.decode(errors="replace"), game, choices)
        return rosters.read(self.content, game, choices)


def _for_warband(roster: rosters.Roster, game: Ruleset, into: Warband | None) -> rosters.Roster:
    """The roster within the faction of its warband. An empty one takes any that the file tells."""
    if into and into.faction and (not roster.warband.faction or into.fighters.exists()):
        return rosters.within_faction(roster, game, into.faction)
    return roster


def _check_injuries(roster: rosters.Roster) -> None:
    if sum(len(fighter.unsettled) for fighter in roster.fighters) > MOST_UNSETTLED:
        raise RuleError(
            f"More than {MOST_UNSETTLED:,} injuries were not understood. "
            "Check that column against the template."
        )
