from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict

from campaign.forms.fields import EditForm, PlainSelect, field_for, name_field
from campaign.models import Campaign
from campaign.schema.values import time_zones
from rulesets import RULESETS
from rulesets.core.ruleset import Ruleset


def _zone_field(*, proposed: bool = False) -> forms.ChoiceField:
    def zones() -> list[tuple[str, str]]:
        named = ((name, name.replace("_", " ")) for name in time_zones())
        return [("", f"As the site ({settings.TIME_ZONE})"), *named]

    return forms.ChoiceField(
        label="Time zone",
        choices=zones,
        required=False,
        widget=PlainSelect({"data-proposes-zone": proposed}),
        help_text="It decides which day an evening belongs to.",
    )


class NewCampaignForm(forms.Form):
    name = name_field("Name of the campaign")
    time_zone = _zone_field(proposed=True)
    ruleset = forms.ChoiceField(
        label="Game",
        choices=[(game.id, game.name) for game in RULESETS.values()],
        initial=next(iter(RULESETS)),
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        for game in RULESETS.values():
            for name in _up_front_settings(game):
                field = self.fields[f"{game.id}-{name}"] = field_for(game.settings[name])
                field.required = False

    def games(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        """Each game's radio button, with the questions that it alone asks."""
        for radio, game in zip(self["ruleset"], RULESETS.values(), strict=True):
            yield radio, [self[f"{game.id}-{name}"] for name in _up_front_settings(game)]

    @property
    def values(self) -> dict[str, Any]:
        data = self.cleaned_data
        game = RULESETS[data["ruleset"]]
        given = {name: data[f"{game.id}-{name}"] for name in _up_front_settings(game)}
        chosen = {name: value for name, value in given.items() if value is not None}
        return {"settings": chosen, **{name: data[name] for name in self.base_fields}}


def _up_front_settings(game: Ruleset) -> list[str]:
    return [name for name, setting in game.settings.items() if setting.up_front]


class SettingsForm(EditForm):
    name = name_field("Name of the campaign")
    time_zone = _zone_field()
    table_dice = forms.BooleanField(
        label="Players may enter dice rolled on the table", required=False
    )

    def __init__(self, data: QueryDict | None, campaign: Campaign) -> None:
        self.settings = campaign.game.settings
        current = {name: campaign.rules[name] for name in self.settings}
        super().__init__(data, initial={**vars(campaign), **current})
        self.fields.update({name: field_for(setting) for name, setting in self.settings.items()})

    @property
    def values(self) -> dict[str, Any]:
        data = self.merged
        chosen = {name: data[name] for name in self.settings}
        return {"settings": chosen, **{name: data[name] for name in self.base_fields}}
