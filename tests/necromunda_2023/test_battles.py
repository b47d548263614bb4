"""Rolling during a battle, what happens in between, and what a correction changes later."""

from unittest.mock import patch

import pytest

from campaign.errors import Refused
from campaign.services.fighters import dismiss
from league.standings import standings
from recovery.battles.opening import call_off
from recovery.battles.summary import summarise
from recovery.corrections.deleting import delete_battle
from recovery.tabletop.crews import draw_crew
from recovery.tabletop.rout import roll_rout_test
from recovery.wizard.loading import battle_board
from recovery.wizard.situation import who_fought
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, boss, one
from tests.page_text import text_of


@pytest.fixture
def gangs(hive):
    hive.gang(
        boss(),
        boss("Rook", "Road Sergeant", "Boltgun"),
        one("Tam", "Gunner", "Axe", "Flak armour"),
        one("Pip", "Gunner"),
    )
    hive.foes()
    return hive


def mark(hive, name, sets, **more):
    hive.post(
        "mark", hive.side(hive[name].warband), hive[name], by=hive[name].warband, set=sets, **more
    )


def fielded(hive):
    board, _ = hive.tasks(side := hive.side(hive.ours))
    return sorted(board.rosters.fighters[key].name for key in who_fought(board, board.side(side)))


def test_an_injury_is_rolled_as_it_happens_and_the_rest_waits_for_the_result(gangs):
    gangs.meet(briefed=True)
    mark(gangs, "Tam", OUT)
    mark(gangs, "Pip", OUT)
    gangs.ends("4 4 5 5")
    assert (gangs.conditions("Tam"), gangs["Pip"].status) == (["eye_injury"], "active")
    assert not gangs.side(gangs.ours).report_confirmed
    mark(gangs, "Tam", "taken_out=+")
    mark(gangs, "Tam", f"attacker={gangs['Nib'].key}")
    with pytest.raises(Refused, match="still to be rolled"):
        dismiss(actor=gangs.owner, fighter=gangs["Pip"])
    gangs.report(won=True)
    gangs.ends(f"4 {WIN}")
    gangs.ends(LOSS, gangs.theirs)
    assert (gangs.experience("Tam", "Nib"), gangs["Pip"].status) == ([3, 3], "active")
    assert gangs.conditions("Tam") == ["eye_injury"]
    assert not gangs.side(gangs.ours).battle.corrected


def test_a_wound_that_has_been_rolled_for_cannot_be_taken_back(gangs):
    gangs.meet(briefed=True)
    mark(gangs, "Tam", OUT)
    gangs.ends("6 6")
    for sets in ("state=", "web=cocooned", "benched=1"):
        mark(gangs, "Tam", sets, refused="Dice have been rolled")
    with pytest.raises(Refused, match="recovery has begun"):
        call_off(actor=gangs.owner, battle=gangs.latest)


def test_an_attacker_who_is_named_after_his_own_rolls_still_gains(gangs):
    gangs.fight()
    gangs.ends(WIN, gangs.theirs)
    mark(gangs, "Rook", OUT)
    mark(gangs, "Rook", f"attacker={gangs['Nib'].key}")
    assert gangs.experience("Nib") == [1 + 3]
    mark(gangs, "Rook", "state=")
    assert gangs.experience("Nib") == [1]


@pytest.mark.parametrize(("die", "status"), [("4", "active"), ("5 1", "captured")])
def test_one_who_goes_out_in_a_web_takes_a_d6(gangs, die, status):
    gangs.fight(Tam=f"{OUT};web=cocooned", Pip="state=injured;web=webbed")
    gangs.ends(f"{die} {LOSS}")
    assert (gangs["Tam"].status, gangs.conditions("Pip")) == (status, [])


