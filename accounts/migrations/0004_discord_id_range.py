from django.db import migrations, models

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
    ]
