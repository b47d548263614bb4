"""A correction stays in its battle, and never undoes what was played since."""

import pytest
from django.urls import reverse

from campaign.models import Void
from campaign.services.equipment import move, sell
from campaign.services.fighters import dismiss, name_condition
from league.honours import honours
from recovery.battles import opening, reports, taking_part
from recovery.battles.calendar import coming, move_date
from recovery.battles.summary import summarise
from recovery.captives import captors, deals
from recovery.captives.offers import accept_offer, decline_offer
from recovery.corrections.amending import amend, answer_request
from recovery.models import Deal
from tests.cast import again, client_for
from tests.forms import confirmed
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    afflict,
    buy,
    correct,
    due,
    enlist,
    gun,
    lands,
    last,
    offer,
    preview,
    refused,
    standing_rolls,
    stash,
    state,
    void,
    waiting,
)
from tests.page_text import text_of, visit
from tests.recovery.evening.wizard import Wizard
from tests.recovery.history.test_careers import career


def play(group, *warbands, **dice):
    """A finished battle, in which these fighters went out of action and rolled these dice."""
    battle = group.battle(*warbands, **dict.fromkeys(dice, OUT))
    for name, faces in dice.items():
        group.roll(name, *faces)
    group.finish(*warbands)
    return battle


def ransom(group, price, name="Tam"):
    asking = offer(group, group[name].captor, price, name)
    accept_offer(actor=group.player_of(group[name].warband), offer=asking)


def purses(group):
    return group["Rats"].credits, group["Crows"].credits


def voided_outside(battle):
    return [str(voided.entry) for voided in Void.objects.exclude(entry__battle=battle)]


def without(name, group):
    found, key = state(group), group[name].key
    del found["fighters"][name]
    return found | {
        "conditions": [condition for condition in found["conditions"] if condition[0] != key]
    }


def headlines(group, name):
    return [tale.headline for chapter in career(group, name).chapters for tale in chapter.tales]