def test_an_old_wound_rolls_one_die_from_the_next_battle_on(gangs):
    gangs.fight(Ash=f"{OUT};results=2")
    gangs.ends(f"4 1 4 1 {LOSS}")
    gangs.ends(WIN, gangs.theirs)
    gangs.fight()
    gangs.ends(f"1 {LOSS}")
    gangs.play(step="Trade")
    assert gangs.asked.hint.startswith("Trading: Rook.")


def test_deafness_costs_leadership_each_time_after_the_first(gangs):
    gangs.fight(Tam=f"{OUT};results=3")
    seen = [gangs.play("4 2") and gangs.stats("Tam")["ld"] for _ in range(3)]
    assert seen == [6, 7, 8]


def test_one_escort_each_and_the_rogue_docs_is_free_but_always_scars(hive):
    hive.gang(
        boss(), one("Doc", "Rogue Doc"), *(one(name, "Gunner") for name in ("Tam", "Pip", "Wick"))
    )
    hive.foes()
    hive.fight(Tam=OUT, Pip=OUT, Wick=OUT)
    hive.play("6 1 6 1 6 1 1 1 Doc 6 4 6")
    assert (hive.conditions("Tam"), hive["Rats"].credits, hive.choices()) == (
        ["hobbled"],
        120,
        ["Ash", "Let them die"],
    )
    hive.play("Ash 1 1 pay 6")
    assert hive.choices() == ["Let them die"]


def test_jewellery_rolls_the_fee_again_once(hive):
    hive.gang(boss("Ash", "Road Captain", "Opulent jewellery"), one("Tam", "Gunner"))
    hive.foes()
    hive.fight(Tam=OUT)
    hive.play("6 1 1 1 Ash 6 6 again 1 2")
    assert hive.choices() == ["Pay 30 credits", "Do not pay, and let them die"]


def test_stinger_mould_is_used_once_to_spare_or_to_cure(hive):
    hive.gang(boss(), one("Tam", "Gunner"), one("Pip", "Gunner"), stash=["Stinger mould"] * 2)
    hive.foes()
    hive.fight(Tam=OUT, Pip=OUT)
    hive.ends(f"6 1 dose 4 6 stands {LOSS}")
    assert (hive.unfit("Tam"), hive.stats("Pip")["m"], hive.kit("Rats")) == (
        "",
        4,
        ["Stinger mould"],
    )
    hive.between("hobbled 5", "Pip: Use")
    assert (hive.stats("Pip")["m"], hive.kit("Rats")) == (5, [])


def test_fixers_equipment_and_bottling_out(hive):
    hive.gang(
        boss("Ash", "Road Captain", "Uphive raiments", "Cred sniffer", has=["skill=Fixer"]),
        credits=0,
        reputation=3,
    )
    hive.foes()
    for reputation in (2, 2):
        had = hive["Rats"].credits
        hive.fight()
        hive.report_side("bottled=1")
        hive.ends("1 6 1 1 1 1 2 3 1 2")
        hive.ends(WIN, hive.theirs)
        assert (hive["Rats"].credits - had, hive.reputation()) == (
            10 + 30 + 10 + 5 + 20,
            reputation,
        )


def test_a_scenario_with_its_own_rewards_rolls_none(gangs):
    gangs.fight("Own rewards", won=True, Tam="bonus=2")
    for sets in ("reputation_won=3", "reputation_lost=1", "no_xp=1"):
        gangs.report_side(sets)
    gangs.post("other_income", gangs.side(gangs.ours), amount=45, reason="Loot")
    gangs.ends("1 1 2")
    assert (gangs["Rats"].credits, gangs.reputation(), gangs.experience("Ash", "Tam")) == (
        155,
        4,
        [0, 2],
    )


def test_a_failed_bottle_test_goes_into_the_report(gangs):
    gangs.meet(briefed=True)
    with pytest.raises(Refused, match="No test is due"):
        roll_rout_test(actor=gangs.owner, side=gangs.side(gangs.ours))
    mark(gangs, "Tam", "state=injured")
    for face, facts in ((3, {}), (4, {"bottled": True})):
        with patch("recovery.tabletop.rout.throw", return_value=(face,)):
            roll_rout_test(actor=gangs.owner, side=gangs.side(gangs.ours))
        assert gangs.side(gangs.ours).facts == facts


