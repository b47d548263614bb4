from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recovery", "0002_format_2"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="step",
            name="on_result",
        ),
        migrations.AddField(
            model_name="answer",
            name="picks",
            field=models.JSONField(default=list, help_text="The ids of the options that gave it."),
        ),
        migrations.AddField(
            model_name="step",
            name="amendment",
            field=models.JSONField(
                default=None,
                help_text="A table roll that its player has asked to amend.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="outcome",
            field=models.JSONField(
                default=None,
                help_text="What it changed, as data. Release 0.1.0 kept none.",
                null=True,
            ),
        ),
    ]
