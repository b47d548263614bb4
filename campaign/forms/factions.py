"""The field for a warband's faction: picked from the game's list, or typed if it has none."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaign.forms.fields import PlainSelect, name_field, pick_field
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.names import looks_blank
from rulesets.core.ruleset import Ruleset

ANOTHER = "(another)"
TYPED = "faction-typed"


class FactionPicker(forms.Widget):
    """A select, and a box for a faction that it lacks. One that is not listed joins the options."""

    def __init__(self, game: Ruleset) -> None:
        super().__init__()
        self.word, self.listed = game.words.faction, game.founding.factions

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        picked, typed = data.get(name), data.get(TYPED, "")
        return typed if picked == ANOTHER and not looks_blank(typed) else picked

    def render(
        self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None
    ) -> SafeString:
        options = {"": f"No {self.word}", **{faction: faction for faction in self.listed}}
        options.setdefault(value or "", value)
        options[ANOTHER] = "Another…"
        return format_html(
            '<div class="or-typed">{} <label>Name of the {} <input name="{}" maxlength="{}">'
            "</label></div>",
            PlainSelect(choices=list(options.items())).render(name, value, attrs),
            self.word,
            TYPED,
            LONGEST_NAME,
        )


def _is_named(faction: str) -> None:
    if faction == ANOTHER:
        raise forms.ValidationError("Type its name, or pick one from the list.")


def faction_field(game: Ruleset) -> forms.Field:
    if not game.founding.factions:
        return name_field(game.words.faction, required=False)
    if any(kind.faction for kind in game.types.values()) and not game.keeps_unknown_factions:
        return pick_field(game.words.faction, {name: name for name in game.founding.factions})
    picker = FactionPicker(game)
    return name_field(game.words.faction, required=False, widget=picker, validators=[_is_named])
