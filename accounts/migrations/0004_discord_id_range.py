from django.core.validators import RegexValidator
from django.db import migrations, models
from django.db.models.functions import Lower, Replace

import accounts.models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_discord_id")]

    operations = [
        migrations.AlterField(
            model_name="user",
            name="discord_id",
            field=models.CharField(
                blank=True,
                default="",
                max_length=20,
                validators=[accounts.models.validate_discord_id],
            ),
        ),
        migrations.RemoveConstraint(model_name="user", name="username_unique_in_any_case"),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                error_messages={"unique": "That name is taken."},
                max_length=40,
                unique=True,
                validators=[
                    RegexValidator(
                        "^[A-Za-z0-9 _.@+-]+\\Z", "Use only A to Z, digits, spaces and . _ - + @"
                    )
                ],
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                Lower(Replace("username", models.Value(" "))), name="username_unique_in_any_case"
            ),
        ),
    ]
