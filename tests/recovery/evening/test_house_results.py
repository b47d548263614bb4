"""A group's own results keep to the game's limits, and can raise the dead."""

import pytest
from django.urls import reverse

from campaign.services.house_rules import add_table, change_tables
from league.honours import honours
from recovery.battles.summary import summarise
from tests.cast import client_for
from tests.moves import DEAD, OUT, last, stash, state, void
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard
from tests.rulesets.bench import d6, own


def test_a_house_advance_stops_at_the_limit_and_then_raises_something_else(playing):
    group = playing("advances", "experience")
    tough = d6(own(1, 6, "Tough", {"do": "stat", "stat": "t", "amount": "2"}))
    change_tables(actor=group.organiser, tables={"advances": tough})
    group.battle(Pip={"hits": 2})
    wizard = Wizard(group).at("experience", "Pip").play(1).at("advances", "Pip").play(1, 1)
    assert (group.stats("Pip")["t"], "Toughness" in wizard.options) == (4, False)
    wizard.play("Weapon Skill")
    assert (group.stats("Pip")["t"], group.stats("Pip")["ws"]) == (4, 3)


def test_a_house_advance_is_no_scar(playing):
    group = playing("advances", "experience")
    quick = d6(own(1, 6, "Quick", {"do": "stat", "stat": "i", "amount": "1"}))
    change_tables(actor=group.organiser, tables={"advances": quick})
    group.battle(Pip={"hits": 2})
    Wizard(group).at("experience", "Pip").play(1).at("advances", "Pip").play(1)
    group.finish()
    assert "quick" in group.conditions("Pip")
    assert "Most scarred" not in [honour.title for honour in honours(group.campaign)]


@pytest.mark.parametrize(
    ("result", "answers", "once"),
    [
        ("i_or_ld", [1], ["+1 Initiative (now 4)", "+1 Initiative (now 5)"]),
        ("any_skill", ["Techno skills", 4], ["Medic", "Any skill"]),
    ],
)
@pytest.mark.parametrize("as_version_2", [False, True])
def test_a_built_in_advance_beside_a_house_one_is_told_once(
    playing, result, answers, once, as_version_2
):
    group = playing("advances", "experience", "skills")
    quick = own(1, 3, "Quick", {"do": "stat", "stat": "i", "amount": "1"})
    table = d6(quick, {"from": 4, "to": 6, "result": result})
    change_tables(actor=group.organiser, tables={"advances": table})
    group.battle(Pip={"hits": 2})
    Wizard(group).at("experience", "Pip").play(1).at("advances", "Pip").play(1, 4, *answers)
    group.finish()
    board = group.tasks(group.side(group.ours))[0]
    for step in board.steps if as_version_2 else ():
        step.notes = step.sentences
    told = " ".join(str(tale) for tale in summarise(board).tales if tale.fighter.name == "Pip")
    assert [told.count(words) for words in once] == [1, 1], told


def raising(group, verb):
    data = d6(
        own(1, 3, "Stays dead", {"do": "credits", "amount": "-5"}), own(4, 6, "Up", {"do": verb})
    )
    table = add_table(actor=group.organiser, title="The doc", data=data)
    return reverse("roll_on_table", args=[group.campaign.pk, table])


@pytest.mark.parametrize(
    ("verb", "face", "status", "kit"),
    [
        ("return", 6, "active", []),
        ("return_with_kit", 6, "active", ["Tam's gun"]),
        ("return", 1, "dead", []),
    ],
)
def test_a_table_is_rolled_for_a_dead_fighter_and_can_be_voided(gangs, verb, face, status, kit):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    gangs.finish()
    url, client, before = raising(gangs, verb), client_for(gangs.owner), state(gangs)
    assert "Tam (Rats, dead)" in text_of(client.get(url))
    page = client.post(url, {"subject": gangs["Tam"].pk, "face": face}, follow=True)
    assert ("Comes back from the dead" in text_of(page)) == (status == "active")
    tam = gangs.value("Tam")
    assert (tam.status, [item.name for item in tam.items]) == (status, kit)
    assert state(gangs) != before
    void(gangs, last(gangs, "roll"))
    assert state(gangs) == before


def test_kit_that_went_to_the_stash_comes_back_out(pendragon):
    pendragon.battle(Tam={"level": "mortal"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 19)
    assert stash(pendragon, "Rats") == ["Tam's gun"]
    data = {"subject": pendragon["Tam"].pk, "face": 6}
    client_for(pendragon.owner).post(raising(pendragon, "return_with_kit"), data)
    assert (stash(pendragon, "Rats"), len(pendragon.value("Tam").items)) == ([], 1)


def test_other_tables_are_not_rolled_for_the_dead(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    assert "Tam" not in text_of(client_for(gangs.owner).get(raising(gangs, "retire")))
