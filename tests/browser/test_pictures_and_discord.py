import io

from django.urls import reverse
from PIL import Image

from campaign.models import Webhook
from league.discord.delivery import look_for_news
from tests.browser.player import Player
from tests.league.discord.stand_in import ADDRESS, CLOUDFLARE, discord_stand_in
from tests.photos import display_p3


def pick(player, image, **options):
    image.save(file := io.BytesIO(), "JPEG", **options)
    upload = {"name": "IMG_1.JPG", "mimeType": "image/jpeg", "buffer": file.getvalue()}
    player.page.get_by_label("A new picture").set_input_files(upload)


def test_a_player_adds_a_photo_and_a_biography_and_erases_the_words(group, phone):
    player = Player(phone(group.owner, reverse("portrait", args=[group["Tam"].pk])))
    player.type("Biography", "Born in a vent")
    pick(player, Image.new("L", (9000, 9000)), progressive=True)
    player.tap("Save")
    player.sees("A progressive JPEG can have 64 megapixels")
    pick(player, Image.new("RGB", (9248, 6936), (200, 80, 60)), icc_profile=display_p3())
    player.tap("Save")
    player.sees("Born in a vent")
    player.tap("Photo and biography")
    player.touch(player.page.get_by_text("Erase the biography"))
    player.tap("Erase it")
    player.tap("Back")
    player.misses("Born in a vent")


def test_an_old_discord_page_keeps_newer_choices_and_says_why_posts_wait(
    group, phone, settings, monkeypatch
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with discord_stand_in() as discord:
        settings.DISCORD_API = f"{discord.url}/api/v10"
        old = Player(phone(group.organiser, path := reverse("discord", args=[group.campaign_id])))
        old.type("Webhook address", ADDRESS)
        old.tap("Save")
        new = Player(phone(group.organiser, path))
        for player, topic in ((new, "The fixtures"), (old, "Each finished battle")):
            player.page.get_by_label(topic).uncheck()
            player.tap("Save")
        assert Webhook.objects.get().topics == ["digest", "moves"]

        discord.moods += [CLOUDFLARE, (429, {"Retry-After": "65"})]
        old.tap("Send a test")
        look_for_news()
        old.sees("Discord is turning this site away (403)")
        old.tap("Try again now")
        look_for_news()
        old.sees("Discord has asked this site to slow down")
