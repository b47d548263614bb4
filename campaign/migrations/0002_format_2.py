import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="battle",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="campaign",
            options={"base_manager_name": "objects"},
        ),
        migrations.AlterModelOptions(
            name="condition",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="item",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="line",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="rulesversion",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="territory",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelOptions(
            name="void",
            options={"base_manager_name": "objects"},
        ),
        migrations.AlterModelOptions(
            name="warband",
            options={"base_manager_name": "with_void"},
        ),
        migrations.AlterModelManagers(
            name="battle",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="condition",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="fighter",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="item",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="line",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="member",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="rulesversion",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="side",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="territory",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="warband",
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("with_void", django.db.models.manager.Manager()),
            ],
        ),
        migrations.RenameField(
            model_name="campaign",
            old_name="quiet_pulse",
            new_name="quiet_revision",
        ),
        migrations.RenameField(
            model_name="campaign",
            old_name="pulse",
            new_name="revision",
        ),
        migrations.AddField(
            model_name="rulesversion",
            name="built_in",
            field=models.JSONField(
                default=dict, help_text="The game's tables, if not its baseline's."
            ),
        ),
        migrations.AddIndex(
            model_name="fighter",
            index=models.Index(fields=["campaign", "status", "since"], name="fighters_by_status"),
        ),
        migrations.AlterField(
            model_name="fighter",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=models.PROTECT, related_name="+", to="campaign.campaign"
            ),
        ),
    ]
