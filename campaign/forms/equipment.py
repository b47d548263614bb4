from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.fields import name_field, pick_field, sum_field
from campaign.models import Item, Warband
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.ruleset import Ruleset

LARGEST_MODIFIER = 20


def _bearer_field(label: str, warband: Warband) -> forms.Field:
    present = warband.fighters.filter(status=Status.ACTIVE).order_by("pk")
    return pick_field(label, {each: each for each in present}, none="The stash")


class ItemForm(forms.Form):
    name = name_field("Item")
    cost = sum_field("Cost", required=False)

    def __init__(self, data: QueryDict | None, game: Ruleset, item: Item | None = None) -> None:
        super().__init__(data, initial={**vars(item), **item.modifiers} if item else {})
        self.game = game
        if game.implants:
            self.fields["kind"] = pick_field("Is it an implant?", game.implants, none="No")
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

    @property
    def item(self) -> values.Item:
        data = self.cleaned_data
        return values.Item(
            key=0,
            name=data["name"],
            cost=data["cost"] or 0,
            kind=data.get("kind") or "",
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
