import pytest
from django.urls import reverse

from campaign.models import Gift
from campaign.services import buying, equipment, gifts
from campaign.services.fighters import name_condition
from campaign.services.house_rules import change_list
from campaign.services.warbands import appoint
from tests.cast import client_for
from tests.forms import says
from tests.moves import (
    OUT,
    afflict,
    buy,
    enlist,
    gun,
    last,
    refused,
    spend_all,
    stash,
    void,
    waiting,
)
from tests.page_text import text_of, visit
from tests.roster_pages import Page


def shop(group, name, **query):
    return visit(group.owner, "buy", group.ours.pk, **{"for": group[name].pk}, **query)


def one_tap(page):
    """What can be bought without more ado."""
    buttons = page.text.split('name="buy" value="')[1:]
    return {
        button.partition('"')[0].partition(":")[2]
        for button in buttons
        if "disabled" not in button[: button.index(">")]
    }


def post(group, page, row, query="", **data):
    return client_for(group.owner).post(reverse(page, args=[row.pk]) + query, data, follow=True)


def test_the_shop_sells_what_he_may_carry_and_the_gang_can_afford(group):
    assert {"Stub gun", "Sword"} <= one_tap(juve := shop(group, "Pip"))
    assert one_tap(juve).isdisjoint({"Lasgun", "Heavy bolter", "Power sword"})
    assert "Heavy bolter is only for: heavy." in juve.text
    assert one_tap(shop(group, "Ash", category="special")) >= {"Flamer", "Meltagun"}
    assert one_tap(shop(group, "Tam", q="PARRY sword")) == {"Sword", "Chainsword"}
    spend_all(group, group.ours)
    assert one_tap(shop(group, "Tam")) == set()


def test_a_skill_or_the_leadership_opens_the_special_weapons(group):
    afflict(group, "Tam", "skill")
    name_condition(actor=group.owner, condition=group["Tam"].conditions.get(), name="specialist")
    appoint(actor=group.owner, fighter=group["Wick"], post="leader")

    assert ["Flamer" in one_tap(shop(group, name)) for name in ("Tam", "Wick", "Pip")] == [
        True,
        True,
        False,
    ]


def test_a_second_heavy_weapon_takes_a_reason_however_it_comes(group):
    enlist(group, group.ours, "Anvil", type_="Heavy")
    buy(group, group.ours, "Heavy stubber", 120, on="Anvil")
    spare = buy(group, group.ours, "Heavy bolter", 180)

    assert "already carries a heavy weapon" in says(shop(group, "Anvil"))
    with refused(group, "already carries a heavy weapon"):
        item = group.campaign.rules.armoury.find("Heavy bolter").item()
        buying.buy(actor=group.owner, warband=group.ours, item=item, fighter=group["Anvil"])
    with refused(group, "already carries a heavy weapon"):
        equipment.move(actor=group.owner, item=spare, to=group["Anvil"])
    post(group, "item", spare, to=group["Anvil"].pk, reason="He is big")
    assert last(group).data.flags == ["limit"]


def test_a_price_that_changed_under_the_finger_is_not_paid(group):
    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "Sword", "cost": "99"}])

    assert "has changed" in says(post(group, "buy", group.ours, buy="10:Sword"))
    assert group["Rats"].credits == 500


