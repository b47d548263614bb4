from datetime import date

import pytest
from django.urls import reverse

from campaign.models import Battle, Round
from campaign.services.leaving import leave
from league import rounds
from league.fixtures import open_schedule, schedule_of
from recovery.battles import opening, reports, taking_part
from recovery.battles.battle_details import set_date
from recovery.battles.disbanding import disband
from tests.cast import again, client_for
from tests.league.club import fixtures, keys, newcomer, play, start
from tests.moves import last, refused, void, waiting
from tests.page_text import text_of, visit
from tests.roster_pages import Page

TO_PLAY = "Play Rats v Crows, by Tuesday 10 March"


@pytest.fixture
def league(clock, gangs):
    for name in ("Eels", "Owls", "Bats"):
        newcomer(gangs, name)
    return gangs


def tap(actor, group, **data):
    url = open_schedule(group.campaign).fixtures[0].play_url
    return lambda: client_for(actor).post(url, data, follow=True)


def change(group, *pairs, **more):
    round_ = group.campaign.round
    given = {
        "last_day": round_.last_day,
        "was": round_.pairs,
        "was_due": round_.last_day,
        "pairs": keys(group, *pairs),
    }
    rounds.change_round(actor=group.organiser, round_=round_, **given | more)


def test_a_group_that_starts_no_round_sees_none(league):
    play(league, "Rats", "Crows")
    for name in ("campaign", "battles", "digest", "new_battle"):
        assert "round" not in text_of(visit(league.owner, name, league.campaign_id)).lower()


def test_a_fixture_waits_for_both_players_until_its_battle_is_opened(league):
    start(league)
    assert fixtures(league) == ["Rats v Crows", "Eels v Owls", "Bats"]
    assert waiting(league.owner) == waiting(league.rival) == [TO_PLAY]
    assert waiting(league.player_of(league["Bats"]), "notice") == ["Bats has the bye in round 1"]
    tap(league.rival, league, briefed="")()
    assert Battle.objects.get().briefed
    assert (waiting(league.owner), waiting(league.rival)) == (
        ["Join Crows v Rats"],
        ["Report Crows v Rats"],
    )


def test_both_players_tapping_open_one_battle(league):
    start(league)
    taps = [tap(actor, league) for actor in (league.owner, league.rival, league.owner)]
    reached = {send().redirect_chain[-1][0] for send in taps}
    assert reached == {Battle.objects.get().get_absolute_url()}


def test_a_battle_opened_in_the_usual_way_settles_it_unless_it_is_called_off(league):
    start(league)
    battle = league.battle(league.theirs, league.ours)
    assert TO_PLAY not in waiting(league.owner)
    opening.call_off(actor=league.owner, battle=battle)
    assert waiting(league.owner) == [TO_PLAY]


def test_correcting_its_date_leaves_a_fixture_played(league):
    start(league)
    set_date(actor=league.owner, battle=play(league, "Rats", "Crows"), date=date(2026, 2, 1))
    assert waiting(league.owner) == []


def test_a_game_that_is_logged_late_counts_for_the_round_of_its_date(league, clock):
    first = start(league)
    clock(days=9)
    start(league, "Rats Crows")
    opening.open_battle(
        actor=league.owner, warbands=[league.ours, league.theirs], date=date(2026, 3, 12)
    )
    assert schedule_of(again(first)).fixtures[0].played
    assert not open_schedule(league.campaign).fixtures[0].played


def test_the_next_round_goes_by_the_standings_and_lets_unplayed_fixtures_lapse(league):
    first = start(league)
    play(league, "Crows", "Rats")
    assert "will lapse: Eels v Owls" in text_of(
        visit(league.organiser, "new_round", league.campaign_id)
    )
    start(league)
    assert fixtures(league) == ["Crows v Eels", "Rats v Bats", "Owls"]
    assert "Eels v Owls Not played" in text_of(visit(league.owner, "round", first.pk))
    assert waiting(league.player_of(league["Bats"]), "notice") == []


def test_a_newcomer_is_spared_the_bye_and_one_who_has_left_is_not_drawn(league):
    start(league)
    leave(actor=league.player_of(league["Eels"]))
    newcomer(league, "Ants")
    start(league)
    assert fixtures(league)[-1] in ("Rats", "Crows", "Owls")
    assert "Eels" not in " ".join(fixtures(league))


def test_a_change_tells_only_those_whom_it_concerns(league):
    start(league)
    change(league, "Rats Bats", "Eels Owls")
    news = {
        name: waiting(league.player_of(league[name]), "notice")
        for name in ("Rats", "Crows", "Eels")
    }
    assert news == {
        "Rats": ["Rats now meets Bats, to be played by 10 March 2026"],
        "Crows": ["Crows is left out of round 1"],
        "Eels": [],
    }
    assert waiting(league.rival) == []


def test_a_tap_on_a_fixture_that_has_since_changed_opens_nothing(league):
    start(league)
    old_page = tap(league.owner, league)
    change(league, "Rats Bats", "Eels Owls")
    assert "no longer to be played" in old_page().text
    assert not Battle.objects.exists()


