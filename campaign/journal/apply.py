"""The only writer of game rows."""

from typing import Any

from campaign.journal.format import Body, Change, columns, fields_of, model_of, reference
from campaign.journal.statements import insert, update


def new_row(campaign_id: int, kind: str, key: int, values: Body) -> Any:
    fields = columns(fields_of(kind), campaign_id, values)
    return model_of(kind)(id=reference(campaign_id, key), campaign_id=campaign_id, **fields)


def apply(campaign_id: int, change: Change) -> Any:
    """Carry out one change. Returns the row that it creates, if it creates one."""
    operation, kind, key, data = change
    if operation == "create":
        row = new_row(campaign_id, kind, key, data)
        insert([row])
        return row
    row_id = campaign_id if kind == "campaign" else reference(campaign_id, key)
    if operation == "add":
        update(model_of(kind), row_id, {"credits": data}, add=True)
    else:
        new = {name: after for name, (_before, after) in data.items()}
        update(model_of(kind), row_id, columns(fields_of(kind), campaign_id, new))
    return None
