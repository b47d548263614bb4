"""The first step of an import: a file or pasted cells, read into the fields of the preview."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict

import rosters
from campaign.forms.roster_preview import MOST_UNSETTLED, fields_for
from campaign.models import Warband
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

ROOM_TO_MEND = 256 * 1024


class UploadForm(forms.Form):
    file = forms.FileField(
        label="A file",
        required=False,
        help_text="A spreadsheet, or from YakTribe, BattleScribe or New Recruit. Up to 2 MB.",
        widget=forms.FileInput(
            {"data-most-bytes": rosters.MOST_BYTES, "data-too-large": rosters.TOO_LARGE}
        ),
    )
    pasted = forms.CharField(
        label="Or cells pasted from a spreadsheet",
        required=False,
        strip=False,
        help_text="Include the row of headings. The text of a YakTribe export works too.",
        widget=forms.Textarea({"rows": 4, "wrap": "off"}),
    )

    def __init__(
        self, data: QueryDict | None, files: Any, game: Ruleset, into: Warband | None
    ) -> None:
        super().__init__(data, files)
        self.game, self.into = game, into

    def clean(self) -> None:
        if self.errors:
            return
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError("Either choose a file or paste some cells.")
        try:
            roster = (
                rosters.read(file.read(rosters.MOST_BYTES + 1), self.game)
                if file
                else rosters.read_pasted(pasted, self.game)
            )
        except RuleError as error:
            raise forms.ValidationError(str(error)) from None
        self.preview = fields_for(rosters.matched(roster, self.game), self.game, self.into)
        self._check_it_can_be_sent_back(roster)

    def _check_it_can_be_sent_back(self, roster: rosters.Roster) -> None:
        """Better refused now than after the player has mended it."""
        if sum(len(each.unsettled) for each in roster.fighters) > MOST_UNSETTLED:
            raise forms.ValidationError(
                f"More than {MOST_UNSETTLED:,} injuries were not understood. "
                "Check that column against the template."
            )
        size = sum(len(f"{name}{values}".encode()) for name, values in self.preview.lists())
        if size + ROOM_TO_MEND > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise forms.ValidationError("That is too much text for one go. Import it in parts.")
