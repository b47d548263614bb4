import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0002_format_2"),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="began",
            field=models.PositiveIntegerField(
                default=0, help_text="The entry of its first casualty."
            ),
        ),
        migrations.AddField(
            model_name="fighter",
            name="rescued_in",
            field=models.ForeignKey(
                db_index=False,
                help_text="As a captive's own side claims, until the captor answers.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaign.battle",
            ),
        ),
        migrations.AddField(
            model_name="side",
            name="shortfall",
            field=models.BigIntegerField(
                default=0,
                help_text="What a correction would have taken back, had the purse held it.",
            ),
        ),
        migrations.AlterField(
            model_name="side",
            name="fixed",
            field=models.BooleanField(default=False, help_text="Its report is confirmed."),
        ),
        migrations.CreateModel(
            name="Muster",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("void", models.BooleanField(default=False)),
                ("roster", models.JSONField()),
                (
                    "fit",
                    models.JSONField(
                        default=list, help_text="The keys of those who could be fielded."
                    ),
                ),
                ("taken", models.PositiveIntegerField(help_text="The entry that recorded it.")),
                (
                    "owed",
                    models.JSONField(
                        default=list,
                        help_text="The keys of earlier sides, whose rolls will update it.",
                    ),
                ),
                ("rating", models.BigIntegerField(default=0)),
                (
                    "led_by",
                    models.PositiveIntegerField(
                        help_text="The key of its leader on the day.", null=True
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "rules_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="campaign.rulesversion",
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
        migrations.AddField(
            model_name="side",
            name="muster",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaign.muster",
            ),
        ),
    ]
