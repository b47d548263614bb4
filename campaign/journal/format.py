"""The stored format of an entry's body, and the one place that maps its names to models.

A body is a JSON object with `v` (this format's version), `n` (its number), `at`, `actor`, `action`
and `text`, and where they apply:

- `warband`, `fighter`, `battle`, `member`, `day`, `reason`, `flags`: what and whom it is about;
- `changes`: each `["create", kind, key, {field: value}]`, `["set", kind, key, {field: [old, new]}]`
  or `["add", "warband", key, credits]`;
- `touches`, `relies`: subjects beyond its changes, for rewinding;
- `roll`: the audit row;
- `noted`: true in an entry that only puts something on record;
- `voids`, `kept`: the entries that it rewinds, and the rolls among them that keep their dice.

Rows are named by their keys, and entries by their numbers. A field that a `create` leaves out has
the model's default, so field names and defaults are part of the format.
"""

import hashlib
import json
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from typing import Any, overload

from django.apps import apps
from django.db import models

from campaign.models import Entry, Roll, Void, id_of, key_of
from campaign.models.base import SPAN

VERSION = 1
KINDS = {
    "campaign": "campaign.Campaign",
    "rules": "campaign.RulesVersion",
    "member": "campaign.Member",
    "warband": "campaign.Warband",
    "fighter": "campaign.Fighter",
    "condition": "campaign.Condition",
    "item": "campaign.Item",
    "territory": "campaign.Territory",
    "battle": "campaign.Battle",
    "side": "campaign.Side",
    "line": "campaign.Line",
    "step": "recovery.Step",
    "answer": "recovery.Answer",
    "deal": "recovery.Deal",
}
_KIND_OF = {label: kind for kind, label in KINDS.items()}
_SITE_ONLY = {
    "campaign": {
        "head",
        "head_hash",
        "last_key",
        "pulse",
        "quiet_pulse",
        "invitation",
        "public_link",
    },
    "member": {"account", "name"},
}

Body = Mapping[str, Any]
Change = list[Any]
Fields = Mapping[str, "models.Field[Any, Any]"]


def model_of(kind: str) -> Any:
    return apps.get_model(KINDS[kind])


def kind_of(model: type[models.Model]) -> str:
    return _KIND_OF[model._meta.label]


@cache
def fields_of(kind: str) -> Fields:
    left_out = {"id", "campaign", *_SITE_ONLY.get(kind, ())}
    return {f.name: f for f in model_of(kind)._meta.concrete_fields if f.name not in left_out}


def encode(field: "models.Field[Any, Any]", value: Any) -> Any:
    """A column's value as the journal holds it."""
    if field.is_relation:
        return key_of(value.pk if isinstance(value, models.Model) else value)
    if isinstance(field, models.JSONField):
        return json.loads(json.dumps(value))
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, str) else value


def decode(field: "models.Field[Any, Any]", campaign_id: int, value: Any) -> Any:
    if field.is_relation:
        return reference(campaign_id, value)
    return field.to_python(value) if isinstance(field, models.DateField) else value


@overload
def reference(campaign_id: int, key: int) -> int: ...
@overload
def reference(campaign_id: int, key: None) -> None: ...
def reference(campaign_id: int, key: int | None) -> int | None:
    if key is not None and not (type(key) is int and 0 < key < SPAN):
        raise ValueError(f"{key!r} is not a key")
    return None if key is None else id_of(campaign_id, key)


def columns(fields: Fields, campaign_id: int, values: Body) -> dict[str, Any]:
    return {
        fields[name].attname: decode(fields[name], campaign_id, value)
        for name, value in values.items()
    }


def seal(previous_hash: str, body: str) -> str:
    return hashlib.sha256(f"{previous_hash}\n{body}".encode()).hexdigest()


def dump(body: Body) -> str:
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"))


_ROLL_FIELDS = {field.name: field for field in Roll._meta.concrete_fields}


def record_of(
    campaign_id: int, body: Body, text: str, hash_: str
) -> tuple[Entry, Roll | None, list[Void]]:
    """The rows of the record that a body gives, unsaved."""
    entry = Entry(
        id=reference(campaign_id, body["n"]),
        campaign_id=campaign_id,
        body=text,
        hash=hash_,
        action=body["action"],
        battle_id=reference(campaign_id, body.get("battle")),
        flagged=bool(body.get("flags")),
    )
    roll = None
    if "roll" in body:
        about = {name: body.get(name) for name in ("actor", "warband", "fighter", "battle", "day")}
        values = {
            **body["roll"],
            **about,
            "entry": body["n"],
            "behalf": "behalf" in body.get("flags", ()),
        }
        roll = Roll(**columns(_ROLL_FIELDS, campaign_id, values))
        roll.at = datetime.fromisoformat(body["at"])
    kept = set(body.get("kept", ()))
    voids = [
        Void(entry_id=reference(campaign_id, number), by_id=entry.id, keeps_dice=number in kept)
        for number in body.get("voids", ())
    ]
    return entry, roll, voids
