"""Turns an older version's entry into today's as it is read. The stored text never changes.

`entries.py` says what the parts of an entry mean, such as `touches` and `relies`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from campaign.errors import BrokenError
from campaign.schema.values import Json

STEP_ACTIONS = ("roll", "choice", "step")


@dataclass(frozen=True)
class Upgrade:
    """The changes from one version of the format to the next."""

    renamed: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """By kind of row or tag of a backup, the new names of fields. None drops the field."""
    rewrite: Callable[[Json], None] = lambda _: None
    """Makes any other change to an entry's body, in place."""
    rewrite_member: Callable[[Json], None] = lambda _: None
    """Does the same to a member in an export or a backup."""

    def rename(self, kind: str, values: Json) -> Json:
        if not (names := self.renamed.get(kind)):
            return values
        return {new: value for name, value in values.items() if (new := names.get(name, name))}


def _to_version_2(body: Json) -> None:
    for name in body.keys() & {"touches", "relies"}:
        body[name] = [[int(key), part] for key, part in (text.split(".") for text in body[name])]
    if _rests_on_what_it_touches(body):
        body["relies"] = body.get("relies", []) + body.get("touches", [])
    if body["action"] in STEP_ACTIONS and "battle" in body and "fighter" not in body:
        # A whole warband's step, such as income, is now corrected by the difference.
        body["relies"] = [subject for subject in body.get("relies", []) if subject[1] != "*"]
    if body["action"] == "swap":
        body["relies"] += [[key, "resolved"] for key, part in body["relies"] if part == "*"]
    for operation, kind, _, values in body.get("changes", ()):
        if (operation, kind) == ("create", "step"):
            values.pop("on_result", None)
        if (operation, kind) == ("create", "answer") and "roll" in body:
            roll = {"discarded": False, **body["roll"]}
            values["reading"] = {
                name: roll[name] for name in ("value", "result", "label", "discarded")
            }


def _rests_on_what_it_touches(body: Json) -> bool:
    """True for deals, and for steps that use the present. Version 1 did not record this."""
    spends = body["action"] == "choice" and any(
        change[1] == "item" for change in body.get("changes", ())
    )
    return (
        body["action"] in ("ransom", "deal", "loot", "appoint")
        or (body["action"] in STEP_ACTIONS and ("battle" not in body or "day" in body))
        or spends
    )


def _drop_confirmed_values(body: Json) -> None:
    """Drop what version 1 kept in place of a muster. The entry still rests on who was there."""
    for operation, kind, _, values in body.get("changes", ()):
        if (operation, kind) == ("set", "side"):
            _, tracks = values.pop("before", ({}, {}))
            if body["action"] == "confirm" and tracks:
                body["relies"] = body.get("relies", []) + [[int(key), "*"] for key in tracks]
            for name in ("fit", "led_by", "gap"):
                values.pop(name, None)


def _to_version_3(body: Json) -> None:
    _drop_confirmed_values(body)
    for subject in (*body.get("touches", ()), *body.get("relies", ())):
        subject[1] = "report_confirmed" if subject[1] == "fixed" else subject[1]
    if body["action"] == "swap":
        freed = (key for _, kind, key, _ in body.get("changes", ()) if kind == "fighter")
        body["touches"] = [[key, "*"] for key in freed]


def _mark_if_forgotten(member: Json) -> None:
    """Version 2 marked a deleted account's seat only by a name, which no account can have."""
    member["forgotten"] = str(member.get("name")).startswith("Former player")


UPGRADES = [
    Upgrade(
        renamed={"campaign": {"pulse": "revision", "quiet_pulse": "quiet_revision"}},
        rewrite=_to_version_2,
    ),
    Upgrade(
        renamed={
            "campaign": {"quiet_revision": None},
            "fighter": {"biography": "journalled_description"},
            "side": {"fixed": "report_confirmed"},
            "warband": {"story": "journalled_description"},
        },
        rewrite=_to_version_3,
        rewrite_member=_mark_if_forgotten,
    ),
]
"""The upgrades in order, from version 1 to version 2 on. Add to the end, and change none."""
VERSION = len(UPGRADES) + 1


def upgrade_entry(body: Json) -> Json:
    for upgrade in _since(body["v"]):
        upgrade.rewrite(body)
        for change in body.get("changes", ()):
            if change[0] != "add":
                change[3] = upgrade.rename(change[1], change[3])
        if "roll" in body:
            body["roll"] = upgrade.rename("roll", body["roll"])
    return {**body, "v": VERSION}


def upgrade_row(tag: str, values: Json, version: int) -> Json:
    """Upgrade one of the rows that an export or a backup holds beside its entries."""
    for upgrade in _since(version):
        values = upgrade.rename(tag, values)
        if "members" in values:
            members = values["members"].items()
            values["members"] = {key: upgrade.rename("member", member) for key, member in members}
            for member in values["members"].values():
                upgrade.rewrite_member(member)
    return values


def _since(version: int) -> list[Upgrade]:
    if version not in range(1, VERSION + 1):
        raise BrokenError("it was written by a newer Aftermath, so upgrade this site first")
    return UPGRADES[version - 1 :]