def test_hangers_on_fight_only_at_home_and_leave_when_injured(hive):
    hive.gang(boss(), one("Cook", "Slopper"), one("Eye", "Gang Lookout"), reputation=5)
    hive.foes()
    hive.meet(briefed=True)
    hive.ends("home 3 4")
    assert fielded(hive) == ["Ash", "Cook"]
    hive.report(Cook=OUT)
    hive.ends(f"4 4 {LOSS}")
    assert (hive["Cook"].status, hive.experience("Cook", "Eye")) == ("dismissed", [0, 0])


def test_a_pet_is_fielded_with_its_owner_and_lost_with_his_equipment(hive):
    hive.gang(boss(), one("Tam", "Gunner"), one("Pip", "Gunner"), one("Dog", "Cyber-Mastiff"))
    hive.foes()
    hive.between("Tam", "Whose pet")
    hive.meet(briefed=True)
    with patch("recovery.tabletop.crews.throw", return_value=(1,)):
        draw_crew(actor=hive.owner, side=hive.side(hive.ours), chosen=[hive["Tam"].key], count=1)
    assert fielded(hive) == ["Ash", "Dog", "Tam"]
    hive.report(Tam=OUT)
    hive.report_side("left_field=1")
    hive.ends(f"6 6 {LOSS}")
    assert hive["Dog"].status == "dismissed"


def test_a_pet_stays_at_home_with_an_owner_who_is_in_recovery(hive):
    hive.gang(boss(), one("Tam", "Gunner", tracks={"misses": 1}), one("Dog", "Cyber-Mastiff"))
    hive.foes()
    hive.between("Tam", "Whose pet")
    hive.fight()
    assert fielded(hive) == ["Ash"]


# Corrections


def test_experience_that_was_spent_leaves_a_shortfall(gangs):
    gangs.fight(Rook="bonus=5")
    gangs.ends(LOSS)
    gangs.between("ws", "Rook: Buy")
    gangs.correct("Rook")
    assert (gangs.experience("Rook"), gangs.stats("Rook")["ws"]) == ([0], 3)
    gangs.correct("Rook", bonus=5)
    assert (gangs.experience("Rook"), gangs.stats("Rook")["ws"]) == ([0], 3)


def test_the_table_and_the_gangs_page_give_one_rating(gangs):
    gangs.fight(Rook="bonus=5")
    gangs.ends(LOSS)
    before = {row.warband.name: row.rating for row in standings(gangs.campaign)}["Rats"]
    gangs.between("ws", "Rook: Buy")
    on_its_page = gangs.client().get(gangs.ours.get_absolute_url()).context["rating"]
    assert (
        {row.warband.name: row.rating for row in standings(gangs.campaign)}["Rats"]
        == on_its_page
        == before + 20
    )


def test_a_card_marks_a_higher_target_number_as_a_loss(gangs):
    gangs.fight(Tam=OUT)
    assert "Loses 1 Ballistic Skill (now 5+)" in gangs.play("4 4")
    page = gangs.client().get(gangs["Tam"].get_absolute_url()).text
    assert '<td class="down" title="Eye Injury -1">5+</td>' in page
    assert "<td>5″</td>" in page


def test_a_death_that_is_corrected_three_battles_later_gives_back_the_man_his_kit_and_his_post(
    gangs,
):
    gangs.move("Tam", "Flak armour", to="Ash", reason="So")
    gangs.fight(Ash=f"{OUT};attacker={gangs['Nib'].key}")
    first = gangs.latest
    gangs.ends(f"6 6 {LOSS}")
    for _ in range(3):
        gangs.ends(WIN, gangs.theirs)
        gangs.fight()
        gangs.ends(LOSS)
    had = gangs.experience("Nib")[0]
    gangs.correct("Ash", first)
    assert (gangs["Ash"].status, gangs.kit("Ash"), gangs.unfit("Ash")) == (
        "active",
        ["Flak armour"],
        "",
    )
    assert (gangs["Rats"].leader, gangs["Rook"].type) == (gangs["Ash"], "Road Sergeant")
    assert gangs.experience("Nib") == [had - 4]


