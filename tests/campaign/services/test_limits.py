import pytest

from campaign.services import buying, equipment, fighters, warbands
from campaign.services.hiring import Recruit, hire
from campaign.services.rolls import free_roll
from recovery.battles.opening import open_battle
from rulesets.core.fighters import Item
from tests.moves import afflict, buy, capture, gun, offer, refused


def test_a_warband_has_200_fighters(group):
    juves = [Recruit(f"No. {n}", "Ganger") for n in range(196)]
    hire(actor=group.owner, warband=group.ours, recruits=juves, pay=False)
    with refused(group, "at most 200 fighters"):
        hire(actor=group.owner, warband=group.ours, recruits=juves[:1], pay=False)


def test_a_campaign_has_200_warbands(group):
    for n in range(198):
        warbands.found_warband(actor=group.owner, name=f"No. {n}")
    with refused(group, "at most 200 gangs"):
        warbands.found_warband(actor=group.owner, name="One more")


def test_a_battle_has_8_sides(group):
    with refused(group, "at most 8 sides"):
        open_battle(actor=group.owner, warbands=[group.ours], outsiders=list("ABCDEFGH"))
    battle = open_battle(actor=group.owner, warbands=[group.ours], outsiders=list("ABCDEFG"))
    assert battle.sides.count() == 8


def test_a_fighter_carries_100_items(group):
    knives = [Item(0, "Knife")] * 101
    with refused(group, "at most 100 items"):
        hire(
            actor=group.owner,
            warband=group.ours,
            recruits=[Recruit("Mule", "Juve", equipment=knives)],
        )
    hire(
        actor=group.owner,
        warband=group.ours,
        recruits=[Recruit("Mule", "Juve", equipment=knives[1:])],
    )
    with refused(group, "at most 100 items"):
        equipment.move(actor=group.owner, item=gun(group, "Tam"), to=group["Mule"])


def test_a_report_holds_50_damage_and_20_injuries(grimdark):
    grimdark.battle(Tam={"damage": 50, "injuries": ["flesh"] * 20})
    with refused(grimdark, "from 0 to 50"):
        grimdark.mark("Tam", damage=51)
    with refused(grimdark, "at most 20"):
        grimdark.mark("Tam", injuries=["flesh"] * 21)


@pytest.mark.parametrize("amount", [1_000_001, 2**63, -1])
def test_a_sum_is_from_nothing_to_a_million(group, amount):
    ours = {"actor": group.owner, "warband": group.ours}
    capture(group, "Wick")
    for action in (
        lambda: buying.buy(**ours, item=Item(0, "Gem", amount), price=0),
        lambda: equipment.sell(actor=group.owner, item=gun(group, "Tam"), price=amount),
        lambda: hire(**ours, recruits=[Recruit("Dear", "Juve", cost=amount)], pay=False),
        lambda: fighters.edit_fighter(
            actor=group.owner, fighter=group["Tam"], changes={"experience": amount}
        ),
        lambda: offer(group, group.theirs, amount, "Wick"),
    ):
        with refused(group, "1,000,000"):
            action()


def test_a_name_has_100_characters(group):
    name = "x" * 101
    afflict(group, "Tam", "skill")
    skill = group["Tam"].conditions.get()
    for action in (
        lambda: warbands.found_warband(actor=group.owner, name=name),
        lambda: hire(actor=group.owner, warband=group.ours, recruits=[Recruit(name, "Juve")]),
        lambda: buy(group, group.ours, name),
        lambda: open_battle(actor=group.owner, warbands=[group.ours], outsiders=[name]),
        lambda: free_roll(actor=group.owner, label=name, dice="D6"),
        lambda: fighters.name_condition(actor=group.owner, condition=skill, name=name),
    ):
        with refused(group, "<= 100|100 characters"):
            action()


def test_a_note_has_5000_characters(group):
    note = "x" * 5001
    capture(group, "Tam")
    with refused(group, "5,000 characters"):
        warbands.adjust_credits(actor=group.owner, warband=group.ours, amount=1, reason=note)
    with refused(group, "5,000 characters"):
        offer(group, group.theirs, 10, message=note)
