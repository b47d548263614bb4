from django.apps import AppConfig
from django.db.models.signals import post_migrate

from campaign import triggers


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        post_migrate.connect(triggers.after_migrating, sender=self)
