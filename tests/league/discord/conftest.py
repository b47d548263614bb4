import pytest
from django.urls import reverse

from campaign.models import Webhook
from league.discord.delivery import look_for_news
from tests.cast import client_for
from tests.league.discord.stand_in import ADDRESS, discord_stand_in


@pytest.fixture
def discord(settings, monkeypatch):
    """Call `heard()` to have the worker look once, and get what has arrived since last time."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with discord_stand_in() as server:
        settings.DISCORD_API = f"{server.url}/api/v10"

        def heard():
            before = len(server.messages)
            look_for_news()
            return [message["content"].replace("\\", "") for message in server.messages[before:]]

        server.heard = heard
        yield server


@pytest.fixture
def linked(clock, gangs, discord):
    url = reverse("discord", args=[gangs.campaign_id])
    client_for(gangs.organiser).post(url, {"secret": ADDRESS, "topics": Webhook.Topic.values})
    return gangs
