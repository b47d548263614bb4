import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaign.forms.fields import (
    HIGHEST_STAT,
    EditForm,
    field_for,
    name_field,
    pick_field,
    reason_field,
    sum_field,
)
from campaign.models import Fighter, Warband
from campaign.services.fighters import Recruit
from rosters.cells import carried
from rulesets.core import fighters as values
from rulesets.core.errors import RuleError
from rulesets.core.limits import LARGEST_SUM, LONGEST_NOTE
from rulesets.core.ruleset import Ruleset

ROWS = 10


def condition_choices(game: Ruleset) -> dict[str, str]:
    return {name: kind.label for name, kind in game.conditions.items() if kind.pickable}


class Several(forms.SelectMultiple):
    """One select for each value and a spare, so that a value can be picked twice."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        selects = (
            format_html(
                '<select name="{}" aria-label="Injury"><option value="">None</option>{}</select>',
                name,
                self._options(picked),
            )
            for picked in [*(value or ()), ""]
        )
        return format_html("<div data-grows>{}</div>", format_html_join("", "{}", zip(selects)))

    def _options(self, picked: str) -> SafeString:
        options = ((value, " selected" * (value == picked), label) for value, label in self.choices)
        return format_html_join("", '<option value="{}"{}>{}</option>', options)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [value for value in super().value_from_datadict(data, files, name) if value]

    use_fieldset = True


def _number_fields(game: Ruleset, now: Mapping[str, int] | None = None) -> dict[str, forms.Field]:
    """The dice can take a value past what may be typed, and then it can stay as it is `now`."""
    limits = {name: (stat.label, stat.floor, HIGHEST_STAT) for name, stat in game.stats.items()}
    if game.advancement:
        limits["experience"] = "Experience", 0, LARGEST_SUM
    limits["cost"] = "Cost", 0, LARGEST_SUM
    fields: dict[str, forms.Field] = {}
    for name, (label, least, most) in limits.items():
        value = now[name] if now else least
        fields[name] = sum_field(
            label, least=min(least, value), most=max(most, value), required=bool(now)
        )
    return fields


class RecruitForm(forms.Form):
    """One row of the hiring page. A row with nothing typed in it is passed over."""

    name = name_field("Name", required=False)
    equipment = forms.CharField(
        max_length=LONGEST_NOTE,
        required=False,
        help_text="With commas between, and any cost in brackets: Lasgun (25), Knife",
    )

    def __init__(self, data: QueryDict | None, game: Ruleset, prefix: str, *, leads: bool) -> None:
        first = next(kind for kind in game.types.values() if (kind.leads if leads else kind.usual))
        super().__init__(data, prefix=prefix, initial={"type": first.name})
        self.game = game
        self.fields["type"] = pick_field(
            "Type", {name: name for name in game.types}, required=False
        )
        self.fields["type"].widget.attrs["data-fills"] = json.dumps(
            {kind.name: {**kind.stats, "cost": kind.cost} for kind in game.types.values()}
        )
        self.numbers = _number_fields(game)
        for name, field in self.numbers.items():
            field.widget.attrs["data-part"] = name
        self.fields.update(
            self.numbers | {name: field_for(each) for name, each in game.traits.items()}
        )
        self.fields["conditions"] = forms.MultipleChoiceField(
            label="Past injuries",
            choices=list(condition_choices(game).items()),
            required=False,
            widget=Several,
        )

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.numbers]

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("equipment", "conditions", *self.game.traits)]

    @property
    def filled(self) -> bool:
        return any(self[name].data for name in self.changed_data)

    def clean_equipment(self) -> list[values.Item]:
        try:
            return carried(self.cleaned_data["equipment"], self.game)
        except RuleError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        data = self.cleaned_data
        if self.filled and not self.errors:
            kind = self.game.types.get(data["type"])
            unknown = [name for name in self.game.stats if kind and name not in kind.stats]
            for name in ("name", "type", *unknown):
                if data[name] in (None, ""):
                    self.add_error(name, "Fill this in.")

    @property
    def recruit(self) -> Recruit:
        data = self.cleaned_data
        return Recruit(
            name=data["name"],
            type=data["type"],
            stats={name: data[name] for name in self.game.stats if data[name] is not None},
            experience=data.get("experience"),
            cost=data["cost"],
            equipment=data["equipment"],
            conditions=[values.Condition(name) for name in data["conditions"]],
            traits={name: data[name] for name in self.game.traits},
        )


class HireForm(forms.Form):
    paid = forms.BooleanField(
        label="They are already paid for: take nothing from the purse", required=False
    )

    def __init__(self, data: QueryDict | None, game: Ruleset, warband: Warband) -> None:
        super().__init__(data)
        leaderless = warband.leader_id is None
        self.rows = [
            RecruitForm(data, game, f"f{n}", leads=leaderless and n == 0) for n in range(ROWS)
        ]

    def clean(self) -> None:
        if any(row.errors for row in self.rows):
            raise forms.ValidationError("Nobody has been hired yet. Mend what is marked below.")
        if not any(row.filled for row in self.rows):
            raise forms.ValidationError("Give at least one name.")

    @property
    def values(self) -> dict[str, Any]:
        recruits = [row.recruit for row in self.rows if row.filled]
        return {"recruits": recruits, "pay": not self.cleaned_data["paid"]}


class FighterForm(EditForm):
    name = name_field("Name")

    def __init__(self, data: QueryDict | None, game: Ruleset, fighter: values.Fighter) -> None:
        super().__init__(data, initial={**vars(fighter), **game.profile(fighter), **fighter.tracks})
        self.fields["type"] = pick_field("Type", {name: name for name in game.types})
        self.numbers = _number_fields(game, self.initial)
        self.fields.update(
            self.numbers | {name: field_for(each) for name, each in game.traits.items()}
        )

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.numbers]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.numbers]


class NameForm(forms.Form):
    name = name_field("Name")


class ConditionForm(forms.Form):
    def __init__(self, data: QueryDict | None, game: Ruleset, own: Mapping[str, str]) -> None:
        super().__init__(data)
        self.fields["name"] = pick_field("Condition", {**condition_choices(game), **own})
        self.fields["about"] = name_field(
            "Naming whom or what", required=False, help_text="Only where it needs one."
        )
        self.fields["reason"] = reason_field()


class StatusForm(forms.Form):
    def __init__(self, data: QueryDict | None, game: Ruleset, fighter: Fighter) -> None:
        super().__init__(data, initial={"status": fighter.status})
        statuses = {
            str(name): kind.absence or f"With the {game.words.warband}"
            for name, kind in game.statuses.items()
            if kind.by_ruling
        }
        self.fields["status"] = pick_field("Status", statuses, widget=forms.RadioSelect)
        if game.captives:
            others = Warband.objects.filter(campaign=fighter.campaign_id, disbanded=False)
            captors = {each: each for each in others.exclude(pk=fighter.warband_id)}
            self.fields["captor"] = pick_field("If a captive, held by", captors, none="Nobody")
        self.fields["reason"] = reason_field()
