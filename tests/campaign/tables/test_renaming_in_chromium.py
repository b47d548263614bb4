"""The organiser renames a type and a territory on a phone, and is asked before removing a type."""

import pytest
from playwright.sync_api import expect

from tests.campaign.tables.editor import url
from tests.moves import lands

pytestmark = pytest.mark.browser


def test_renaming_and_removing(group, phone):
    lands(group, "Chem Pit")
    page = phone(group.organiser, url(group, "house_list", "types"))
    page.get_by_role("link", name="Juve").click()
    page.get_by_label("Name").fill("Kid")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("renamed Juve to Kid").first).to_be_visible()

    page.goto(url(group, "edit_table", "territories"))
    page.get_by_role("button", name="Chem Pit", expanded=False).click()
    page.get_by_label("Result", exact=True).select_option(label="Rename or change Chem Pit…")
    page.get_by_label("Name", exact=True).fill("Acid Pool")
    expect(page.locator("#open-head")).to_contain_text("Acid Pool")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("It applies from the next battle")).to_be_visible()

    page.goto(group.ours.get_absolute_url())
    for name in ("Kid", "Acid Pool", "causes Fear for life"):
        expect(page.locator("main")).to_contain_text(name)

    page.goto(url(group, "house_list", "types"))
    page.get_by_role("link", name="Kid").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("types that fighters have: Kid (2)")).to_be_visible()
    page.get_by_label("Go ahead anyway").check()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("removed Kid").first).to_be_visible()