class TestNecromunda:
    @pytest.mark.parametrize("against", ["Crows", "Eels"])
    @pytest.mark.parametrize("how", ["void", "correct"])
    def test_only_the_fighter_whose_result_was_wrong_changes(self, new_group, third, how, against):
        group = new_group("necromunda", {"experience": False})
        third(group)
        lands(group, "Settlement", "Settlement", of=group.theirs)
        first = play(group, Tam=CAPTURED, Rook=CAPTURED, Pip=CHEST_WOUND)
        die = standing_rolls(group, "Pip")[0].entry
        play(group, group.ours, group[against], Tam=CAPTURED)
        ransom(group, 80)
        play(group, Rook=DEAD)
        before, group.latest = without("Pip", group), first
        if how == "void":
            void(group, die)
            assert without("Pip", group) == before
            group.roll("Pip", *RECOVERS)
        else:
            correct(group, "Pip", {})
        assert (without("Pip", group), group.conditions("Pip")) == (before, [])
        assert voided_outside(first) == []
        assert not group.ours.sides.filter(finished=False).exists()

    def test_a_swap_that_no_longer_follows_is_previewed_and_told(self, gangs):
        play(gangs, Tam=CAPTURED, Rook=CAPTURED)
        assert "Rook is held by Rats" in preview(correct, gangs, "Tam", {}).changes
        correct(gangs, "Tam", {})
        assert gangs["Rook"].captor == gangs.ours
        assert any("Rook is held by Rats" in news for news in waiting(gangs.rival, "notice"))
        correct(gangs, "Tam", OUT)
        assert (gangs["Tam"].status, gangs["Rook"].status) == ("active", "active")

    def test_a_swap_stands_until_the_voided_die_is_rolled_again(self, gangs):
        play(gangs, Tam=CAPTURED, Rook=CAPTURED)
        void(gangs, standing_rolls(gangs, "Tam")[0].entry)
        assert gangs["Rook"].status == "active"
        gangs.roll("Tam", *RECOVERS)
        assert gangs["Rook"].captor == gangs.ours
        assert "Rook of Crows is held by Rats" in waiting(gangs.rival, "notice")

    def test_a_player_is_told_what_a_roll_made_for_them_changes_in_their_income(self, group):
        lands(group, "Settlement")
        enlist(group, group.ours, "Odo")
        play(group, Tam=DEAD, Pip=DEAD)
        void(group, standing_rolls(group, "Tam")[0].entry)
        group.roll("Tam", *RECOVERS, actor=group.organiser)
        assert "Rats, Income: gains 20 credits, not 25" in " ".join(waiting(group.owner, "notice"))

    def test_one_who_has_fought_since_is_not_taken_back_into_captivity(self, gangs):
        first = play(gangs, Tam=CAPTURED, Rook=CAPTURED)
        play(gangs)
        said = preview(correct, gangs, "Tam", {}, first).changes
        assert "Rook would be held by Rats, but that is overtaken: they have fought since" in said
        correct(gangs, "Tam", {}, first)
        assert gangs["Rook"].status == "active"
        assert headlines(gangs, "Rook") == ["Rook is captured by Rats"]
        assert "overtaken" in career(gangs, "Rook").chapters[0].title
        correct(gangs, "Tam", OUT, first)
        assert [chapter.title for chapter in career(gangs, "Rook").chapters] == ["Rats v Crows"] * 2

    def test_a_ransom_goes_back_and_is_paid_again_if_he_was_captured_after_all(self, gangs):
        first = play(gangs, Tam=CAPTURED)
        ransom(gangs, 80)
        play(gangs)
        before = state(gangs)
        for _ in range(2):
            correct(gangs, "Tam", {}, first)
            assert purses(gangs) == (500, 500)
            assert "Tam" not in str(
                [honour for honour in honours(gangs.campaign) if "80" in str(honour)]
            )
            correct(gangs, "Tam", OUT, first)
            assert state(gangs) == before
        assert voided_outside(first) == []

    def test_a_price_for_two_goes_back_in_equal_shares(self, gangs):
        play(gangs, Tam=CAPTURED, Wick=CAPTURED)
        accept_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 81, "Tam", "Wick"))
        correct(gangs, "Tam", {})
        assert purses(gangs) == (460, 540)
        correct(gangs, "Wick", {})
        assert purses(gangs) == (500, 500)

    def test_one_who_was_sold_comes_home_with_his_kit_and_the_price_goes_back(self, gangs):
        play(gangs, Tam=CAPTURED)
        decline_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 80))
        gangs.answer(gangs.theirs, 4, name="Tam", rule="sale")
        sold = state(gangs)
        correct(gangs, "Tam", {})
        assert (gangs["Tam"].status, gun(gangs, "Tam").fighter) == ("active", gangs["Tam"])
        assert purses(gangs) == (500, 500)
        correct(gangs, "Tam", OUT)
        assert state(gangs) == sold

    def test_an_offer_outlasts_a_correction_that_leaves_him_a_captive(self, gangs):
        gangs.battle(Tam={"state": "down"})
        gangs.roll("Tam", 6, *CAPTURED)
        gangs.finish()
        asking = offer(gangs, gangs.theirs, 80)
        correct(gangs, "Tam", OUT)
        accept_offer(actor=gangs.owner, offer=asking)
        assert purses(gangs) == (420, 580)

    def test_one_who_died_after_all_dies_today_and_his_later_battles_stand(self, group):
        first = play(group)
        buy(group, group.ours, "Sword", on="Tam")
        later = play(group)
        correct(group, "Tam", OUT, first)
        group.latest = first
        group.roll("Tam", *DEAD)
        assert (group["Tam"].status, group.value("Tam").items, stash(group, "Rats")) == (
            "dead",
            (),
            [],
        )
        assert group["Tam"].steps.filter(side__battle=later, rule="experience").exists()
        assert voided_outside(first) == []

    def test_a_skill_keeps_its_name_when_its_step_is_played_again(self, without):
        group = without("skills")
        group.battle(Tam={**OUT, "hits": 2})
        group.roll("Tam", *RECOVERS, 1, 1, 1)
        group.finish()
        name_condition(actor=group.owner, condition=group["Tam"].conditions.get(), name="Dodge")
        for faces in (DEAD, RECOVERS):
            void(group, group["Tam"].steps.get(rule="injury"))
            group.roll("Tam", *faces)
        assert [condition.about for condition in group.value("Tam").conditions] == ["Dodge"]

    def test_a_side_that_is_added_late_counts_as_it_stood_then(self, group, third):
        actor, eels = third(group)
        first = play(group)
        enlist(group, eels, "New")
        afflict(group, "Gill", "chest_wound")
        sell(actor=actor, item=gun(group, "Fin"), price=5)
        taking_part.add_side(actor=group.organiser, battle=first, warband=eels)
        group.finish(eels)
        roster = {f["name"]: f for f in group.side(eels).muster.roster["fighters"]}
        assert (list(roster), group["New"].experience) == (["Fin", "Gill", "Slip"], 0)
        assert (len(roster["Fin"]["items"]), roster["Gill"]["conditions"]) == (1, [])

    @pytest.mark.parametrize("spare", [False, True])
    def test_a_late_casualty_moves_no_other_worker(self, new_group, spare):
        group = new_group("necromunda", {"experience": False, "trade": False})
        enlist(group, group.ours, *["Odo"] * spare, type_="Ganger")
        lands(group, "Spore Cave", "Chem Pit")
        group.battle()
        wizard = Wizard(group).play("Tam", *["Wick"] * spare, 1, 1, 6, 6)
        before, told = state(group), wizard.text
        group.mark("Tam", **OUT)
        assert group.conditions("Wick") == ["horrible_scars"]
        assert not any(group[name].tracks for name in ("Tam", "Wick", *["Odo"] * spare))
        group.mark("Tam", state="")
        assert (state(group), "Corrected" in wizard.text) == (before, False)
        assert "The gang earned 20: 20 from Spore Cave and 0 from Chem Pit" in told
        group.mark("Tam", **OUT)
        wizard.play(*RECOVERS)
        assert (wizard.options if spare else wizard.question) == (["Odo"] if spare else None)

    def test_an_amendment_is_the_askers_and_the_opponent_only_agrees(self, hurt):
        hurt.roll("Tam", *DEAD)
        amend(actor=hurt.owner, roll=(roll := standing_rolls(hurt)[0]), faces=RECOVERS)
        answer_request(actor=hurt.rival, roll=roll, agree=True)
        (flag,) = summarise(hurt.tasks(hurt.side(hurt.ours))[0]).flags
        assert flag.startswith(f"{hurt.rival.member}: Agreed to let Rats amend a table roll")


