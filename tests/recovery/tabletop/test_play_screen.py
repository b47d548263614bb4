import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.models import Line
from recovery.battles import reports, taking_part
from tests.cast import client_for
from tests.forms import says, tap
from tests.moves import afflict, buy, due, teach
from tests.recovery.tabletop.play import card, lit, screen, send, stats, words


def facts(group, name):
    return Line.objects.get(fighter=group[name], side__battle=group.latest).facts


def test_both_crews_show_as_they_now_stand_and_your_own_first(group):
    afflict(group, "Rook", "chest_wound")
    teach(group, "Rook", "Dodge")
    buy(group, group.theirs, "Lasgun", 25, on="Rook")
    group.battle(briefed=True)
    group.mark("Nib", benched=True)
    for who, crews in ((group.owner, ["Rats", "Crows"]), (group.rival, ["Crows", "Rats"])):
        assert [crew.attrs["aria-label"] for crew in screen(group, who).css(".crew")] == crews
    rook = card(group, "Rook")
    assert stats(rook)["T"] == 2
    assert all(shown in words(rook) for shown in ("Lasgun", "Dodge", "Chest Wound"))
    assert card(group, "Nib") is None


def test_what_is_marked_during_the_game_is_the_report(group):
    group.battle(briefed=True)
    for hit in "++-+":
        send(group, "Vex", set=f"hits={hit}")
    send(group, "Tam", set="state=out")
    assert [words(one) for one in card(group, "Tam").css(".follow-up button")][:2] == [
        "Vex",
        "Rook",
    ]
    send(group, "Tam", set=f"attacker={group['Vex'].key}")
    assert "Put down Tam" in words(card(group, "Vex"))
    result = reverse("result", args=[group.latest.pk])
    response = tap(client_for(group.owner), f"{result}?play", {"winners": group.ours.key})
    assert response["X-Source"] == group.latest.get_absolute_url()
    assert "Out of action, by Vex" in says(response)
    assert facts(group, "Vex") == {"hits": 2}
    assert due(group, group.side(group.ours))[0] == "Tam: Serious injury"


def test_with_three_sides_only_the_fighter_who_did_it_is_asked_for(group, third):
    _, gang = third(group)
    group.battle(briefed=True, Tam={"state": "out"})
    taking_part.add_side(actor=group.owner, battle=group.latest, warband=gang)
    assert {words(legend) for legend in screen(group).css(".follow-up legend")} == {"Who did it?"}


def test_any_tap_can_be_taken_back(group):
    group.battle(briefed=True)
    for sets in ("state=out", f"attacker={group['Vex'].key}", "hits=+", "hits=-", "hits=-"):
        send(group, "Tam", set=sets)
    send(group, "Tam", set="state=-out")
    assert facts(group, "Tam") == {}


def test_taking_back_a_state_leaves_the_one_that_the_opponent_has_set_since(group):
    group.battle(briefed=True)
    send(group, "Tam", set="state=down")
    send(group, "Tam", group.rival, set="state=out")
    send(group, "Tam", set="state=-down")
    assert lit(card(group, "Tam")) == ["Out of action"]


def test_taps_that_arrive_after_the_opponent_has_rolled_still_count(group):
    group.battle(briefed=True, Rook={"state": "out"})
    reports.record_result(actor=group.rival, battle=group.latest, winners=[group.theirs.key])
    group.finish(group.theirs)
    for sets in ("state=out", "hits=+"):
        assert send(group, "Tam", set=sets).status_code == 200
    assert facts(group, "Tam") == {"state": "out", "hits": 1}
    assert send(group, "Rook", group.owner, set="hits=+").status_code == 422


def test_an_onlooker_reads_the_game_and_has_no_buttons(group, third):
    onlooker, _ = third(group)
    group.battle(briefed=True, Tam={"state": "down", "hits": 1})
    send(group, "Tam", marker="pinned=+")
    assert "Down, 1 wounding hit Pinned" in words(card(group, "Tam", onlooker))
    assert screen(group, onlooker).css("#live button") == []
    assert send(group, "Tam", onlooker, marker="broken=+").status_code == 422


def test_the_table_view_follows_the_game(group):
    group.battle(briefed=True, Tam={"state": "out"})
    send(group, "Rook", marker="pinned=+")
    page = says(client_for(group.organiser).get(reverse("table_view", args=[group.latest.pk])))
    assert all(shown in page for shown in ("1 of 4 down: Bottle test", "Out of action", "Pinned"))


def on_the_table(group, selector):
    page = client_for(group.organiser).get(reverse("table_view", args=[group.latest.pk]))
    return [words(name) for name in LexborHTMLParser(page.text).css(f".on-table {selector} b")]


def test_the_table_view_greys_out_those_who_are_down(group):
    group.battle(briefed=True, Tam={"state": "down"}, Ash={"hits": 1})
    assert on_the_table(group, ".lost") == ["Tam"]


def test_the_table_view_does_not_write_off_a_fighter_who_has_taken_damage(grimdark):
    grimdark.battle(briefed=True, Tam={"damage": 1})
    assert (on_the_table(grimdark, ".hurt"), on_the_table(grimdark, ".lost")) == (["Tam"], [])


@pytest.mark.parametrize("briefed", [True, False])
def test_once_the_game_is_over_its_address_leads_to_the_report(group, briefed):
    group.battle(briefed=briefed)
    reports.record_result(actor=group.owner, battle=group.latest, winners=[])
    response = client_for(group.owner).get(reverse("play", args=[group.latest.pk]))
    assert response.url == group.latest.get_absolute_url()


def test_it_works_without_a_script(group):
    group.battle(briefed=True)
    action = card(group, "Tam").attrs["action"]
    response = client_for(group.owner).post(action, {"marker": "pinned=+", "token": "a"})
    assert response.url == reverse("play", args=[group.latest.pk])
    assert lit(card(group, "Tam")) == ["Pinned"]


def test_grimdark_counts_damage_and_asks_who_fled(grimdark):
    grimdark.battle(briefed=True)
    for _ in range(4):
        send(grimdark, "Tam", set="damage=+")
    tam = card(grimdark, "Tam")
    assert lit(tam) == ["Knocked unconscious"]
    assert "By whose attack" in words(tam)
    result = reverse("result", args=[grimdark.latest.pk])
    tap(client_for(grimdark.owner), f"{result}?play", {"fled": f"+{grimdark.ours.key}"})
    page = screen(grimdark)
    assert lit(page.css_first("#who-fled")) == ["Rats"]
    assert page.css("[data-rout], [name=marker]") == []


def test_in_pendragon_a_wound_leads_to_first_aid(pendragon):
    pendragon.battle(briefed=True)
    send(pendragon, "Tam", set="level=wounded")
    link = screen(pendragon).css_first(".crew .notice a")
    assert link.attrs["href"] == pendragon.side(pendragon.ours).get_absolute_url()
    assert words(link) == f"Rolls due for {pendragon.ours}"
