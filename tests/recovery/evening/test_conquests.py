"""A territory that changes hands in a battle. Each gang is four, with two gangers."""

import pytest
from django.urls import reverse

from campaign.models import Conquest
from campaign.services.territories import give_up_territory
from recovery.corrections import correcting
from tests.cast import again, client_for
from tests.forms import confirmed, says
from tests.moves import correct, due, lands, standing_rolls, void, waiting
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard, profit


@pytest.fixture
def group(playing):
    group = playing("scenarios", "income", "territories")
    group.holestead, group.still = lands(group, "Holestead", "Water Still")
    group.battle(winner=group.theirs)
    return group


def claim(group, who, land=None, taker="other"):
    data = {"lost": f"{group.ours.key}:{land.key if land else ''}", "taker": taker}
    client_for(who).post(reverse("claim_conquest", args=[group.latest.pk]), data)
    return Conquest.objects.latest("pk")


def answer(who, conquest, **data):
    return client_for(who).post(conquest.get_absolute_url(), data)


def test_the_losers_own_word_moves_it_before_the_income(group):
    claim(group, group.owner, group.holestead)
    assert again(group.holestead).warband == group.theirs
    assert "The gang earned 20 from Water Still" in Wizard(group).play(2).text
    assert "The gang earned 50 from Holestead" in Wizard(group, group.theirs).play(5).text


def test_it_holds_up_nobody_and_confirming_it_late_corrects_both_incomes(group):
    conquest = claim(group, group.rival, group.holestead)
    assert answer(group.rival, conquest).status_code == 422
    Wizard(group).play(6, 2)
    (theirs := Wizard(group, group.theirs)).send()
    assert (profit(group), profit(group, "Crows")) == (45, 10)
    assert waiting(group.owner) == ["Confirm that Rats lost Holestead to Crows"]
    answer(group.owner, conquest)
    assert (profit(group), waiting(group.owner)) == (10, [])
    assert waiting(group.rival) == ["Crows has rolls to make"]
    theirs.play(5)
    assert profit(group, "Crows") == 30
    assert "answered already" in says(answer(group.owner, conquest))


def test_a_denial_changes_nothing_and_the_other_side_is_told(group):
    answer(group.owner, claim(group, group.rival, group.holestead), no="")
    assert again(group.holestead).warband == group.ours
    assert "Denied that Rats lost Holestead to Crows" in waiting(group.rival, "notice")


def test_one_at_random_is_rolled_on_the_record_once_it_is_confirmed(group):
    conquest = claim(group, group.rival, taker="nobody")
    assert standing_rolls(group) == []
    answer(group.owner, conquest, face=4)
    (roll,) = standing_rolls(group)
    assert (roll.label, [chance[3] for chance in roll.odds]) == ("Water Still", ["1/2", "1/2"])
    assert again(group.still).lost
    Wizard(group).play(6)
    void(group, roll.entry)
    assert (again(group.still).lost, again(conquest).state) == (False, "claimed")
    said = Wizard(group).play(3).text
    assert "The gang earned 90: 60 from Holestead and 30 from Water Still" in said


@pytest.mark.parametrize("passed_on", [False, True])
def test_a_corrected_transfer_moves_the_territory_if_it_is_still_held(group, third, passed_on):
    conquest, (_, eels) = claim(group, group.owner, group.holestead), third(group)
    ours = Wizard(group).play(2)
    Wizard(group, group.theirs).play(5)
    if passed_on:
        give_up_territory(actor=group.rival, territory=group.holestead, to=eels)
    url = reverse("undo_conquest", args=[conquest.pk])
    confirmed(client_for(group.organiser), url, {"reason": "The wrong battle"})
    ours.play(6)
    assert (profit(group), profit(group, "Crows")) == (45, 10)
    assert again(group.holestead).warband == (eels if passed_on else group.ours)


def test_a_hoard_that_its_loser_used_up_goes_over_whole(playing):
    group = playing("scenarios", "income", "territories")
    (hoard,) = lands(group, "Archeotech Hoard")
    group.battle()
    conquest = claim(group, group.rival, hoard)
    Wizard(group).play("3D6x10", 6, 6, 6)
    answer(group.organiser, conquest)
    assert (again(hoard).name, again(hoard).warband) == ("Archeotech Hoard", group.theirs)
    assert (profit(group), again(conquest).state) == (10, "confirmed")


@pytest.mark.parametrize(
    ("worked", "dice", "paid"), [("In place of Old Ruins", [6], 45), ("No", [], 20)]
)
def test_a_winner_with_no_spare_ganger_says_what_it_would_replace(playing, worked, dice, paid):
    group = playing("scenarios", "income", "territories")
    (holestead,) = lands(group, "Holestead")
    lands(group, "Old Ruins", "Settlement", of=group.theirs)
    group.battle(winner=group.theirs)
    conquest = claim(group, group.rival, holestead)
    theirs = Wizard(group, group.theirs).at("income").play(worked)
    assert profit(group, "Crows") == 20  # On 30 and 10.
    answer(group.owner, conquest)
    theirs.play(*dice)
    assert profit(group, "Crows") == paid
    assert "Crows: Income" not in due(group, group.side(group.theirs))


def test_a_claim_made_after_the_income_cannot_replace_a_poor_roll(playing):
    group = playing("scenarios", "income", "territories")
    (holestead,) = lands(group, "Holestead")
    lands(group, "Water Still", "Mine Workings", of=group.theirs)
    group.battle(winner=group.theirs)
    Wizard(group, group.theirs).play(1, 1)
    conquest = claim(group, group.rival, holestead)
    correct(group, "Rook", {"hits": 1})
    correcting.correct_result(
        actor=group.organiser, battle=group.latest, winners=[], reason="A draw"
    )
    answer(group.owner, conquest)
    assert (profit(group, "Crows"), due(group, group.side(group.theirs))) == (10, [])


def test_won_and_lost_names_a_hoard_that_was_then_used_up(playing):
    group = playing("scenarios", "income", "territories")
    (hoard,) = lands(group, "Archeotech Hoard")
    group.battle(winner=group.theirs)
    claim(group, group.owner, hoard)
    Wizard(group, group.theirs).play("3D6x10", 2, 2, 5)
    assert again(hoard).name == "Old Ruins"
    page = client_for(group.owner).get(group.latest.get_absolute_url())
    assert "Won and lost Rats lost Archeotech Hoard to Crows" in text_of(page)


def test_one_that_is_confirmed_while_its_winner_is_being_asked_is_still_offered(playing):
    group = playing("scenarios", "income", "territories", "trade")
    (holestead,) = lands(group, "Holestead")
    lands(group, "Old Ruins", "Settlement", of=group.theirs)
    group.battle(winner=group.theirs)
    conquest = claim(group, group.rival, holestead)
    theirs = Wizard(group, group.theirs).at("income").play(["Settlement", "Old Ruins"])
    answer(group.owner, conquest)
    theirs.play("In place of Old Ruins", 6)
    assert profit(group, "Crows") == 45
