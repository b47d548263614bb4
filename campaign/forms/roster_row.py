"""One fighter in the preview of an import."""

from dataclasses import replace

from django import forms
from django.http import QueryDict

import rosters
from campaign.forms.fighters import condition_choices
from campaign.forms.recruits import RecruitForm
from campaign.services.hiring import Recruit
from rosters import cells
from rosters.glossary import glossary
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset

KEEP, DROP = "keep", "drop"


def fill_row(data: QueryDict, prefix: str, fighter: rosters.ListedFighter, game: Ruleset) -> None:
    unclear, implied = dict(fighter.unclear), _implied(fighter, game)
    equipment = [cells.of_items(fighter.equipment, game), unclear.pop("equipment", "")]
    row = {
        **{name: getattr(fighter, name) for name in ("name", "type", "experience", "cost")},
        **fighter.stats,
        **implied,
        **fighter.traits,
        **{f"unclear-{name}": text for name, text in unclear.items()},
        "written": fighter.type_as_written,
        "equipment": ", ".join(filter(None, equipment)),
        "conditions": cells.of_conditions(fighter.conditions, game),
        "out": "on" if fighter.dead else None,
    }
    data.update({f"{prefix}-{name}": str(v) for name, v in row.items() if v is not None})
    data.setlist(f"{prefix}-unsettled", [each.text for each in fighter.unsettled])
    labels = ", ".join(game.stats[name].label for name in implied)
    filled = [f"The file has no {labels}. Shown is the type's, with injuries and advances counted."]
    data.setlist(f"{prefix}-doubt", [*fighter.doubts, *(filled if implied else ())])


def _implied(fighter: rosters.ListedFighter, game: Ruleset) -> dict[str, int]:
    """The blank characteristics that their conditions would have changed."""
    usual = game.types[fighter.type].stats if fighter.type else {}
    # A Leg Wound does the same, whichever leg it turns out to be.
    certain = (
        Condition(each.candidates[0])
        for each in fighter.unsettled
        if glossary(game).mentions(each.text)
        and len({str(game.conditions[name].modifiers) for name in each.candidates}) == 1
    )
    felt = game.profile(Fighter(base=usual, conditions=(*fighter.conditions, *certain)))
    blank = (n for n in usual if fighter.stats[n] is None and n not in fighter.unclear)
    return {name: felt[name] for name in blank if felt[name] != usual[name]}


def list_field(label: str) -> forms.CharField:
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
        self.fields["equipment"] = list_field("Equipment")
        self.fields["equipment"].help_text = "One with no value in brackets is worth 0."
        self.fields["conditions"] = list_field("Injuries, advances and skills")
        self.unsettled = {f"settle{n}": text for n, text in enumerate(unsettled)}
        self.fields.update({name: self._settling(text) for name, text in self.unsettled.items()})
        self.noted = data.getlist(f"{prefix}-doubt")
        self.unclear = {
            name: text
            for name in (*self.numbers, *game.traits)
            if (text := data.get(f"{prefix}-unclear-{name}"))
        }
        for name, text in self.unclear.items():
            self._insist_on(self.fields[name], text)

    def _insist_on(self, field: forms.Field, written: str) -> None:
        if isinstance(field, forms.BooleanField):
            field.help_text = f"The file has “{written}”. Tick it if that means yes."
        else:
            field.required = True
            field.widget.attrs.pop("data-part", None)  # So no usual value is shown in grey.
            field.error_messages["required"] = f"The file has “{written}”. Type the number to use."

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
            **dict.fromkeys(self.noted, True),
            "Someone of this name is on the roster already.": self.namesake,
            f"Left blank, {', '.join(blank)} will be as shown in grey, injuries and all.": blank
            and not self.errors,
        }
        return [doubt for doubt, applies in found.items() if applies and self.filled]

    @property
    def needs_attention(self) -> bool:
        return bool(self.errors or self.doubts or (self.filled and self.unclear))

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
