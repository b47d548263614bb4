from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.fields import EditForm, name_field, pick_field, sum_field
from campaign.models import Item, Warband
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.ruleset import Ruleset

LARGEST_MODIFIER = 20


def _bearer_field(label: str, warband: Warband) -> forms.Field:
    present = warband.fighters.filter(status=Status.ACTIVE).order_by("pk")
    return pick_field(label, {each: each for each in present}, none="The stash")


class ItemForm(EditForm):
    name = name_field("Item")
    cost = sum_field("Cost", required=False)

    def __init__(self, data: QueryDict | None, game: Ruleset, item: Item | None = None) -> None:
        super().__init__(data, initial={**vars(item), **item.modifiers} if item else {})
        self.game, self.editing = game, item is not None
        if game.implants:
            self.fields["kind"] = pick_field(
                "What is it?", game.implants, none="Equipment", widget=forms.RadioSelect
            )
            self.fields["name"] = name_field(
                "Name", required=False, help_text="An implant needs none."
            )
            self.order_fields(["kind"])
        for name, stat in game.stats.items():
            self.fields[name] = sum_field(
                stat.label, least=-LARGEST_MODIFIER, most=LARGEST_MODIFIER, required=False
            )
        injuries = {
            name: kind.label
            for name, kind in game.conditions.items()
            if kind.pickable and kind.group == "injury"
        }
        if injuries and not game.implants:
            self.fields["offsets"] = pick_field("Makes up for", injuries, none="Nothing")

    def plain_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in (*self.game.stats, "offsets")]

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.game.stats]

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["name"] or self.cleaned_data.get("kind")):
            self.add_error("name", "Give it a name.")

    @property
    def item(self) -> values.Item:
        data, anatomy = self.merged if self.editing else self.cleaned_data, self.game.anatomy
        named = values.Item(0, data["name"], kind=data.get("kind") or "")
        kind = anatomy.kind_of(named) if anatomy else ""
        return values.Item(
            key=0,
            name=data["name"] or self.game.implants.get(kind, ""),
            cost=data["cost"] or 0,
            kind=kind,
            modifiers={name: data[name] for name in self.game.stats if data[name]},
            offsets=data.get("offsets") or "",
        )


class BuyForm(ItemForm):
    def __init__(
        self, data: QueryDict | None, game: Ruleset, warband: Warband, bearer: str
    ) -> None:
        super().__init__(data, game)
        self.initial = {"fighter": bearer}
        self.fields["fighter"] = _bearer_field("For", warband)
        self.fields["free"] = forms.BooleanField(
            label="Found or already owned: pay nothing", required=False
        )

    @property
    def values(self) -> dict[str, Any]:
        # An implant waits in the stash for a surgeon.
        fighter = None if self.item.kind else self.cleaned_data["fighter"]
        return {"item": self.item, "fighter": fighter, "pay": not self.cleaned_data["free"]}


class MoveForm(forms.Form):
    def __init__(self, data: QueryDict | None, item: Item) -> None:
        super().__init__(data, initial={"to": item.fighter_id})
        self.fields["to"] = _bearer_field("Give it to", item.warband)


class SellForm(forms.Form):
    price = sum_field("Price", help_text="0 throws it away.")