def test_an_escort_that_was_never_needed_is_paid_back(gangs):
    gangs.fight(Tam=OUT)
    gangs.ends("6 1 1 1 Ash 3 4 pay 3 4 6 1 2")
    gangs.correct("Tam")
    assert (gangs["Rats"].credits, gangs.conditions("Tam"), gangs.unfit("Tam")) == (120, [], "")
    gangs.play(step="Trade")
    assert gangs.choices() == ["Ash", "Rook"]


def test_a_corrected_result_moves_the_stake_and_its_income_and_keeps_the_dice(gangs):
    gangs.meet_for(gangs.challenge(gangs.unclaimed("Toll Crossing")))
    gangs.report(won=True)
    gangs.ends("6 1 1 1 4 1 2")
    gangs.ends(LOSS, gangs.theirs)
    assert (gangs["Rats"].credits, gangs.reputation()) == (100 + 60 + 10 + 20, 3)
    gangs.correct_winner(gangs.theirs)
    assert (gangs.lands(), gangs.lands("Crows")) == (
        ["Settlement"],
        ["Settlement", "Toll Crossing"],
    )
    assert (gangs["Rats"].credits, gangs.reputation(), gangs.experience("Ash")) == (
        100 + 30 + 10,
        2,
        [1],
    )
    gangs.ends("1 1 2", gangs.theirs)
    assert gangs["Crows"].credits == 100 + 10 + 10 + 10
    delete_battle(actor=gangs.organiser, battle=gangs.latest, reason="Never played")
    assert (gangs.land("Toll Crossing").holder, gangs["Crows"].credits) == (None, 100)


def test_a_win_that_is_corrected_to_a_loss_can_undo_an_escape(gangs):
    gangs.fight(won=True, Tam=OUT)
    gangs.ends(f"5 5 4 {WIN}")
    gangs.correct_winner(gangs.theirs)
    assert gangs["Tam"].captor == gangs.theirs


def test_a_summary_and_a_career_tell_each_fighters_own_part(hive):
    hive.gang(boss(), one("Tam", "Gunner"), one("Pip", "Gunner"), one("Wick", "Gunner"))
    hive.foes()
    hive.meet()
    by_vex = f"{OUT};attacker={hive['Vex'].key}"
    hive.report(Tam=by_vex, Pip=by_vex, Wick=by_vex)
    hive.report_side("bottled=1")
    hive.ends("6 2 6 6 5 5 1 1 1 Ash 1 1 pay 6 1 2")
    hive.ends(WIN, hive.theirs)

    summary = summarise(battle_board(hive.campaign, hive.latest.pk))
    assert {tale.fighter.name: tale.details for tale in summary.harm} == {
        "Pip": ["Taken down by Vex", "Vex: Gains 1 experience (now 1)"],
        "Wick": ["Taken down by Vex"],
        "Tam": [
            "Taken down by Vex",
            "The purse pays out 20 credits (now 100)",
            "The doc saves them",
            "Misses 1 battle",
        ],
    }
    routine = {str(part.side): part.routine for part in summary.outcomes}
    assert [routine[gang][0] for gang in ("Rats", "Crows")] == [
        "Experience: Tam +1, Wick +1, Ash +1.",
        "Experience: Vex +9, Nib +1.",
    ]
    assert not any("doc" in line for line in routine["Rats"])
    assert "Bottling out costs 1 reputation" in routine["Rats"][1]
    assert routine["Crows"][2].startswith("Settlement: The purse gains 10")
    career = hive.client().get(hive["Vex"].get_absolute_url())
    assert "gained 9 experience" in text_of(career)