class TestOutsideABattle:
    def test_what_a_battle_rests_on_cannot_be_voided_and_the_way_forward_is_named(self, gangs):
        enlist(gangs, gangs.ours, "New")
        buy(gangs, gangs.ours, "Sword", 10, on="Tam")
        play(gangs)
        for action, way in (("hire", "Dismiss the fighter instead"), ("buy", "Sell it instead")):
            with refused(gangs, f"Rats v Crows has been played since, and rests on that. {way}"):
                void(gangs, last(gangs, action))
        page = visit(gangs.organiser, "void_entry", last(gangs, "buy").pk)
        assert "Sell it instead" in text_of(page)

    def test_a_ransom_cannot_be_voided_once_he_has_fought_or_it_has_gone_back(self, gangs):
        play(gangs, Tam=CAPTURED, Wick=CAPTURED)
        ransom(gangs, 80, "Wick")
        correct(gangs, "Wick", {})
        with refused(gangs, "rests on that"):
            void(gangs, last(gangs, "ransom"))
        ransom(gangs, 80)
        play(gangs)
        with refused(gangs, "rests on that"):
            void(gangs, last(gangs, "ransom"))

    def test_what_no_battle_rests_on_goes_with_what_rests_on_it(self, gangs):
        play(gangs)
        before = state(gangs)
        sword = buy(gangs, gangs.ours, "Sword", 10, on="Tam")
        move(actor=gangs.owner, item=sword, to=gangs["Wick"])
        assert preview(void, gangs, last(gangs, "buy")).changes == [
            "Wick no longer has Sword",
            "The purse of Rats goes from 490 to 500 credits",
        ]
        void(gangs, last(gangs, "buy"))
        assert state(gangs) == before

    def test_a_battle_that_was_called_off_holds_no_void_up(self, gangs):
        enlist(gangs, gangs.ours, "New")
        battle = opening.open_battle(actor=gangs.owner, warbands=[gangs.ours, gangs.theirs])
        opening.call_off(actor=gangs.owner, battle=battle)
        void(gangs, last(gangs, "hire"))
        assert gangs.ours.fighters.count() == 4


