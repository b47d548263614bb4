import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0004_jobs_and_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="warband",
            name="founding",
            field=models.BooleanField(default=False, help_text="Its player is still building it."),
        ),
        migrations.CreateModel(
            name="Gift",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("void", models.BooleanField(default=False)),
                ("credits", models.PositiveIntegerField(default=0)),
                ("ended", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "giver",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.warband",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.item",
                    ),
                ),
                (
                    "receiver",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.warband",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "with_void",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
    ]
