import gzip
import io
import re
import shutil
import socket

import pytest
from django.urls import reverse

from accounts.models import User
from aftermath.transfer.backups import back_up
from aftermath.transfer.journals import export
from campaign.models import Webhook
from campaign.services.campaigns import set_link
from league.discord import api
from tests.cast import client_for
from tests.league.club import play, start
from tests.league.discord.stand_in import (
    ADDRESS,
    CLOUDFLARE,
    HANGS,
    HANGS_UP,
    HOOK,
    POSTS_AND_HANGS,
    TOKEN,
    discord_stand_in,
    refusal,
    self_signed,
)
from tests.moves import waiting
from tests.page_text import text_of, visit
from tests.roster_pages import crawl

TEST = "This is a test. News of The Sump will be posted here."


def act(group, what="test"):
    client_for(group.organiser).post(
        reverse("discord_posts", args=[group.campaign_id]), {"do": what}
    )


def page(group, name="discord"):
    return text_of(visit(group.organiser, name, group.campaign_id))


def paste(group, address):
    return client_for(group.organiser).post(
        reverse("discord", args=[group.campaign_id]), {"secret": address}
    )


@pytest.mark.parametrize(
    "address",
    [
        f" {ADDRESS}/ ",
        ADDRESS.replace("discord.com", "canary.discordapp.com"),
        ADDRESS.replace("/api/", "/api/v10/"),
    ],
)
def test_an_address_as_discord_gives_it_works(gangs, discord, address):
    paste(gangs, address)
    act(gangs)
    assert discord.heard() == [TEST]
    assert discord.calls == [f"/api/v10/webhooks/{HOOK}?wait=true"]
    assert f"{TEST} Delivered" in page(gangs)


def test_a_thread_is_kept(gangs, discord):
    paste(gangs, f"{ADDRESS}?thread_id={10**18}")
    act(gangs)
    discord.heard()
    assert discord.calls[0].endswith(f"?thread_id={10**18}&wait=true")


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS.replace("https", "http"),
        ADDRESS.replace("discord.com", "discord.com.example.org"),
        ADDRESS.replace("discord.com", "discord.com@example.org"),
        ADDRESS.replace("discord.com", "discord.com:8443"),
        ADDRESS.replace("discord.com", "di\N{LATIN SMALL LETTER LONG S}cord.com"),
        f"{ADDRESS}/../../users/@me",
        f"{ADDRESS}\nHost: example.org",
        f"https://example.org/?{ADDRESS}",
        f"{ADDRESS}?thread_id={2**63}",
    ],
)
def test_any_other_address_is_refused_and_not_shown_back(gangs, address):
    response = paste(gangs, address)
    assert "not the address of a Discord webhook" in response.text
    assert TOKEN not in response.text
    assert not Webhook.objects.exists()


def test_the_address_is_in_no_page_export_or_log_but_a_backup_keeps_it(linked, discord, caplog):
    caplog.set_level("INFO")
    set_link(actor=linked.organiser, which="public_link", on=True)
    for mood in (HANGS_UP, (400, {}), (404, {})):
        discord.moods.append(mood)
        act(linked)
        discord.heard()
    pages = crawl(client_for(linked.organiser), "/")
    assert reverse("discord", args=[linked.campaign_id]) in pages
    exported = gzip.decompress(b"".join(export(linked.campaign))).decode()
    assert not [
        output
        for output in (exported, caplog.text, *(p.html for p in pages.values()))
        if TOKEN in output
    ]
    back_up(backup := io.BytesIO())
    assert TOKEN.encode() in gzip.decompress(backup.getvalue())


def test_a_redirect_is_not_followed(linked, discord):
    for status in (302, 307):
        discord.moods.append((status, {"Location": f"{discord.url}/elsewhere"}))
        act(linked)
        assert discord.heard() == []
    assert "/elsewhere" not in discord.calls
    assert "a redirect (307), which is not followed" in page(linked)


@pytest.mark.parametrize(
    ("mood", "first"),
    [
        ((429, {"Retry-After": "65"}), []),
        (refusal(429, retry_after=64.57), []),
        ((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "64.57"}), [TEST]),
    ],
)
def test_it_waits_as_long_as_the_rate_limit_says(linked, discord, clock, mood, first):
    discord.moods.append(mood)
    act(linked)
    assert discord.heard() == first
    act(linked)
    clock(seconds=64)
    assert discord.heard() == []
    assert "Not delivered" not in page(linked)
    assert "Discord has asked this site to slow down" in page(linked)
    clock(seconds=1)
    assert len(first + discord.heard()) == 2
    assert "slow down" not in page(linked)


@pytest.mark.parametrize("mood", [HANGS, HANGS_UP, (502, {}), CLOUDFLARE])
def test_trouble_is_shown_and_the_posts_arrive_later_in_order(
    linked, discord, clock, mood, monkeypatch
):
    monkeypatch.setattr(api, "SECONDS_TO_ANSWER", 0.5)
    discord.moods.append(mood)
    start(linked)
    discord.heard()
    play(linked, "Rats", "Crows")
    assert discord.heard() == []
    assert len(discord.calls) == 1
    assert "did not reach Discord" in page(linked, "desk")
    assert "It will be tried again" in page(linked)
    monkeypatch.setattr(api, "SECONDS_TO_ANSWER", 10)
    clock(seconds=10)
    assert [message[:12] for message in discord.heard()] == ["The Sump: ro", "Rats v Crows"]
    assert "did not reach" not in page(linked, "desk")


