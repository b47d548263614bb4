"""The briefing, the scenarios and what the report asks. Expected values are from the rules."""

import pytest
from django.urls import reverse

from recovery.battles import opening, reports
from tests.cast import again, client_for
from tests.forms import confirmed, mark_url, says, tap
from tests.moves import OUT, buy, capture, entries, lands, refused, teach
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard, profit


@pytest.fixture
def group(playing):
    return playing("briefing", "scenarios", "experience")


def page(group, who=None):
    return client_for(who or group.owner).get(group.latest.get_absolute_url())


def say(group, **terms):
    return tap(client_for(group.owner), reverse("set_scenario", args=[group.latest.pk]), terms)


@pytest.fixture
def briefed(group):
    buy(group, group.theirs, "Plasma", 120, on="Rook")
    group.battle(briefed=True)
    return group


def test_the_briefing_gives_ratings_the_bonus_and_what_applies_in_this_battle(briefed):
    lands(briefed, "Tunnels", "Workshop", "Settlement")
    teach(briefed, "Tam", "Dodge", "Medic")
    text = text_of(page(briefed))
    for said in (
        "Rating 408 The underdog, by 120. A win gives each survivor 3 more experience, and adds 15",
        "Without a win, each gains 2 more",
        "Rating 528 No underdog's bonus",
        "Tunnels Three fighters may be set up",
        "Workshop The first ammo roll",
        "Tam Dodge Saves on a 6",
    ):
        assert said in text
    assert ("Settlement" in text, "Medic" in text) == (False, False)


@pytest.mark.parametrize(
    ("faces", "scenario", "attacker", "doubled"),
    [
        ((1, 2), "", "Crows", False),
        ((2, 2), "Gang Fight", None, False),
        ((3, 4), "", "Rats", False),
        ((6, 6), "", "Rats", True),
    ],
)
def test_the_lower_rated_gang_rolls_and_whoever_picks_attacks(
    briefed, faces, scenario, attacker, doubled
):
    assert Wizard(briefed, briefed.theirs).at("scenario", mark="scenario").question is None
    wizard = Wizard(briefed).at("scenario", mark="scenario").play(*faces)
    battle = again(briefed.latest)
    assert (battle.scenario, battle.doubled) == (scenario, doubled)
    assert (battle.attacker, wizard.question) == (attacker and briefed[attacker].key, None)
    assert say(briefed, doubled="1").status_code == 422
    assert say(briefed, scenario="Raid").status_code == (422 if scenario else 200)
    assert say(briefed, attacker=briefed.ours.key).status_code == (200 if scenario else 422)


def test_calling_the_battle_off_buys_no_second_roll(briefed):
    Wizard(briefed).at("scenario", mark="scenario").play(1, 1)
    opening.call_off(actor=briefed.owner, battle=briefed.latest)
    assert again(briefed.battle(briefed=True)).attacker == briefed.theirs.key


def test_there_is_no_roll_with_equal_ratings_and_skipping_it_is_not_flagged(briefed):
    assert "rolls for the scenario" in says(page(briefed))
    reports.record_result(actor=briefed.owner, battle=briefed.latest, winners=[])
    assert [entry for entry in entries(briefed) if "skipped" in entry.data.flags] == []
    buy(briefed, briefed.ours, "Plasma", 120, on="Tam")
    opening.call_off(actor=briefed.owner, battle=briefed.latest)
    briefed.battle(briefed=True)
    assert "rolls for the scenario" not in says(page(briefed))


@pytest.mark.parametrize(
    ("scenario", "attacker", "deed", "leader", "ganger"),
    [
        ("", None, {}, 10, 0),
        ("Our own", None, {}, 10, 0),
        ("Gang Fight", None, {}, 10, 0),
        ("Ambush", None, {}, 10, 0),
        ("scavengers", None, {"loot": 2}, 10, 2),
        ("Hit & Run", "Rats", {}, 10, 10),
        ("Hit and Run", "Crows", {}, 0, 0),
        ("Raid", None, {"objectives": 2}, 0, 10),
        ("Rescue", "Rats", {"freed": 1}, 0, 5),
        ("Rescue", "Crows", {"freed": 0}, 10, 0),
        ("Shootout", None, {}, 0, 0),
    ],
)
def test_each_scenario_gives_its_experience_to_the_winners(
    group, scenario, attacker, deed, leader, ganger
):
    group.battle()
    say(group, scenario=scenario, **{"attacker": group[attacker].key} if attacker else {})
    for name in ("loot", "objectives", "freed"):
        response = tap(
            client_for(group.owner), mark_url(group, "Tam"), {"set": f"{name}={deed.get(name, 1)}"}
        )
        assert response.status_code == (200 if name in deed else 422)
    Wizard(group).play(1, 1)
    Wizard(group, group.theirs).play(1)
    assert [group[name].experience - 22 for name in ("Ash", "Tam", "Vex")] == [leader, ganger, 0]


