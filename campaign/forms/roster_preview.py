"""The second step of an import: what was understood, as a form to mend and confirm."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

import rosters
from campaign.forms.fighters import condition_choices
from campaign.forms.recruits import RecruitForm
from campaign.models import Warband
from campaign.services.hiring import MOST_FIGHTERS, Recruit
from rosters import cells
from rulesets.core.errors import RuleError
from rulesets.core.fighters import ON_THE_BOOKS, Item
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset

MOST_UNSETTLED = 1_000
KEEP, DROP = "keep", "drop"


def fields_for(roster: rosters.Roster, game: Ruleset) -> QueryDict:
    """What the preview would send back if the player changed nothing."""
    data = QueryDict(mutable=True)
    data.update({"rows": str(len(roster.fighters)), "stash": cells.of_items(roster.stash, game)})
    data.setlist("warning", list(roster.warnings))
    for n, fighter in enumerate(roster.fighters):
        row = {
            **{name: getattr(fighter, name) for name in ("name", "type", "experience", "cost")},
            **fighter.stats,
            **fighter.traits,
            "written": fighter.type_as_written,
            "equipment": cells.of_items(fighter.equipment, game),
            "conditions": cells.of_conditions(fighter.conditions, game),
        }
        data.update({f"f{n}-{name}": str(v) for name, v in row.items() if v is not None})
        data.setlist(f"f{n}-unsettled", [each.text for each in fighter.unsettled])
    return data


def _list_field(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": 2}))


class RowForm(RecruitForm):
    """One fighter. A row that is left out is not checked."""

    out = forms.BooleanField(label="Leave this row out", required=False)
    written = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, game: Ruleset, prefix: str, unsettled: list[str]) -> None:
        super().__init__(data, game, prefix=prefix)
        self.empty_permitted = True
        self.namesake = False
        self.fields["name"].required = False
        self.fields["equipment"] = _list_field("Equipment")
        self.fields["conditions"] = _list_field("Injuries, advances and skills")
        self.unsettled = {f"settle{n}": text for n, text in enumerate(unsettled)}
        self.fields.update({name: self._settling(text) for name, text in self.unsettled.items()})

    def left_empty(self, kind: FighterType) -> dict[str, int]:
        return {**super().left_empty(kind), "experience": kind.experience}

    def _settling(self, text: str) -> forms.ChoiceField:
        likely = {name: self.game.conditions[name].label for name in cells.likely(text, self.game)}
        others = {k: label for k, label in condition_choices(self.game).items() if k not in likely}
        groups = {
            "Likely": likely,
            "None of these": {KEEP: "Keep the words, with no effect", DROP: "Drop it"},
            "Something else": others,
        }
        return forms.ChoiceField(
            label=f"What is “{text}”?",
            choices=[("", "Choose"), *((k, list(v.items())) for k, v in groups.items() if v)],
            error_messages={"required": "Say what it is, or drop it."},
        )

    def settling_fields(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], text) for name, text in self.unsettled.items()]

    @property
    def filled(self) -> bool:
        return not self["out"].data

    def has_changed(self) -> bool:
        return self.filled

    @property
    def doubts(self) -> list[str]:
        """What is worth a look, though it need not be changed."""
        blank = [stat.label for name, stat in self.game.stats.items() if not self[name].data]
        found = {
            "Someone of this name is on the roster already.": self.namesake,
            f"Left blank, {', '.join(blank)} will be as usual for the type.": blank
            and not self.errors,
        }
        return [doubt for doubt, applies in found.items() if applies and self.filled]

    @property
    def needs_attention(self) -> bool:
        return bool(self.errors or self.doubts)

    def clean_conditions(self) -> object:
        try:
            return cells.conditions(self.cleaned_data["conditions"], self.game)
        except RuleError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("name") == "":
            self.add_error("name", "Fill this in.")
        kinds = [self.game.types[data["type"]]] if data.get("type") else self.game.types.values()
        if not data.get("type") and "type" not in self.errors:
            written = f" The file has “{data['written']}”." if data.get("written") else ""
            self.add_error("type", f"Choose a type.{written}")
        if lacking := [
            stat.label
            for name, stat in self.game.stats.items()
            if data.get(name, 0) is None and not any(name in kind.stats for kind in kinds)
        ]:
            raise forms.ValidationError(f"Fill in {', '.join(lacking)}.")

    @property
    def recruit(self) -> Recruit:
        data = self.cleaned_data
        settled = [
            cells.settled(text, None if data[name] == KEEP else data[name], self.game)
            for name, text in self.unsettled.items()
            if data[name] != DROP
        ]
        return replace(super().recruit, conditions=[*data["conditions"], *settled])


class PreviewForm(forms.Form):
    stash = _list_field("Stash")
    pay = forms.BooleanField(label="Pay for all this from the purse", required=False)

    def __init__(self, data: QueryDict, game: Ruleset, warband: Warband) -> None:
        super().__init__(data)
        self.game = game
        self.warnings = data.getlist("warning")
        count = data.get("rows", "")[:9]
        present = warband.fighters.filter(status__in=ON_THE_BOOKS).values_list("name", flat=True)
        names = {name.casefold() for name in present}
        self.rows: list[RowForm] = []
        room = MOST_UNSETTLED
        for n in range(min(int(count), MOST_FIGHTERS) if count.isdecimal() else 0):
            row = RowForm(data, game, f"f{n}", data.getlist(f"f{n}-unsettled")[:room])
            row.namesake = (row["name"].data or "").casefold() in names
            room -= len(row.unsettled)
            self.rows.append(row)

    @property
    def flagged(self) -> list[RowForm]:
        return [row for row in self.rows if row.needs_attention]

    def clean_stash(self) -> list[Item]:
        try:
            return cells.stashed(self.cleaned_data["stash"], self.game)
        except RuleError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if self.errors or any(row.errors for row in self.rows):
            raise forms.ValidationError("Nothing has been saved yet. Mend what is marked below.")
        if not (self.cleaned_data["stash"] or any(row.filled for row in self.rows)):
            raise forms.ValidationError("Every row is left out, so there is nothing to import.")

    @property
    def values(self) -> dict[str, Any]:
        return {"recruits": [row.recruit for row in self.rows if row.filled], **self.cleaned_data}
