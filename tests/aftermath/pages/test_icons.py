import io
import re

from django.urls import reverse
from PIL import Image

from campaign.images import from_upload
from campaign.services.campaigns import set_link
from campaign.services.pictures import set_picture
from tests.moves import DEAD, OUT
from tests.photos import photo


def image_at(client, url):
    return Image.open(io.BytesIO(client.get(url).content))


def test_a_phone_finds_a_manifest_with_icons_of_the_sizes_that_it_names(db, client):
    page = client.get(reverse("login")).text
    manifest = client.get(re.search(r'rel="manifest" href="([^"]+)"', page)[1]).json()
    sizes = {icon["sizes"]: image_at(client, icon["src"]).size for icon in manifest["icons"]}
    assert sizes == {"192x192": (192, 192), "512x512": (512, 512)}
    assert image_at(client, re.search(r'touch-icon" href="([^"]+)"', page)[1]).size == (180, 180)
    assert client.get("/icons/99999.png").status_code == 404


def test_a_public_link_unfurls_with_a_title_and_a_picture(gangs, client):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    set_link(actor=gangs.organiser, which="public_link", on=True)
    set_picture(actor=gangs.owner, subject=gangs.ours, picture=from_upload(io.BytesIO(photo())))

    def unfurled(name, *pk):
        page = client.get(reverse(name, args=[gangs.campaign.public_link, *pk])).text
        tags = dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page))
        assert tags["image"].startswith("http://testserver/")
        return tags["title"], image_at(client, tags["image"]).size, tags["description"].strip()

    assert unfurled("public")[:2] == ("The Sump", (1200, 630))
    assert unfurled("public_warband", gangs.ours.pk)[:2] == ("Rats", (420, 560))
    assert unfurled("public_battle", gangs.latest.pk)[::2] == (
        "Rats v Crows",
        "Rats won. Tam is dead.",
    )
