import pytest

from campaign.services import equipment, gifts, item_edits
from campaign.services.fighters import dismiss, edit_fighter
from campaign.services.hiring import hire_another, hire_by_type
from campaign.services.house_rules import change_list
from campaign.services.warbands import appoint
from recovery.battles import opening
from rulesets.core.fighters import Item
from tests.cast import GRIM, again
from tests.moves import (
    CAPTURED,
    OUT,
    buy,
    correct,
    due,
    enlist,
    gun,
    lands,
    refused,
    spend_all,
    stash,
)
from tests.page_text import visit


@pytest.fixture
def group(new_group):
    group = new_group("necromunda", {"advances": False, "trade": False})
    group.before = group.rating("Rats")
    hire_by_type(actor=group.owner, warband=group.ours, type_="Bounty Hunter", price=35)
    return group


HUNTER = "Bounty Hunter 1"


def up_to_the_fee(group):
    group.answer(side := group.side(group.ours), rest=True)
    return side


def test_he_costs_his_fee_counts_five_times_it_and_his_kit_is_his_own(group):
    item = buy(group, group.ours, "Lascannon", 400, on=HUNTER)
    assert (group["Rats"].credits, group.rating("Rats") - group.before) == (465, 175)

    for attempt in (
        lambda: equipment.move(actor=group.owner, item=item, to=None),
        lambda: equipment.sell(actor=group.owner, item=item, price=0),
        lambda: gifts.propose_gift(actor=group.owner, giver=group.ours, to=group.theirs, item=item),
    ):
        with refused(group, "cannot be moved or sold"):
            attempt()
    with refused(group, "brings their own kit"):
        equipment.move(actor=group.owner, item=gun(group, "Tam"), to=group[HUNTER])
    with refused(group, "never leads"):
        appoint(actor=group.owner, fighter=group[HUNTER], post="deputy")
    dismiss(actor=group.owner, fighter=group[HUNTER])
    assert stash(group, "Rats") == []


def test_he_rolls_injuries_but_neither_learns_works_nor_eats_and_is_paid_last(group):
    lands(group, "Settlement", "Settlement", "Settlement")
    group.battle(winner=None, **{HUNTER: OUT})
    group.roll(HUNTER, 6, 6)
    side = up_to_the_fee(group)

    # Two gangers bring 60, which leaves 30 for a gang of four.
    assert (group[HUNTER].experience, group["Rats"].credits) == (0, 465 + 30)
    assert due(group, side) == [f"{HUNTER}: Fee"]
    group.answer(side, pick="pay")
    assert (group["Rats"].credits, again(side).finished) == (460, True)


def test_unpaid_he_leaves_with_his_kit(group):
    buy(group, group.ours, "Boltgun", 35, on=HUNTER)
    group.battle()
    side = up_to_the_fee(group)
    spend_all(group, group.ours)

    with refused(group, "has 0 credits, and this takes 35"):
        group.answer(side, pick="pay")
    group.answer(side, pick="leave")
    assert (group[HUNTER].status, stash(group, "Rats"), again(side).finished) == (
        "dismissed",
        [],
        True,
    )


def test_he_is_not_paid_for_a_battle_that_he_sat_out(group):
    group.battle()
    group.mark(HUNTER, benched=True)

    assert again(up_to_the_fee(group)).finished


@pytest.mark.parametrize("pick", ["pay", "leave"])
def test_a_correction_leaves_his_fee_as_it_was_settled(group, pick):
    group.battle()
    group.answer(side := up_to_the_fee(group), pick=pick)
    before = group["Rats"].credits, group[HUNTER].status

    correct(group, "Tam", {"hits": 1})

    assert (group["Rats"].credits, group[HUNTER].status) == before
    assert again(side).finished


def test_a_captive_is_not_paid_and_stays_with_his_captor(group):
    group.battle(**{HUNTER: OUT})
    group.roll(HUNTER, *CAPTURED)

    assert again(up_to_the_fee(group)).finished
    assert group[HUNTER].captor == group.theirs


def test_a_groups_own_hired_type_is_paid_in_any_game(grimdark):
    change_list(actor=grimdark.organiser, list_id="types", rows=[{"name": "Merc", "fee": "9"}])
    enlist(grimdark, grimdark.ours, "Odo", type_="Merc", stats=GRIM)
    grimdark.battle()
    grimdark.finish()

    assert grimdark["Rats"].credits == 491


def test_his_kit_is_entered_before_his_first_battle_and_never_afterwards(group):
    opening.call_off(actor=group.rival, battle=group.battle())
    item = buy(group, group.ours, "Boltgun", 35, on=HUNTER)
    group.battle()
    group.answer(up_to_the_fee(group), pick="pay")

    with refused(group, "entered on hiring"):
        buy(group, group.ours, "Lascannon", 400, on=HUNTER)
    with refused(group, "entered on hiring"):
        item_edits.edit_item(actor=group.owner, item=item, to=Item(0, "Lascannon"))
    for page in ("buy", "hire"):
        shown = visit(group.owner, page, group.ours.pk, **{"for": group[HUNTER].pk}).text
        assert "entered on hiring" in shown
        assert 'name="buy"' not in shown
    assert HUNTER not in visit(group.owner, "buy_other", group.ours.pk).text
    assert "Edit it" not in visit(group.owner, "item", item.pk).text


def test_his_kit_gets_no_value_by_an_edit_or_a_change_of_type(group):
    item = buy(group, group.ours, "Boltgun", 35, on=HUNTER)

    with refused(group, "adds no value"):
        item_edits.edit_item(actor=group.owner, item=item, to=Item(0, "Boltgun", 35))
    with refused(group, "adds no value"):
        edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"type": "Underhive Scum"})


def test_a_copy_of_him_is_hired_with_his_kit(group):
    buy(group, group.ours, "Boltgun", 35, on=HUNTER)
    group.battle()
    group.answer(up_to_the_fee(group), pick="pay")

    copy = hire_another(actor=group.owner, like=group[HUNTER])

    assert copy.items.get(name="Boltgun").cost == 0
