"""Forms for giving a warband, or a seat in an imported campaign, to a member."""

from typing import Any

from django import forms
from django.http import QueryDict

from campaign.forms.fields import pick_field
from campaign.models import Member, Warband
from campaign.queries.old_seats import present, same_name, waiting_seats


def _namesake(old: Member, members: list[Member]) -> int | None:
    return next((member.pk for member in members if same_name(member, old)), None)


class HandOverForm(forms.Form):
    def __init__(self, data: QueryDict | None, warband: Warband) -> None:
        members = list(present(warband.campaign_id))
        self.old = waiting_seats(warband.campaign_id).filter(pk=warband.owner_id or 0).first()
        proposed = _namesake(self.old, members) if self.old else warband.owner_id
        super().__init__(data, initial={"member": proposed})
        self.fields["member"] = pick_field(
            "Player", {member: member for member in members}, none="Nobody: the organisers keep it"
        )
        if old := self.old:
            rights = " and its right to organise" if old.organiser else ""
            self.fields["member"].help_text = (
                f"{old} played it before the campaign came here. A player of that name gets "
                f"their old seat back for good, with its rolls{rights}."
            )
            self.fields["renamed"] = forms.BooleanField(
                label=f"This is {old} under another name, so give them that seat too",
                required=False,
            )

    @property
    def values(self) -> dict[str, Any]:
        member, old = self.cleaned_data["member"], self.old
        returning = old and member and (self.cleaned_data["renamed"] or same_name(old, member))
        return {"member": member, "with_seat": bool(returning)}


class OldSeatForm(forms.Form):
    def __init__(self, data: QueryDict | None, old: Member, members: list[Member]) -> None:
        initial = {"member": _namesake(old, members)}
        super().__init__(data, initial=initial, auto_id=f"%s-{old.key}", label_suffix="")
        self.old = old
        self.fields["member"] = pick_field(
            f"Who is {old} here?",
            {member: member for member in members},
            none="They have not joined yet",
            required=True,
        )
