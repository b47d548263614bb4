from datetime import date

import pytest
from django.urls import reverse

from league.seasons import end_season, set_scoring
from league.standings import standings
from recovery.battles import opening, reports, taking_part
from recovery.battles.disbanding import disband
from recovery.corrections.correcting import correct_result
from tests.cast import client_for
from tests.league.club import newcomer, play, start, table
from tests.moves import capture, refused, waiting
from tests.page_text import text_of, visit


def test_a_draw_is_a_game_played(clock, gangs):
    newcomer(gangs, "Eels")
    play(gangs, "Rats", "Crows", winner=None)
    assert table(gangs) == [
        ("Rats", 1, 0, 1, 0, 1),
        ("Crows", 1, 0, 1, 0, 1),
        ("Eels", 0, 0, 0, 0, 0),
    ]
    found = standings(gangs.campaign)
    assert [row.last_played for row in found] == [date(2026, 3, 4)] * 2 + [None]
    assert [row.place for row in found] == [1, 1, 3]


def test_a_result_counts_before_the_loser_rolls_and_not_if_they_did_not_play(gangs):
    gangs.latest = battle = opening.open_battle(
        actor=gangs.owner, warbands=[gangs.ours, gangs.theirs]
    )
    assert table(gangs)[0] == ("Rats", 0, 0, 0, 0, 0)
    reports.record_result(actor=gangs.owner, battle=battle, winners=[gangs.ours.key])
    assert table(gangs) == [("Rats", 1, 1, 0, 0, 3), ("Crows", 1, 0, 0, 1, 0)]
    taking_part.decline_battle(actor=gangs.rival, side=gangs.side(gangs.theirs))
    assert table(gangs) == [("Rats", 0, 0, 0, 0, 0), ("Crows", 0, 0, 0, 0, 0)]


def test_a_battle_that_is_called_off_does_not_count(gangs):
    opening.call_off(actor=gangs.owner, battle=gangs.battle())
    assert [row[1] for row in table(gangs)] == [0, 0]


def test_a_corrected_result_moves_the_points(gangs):
    battle = play(gangs, "Rats", "Crows")
    correct_result(actor=gangs.organiser, battle=battle, winners=[gangs.theirs.key], reason="Slip")
    assert table(gangs) == [("Crows", 1, 1, 0, 0, 3), ("Rats", 1, 0, 0, 1, 0)]


def test_a_win_over_a_gang_that_has_since_disbanded_stands(gangs):
    play(gangs, "Rats", "Crows")
    disband(actor=gangs.rival, warband=gangs.theirs)
    assert table(gangs) == [("Rats", 1, 1, 0, 0, 3)]


@pytest.mark.parametrize(
    ("order", "names"),
    [
        ("points", "Rats Crows Owls Eels"),
        ("wins", "Crows Eels Rats Owls"),
        ("average", "Eels Crows Rats Owls"),
        ("rating", "Rats Crows Owls Eels"),
    ],
)
def test_the_organiser_says_what_orders_the_table(gangs, order, names):
    for name in ("Eels", "Owls"):
        newcomer(gangs, name)
    for _ in range(3):
        play(gangs, "Rats", "Owls", winner=None)
    play(gangs, "Crows", "Rats")
    play(gangs, "Crows", "Owls", winner=None)
    play(gangs, "Eels", "Owls")
    play(gangs, "Rats", "Crows", winner=None)
    play(gangs, "Rats", "Crows", winner=None)
    play(gangs, "Rats", "Owls", winner=None)
    play(gangs, "Rats", "Owls", winner=None)
    set_scoring(actor=gangs.organiser, ranked_by=order)
    # Rats have 7 points from 8 games, Crows 6 from 4, Owls 6 from 7 and Eels 3 from 1.
    assert [row[0] for row in table(gangs)] == names.split()


def test_new_points_apply_to_the_whole_season_and_everyone_is_told(gangs):
    newcomer(gangs, "Eels")
    start(gangs, "Rats Crows", "Eels")
    play(gangs, "Rats", "Crows")
    points = {"for_win": 5, "for_draw": 2, "for_loss": 1, "for_bye": 4, "ranked_by": "points"}
    client_for(gangs.organiser).post(reverse("scoring", args=[gangs.campaign_id]), points)
    assert table(gangs) == [
        ("Rats", 1, 1, 0, 0, 5),
        ("Eels", 0, 0, 0, 0, 4),
        ("Crows", 1, 0, 0, 1, 1),
    ]
    assert "A win scores 5, a draw 2, a bye 4 and a loss 1" in waiting(gangs.rival, "notice")[0]


def test_captives_are_named(gangs):
    capture(gangs, "Tam", "Pip")
    assert "holds Tam, Pip" in text_of(visit(gangs.owner, "campaign", gangs.campaign_id))


def test_allies_show_their_state_and_have_no_league(pendragon):
    pendragon.battle(Tam={"level": "wounded"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="none")
    assert standings(pendragon.campaign)[0].states == {
        "healthy": 2,
        "injured": 0,
        "wounded": 1,
        "mortally wounded": 0,
    }
    page = text_of(visit(pendragon.owner, "campaign", pendragon.campaign_id))
    assert "Rats 2 healthy 1 wounded" in page
    assert "Pts" not in page
    for name in ("new_round", "scoring"):
        assert visit(pendragon.organiser, name, pendragon.campaign_id).status_code == 404


def test_a_loser_cannot_take_the_win_away_by_disbanding_unjoined(gangs):
    battle = opening.open_battle(actor=gangs.owner, warbands=[gangs.ours, gangs.theirs])
    reports.record_result(actor=gangs.owner, battle=battle, winners=[gangs.ours.key])
    with refused(gangs, "First join Rats v Crows"):
        disband(actor=gangs.rival, warband=gangs.theirs)


def test_a_bye_is_no_part_of_the_average(gangs):
    newcomer(gangs, "Eels")
    set_scoring(actor=gangs.organiser, for_bye=3, ranked_by="average")
    start(gangs, "Rats Crows", "Eels")
    play(gangs, "Rats", "Crows", winner=None)
    assert [row.average for row in standings(gangs.campaign)] == [1, 1, 0]
    page = text_of(visit(gangs.owner, "campaign", gangs.campaign_id))
    assert "1.00 a game" in page
    assert "3 from byes" in page


def test_a_bye_lapses_with_a_round_in_which_no_fixture_was_played(gangs):
    def from_byes():
        return {e.warband.name: e.bye_points for e in standings(gangs.campaign) if e.bye_points}

    newcomer(gangs, "Eels")
    set_scoring(actor=gangs.organiser, for_bye=3)
    start(gangs, "Rats Crows", "Eels")
    play(gangs, "Rats", "Eels")  # A friendly.
    start(gangs, "Rats Eels", "Crows")
    play(gangs, "Rats", "Eels")
    start(gangs, "Crows Eels", "Rats")
    assert from_byes() == {"Crows": 3, "Rats": 3}
    end_season(actor=gangs.organiser, shown=set())
    assert from_byes() == {"Crows": 3}