def test_with_no_internet_it_gives_up_after_a_week_and_can_be_tried_again(
    linked, discord, clock, settings
):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        online, settings.DISCORD_API = (
            settings.DISCORD_API,
            f"http://127.0.0.1:{closed.getsockname()[1]}",
        )
        act(linked)
        discord.heard()
    assert "Is this site online?" in page(linked)
    settings.DISCORD_API = online
    clock(days=8)
    assert discord.heard() == []
    assert "could not be sent for a week" in page(linked)
    act(linked, "again")
    assert discord.heard() == [TEST]


def test_one_refused_message_does_not_hold_up_the_next(linked, discord):
    discord.moods.append((400, {}))
    act(linked)
    act(linked)
    assert discord.heard() == [TEST]
    act(linked, "discard")
    assert "did not reach" not in page(linked, "desk")


@pytest.mark.parametrize("status", [401, 404])
def test_a_dead_address_is_not_called_again_until_another_is_pasted(linked, discord, clock, status):
    discord.moods.append((status, {}))
    for _ in range(2):
        act(linked)
        discord.heard()
        clock(hours=1)
    assert len(discord.calls) == 1
    assert waiting(linked.organiser, "notice") == [
        "Discord no longer accepts posts. Paste a new webhook address"
    ]
    assert "2 posts did not reach Discord" in page(linked, "desk")
    paste(linked, ADDRESS)
    assert discord.heard() == [TEST, TEST]
    assert waiting(linked.organiser, "notice") == []


def test_unlinking_forgets_the_address_and_what_waits(linked, discord):
    act(linked)
    act(linked, "unlink")
    assert (discord.heard(), Webhook.objects.count()) == ([], 0)


def test_an_earlier_refusal_does_not_cut_a_rate_limit_short(linked, discord):
    discord.moods += [(400, {}), (429, {"Retry-After": "65"})]
    for _ in range(3):
        act(linked)
        assert discord.heard() == []
    assert len(discord.calls) == 2


@pytest.mark.parametrize(
    ("mood", "said"),
    [
        (
            refusal(400, code=220001),
            "The channel is a forum, so add a thread_id",
        ),
        (refusal(400, code=50035, message=ADDRESS), "Discord refused it (400, code 50035)."),
        (refusal(403, code=200000), "AutoMod blocked it"),
        ((400, {}, b"\xff not JSON"), "Discord refused it (400)."),
    ],
)
def test_a_refusal_gives_its_own_reason(linked, discord, mood, said):
    discord.moods.append(mood)
    act(linked)
    act(linked)
    assert discord.heard() == [TEST]
    assert said in (text := page(linked))
    assert ("thread_id" in text) == ("thread_id" in said)
    assert TOKEN not in text


def test_a_post_that_is_never_answered_is_sent_only_once_more(linked, discord, clock, monkeypatch):
    monkeypatch.setattr(api, "SECONDS_TO_ANSWER", 0.3)
    discord.moods += [POSTS_AND_HANGS] * 5
    act(linked)
    for _ in range(5):
        discord.heard()
        clock(minutes=11)
    assert len(discord.messages) == 2
    assert "it may have arrived. Look in the channel" in page(linked)
    monkeypatch.setattr(api, "SECONDS_TO_ANSWER", 10)
    discord.moods.clear()
    act(linked, "again")
    assert discord.heard() == [TEST]


@pytest.mark.skipif(not shutil.which("openssl"), reason="It needs openssl")
def test_a_false_certificate_is_named_and_gets_no_post(linked, discord, settings, tmp_path):
    with discord_stand_in(self_signed(tmp_path)) as impostor:
        settings.DISCORD_API = f"{impostor.url}/api/v10"
        act(linked)
        discord.heard()
    assert impostor.calls == []
    assert "certificate could not be verified" in page(linked)
    assert "online" not in page(linked)


@pytest.mark.parametrize(("id_", "taken"), [(2**63 - 1, 1), (2**63, 0), ("0" * 18, 0)])
def test_an_id_must_be_one_that_discord_could_give(gangs, id_, taken):
    client_for(gangs.owner).post(reverse("account"), {"discord_id": id_})
    assert User.objects.exclude(discord_id="").count() == taken


def test_a_false_id_that_is_already_stored_sinks_no_post(linked, discord):
    User.objects.update(discord_id=str(2**63))
    start(linked)
    assert discord.heard()[0].startswith("The Sump: round 1")


@pytest.mark.parametrize(
    ("drawn", "newer", "ticked", "left"),
    [
        (["battles", "moves"], ["battles"], ["battles", "moves"], ["battles"]),
        (["battles", "moves"], ["battles", "digest"], ["moves"], ["digest"]),
        ([], ["digest"], ["battles"], ["battles", "digest"]),
    ],
)
def test_an_old_page_saves_only_what_was_changed_on_it(linked, drawn, newer, ticked, left):
    url, client = reverse("discord", args=[linked.campaign_id]), client_for(linked.organiser)
    client.post(url, {"topics": drawn})
    shown = re.search(r'name="shown"(?: value="(.*?)")?', client.get(url).text)[1] or ""
    client.post(url, {"topics": newer})
    client.post(url, {"topics": ticked, "shown": shown})
    assert Webhook.objects.get().topics == left
