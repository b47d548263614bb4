"""The Crows have hired Gun, a Bounty Hunter. A Rat ganger is worth 75, with his gun."""

import pytest

from tests.cast import client_for
from tests.forms import mark_url, tap
from tests.moves import CAPTURED, OUT, correct, enlist, lands, stash, teach, waiting
from tests.recovery.evening.wizard import Wizard, profit


@pytest.fixture
def group(playing):
    group = playing("income", "skills")
    enlist(group, group.theirs, "Gun", type_="Bounty Hunter")
    lands(group, "Old Ruins", of=group.theirs)
    return group


def taken(group):
    group.battle(Tam=OUT)
    tap(client_for(group.owner), mark_url(group, "Tam"), {"set": f"taken={group['Gun'].key}"})
    return Wizard(group)


def decide(group, pick):
    group.answer(group.side(group.ours), name="Tam", pick=pick, actor=group.rival)


def test_only_his_enemies_are_asked_whom_he_took(group):
    group.battle(Tam=OUT, Rook=OUT)
    ours, theirs = (
        client_for(who).get(group.latest.get_absolute_url()).text
        for who in (group.owner, group.rival)
    )
    assert ("Taken in melee by" in ours, "Taken in melee" in theirs) == (True, False)


def test_one_whom_he_takes_is_captured_with_no_injury_roll(group):
    taken(group).play(5)
    assert group["Tam"].captor == group.theirs
    assert [roll.purpose for roll in group.rolls()] == ["A price on his head"]


def test_an_escape_artist_gets_away_from_him_too(group):
    teach(group, "Tam", "Escape Artist")
    taken(group).send()
    assert group["Tam"].status == "active"


@pytest.mark.parametrize("income_first", [False, True])
def test_a_wanted_captive_is_handed_in_for_his_value_as_income(group, income_first):
    wizard = taken(group)
    if income_first:
        group.finish(group.theirs)
        assert profit(group, "Crows") == 10 - 35
    wizard.play(6)
    assert any("Tam" in request for request in waiting(group.rival))
    decide(group, "hand_in")
    group.finish(group.theirs)
    assert (group["Tam"].status, stash(group, "Crows")) == ("handed_in", ["Tam's gun"])
    assert "Tam of Rats has been handed in for a bounty" in waiting(group.owner, "notice")
    assert profit(group, "Crows") == 45 - 35  # The profit on 10 + 75, less his fee.


@pytest.mark.parametrize(
    ("pick", "statuses"), [("keep", "active active"), ("hand_in", "handed_in captured")]
)
def test_no_swap_comes_before_the_captor_has_decided(group, pick, statuses):
    group.battle(Tam=OUT, Rook=OUT)
    group.roll("Rook", *CAPTURED)
    group.roll("Tam", *CAPTURED, 6)
    assert group["Rook"].status == "captured"
    decide(group, pick)
    assert [group[name].status for name in ("Tam", "Rook")] == statuses.split()


def test_striking_him_from_the_report_takes_the_bounty_back(group):
    taken(group).play(6)
    decide(group, "hand_in")
    group.finish()
    correct(group, "Tam", {})
    tam = group.value("Tam")
    assert (tam.status, tam.tracks, len(tam.items), stash(group, "Crows")) == ("active", {}, 1, [])
    assert profit(group, "Crows") == 10 - 35
