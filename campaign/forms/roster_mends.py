"""Keeps what a player has mended in a preview when its file is read another way."""

from collections.abc import Iterable

from django.http import QueryDict

from campaign.forms.factions import TYPED
from campaign.forms.roster_preview import COUNTER

WHOLE_WARBAND = ("name", "faction", TYPED, "credits", "territories", "stash", "pay", "kept")


def keep_edits(sent: QueryDict, before: QueryDict, after: QueryDict) -> None:
    """Copies the player's edits, where `sent` differs from `before`, into the reading `after`.

    A row's edits go to the row that is read with the same name.
    """

    def carry(names: Iterable[str], old: str = "", new: str = "") -> None:
        for name in names:
            if (value := sent.get(old + name, "")) != before.get(old + name, ""):
                after[new + name] = value

    carry([*WHOLE_WARBAND, *(name for name in sent if name.startswith(COUNTER))])
    moved = _same_rows(before, after)
    for old_place, new_place in moved.items():
        old, new = f"f{old_place}-", f"f{new_place}-"
        names = {name.removeprefix(old) for name in (*sent, *before) if name.startswith(old)}
        # An answer is known by its question's position.
        if before.getlist(f"{old}unsettled") != after.getlist(f"{new}unsettled"):
            names = {name for name in names if not name.startswith("settle")}
        carry(names - {"doubt", "unsettled"}, old, new)
    if (leader := sent.get("leader", "")) != before.get("leader", ""):
        after["leader"] = moved.get(leader, "")


def _same_rows(before: QueryDict, after: QueryDict) -> dict[str, str]:
    """Each row's new place, by its old one."""
    waiting, moved = _names(after), {}
    for old, name in _names(before).items():
        if new := next((place for place, other in waiting.items() if other == name), None):
            moved[old] = new
            del waiting[new]
    return moved


def _names(data: QueryDict) -> dict[str, str]:
    return {
        str(place): data.get(f"f{place}-name", "") for place in range(int(data.get("rows", "0")))
    }