def test_a_fixture_says_what_stands_in_its_way(league):
    league.battle(league.ours, league["Eels"], Tam={"state": "out"})
    start(league, "Rats Crows")
    assert "Rats still has rolls to make" in tap(league.owner, league)().text


def test_an_opponent_who_disbands_takes_the_fixture_off_the_list(league):
    round_ = start(league)
    disband(actor=league.rival, warband=league.theirs)
    assert waiting(league.owner) == []
    assert "Crows dropped out" in text_of(visit(league.owner, "round", round_.pk))
    assert "Not playing Rats" in text_of(visit(league.organiser, "edit_round", round_.pk))


def test_what_a_round_refuses(league):
    start(league)
    play(league, "Rats", "Crows")
    for message, pairs, more in (
        ("has been played", ["Rats Eels"], {}),
        ("only one fixture", ["Rats Crows", "Rats Eels"], {}),
        ("just changed", ["Rats Crows"], {"was": []}),
        ("just changed", ["Rats Crows"], {"was_due": date(2026, 3, 9)}),
        ("before the first", ["Rats Crows"], {"last_day": date(2026, 3, 3)}),
    ):
        with refused(league, message):
            change(league, *pairs, **more)
    with refused(league, "needs a fixture"):
        start(league, "Rats")
    with refused(league, "started already"):
        rounds.start_round(actor=league.organiser, number=1, last_day=date(2026, 4, 1), pairs=[])
    with refused(league, "cannot be voided"):
        void(league, last(league, "round"))


def test_ending_a_round_leaves_the_group_without_one(league):
    rounds.end_round(actor=league.organiser, round_=start(league))
    assert waiting(league.owner) == []
    assert play(league, "Rats", "Crows").round_id is None


def test_a_draft_is_changed_on_its_page_and_saved_only_at_the_end(league):
    client, url = client_for(league.organiser), reverse("new_round", args=[league.campaign_id])

    def send(page, *ticked, **button):
        data = {name: page.fields[name] for name in ("number", "pairs", "last_day", "token")}
        return client.post(url, {**data, "ticked": [league[n].key for n in ticked], **button})

    page = Page(client.get(url))
    assert "First tick two" in send(page, "Rats", change="pair").text
    page = Page(send(page, "Rats", "Eels", change="pair"))
    page = Page(send(page, "Owls", change="leave_out"))
    assert not Round.objects.exists()
    for _ in range(2):
        assert send(page, save="").url == Round.objects.get().get_absolute_url()
    assert fixtures(league) == ["Rats v Eels", "Crows v Bats"]


@pytest.mark.parametrize("pairs", ["1-2-3", "x", "999-998", "9" * 30])
def test_fixtures_that_cannot_be_read_are_refused(league, pairs):
    url = reverse("new_round", args=[league.campaign_id])
    data = {"number": 1, "last_day": "2026-03-10", "pairs": pairs, "save": ""}
    assert client_for(league.organiser).post(url, data).status_code == 422
    assert not Round.objects.exists()


@pytest.mark.parametrize("day", [10, 13])
@pytest.mark.parametrize("next_pair", ["Rats Eels", "Rats Crows"])
def test_a_fixture_that_is_entered_late_and_then_dated_right_is_played(
    league, clock, day, next_pair
):
    first = start(league)
    clock(days=9)
    start(league, next_pair)
    clock(days=1)
    set_date(actor=league.owner, battle=play(league, "Rats", "Crows"), date=date(2026, 3, day))
    # On the 13th both rounds were open, and a fixture of the later one comes first.
    in_second = (day, next_pair) == (13, "Rats Crows")
    assert bool(schedule_of(again(first)).fixtures[0].played) != in_second
    assert bool(open_schedule(league.campaign).fixtures[0].played) == in_second


def test_a_fixture_that_was_played_early_stays_in_its_round(league, clock):
    start(league, "Rats Crows")
    play(league, "Rats", "Crows")
    clock(days=9)
    second = start(league, "Rats Crows")
    battle = play(league, "Crows", "Rats")
    set_date(actor=league.owner, battle=battle, date=date(2026, 3, 11))
    assert again(battle).round == second


def test_a_fixture_that_is_lost_to_disbanding_is_told_of_and_a_played_one_is_not(league):
    start(league)
    play(league, "Eels", "Owls")
    for name in ("Crows", "Eels", "Bats"):
        disband(actor=league.player_of(league[name]), warband=league[name])
    news = ["Crows has been disbanded, so Rats has no opponent in round 1"]
    assert waiting(league.owner, "notice") == waiting(league.organiser, "notice") == news
    assert waiting(league.player_of(league["Owls"]), "notice") == []


def test_a_fixture_is_not_played_again_while_its_battle_is_disputed(clock, gangs):
    start(gangs)
    we_have_played = tap(gangs.owner, gangs)
    we_have_played()
    gangs.latest = Battle.objects.get()
    reports.record_result(actor=gangs.owner, battle=gangs.latest, winners=[gangs.ours.key])
    taking_part.decline_battle(actor=gangs.rival, side=gangs.side(gangs.theirs))
    assert any(
        "An organiser will settle that" in notice for notice in waiting(gangs.owner, "notice")
    )
    assert "Crows disputes" in text_of(we_have_played())
    assert Battle.objects.count() == 1
