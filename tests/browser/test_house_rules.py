"""Tables typed as lines, bionics, odd cells and the risen dead, as a phone shows them."""

import pytest
from django.urls import reverse

from tests.browser.player import Player
from tests.moves import DEAD, OUT, buy
from tests.recovery.evening.test_house_results import raising

pytestmark = pytest.mark.browser


def test_lines_are_previewed_before_the_table_is_added(group, phone):
    player = Player(phone(group.organiser, reverse("add_table", args=[group.campaign_id])))
    player.type("Name of the table", "Weather")
    player.type("One on each line", "1. กิน: nobody sees far\n2. กัน\n3. <b>Rain")
    player.tap("Preview")
    player.sees("Nothing is saved yet")
    assert not group.campaign.rules.added
    player.tap("Add it")
    player.sees("Roll on it")


def test_a_card_asks_which_side_a_bionic_is_on(new_group, phone):
    group = new_group("necromunda", {"items": True})
    buy(group, group.ours, "Bionic eye", 50, on="Tam")
    player = Player(phone(group.owner, group.ours.get_absolute_url()))
    player.tap("Which side is Bionic eye on?")
    player.tap("Replaces the left eye")
    player.sees("Replaces the left eye")
    player.misses("Which side")


def test_markup_in_a_yes_or_no_cell_stays_text(grimdark, phone):
    player = Player(phone(grimdark.owner, reverse("import_roster", args=[grimdark.ours.pk])))
    file = {"name": "a.csv", "mimeType": "text/csv"}
    rows = b"Name,Type,Unconscious\nOdo,Fighter,<b>x</b><!--\n"
    player.page.get_by_label("A file").set_input_files({**file, "buffer": rows})
    player.tap("Preview it")
    player.sees("The file has “<b>x</b><!--”. Tick it if that means yes.")


def test_a_fighter_comes_back_from_the_dead_without_kit(gangs, phone):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    gangs.finish()
    player = Player(phone(gangs.owner, raising(gangs, "return")))
    player.page.locator("[name=subject]").select_option(label="Tam (Rats, dead)")
    player.dice(6)
    player.sees("Comes back from the dead")
    player.page.goto(gangs["Tam"].get_absolute_url())
    player.sees("Worth 50 credits")
