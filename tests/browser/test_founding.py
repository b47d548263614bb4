import re
from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Warband
from campaign.services.warbands import found_warband
from tests.browser.player import Player, on_bad_wifi
from tests.dice import seed_dice

GANG = {
    "Mother Rust": ("Leader", "Boltgun", "Chainsword", "Frag grenades"),
    "Anvil": ("Heavy", "Heavy stubber", "Stub gun"),
    "Marl": ("Ganger", "Lasgun", "Sword"),
    "Cinder": ("Ganger", "Lasgun", "Sword"),
    "Hob": ("Ganger", "Shotgun", "Man-stopper shells", "Stub gun"),
    "Soot": ("Ganger", "Autogun", "Stub gun"),
    "Sprat": ("Juve", "Stub gun", "Sword"),
    "Nit": ("Juve", "Stub gun", "Sword"),
}


def test_a_gang_of_eight_is_founded_in_at_most_55_taps(phone, group, monkeypatch):
    seed_dice(monkeypatch, 1)
    player = Player(phone(group.organiser, group.campaign.get_absolute_url()))
    player.tap("My gang")
    player.type("Name", "Sump Dogs")
    player.tap("Create gang")
    for name, (type_, *kit) in GANG.items():
        player.add(type_, name)
        for item in kit:
            player.touch(player.page.locator(f'button[name=buy][value$=":{item}"]'))
        if name == "Marl":
            player.page.reload()
    expect(player.page.locator(".pinned")).to_be_in_viewport()
    player.tap("Roll the territories")
    player.tap("Finish the gang")
    player.tap("Roll the rest")
    player.tap("Back to Sump Dogs")

    gang = group.value("Sump Dogs")
    bought = [item.name for fighter in gang.fighters for item in fighter.items if item.cost]
    assert [fighter.name for fighter in gang.fighters] == list(GANG)
    assert (len(bought), len(set(bought)), len(gang.territories)) == (18, 10, 5)
    assert player.touches <= 55
    # Fighters: 120 + 60 + 4 × 50 + 2 × 25 = 430. Kit: 90 + 130 + 35 + 35 + 35 + 30 + 20 + 20 = 395.
    # Experience: 60 + 60 + 4 × 20 = 200, and six dice.
    dice = sum(roll.value for roll in group.rolls() if roll.rule == "recruit")
    expect(player.page.locator(".figures")).to_contain_text(f"Rating{430 + 395 + 200 + dice}")
    assert Warband.objects.get(name="Sump Dogs").credits == 1000 - 430 - 395


def test_a_purchase_and_a_move_take_two_taps_each_from_a_fighters_page(phone, group):
    player = Player(phone(group.owner, group["Tam"].get_absolute_url()))
    player.tap("Buy", exact=True)
    player.tap("Lasgun")
    player.sees("has 1")
    assert (player.touches, group["Rats"].credits) == (2, 475)

    player.tap("Done")
    player.tap("Tam", exact=True)
    player.tap("Lasgun")
    player.tap("Wick", exact=True)
    assert [item.name for item in group.value("Wick").items] == ["Wick's gun", "Lasgun"]


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_double_tap_buys_one(phone, group):
    player = Player(phone(group.owner, group["Tam"].get_absolute_url()))
    player.tap("Buy", exact=True)

    player.page.mouse.dblclick(*middle(player.page.locator('[value="25:Lasgun"]')), delay=40)

    expect(player.page.locator(".unsaved")).to_have_count(0)
    assert group["Rats"].credits == 475


@pytest.mark.parametrize("founding", [True, False])
def test_a_tap_for_a_fighter_who_is_on_the_way_does_not_land_on_the_last(phone, group, founding):
    gang = found_warband(actor=group.owner, name="New") if founding else group.ours
    player = Player(phone(group.owner, reverse("hire", args=[gang.pk])))
    player.add("Ganger", "Odo")
    lasgun = middle(player.page.locator('[value="25:Lasgun"]'))
    ganger = middle(player.page.locator('.dock [value="50:Ganger"]'))
    on_bad_wifi(player.page)

    player.page.mouse.click(*ganger)
    player.page.mouse.click(*lasgun)

    expect(player.page.get_by_placeholder("Ganger 1")).to_have_value("")
    expect(player.page.locator(".unsaved")).to_have_count(0)
    assert [item.name for item in group.value("Odo").items] == ["Knife"]


def test_the_builder_lists_everyone_as_recruits_come_and_go(phone, group):
    gang = found_warband(actor=group.owner, name="New", founding=True)
    player = Player(phone(group.owner, reverse("hire", args=[gang.pk])))
    for type_, name in (("Leader", "Odo"), ("Ganger", "Marl"), ("Juve", "Nit")):
        player.add(type_, name)
        player.touch(player.page.locator('[value="10:Sword"]'))
    expect(player.page.locator("#others b")).to_have_text(["Odo", "Marl"])

    player.tap("Remove", exact=True)

    expect(player.page.locator("#others b")).to_have_text(["Odo"])
    expect(player.page.locator("#in-hand").get_by_role("button", name="Remove")).to_have_count(1)


def test_no_control_hides_a_part_of_its_form_that_a_script_uses(phone):
    """A form's controls become its properties, by name, and take the place of its own."""
    root = Path(__file__).parents[2]
    pages = "".join(template.read_text("utf-8") for template in root.glob("templates/**/*.html"))
    scripts = "".join(script.read_text("utf-8") for script in root.glob("static/*.js"))
    controls = set(re.findall(r'<(?:button|input|select|textarea)\b[^>]* name="(\w+)"', pages))
    # A form's own name is never read, and a class list is not a form.
    used = set(re.findall(r"(?<!classList)\.(\w+)", scripts)) - {"name"}
    hiding = "names => names.filter((name) => name in HTMLFormElement.prototype)"

    assert phone().evaluate(hiding, sorted(controls & used)) == []
