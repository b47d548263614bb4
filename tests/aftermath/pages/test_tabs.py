"""The tabs, More, and the ways to a member's own warband."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.services.campaigns import set_archived
from campaign.services.members import join
from campaign.services.warbands import found_warband
from tests.cast import UserFactory, client_for
from tests.moves import OUT
from tests.page_text import text_of
from tests.photos import photo


def links(who, path, selector):
    page = LexborHTMLParser(client_for(who).get(path).text)
    return {link.text(strip=True): link.attrs["href"] for link in page.css(selector)}


def my_warband(who, group):
    return client_for(who).get(reverse("my_warband", args=[group.campaign_id]))


def test_the_tabs_use_the_games_words_and_rolls_is_spare_for_a_player(grimdark):
    front, always = grimdark.campaign.get_absolute_url(), ".top .tabs a:not(.spare)"
    shown = ["Campaign", "My warband", "Missions", "Rules", "More"]
    assert list(links(grimdark.owner, front, always)) == shown
    assert "Rolls" in links(grimdark.organiser, front, always)


def test_a_tab_is_marked_on_its_sub_pages(group):
    group.battle(Tam=OUT)
    for path, tab in (
        (group.campaign.get_absolute_url(), "Campaign"),
        (group.theirs.get_absolute_url(), "Campaign"),
        (group.ours.get_absolute_url(), "My gang"),
        (group["Tam"].get_absolute_url(), "My gang"),
        (reverse("buy", args=[group.ours.pk]), "My gang"),
        (group.side(group.ours).get_absolute_url(), "Battles"),
        (reverse("journal", args=[group.campaign_id]), "Rolls"),
        (reverse("tables", args=[group.campaign_id]), "Rules"),
        (reverse("members", args=[group.campaign_id]), "More"),
    ):
        assert list(links(group.owner, path, ".top [aria-current=true]")) == [tab], path


def test_my_gang_leads_to_the_only_one_or_to_a_choice(group):
    assert my_warband(group.owner, group).url == group.ours.get_absolute_url()
    second = found_warband(actor=group.owner, name="Second")
    choice = links(group.owner, reverse("my_warband", args=[group.campaign_id]), "main .list a")
    assert list(choice.values()) == [group.ours.get_absolute_url(), second.get_absolute_url()]


def test_my_gang_leads_to_creating_one_unless_the_campaign_is_archived(group):
    client = client_for(user := UserFactory())
    join(user=user, invitation=group.campaign.invitation)
    path = reverse("my_warband", args=[group.campaign_id])
    assert client.get(path).url == reverse("new_warband", args=[group.campaign_id])
    set_archived(actor=group.organiser, archived=True)
    assert "You have no gang in this campaign" in text_of(client.get(path))


def test_only_an_organiser_has_the_desk_and_settings_under_more(group):
    path = reverse("more", args=[group.campaign_id])
    players, organisers = (
        set(links(who, path, "main a").values()) for who in (group.owner, group.organiser)
    )
    assert {reverse(name, args=[group.campaign_id]) for name in ("members", "rolls")} < players
    assert organisers - players == {
        reverse(name, args=[group.campaign_id]) for name in ("desk", "settings")
    }


def test_help_is_a_tap_away_signed_in_or_out(client, group):
    assert 'href="/help/"' in client.get(reverse("login")).text
    assert "/help/" in links(group.owner, "/", ".top a[aria-label=Help]").values()


def test_the_home_page_has_my_gang_and_nobody_elses(group):
    found = links(group.owner, "/", ".seat a").values()
    assert list(found) == [group.campaign.get_absolute_url(), group.ours.get_absolute_url()]


def test_the_home_page_shows_an_uploaded_emblem(group):
    client, picture = client_for(group.owner), SimpleUploadedFile("emblem.png", photo("PNG"))
    client.post(reverse("colours", args=[group.ours.pk]), {"picture": picture, "colour": "teal"})
    emblem = LexborHTMLParser(client.get("/").text).css_first(".seat img.emblem")
    assert client.get(emblem.attrs["src"])["Content-Type"] == "image/webp"
