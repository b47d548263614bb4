from typing import Any

import django.db.models.manager
from django.db import migrations, models


def note_readings(apps: Any, _: object) -> None:
    """Give each answer that was a roll what its audit row says that it was read as."""
    answers, rolls = apps.get_model("recovery", "Answer"), apps.get_model("campaign", "Roll")
    parts, last = ("value", "result", "label", "discarded"), 0
    while batch := list(answers.objects.filter(pk__gt=last).only("entry").order_by("pk")[:500]):
        found = rolls.objects.filter(pk__in=[each.entry_id for each in batch]).values("pk", *parts)
        readings = {each.pop("pk"): each for each in found}
        rolled = [each for each in batch if each.entry_id in readings]
        for answer in rolled:
            answer.reading = readings[answer.entry_id]
        answers.objects.bulk_update(rolled, ["reading"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [
        ("recovery", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="deal",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelManagers(
            name="answer",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="deal",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="step",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="reading",
            field=models.JSONField(
                default=None, help_text="What the faces were read as.", null=True
            ),
        ),
        migrations.RunPython(note_readings, migrations.RunPython.noop),
    ]
