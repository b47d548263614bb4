from collections.abc import Container
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.fields import EditForm, name_field, override_reason_field, pick_field, sum_field
from campaign.forms.typed_kit import TypedKit
from campaign.models import Fighter, Item, Warband
from rosters.equipment import read_item
from rulesets.core import fighters as values
from rulesets.core.armoury import Ware
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Status
from rulesets.core.lists import LARGEST_MODIFIER
from rulesets.core.names import looks_blank
from rulesets.core.ruleset import Ruleset


def bearer_field(label: str, warband: Warband, without: Container[Fighter] = ()) -> forms.Field:
    present = warband.fighters.filter(status=Status.ACTIVE).order_by("pk")
    bearers = {fighter: fighter for fighter in present if fighter not in without}
    return pick_field(label, bearers, none="The stash")


class ItemForm(EditForm):
    name = name_field("Item")
    cost = sum_field("Value", required=False, help_text="What it adds to its bearer.")

    def __init__(self, data: QueryDict | None, game: Ruleset, item: Item | None = None) -> None:
        super().__init__(
            data, initial={**vars(item), "name": str(item), **item.modifiers} if item else {}
        )
        self.game, self.editing, self.kit = game, item is not None, TypedKit(game.armoury)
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
        if item and (fitting := game.fitting(item.offsets)):
            injuries.setdefault(item.offsets, fitting.label)
        if injuries and not game.implants:
            self.fields["offsets"] = pick_field("Makes up for", injuries, none="Nothing")

    def plain_fields(self) -> list[forms.BoundField]:
        return [
            field for field in self if field.name not in (*self.game.stats, "offsets", "reason")
        ]

    def number_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.game.stats]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        return (
            self.kit.name(name) if self.editing and name and "name" in self.changed_data else name
        )

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["name"] or self.cleaned_data.get("kind")):
            self.add_error("name", "Give it a name.")

    @property
    def item(self) -> values.Item:
        data, anatomy = self.merged if self.editing else self.cleaned_data, self.game.anatomy
        named = values.Item(0, data["name"], kind=data.get("kind") or "")
        kind = anatomy.kind_of(self.game.armoury.identified(named)) if anatomy else ""
        return values.Item(
            key=0,
            name=data["name"] or self.game.implants.get(kind, ""),
            cost=data.get("cost") or 0,
            kind=kind,
            modifiers={name: data[name] for name in self.game.stats if data[name]},
            offsets=data.get("offsets") or "",
        )


class BuyForm(ItemForm):
    """Buys an item that is not in the armoury, or a ware that needs more than one tap."""

    def __init__(
        self,
        data: QueryDict | None,
        game: Ruleset,
        warband: Warband,
        ware: Ware | None,
        initial: dict[str, Any],
        not_for: Container[Fighter],
    ) -> None:
        super().__init__(data, game)
        self.armoury, self.ware, self.initial = game.armoury, ware, initial
        if ware:
            self._prefill_from(ware)
        is_rolled = bool(ware and ware.price.dice)
        self.fields["price"] = sum_field(
            "Price paid",
            required=is_rolled,
            help_text="For one. 0 for something that was found or already owned."
            + ("" if is_rolled else " Leave it empty to pay its value.")
            + " What you pay becomes its value." * game.typed_price_is_value,
        )
        self.fields["fighter"] = bearer_field("For", warband, not_for)
        self.fields["reason"] = override_reason_field()

    def _prefill_from(self, ware: Ware) -> None:
        kind = self.game.anatomy.kind_of(ware.item()) if self.game.anatomy else ""
        self.initial.update({"name": ware.name, "kind": kind, **ware.modifiers})
        if ware.price.text:
            del self.fields["cost"]
            self.fields["name"].widget = forms.HiddenInput()
        if ware.price.weapon_share:
            weapons = {gun.name: f"{gun.name} ({gun.price})" for gun in self.armoury.guns()}
            self.fields["weapon"] = pick_field("Weapon", weapons, none="Choose", required=True)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if self.errors:
            return
        data["count"] = 1
        if not self.armoury.find(data["name"]):
            self._read_the_name(data)
        if weapon := data.get("weapon"):
            data["name"] = f"{data['name']} ({weapon})"
        ware, listed = self.armoury.find(data["name"]), self.armoury.as_listed(data["name"])
        if ware and ware.price.weapon_share:
            self.add_error("name", f"Say which weapon it is for, as in {ware.name} (its name).")
        elif any(base not in self.armoury.guns() for base in self.armoury.named(data["name"])[1:]):
            self.add_error("name", "That is only for a weapon that makes ammo rolls.")
        elif listed and data.get("cost") not in (None, listed.cost):
            self.add_error("cost", f"{listed.name} is worth {listed.cost} here, whatever is paid.")
        elif ware and ware.price.dice and data["price"] is None:
            self.add_error("price", f"Give what was paid. Its price is {ware.price}.")
        elif not self._has_a_value(data) and (doubt := self.kit.doubt_about(data["name"])):
            if "cost" not in self.fields:
                raise forms.ValidationError(f"{doubt} Go back to the shop, and pick it again.")
            self.add_error("cost", f"{doubt} Correct the name, or give its value, which may be 0.")

    def _has_a_value(self, data: dict[str, Any]) -> bool:
        """Tells whether a value was given or is not needed, as for implants and hired guns."""
        kind = data["fighter"] and self.game.types.get(data["fighter"].type)
        return data.get("cost") is not None or bool(self.item.kind or (kind and kind.hired))

    def _read_the_name(self, data: dict[str, Any]) -> None:
        """Moves any value and count out of the typed name, as in `Stub gun (10) x2`."""
        try:
            item, data["count"] = read_item(data["name"], self.game)
        except RuleError as error:
            raise forms.ValidationError({"name": str(error)}) from None
        if data["name"] and looks_blank(item.name):
            raise forms.ValidationError({"name": "Give it a name."})
        if item.name.count("(") > item.name.count(")"):
            raise forms.ValidationError({"name": "A bracket is never closed."})
        if item.cost and data.get("cost") not in (None, item.cost):
            raise forms.ValidationError({"cost": f"The name gives its value as {item.cost}."})
        if not (item.kind or item.modifiers or item.offsets):
            data["name"] = item.name and self.kit.name(item.name)
            data["cost"] = item.cost or data.get("cost")

    @property
    def values(self) -> dict[str, Any]:
        data, item = self.cleaned_data, self.item
        if listed := self.armoury.as_listed(item.name):
            modifiers = item.modifiers if self.ware else item.modifiers or listed.modifiers
            cost = (self.game.typed_price_is_value and data["price"]) or listed.cost
            item = replace(item, name=listed.name, cost=cost, modifiers=modifiers)
        return {
            "item": item,
            **{name: data[name] for name in ("fighter", "price", "reason", "count")},
        }


class MoveForm(forms.Form):
    reason = override_reason_field()

    def __init__(self, data: QueryDict | None, item: Item) -> None:
        super().__init__(data)
        self.fields["to"] = bearer_field("Give it to", item.warband)


class SellForm(forms.Form):
    price = sum_field("Price", help_text="0 throws it away.")
