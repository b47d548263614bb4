"""A page offers only what can be done, and says how things really stand."""

import pytest
from django.urls import reverse

from recovery.battles import opening, reports, rescues
from recovery.captives import offers
from recovery.wizard import report_lines
from rulesets.pendragon.knights import level
from tests.cast import client_for
from tests.moves import OUT, capture, offer, options, refused
from tests.page_text import text_of


def read(who, name, *args, **query):
    return text_of(client_for(who).get(reverse(name, args=args), query, follow=True))


def test_nobody_who_missed_the_battle_can_have_done_it(gangs):
    gangs.battle(Tam=OUT, Rook={"benched": True})
    board, side = gangs.tasks(gangs.side(gangs.ours))[0], gangs.side(gangs.ours)
    field = board.game.report.fields["attacker"]
    named = report_lines.choices_for(board, board.side(side), field)
    assert list(named.values()) == ["Vex", "Moth", "Nib"]
    gangs.roll("Tam", 5, 6, 1)
    assert options(gangs, side, "Tam") == ["Vex", "Moth", "Nib", "Nobody knows"]


def test_no_rescue_is_offered_in_a_battle_that_was_called_off(gangs):
    capture(gangs, "Tam")
    opening.call_off(actor=gangs.owner, battle=(battle := gangs.battle()))
    assert "rescued" not in text_of(client_for(gangs.owner).get(battle.get_absolute_url()))
    assert "were not both in that battle" in read(gangs.owner, "rescue", battle.pk, gangs["Tam"].pk)


def test_the_page_of_a_rescue_that_was_confirmed_says_so(gangs):
    capture(gangs, "Tam")
    rescues.confirm_rescue(actor=gangs.rival, captive=gangs["Tam"], battle=gangs.battle())
    assert "Tam is not held" in read(gangs.owner, "rescue", gangs.latest.pk, gangs["Tam"].pk)


def test_a_reload_is_only_for_a_gun(gangs):
    guns = [gun.name for gun in gangs.campaign.rules.armoury.guns()]
    assert ("Lasgun" in guns, "Knife" in guns, "Frag grenades" in guns) == (True, False, False)
    typed = {"name": "Weapon reload (Knife)", "reason": "Agreed"}
    answer = client_for(gangs.owner).post(reverse("buy_other", args=[gangs.ours.pk]), typed)
    assert "only for a weapon that makes ammo rolls" in text_of(answer)


def test_after_a_declined_offer_the_form_keeps_to_its_captives(gangs):
    capture(gangs, "Tam", "Wick")
    offers.decline_offer(actor=gangs.rival, offer=(made := offer(gangs, gangs.ours, 20, "Wick")))
    form = client_for(gangs.owner).get(made.get_absolute_url()).context["form"]
    assert form.initial["captives"] == [gangs["Wick"].pk]


def test_a_knight_can_be_treated_until_the_battle_is_over(pendragon):
    battle = pendragon.battle(briefed=True, Tam={"level": "wounded"})
    side = pendragon.side(pendragon.ours)
    with refused(pendragon, "no longer open"):
        pendragon.answer(side, name="Tam", pick="none")
    reports.record_result(actor=pendragon.owner, battle=battle, winners=[])
    pendragon.answer(side, name="Tam", pick="none")
    assert side.steps.get(rule="first_aid").done
    assert (level(pendragon.value("Tam")), pendragon.rolls()) == ("wounded", [])
    page = client_for(pendragon.owner).get(battle.get_absolute_url(), {"report": side.pk})
    assert "Not treated: wounded" in text_of(page)


@pytest.mark.parametrize("page", ["fighter", "print_cards", "move_date", "calendar", "campaign"])
def test_a_knight_who_is_still_to_be_rolled_for_is_not_on_normal_duty(pendragon, page):
    pendragon.battle(Tam={"level": "mortal"})
    of, said = {
        "fighter": (pendragon["Tam"], "Today: hurt, and first aid is still to roll"),
        "print_cards": (pendragon.ours, "Hurt, and first aid is still to roll"),
        "move_date": (pendragon.campaign, "Tam Rats, reported mortal in"),
        "calendar": (pendragon.campaign, "Tam Rats, reported mortal in"),
        "campaign": (pendragon.campaign, "2 healthy 1 awaiting first aid"),
    }[page]
    assert said in read(pendragon.organiser, page, of.pk, count=1, unit=7)


def test_calling_a_battle_off_drops_a_rescue_that_was_claimed_in_it(gangs):
    capture(gangs, "Tam")
    rescues.claim_rescue(actor=gangs.owner, captive=gangs["Tam"], battle=gangs.battle())
    opening.call_off(actor=gangs.rival, battle=gangs.latest)
    assert gangs["Tam"].rescued_in is None
