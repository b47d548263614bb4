import pytest
from playwright.sync_api import expect

import rosters
from tests.rosters.files import CSV


@pytest.mark.browser
def test_a_player_uploads_mends_and_confirms(phone, group, importer):
    page = phone(group.owner, importer.url)

    def choose(content):
        file = {"name": "gang.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_label("A file").set_input_files(file)

    choose(b"x" * (rosters.MOST_BYTES + 1))
    expect(page.get_by_label("A file")).to_have_js_property("validationMessage", rosters.TOO_LARGE)
    choose(CSV.replace("Leg Wound (Left)", "Leg Wound").encode())
    page.get_by_role("button", name="Preview it").click()

    expect(page.locator("details[open] summary")).to_contain_text("Big Tam")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_text("Two-Spoons").click()
    page.locator("#f4").get_by_label("Leave this row out").check()
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_role("alert").first).to_contain_text("Nothing has been saved yet")
    page.get_by_label("What is “Leg Wound”?").select_option(label="Leg Wound (right)")
    page.locator("#f1").get_by_label("Name").fill("Bigger Tam")
    page.get_by_role("button", name="Import").click()

    expect(page.locator("article.fighter")).to_have_count(4)
    assert group.conditions("Bigger Tam") == ["leg_wound:right"]
    assert group.stats("Bigger Tam")["m"] == 3
