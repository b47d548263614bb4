"""The worst news comes first on a phone and a TV, and leaves as a picture."""

from django.urls import reverse
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.browser.player import Player
from tests.dice import fix_dice
from tests.moves import OUT, enlist, lands

TV = {"width": 1920, "height": 1080}
SHARE_SHEET = """() => {
  navigator.canShare = () => true;
  navigator.share = async ({ files: [file] }) => (window.shared = [file.name, file.type]);
}"""


def test_a_death_is_in_the_first_screen_and_in_the_picture(phone, group, monkeypatch):
    lands(group, "Old Ruins", "Settlement", "Chem Pit")
    enlist(group, group.ours, "Hob", "Marl", type_="Ganger", experience=21)
    group.battle(Tam=OUT, Wick=OUT, Pip=OUT)
    fix_dice(monkeypatch, "22 61 11" + "3" * 200)
    tv = phone(group.rival, reverse("table_view", args=[group.latest.pk]), viewport=TV)
    watcher = Player(phone(group.rival, group.latest.get_absolute_url()))
    fetched = []
    watcher.page.on("request", lambda request: fetched.append(request.url))
    player = Player(phone(group.owner, group.side(group.ours).get_absolute_url()))
    player.tap("Roll the rest")
    for page in (player.page, tv):
        for tone in ("death", "capture", "injury"):
            expect(page.locator(f"[data-tone={tone}]")).to_be_in_viewport(ratio=0.99)
    expect(player.page.locator(".question h2")).to_be_in_viewport()
    expect(tv.locator(".sides")).to_be_in_viewport(ratio=0.99)

    # The summary reaches this page in a push, and its script with it.
    group.finish()
    watcher.sees("Everyone has finished")
    watcher.page.wait_for_function(
        "() => performance.getEntries().some(({ name }) => name.includes('save_poster'))"
    )
    assert not any("/poster." in url for url in fetched)
    with watcher.page.expect_download() as saving:
        watcher.tap("Save as a picture")
    assert saving.value.suggested_filename == "rats-v-crows.png"
    with Image.open(saving.value.path()) as picture:
        assert (picture.format, picture.width) == ("PNG", 1080)
        look = group.campaign.game.look
        corners = [picture.getpixel((0, y))[:3] for y in (0, picture.height - 1)]
        assert corners == [ImageColor.getrgb(look.bright), ImageColor.getrgb(look.dark)]

    watcher.page.evaluate(SHARE_SHEET)
    watcher.tap("Save as a picture")
    shared = watcher.page.wait_for_function("() => window.shared").json_value()
    assert shared == ["rats-v-crows.png", "image/png"]