@pytest.mark.parametrize(
    ("data", "name", "value", "paid"),
    [
        ({"name": "lascannon", "price": 1}, "Lascannon", 400, 1),
        ({"name": "Power sword", "price": 52}, "Power sword", 40, 52),
        ({"name": "Mung vase", "price": 30}, "Mung vase", 0, 30),
        ({"name": "Weapon reload", "weapon": "Lasgun"}, "Weapon reload (Lasgun)", 13, 13),
        (
            {"name": "One in a Million weapon", "weapon": "Boltgun"},
            "One in a Million weapon (Boltgun)",
            70,
            70,
        ),
        ({"name": "Lucky charm", "cost": 7, "price": 0}, "Lucky charm", 7, 0),
    ],
)
def test_the_price_paid_and_the_value_are_apart(without, data, name, value, paid):
    group = without("trade")
    post(group, "buy_other", group.ours, f"?ware={data['name']}" * ("weapon" in data), **data)

    [item] = group.value("Rats").stash
    assert (item.name, item.cost, group["Rats"].credits) == (name, value, 500 - paid)
    assert Page(visit(group.owner, "sell", group.ours.items.last().pk)).fields["price"] == [
        str(value // 2)
    ]


def test_a_rare_items_price_is_rolled_on_the_record_and_it_brings_its_modifier(without):
    group = without("trade", "items")
    query = f"?ware=Bionic+leg&for={group['Tam'].pk}"
    fields = Page(page := post(group, "buy_other", group.ours, query, roll="")).fields
    [roll] = group.rolls()
    assert (roll.dice, fields["price"]) == ("3D6+80", [str(roll.value)])

    client_for(group.owner).post(page.redirect_chain[-1][0], fields)
    assert (group["Rats"].credits, group.stats("Tam")["a"]) == (500 - roll.value, 2)


@pytest.mark.parametrize("page", ["warband", "print_cards", "print_roster"])
def test_cards_show_profiles_and_reminders_and_a_stored_item_gains_no_effect(group, page):
    rating = group.rating("Rats")
    for name in ("PLASMA  pistol", "Bionic leg"):
        buy(group, group.ours, name, 1, on="Tam")
    afflict(group, "Tam", "skill", "chest_wound")
    name_condition(
        actor=group.owner, condition=group["Tam"].conditions.get(name="skill"), name="Sprint"
    )

    shown = visit(group.rival, page, group.ours.pk)

    assert "maximum 0-6″ +2 6-18″ -1 6 1 -3 4+ recharge" in text_of(shown)
    sprint = '<li class="skill"><b>Skill: Sprint</b> – Runs and charges at three times M.'
    assert sprint in shown.text
    assert '<li class="injury"><b>Chest Wound</b> – T -1.' in shown.text
    assert (group.stats("Tam")["a"], group.rating("Rats")) == (1, rating + 2)


def offer(group, **what):
    return gifts.propose_gift(actor=group.owner, giver=group.ours, to=group.theirs, **what)


def test_a_gift_moves_only_when_it_is_accepted_and_only_once(group):
    post(group, "give_item", gun(group, "Tam"), to=group.theirs.pk)
    post(group, "give_credits", group.ours, to=group.theirs.pk, credits=30)
    assert "Rats wants to give 30 credits to Crows" in waiting(group.rival)
    assert (stash(group, "Crows"), group["Crows"].credits) == ([], 500)

    for gift in Gift.objects.all():
        with refused(group, "Only the player of Crows"):
            gifts.accept_gift(actor=group.owner, gift=gift)
        for _ in "12":
            client_for(group.rival).post(gift.get_absolute_url(), {"accept": ""})

    assert (stash(group, "Crows"), group["Crows"].credits, group["Rats"].credits) == (
        ["Tam's gun"],
        530,
        470,
    )
    assert waiting(group.rival) == waiting(group.rival, "notice") == []
    void(group, last(group))
    assert (group["Rats"].credits, Gift.objects.filter(ended=False).count()) == (500, 1)


def test_a_gift_that_is_no_longer_there_cannot_be_accepted_but_can_be_declined(gangs):
    carried, money = (
        offer(gangs, item=gun(gangs, "Tam")),
        offer(gangs, credits=30),
    )
    spend_all(gangs, gangs.ours)
    gangs.battle(Tam=OUT)
    shown = visit(gangs.rival, "gift", money.pk).text
    assert "has only 0" in shown
    assert 'name="accept"' not in shown

    for gift, why in ((carried, "is a casualty"), (money, "has only 0")):
        with refused(gangs, why):
            gifts.accept_gift(actor=gangs.rival, gift=gift)
        gifts.call_off_gift(actor=gangs.rival, gift=gift)
    assert "Crows declined the gift of 30 credits" in waiting(gangs.owner, "notice")


def test_selling_an_item_withdraws_the_gift_of_it(group):
    gift = offer(group, item=gun(group, "Tam"))
    equipment.sell(actor=group.owner, item=gun(group, "Tam"), price=1)

    assert "offers" not in text_of(visit(group.rival, "warband", group.theirs.pk))
    assert waiting(group.rival, "notice") == ["Rats sold Tam's gun, so it is no longer on offer"]
    with refused(group, "no longer on offer"):
        gifts.accept_gift(actor=group.rival, gift=gift)

    void(group, last(group))
    gifts.accept_gift(actor=group.rival, gift=gift)
    assert stash(group, "Crows") == ["Tam's gun"]


def test_a_gift_that_its_bearer_took_to_the_grave_cannot_be_accepted(group):
    gift = offer(group, item=gun(group, "Tam"))
    group.battle(Tam=OUT)
    group.roll("Tam", 1, 1)

    shown = visit(group.rival, "gift", gift.pk).text
    assert "no longer has" in shown
    assert 'name="accept"' not in shown
    with refused(group, "no longer has"):
        gifts.accept_gift(actor=group.rival, gift=gift)
    gifts.call_off_gift(actor=group.rival, gift=gift)


def test_bargains_windfalls_and_renamings_are_flagged(group):
    def flags(*posted, **data):
        post(group, *posted, **data)
        return last(group).data.flags

    assert flags("buy_other", group.ours, name="Lascannon", price=0) == ["by_hand"]
    assert flags("sell", group.ours.items.last(), price=201) == ["by_hand"]
    assert flags("sell", gun(group, "Tam"), price=12) == []
    assert flags("edit_item", gun(group, "Pip"), name="Lascannon", cost=25) == ["by_hand"]
