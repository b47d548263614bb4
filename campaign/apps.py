from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        from campaign.journal import triggers  # noqa: PLC0415 - it needs the models

        post_migrate.connect(triggers.after_migrating, sender=self)