def test_all_of_the_experience_is_doubled(group):
    group.battle(Ash={"hits": 1})
    say(group, doubled="1")
    Wizard(group).play(3)
    assert group["Ash"].experience == 21 + 2 * (3 + 5 + 10)


def test_nobody_rolls_until_it_is_known_who_attacked(group):
    group.battle()
    say(group, scenario="Hit and Run")
    with refused(group, "which side was the attacker"):
        group.answer(group.side(group.ours))


def test_after_a_roll_the_scenario_is_the_organisers_to_correct(group):
    group.battle()
    Wizard(group).play(1, 1)
    assert say(group, scenario="Raid").status_code == 422
    url = reverse("correct_result", args=[group.latest.pk])
    data = {"winners": group.ours.key, "scenario": "Hit and Run", "reason": "A slip"}
    assert "who attacked" in says(confirmed(client_for(group.organiser), url, data))
    confirmed(
        client_for(group.organiser), url, data | {"attacker": group.ours.key, "doubled": "on"}
    )
    assert (group["Ash"].experience, group["Tam"].experience) == (21 + 22, 21 + 22)


def test_loot_and_other_income_count_before_the_profit(playing):
    group = playing("scenarios", "income")
    group.battle()
    say(group, scenario="Scavengers")
    group.mark("Pip", loot=2)
    url = reverse("other_income", args=[group.side(group.ours).pk])
    client_for(group.owner).post(url, {"amount": 20, "reason": "A bounty"})
    assert "The gang earned 90: 70 from loot and 20 from elsewhere" in Wizard(group).play(1, 6).text
    assert profit(group) == 45
    assert client_for(group.owner).post(url, {"amount": 50, "reason": "More"}).status_code == 422
    confirmed(client_for(group.organiser), url, {"amount": 50, "reason": "A slip"})
    assert profit(group) == 60


def test_wounding_hits_are_not_folded_away(group):
    group.battle()
    row = page(group).context["panels"][0].rows[0]
    assert [control.field.name for control in row.up_front] == ["state", "hits"]


def test_a_report_that_names_the_attacker_spares_the_question(playing):
    group = playing()
    group.battle(Tam={**OUT, "attacker": group["Moth"].key})
    assert Wizard(group).play(5, 6, 1).question is None
    assert group.value("Tam").conditions[0].about == "Moth"


def test_with_the_switches_off_a_scenario_is_only_a_label(playing):
    group = playing("experience")
    group.latest = opening.open_battle(
        actor=group.owner, warbands=[group.ours, group.theirs], scenario="Shoot-out", briefed=True
    )
    assert "Rating" not in text_of(page(group))
    reports.record_result(actor=group.owner, battle=group.latest, winners=[group.ours.key])
    assert say(group, scenario="Raid").status_code == 422
    Wizard(group).play(1)
    assert group["Ash"].experience == 21 + 1 + 10


def test_a_kept_scenario_roll_is_used_by_a_side_that_has_not_joined(briefed):
    Wizard(briefed).at("scenario", mark="scenario").play(2, 2)
    opening.call_off(actor=briefed.owner, battle=briefed.latest)
    warbands = [briefed.theirs, briefed.ours]
    briefed.latest = opening.open_battle(actor=briefed.rival, warbands=warbands, briefed=True)
    Wizard(briefed).at("scenario", mark="scenario").send()
    assert again(briefed.latest).scenario == "Gang Fight"


def test_on_a_two_both_sides_are_told_of_the_roof(briefed):
    Wizard(briefed).at("scenario", mark="scenario").play(1, 1)
    for who in (briefed.owner, briefed.rival):
        assert "The roof may cave in" in text_of(page(briefed, who))


@pytest.mark.parametrize(
    ("faces", "modifier", "scenario", "roof"), [([1, 1], 2, "Gang Fight", 0), ([1, 2], -1, "", 1)]
)
def test_the_scenario_roll_takes_a_modifier_with_a_reason(briefed, faces, modifier, scenario, roof):
    wizard = Wizard(briefed).at("scenario", mark="scenario")
    wizard.send(face=faces, modifier=modifier, reason="Ratskin map")
    assert again(briefed.latest).scenario == scenario
    assert text_of(page(briefed)).count("The roof may cave in") == roof


def test_the_briefing_offers_a_rescue_and_names_what_a_raid_is_on(group):
    lands(group, "Old Ruins", "Water Still", "Slag")
    capture(group, "Tam")
    group.battle(briefed=True)
    assert "With Tam held, you may pick this scenario with no roll" in text_of(page(group))
    say(group, scenario="Raid")
    assert "your most valuable territory: Water Still" in text_of(page(group))
