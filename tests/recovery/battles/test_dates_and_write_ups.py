from datetime import date

import pytest
from django.urls import reverse

from campaign.models import Battle, Campaign
from campaign.services.campaigns import change_settings, set_link
from recovery.battles.battle_details import set_date, write_up
from tests.cast import again, client_for
from tests.moves import OUT, last, refused, void, waiting
from tests.page_text import streamed, text_of, visit
from tests.roster_pages import Page, crawl


def test_an_american_evening_is_dated_that_day(clock, gangs):
    change_settings(
        actor=gangs.organiser,
        name="Sump",
        table_dice=True,
        settings={},
        time_zone="America/Chicago",
    )
    clock(hours=15)  # Nine on Wednesday evening there, and Thursday in UTC.
    assert gangs.battle(Tam=OUT).date == date(2026, 3, 4)
    gangs.roll("Tam", 4, 4)
    pk, day = gangs.campaign_id, {"since": "2026-03-04", "until": "2026-03-04"}
    assert "4 Mar 2026, 21:00:00 CST" in text_of(visit(gangs.owner, "entry", gangs.rolls()[0].pk))
    assert b"2026-03-04T21:00:00-06:00" in streamed(visit(gangs.owner, "rolls_csv", pk, **day))


@pytest.mark.parametrize(("zone", "made"), [("Asia/Calcutta", True), ("../../etc/passwd", False)])
def test_a_new_campaign_takes_only_a_real_zone(stranger, zone, made):
    data = {"name": "Sump", "ruleset": "necromunda", "time_zone": zone}
    client_for(stranger).post(reverse("new_campaign"), data)
    assert Campaign.objects.filter(time_zone=zone).exists() == made


def test_last_weeks_game_is_opened_with_its_date_and_listed_by_it(clock, gangs, monkeypatch):
    monkeypatch.setattr("recovery.battles.listing.PAGE", 1)
    gangs.battle(winner=None)
    gangs.finish()
    client, both = client_for(gangs.owner), [gangs.ours.pk, gangs.theirs.pk]
    client.post(
        reverse("new_battle", args=[gangs.campaign_id]), {"warbands": both, "date": "2026-02-25"}
    )
    first = visit(gangs.owner, "battles", gangs.campaign_id)
    assert "Rats v Crows A draw · 4 Mar 2026" in text_of(first)
    (older,) = (href for href in Page(first).links if href.startswith("?"))
    assert "25 Feb 2026" in text_of(client.get(first.request["PATH_INFO"] + older))


def test_either_player_corrects_the_date_and_the_other_is_told(clock, gangs):
    battle = gangs.battle()
    gangs.finish()
    client_for(gangs.rival).post(reverse("battle_date", args=[battle.pk]), {"date": "2026-03-01"})
    assert again(battle).date == date(2026, 3, 1)
    assert waiting(gangs.owner, "notice") == [
        f"{gangs.rival.member} dated Rats v Crows 1 March 2026"
    ]
    void(gangs, last(gangs, "date"))
    assert Battle.objects.get().date == date(2026, 3, 4)
    for day in (date(2026, 3, 5), date(1926, 3, 4)):
        with refused(gangs, "up to today, which is 4 March 2026"):
            set_date(actor=gangs.rival, battle=battle, date=day)


def test_each_player_writes_their_own_and_only_members_read_it(gangs, client):
    battle = gangs.battle(Tam=OUT)
    gangs.roll("Tam", 4, 4)
    for actor, warband, text in (
        (gangs.owner, gangs.ours, "We <3 it"),
        (gangs.rival, gangs.theirs, "Robbed"),
    ):
        client_for(actor).post(reverse("write_up", args=[gangs.side(warband).pk]), {"text": text})
    with refused(gangs, "Only the player of Rats"):
        write_up(actor=gangs.rival, side=gangs.side(gangs.ours), text="We cheated")
    assert waiting(gangs.rival, "notice") == ["Rats wrote up Rats v Crows"]
    void(gangs, battle)
    gangs.roll("Tam", 4, 4)
    page = text_of(visit(gangs.organiser, "battle", battle.pk))
    assert "As Rats saw it We <3 it" in page
    assert "As Crows saw it Robbed" in page
    set_link(actor=gangs.organiser, which="public_link", on=True)
    public = crawl(client, reverse("public", args=[gangs.campaign.public_link]), "/public/")
    assert not [url for url, page in public.items() if "Robbed" in page.html]
