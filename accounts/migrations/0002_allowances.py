from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def wipe_failed_sign_ins(_apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Failed sign-ins held passwords in clear text, which a deleted row leaves in the file."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("TRUNCATE axes_accessattempt CASCADE")
        return
    schema_editor.execute("DELETE FROM axes_accessattempt")
    schema_editor.execute("VACUUM")
    schema_editor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class Migration(migrations.Migration):
    atomic = False  # VACUUM cannot run in a transaction.

    dependencies = [
        ("accounts", "0001_initial"),
        ("axes", "0008_accessfailurelog"),
    ]

    operations = [
        migrations.RunPython(wipe_failed_sign_ins, migrations.RunPython.noop),
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("used", models.PositiveIntegerField(default=0)),
                ("until", models.DateTimeField()),
            ],
        ),
    ]