def mission(group, *faces, **facts):
    battle = group.battle(Tam=facts)
    group.roll("Tam", *faces)
    group.finish()
    return battle


def rest(group, *faces):
    group.answer(group.ours, rule="grant_rest", actor=group.organiser)
    group.answer(group.ours, *faces, name="Tam")


class TestGrimdark:
    def test_damage_that_has_healed_is_not_taken_from_later_damage(self, grimdark):
        first = mission(grimdark, 9, 9, 9, damage=3)
        rest(grimdark, 1, 1, 1)
        mission(grimdark, 9, 9, 9, 9, damage=4)
        before, order = (
            state(grimdark),
            [chapter.title for chapter in career(grimdark, "Tam").chapters],
        )
        assert "overtaken" in preview(correct, grimdark, "Tam", {"damage": 1}, first).changes[0]
        correct(grimdark, "Tam", {"damage": 1}, first)
        assert grimdark["Tam"].tracks == {"damage": 4, "unconscious": True}
        assert state(grimdark) == before
        assert [chapter.title for chapter in career(grimdark, "Tam").chapters] == order
        assert "Takes 1 damage" in text_of(visit(grimdark.rival, "fighter", grimdark["Tam"].pk))

    @pytest.fixture
    def saved(self, grimdark):
        """Ash, who took 1 damage, fits Tam a brain. Three more missions follow."""
        buy(grimdark, grimdark.ours, "Brain", kind="brain")
        first = grimdark.battle(Ash={"damage": 1}, Tam={"injuries": ["head", "gut"]})
        grimdark.roll("Ash", 1)
        grimdark.roll("Tam", 10)
        grimdark.answer(grimdark.side(grimdark.ours), name="Tam", pick=str(grimdark["Ash"].key))
        grimdark.roll("Tam", 1, 1)
        grimdark.finish()
        for _ in range(3):
            grimdark.battle()
            grimdark.finish()
        grimdark.latest = first
        return grimdark

    def test_the_fighter_whom_a_surgeon_saved_is_left_alone(self, saved):
        before = without("Ash", saved)
        correct(saved, "Ash", {"damage": 2})
        assert (without("Ash", saved), due(saved, saved.side(saved.ours))) == (
            before,
            ["Ash: Recovery"],
        )
        saved.roll("Ash", 9)
        assert (without("Ash", saved), saved["Ash"].tracks) == (before, {"damage": 1})
        assert saved.conditions("Tam") == ["lost_head", "implant:brain", "gut_scar"]

    def test_he_needs_another_only_if_the_surgeon_turns_out_to_be_unconscious(self, saved):
        correct(saved, "Ash", {"damage": 5, "unconscious": True})
        assert "implant:brain" in saved.conditions("Tam")
        saved.roll("Ash", 9, 9, 9, 9)
        saved.answer(side := saved.side(saved.ours), name="Ash", pick="nobody")
        assert due(saved, side) == ["Tam: Recovery"]
        saved.answer(side, name="Tam", pick=str(saved["Wick"].key))
        assert saved.conditions("Tam") == ["lost_head", "implant:brain", "gut_scar"]

    def test_a_lost_arm_that_is_rolled_again_is_still_made_good_by_its_later_implant(
        self, grimdark
    ):
        mission(grimdark, 10, injuries=["arm:left"])
        buy(grimdark, grimdark.ours, "Claw", kind="arm")
        grimdark.answer(grimdark.ours, rule="surgery", pick=str(grimdark["Ash"].key))
        grimdark.answer(grimdark.ours, 1, rule="surgery")
        void(grimdark, standing_rolls(grimdark, "Tam")[0].entry)
        grimdark.roll("Tam", 9)
        assert grimdark.conditions("Tam") == ["lost_arm:left", "implant:arm:left"]
        assert voided_outside(grimdark.latest) == []

    def test_a_captive_in_a_deal_comes_home_and_what_was_set_aside_goes_back(self, grimdark):
        first = mission(grimdark, dragged_off=True)
        captors.loot(
            actor=grimdark.rival, captive=grimdark["Tam"], items=[gun(grimdark, "Tam").key]
        )
        ransom(grimdark, 80)
        grimdark.battle()
        grimdark.finish()
        before = state(grimdark)
        assert "took no part" not in str(preview(correct, grimdark, "Tam", {}, first).changes)
        correct(grimdark, "Tam", {}, first)
        assert (grimdark["Tam"].status, purses(grimdark)) == ("active", (500, 500))
        assert (gun(grimdark, "Tam").fighter, Deal.objects.get().ended) == (grimdark["Tam"], True)
        for who in (grimdark.owner, grimdark.rival):
            assert client_for(who).get(Deal.objects.get().get_absolute_url()).status_code == 200
        correct(grimdark, "Tam", {"dragged_off": True}, first)
        assert (state(grimdark), Deal.objects.get().ended) == (before, False)
        assert voided_outside(first) == []

    def test_a_ransom_that_a_mission_settled_goes_back(self, grimdark):
        first = mission(grimdark, dragged_off=True)
        ransom(grimdark, 80)
        grimdark.battle()
        grimdark.finish()
        deal = Deal.objects.get()
        deals.propose_ending(actor=grimdark.organiser, deal=deal, ending=deals.as_agreed(deal))
        correct(grimdark, "Tam", {}, first)
        assert (purses(grimdark), voided_outside(first)) == ((500, 500), [])

    def test_a_captive_who_was_killed_comes_home_but_one_dismissed_since_stays_so(self, grimdark):
        grimdark.battle(Tam={"dragged_off": True}, Wick={"dragged_off": True})
        grimdark.finish()
        grimdark.answer(grimdark.theirs, name="Tam", rule="kill")
        captors.release(actor=grimdark.rival, captive=grimdark["Wick"])
        dismiss(actor=grimdark.owner, fighter=grimdark["Wick"])
        for name in ("Tam", "Wick"):
            correct(grimdark, name, {})
        assert (grimdark["Tam"].status, grimdark["Wick"].status) == ("active", "dismissed")
        assert (len(grimdark.value("Tam").items), stash(grimdark, "Crows")) == (1, [])


