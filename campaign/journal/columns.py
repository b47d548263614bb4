"""Converts between the stored format and the models: keys to ids, and JSON to columns."""

from copy import copy
from functools import cache
from typing import Any

import msgspec
from django.apps import apps
from django.db import models

from campaign.models import Entry, Roll, Void, id_of, key_of
from campaign.models.base import folded
from campaign.schema.entries import Body
from campaign.schema.kinds import DEFAULTS, FIELDS, KINDS
from campaign.schema.values import Json

PLAIN = {str, int, bool, type(None)}
_KIND_OF = {declared.__name__: kind for kind, declared in KINDS.items()}


@cache
def model_for(declared: type) -> Any:
    return next(model for model in apps.get_models() if model.__name__ == declared.__name__)


def model_of(kind: str) -> Any:
    return model_for(KINDS[kind])


def kind_of(model: type[models.Model]) -> str:
    return _KIND_OF[model.__name__]


@cache
def _relations(model: Any) -> dict[str, str]:
    """The attribute that holds each relation's id, by the relation's name."""
    return {field.name: field.attname for field in model._meta.concrete_fields if field.is_relation}


@cache
def _dates(model: Any) -> dict[str, Any]:
    fields = model._meta.concrete_fields
    return {field.name: field for field in fields if isinstance(field, models.DateField)}


def encode(model: Any, name: str, value: Any) -> Any:
    """A column's value, or the row that it refers to, as the journal holds it."""
    if name in _relations(model):
        return key_of(value.pk if isinstance(value, models.Model) else value)
    return value if type(value) in PLAIN else msgspec.json.decode(msgspec.json.encode(value))


def values_of(row: models.Model) -> Json:
    """A row's journalled fields, as the journal holds them."""
    model = type(row)
    return {
        name: encode(model, name, row.serializable_value(name)) for name in FIELDS[kind_of(model)]
    }


def columns(model: Any, campaign_id: int, values: Json) -> Json:
    """Turn a row's journalled values into keyword arguments for its model."""
    found, relations, dates = {}, _relations(model), _dates(model)
    for name, value in values.items():
        if column := relations.get(name):
            found[column] = None if value is None else id_of(campaign_id, value)
        else:
            found[name] = dates[name].to_python(value) if name in dates else value
    return found


def row_of(campaign_id: int, kind: str, key: int, given: Json) -> Any:
    """A row as a journal leaves it, unsaved."""
    model = model_of(kind)
    defaults = {name: copy(value) for name, value in DEFAULTS[kind].items()}
    values = columns(model, campaign_id, defaults | given)
    if kind == "campaign":
        return model(id=campaign_id, **values)
    return model(id=id_of(campaign_id, key), campaign_id=campaign_id, **values)


def record_of(
    campaign_id: int, body: Body, text: str, hash_: str
) -> tuple[Entry, Roll | None, list[Void]]:
    """The unsaved `Entry`, `Roll` and `Void` rows for an entry's body."""
    entry = Entry(
        id=id_of(campaign_id, body.number),
        campaign_id=campaign_id,
        body=text,
        hash=hash_,
        action=body.action,
        battle_id=body.battle and id_of(campaign_id, body.battle),
        flagged=bool(body.flags),
    )
    roll = None
    if body.roll:
        about = ("at", "warband", "fighter", "battle", "day")
        values = {
            **msgspec.structs.asdict(body.roll),
            **{name: getattr(body, name) for name in about},
            "odds": list(map(list, body.roll.odds)),
            "folded_label": folded(body.roll.label),
            "entry": body.number,
            "actor": body.roll.actor or body.actor,
            "behalf": body.roll.behalf if body.roll.actor else "behalf" in body.flags,
        }
        roll = Roll(**columns(Roll, campaign_id, values))
        roll.entry = entry
    kept = set(body.kept)
    voids = [
        Void(entry_id=id_of(campaign_id, number), by_id=entry.id, keeps_dice=number in kept)
        for number in body.voids
    ]
    return entry, roll, voids
