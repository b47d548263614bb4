import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaign.models.base import folded


def fold_labels(_apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The trigger that guards the rolls is put back after every migration."""
    postgres = schema_editor.connection.vendor == "postgresql"
    trigger = "only_grows ON campaign_roll" if postgres else "campaign_roll_no_update"
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        cursor.execute("CREATE TEMPORARY TABLE folds (label text PRIMARY KEY, folded text)")
        cursor.execute("SELECT DISTINCT label FROM campaign_roll")
        folds = [(label, folded(label)) for (label,) in cursor.fetchall()]
        cursor.executemany("INSERT INTO folds VALUES (%s, %s)", folds)
        cursor.execute(
            "UPDATE campaign_roll SET folded_label = "
            "(SELECT folded FROM folds WHERE folds.label = campaign_roll.label)"
        )
        cursor.execute("DROP TABLE folds")


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0003_musters"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("name", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("asked", models.DateTimeField()),
                (
                    "head",
                    models.PositiveIntegerField(
                        default=0, help_text="The campaign's, when it was asked."
                    ),
                ),
                ("starts", models.PositiveSmallIntegerField(default=0)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                ("result", models.TextField(default="", help_text="As JSON.")),
                ("failure", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="roll",
            name="rolls_by_label",
        ),
        migrations.AddField(
            model_name="member",
            name="moved_to",
            field=models.ForeignKey(
                db_index=False,
                help_text="The old seat that its player was given back, after an import.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaign.member",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="folded_label",
            field=models.TextField(default="", help_text="To find it by, in any letter case."),
        ),
        migrations.RunPython(fold_labels, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(fields=["folded_label", "entry"], name="rolls_by_folded_label"),
        ),
        migrations.AddField(
            model_name="job",
            name="account",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.campaign",
            ),
        ),
        migrations.AddField(
            model_name="piece",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pieces",
                to="campaign.job",
            ),
        ),
    ]
