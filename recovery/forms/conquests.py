"""Saying that a territory was lost in a battle."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.fields import pick_field
from recovery.battles.conquests import territories_at_stake
from recovery.wizard.board import Board

THE_OTHER, NOBODY = "other", "nobody"


class ConquestForm(forms.Form):
    def __init__(self, data: QueryDict | None, board: Board) -> None:
        super().__init__(data)
        sides = [side.warband for side in board.with_rosters]
        lands = {
            f"{loser.key}:{key}": f"{loser}: {name}"
            for loser in sides
            if (held := territories_at_stake(board, loser))
            for key, name in [("", "one at random"), *((land.key, land.name) for land in held)]
        }
        self.sides = {str(warband.key): warband for warband in sides}
        self.fields["lost"] = pick_field("What was lost", lands, widget=forms.RadioSelect)
        takers: dict[object, object] = {warband: warband for warband in sides}
        if len(sides) == 2:
            takers = {THE_OTHER: "The other side"}
        self.fields["taker"] = pick_field(
            "Who has it now", {**takers, NOBODY: "Nobody"}, widget=forms.RadioSelect
        )
        self.initial["taker"] = THE_OTHER if len(sides) > 1 else NOBODY

    @property
    def values(self) -> dict[str, Any]:
        loser, _, key = self.cleaned_data["lost"].partition(":")
        other = next((side for side_key, side in self.sides.items() if side_key != loser), None)
        taker = self.cleaned_data["taker"]
        return {
            "loser": self.sides[loser],
            "territory": int(key) if key else None,
            "taker": {THE_OTHER: other, NOBODY: None}.get(taker, taker),
        }
