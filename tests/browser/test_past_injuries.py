import pytest
from django.urls import reverse
from playwright.sync_api import expect


@pytest.mark.browser
def test_an_injury_can_be_picked_twice_and_outlives_a_refusal(phone, group):
    page = phone(group.owner, reverse("hire_typed", args=[group.ours.pk]))
    injuries = page.get_by_label("Injury", exact=True)
    page.get_by_label("Name").first.fill("Old Nan")
    page.get_by_label("Already paid for").check()
    injuries.last.select_option("chest_wound")
    injuries.last.select_option("chest_wound")
    page.get_by_label("Equipment").fill("Lasgun (999)")
    page.get_by_role("button", name="Hire").click()

    expect(page.get_by_text("Leave its brackets out")).to_be_visible()
    assert [select.input_value() for select in injuries.all()] == ["chest_wound", "chest_wound", ""]
    page.get_by_label("Equipment").fill("Lasgun")
    page.get_by_role("button", name="Hire").click()

    page.wait_for_url("**/hire/?for=*")
    assert group.conditions("Old Nan") == ["chest_wound", "chest_wound"]