def wound(group, level, *faces):
    battle = group.battle(group.ours, Tam={"level": level})
    group.answer(group.side(group.ours), pick="field")
    group.roll("Tam", *faces)
    return battle


class TestPendragon:
    @pytest.fixture
    def dying(self, pendragon):
        """Tam is wounded, heals by day 28, and is then dying from a second battle."""
        pendragon.first = wound(pendragon, "wounded", 15, 5)
        move_date(actor=pendragon.organiser, to=30)
        wound(pendragon, "mortal", 5, 19)
        pendragon.answer(pendragon.side(pendragon.ours), pick="none")
        pendragon.roll("Tam", 19, 6, 6)
        return pendragon

    @pytest.mark.parametrize("since", ["cure", "service", "death"])
    def test_what_came_of_a_later_wound_stands(self, dying, since):
        if since == "death":
            move_date(actor=dying.organiser, to=50)
        else:
            pick = {"cure": "healthy", "service": "mercenaries"}[since]
            dying.answer(dying.ours, rule=since, pick=pick, number=10, actor=dying.organiser)
        before = state(dying)
        correct(dying, "Tam", {"level": "injured"}, dying.first)
        assert (state(dying), voided_outside(dying.first)) == (before, [])
        assert headlines(dying, "Tam")[-1] == "Tam is injured"
        assert text_of(visit(dying.rival, "fighter", dying["Tam"].pk)).count("too late") == 1

    def test_a_wound_that_nothing_has_changed_since_is_set_with_its_dates(self, pendragon):
        wound(pendragon, "wounded", 15, 5)
        move_date(actor=pendragon.organiser, to=3)
        correct(pendragon, "Tam", {"level": "injured"})
        assert [(e.text, e.day) for _, e in coming(pendragon.campaign)] == [("Is healthy again", 7)]

    def test_the_first_of_two_wounds_in_one_battle_can_be_corrected(self, pendragon):
        battle = pendragon.battle(pendragon.ours, briefed=True)
        side = pendragon.side(pendragon.ours)
        for level in ("wounded", "injured"):
            pendragon.mark("Tam", level=level)
            pendragon.answer(side, pick="field")
            pendragon.answer(side, 15)
        reports.record_result(actor=pendragon.owner, battle=battle, winners=[])
        pendragon.roll("Tam", 5)
        url = reverse("correct_line", args=[side.pk, pendragon["Tam"].pk])
        url += f"?line={side.lines.earliest('pk').key}"
        client = client_for(pendragon.organiser)
        assert (
            f'{url}"> Correct wound 1'
            in client.get(battle.get_absolute_url(), {"report": side.pk}).text
        )
        confirmed(client, url, {"level": "injured", "reason": "Only a scratch"})
        assert pendragon.conditions("Tam") == ["injured", "injured"]
        assert [(e.text, e.day) for _, e in coming(pendragon.campaign)] == [("Is healthy again", 7)]
        assert ([r.faces for r in standing_rolls(pendragon)], again(side).finished) == (
            [[15], [15], [5]],
            True,
        )

    def test_an_organiser_can_add_a_wound_once_he_has_rolled_on_the_calendar(self, pendragon):
        wound(pendragon, "injured", 15, 20)
        pendragon.answer(pendragon.side(pendragon.ours), pick="none")
        pendragon.battle(pendragon.ours)
        pendragon.finish(pendragon.ours)
        move_date(actor=pendragon.organiser, to=7)
        pendragon.answer(pendragon.ours, pick="hired", number=15)
        pendragon.answer(pendragon.ours, 3)
        before = state(pendragon)
        correct(pendragon, "Tam", {"level": "wounded"})
        pendragon.answer(pendragon.side(pendragon.ours), pick="field")
        pendragon.roll("Tam", 15, 5)
        assert (state(pendragon), pendragon.side(pendragon.ours).finished) == (before, True)
        assert "Tam is wounded" in headlines(pendragon, "Tam")
        assert "overtaken" in str(last(pendragon, "roll"))

    def test_chapters_follow_the_games_date(self, pendragon):
        wound(pendragon, "injured", 15, 20)
        pendragon.answer(pendragon.side(pendragon.ours), pick="none")
        move_date(actor=pendragon.organiser, to=30)
        afflict(pendragon, "Tam", "service")
        pendragon.battle(pendragon.ours)
        pendragon.finish(pendragon.ours)
        pendragon.answer(pendragon.ours, pick="hired", number=15)
        pendragon.answer(pendragon.ours, 3)
        assert [chapter.day for chapter in career(pendragon, "Tam").chapters] == [30, 30, 14, 7, 0]
