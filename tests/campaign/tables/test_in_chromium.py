"""The organiser makes a well-known variant of the injury chart, and a player rolls on it."""

import pytest
from playwright.sync_api import expect

from campaign.errors import Refused
from tests.cast import INJURIES_ONLY

pytestmark = pytest.mark.browser


def open_row(page, name):
    page.get_by_role("button", name=name, expanded=False).click()
    expect(page.locator("#open-head")).to_contain_text(name)


def new_result(page, name, effect, amount, stat=None):
    page.get_by_label("Result", exact=True).select_option(label="A new result…")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Effect 1").select_option(label=effect)
    if stat:
        page.get_by_label("Characteristic 1").select_option(label=stat)
    page.get_by_label("Amount 1").fill(amount)


def make_the_variant(page):
    page.get_by_role("link", name="House tables").click()
    page.get_by_role("link", name="Serious injury").click()
    page.get_by_role("link", name="Edit").click()

    open_row(page, "Dead")
    expect(page.locator("#open-head")).to_contain_text("16.7%")
    page.get_by_label("To", exact=True).fill("15")
    expect(page.locator("#open-head")).to_contain_text("13.9%")
    expect(page.locator(".hint")).to_contain_text("No row covers 16")
    expect(page.get_by_label("To", exact=True)).to_be_focused()

    open_row(page, "Multiple Injuries")
    new_result(page, "Laid Up", "Miss battles", "D3")
    page.get_by_role("button", name="Add a row").click()
    expect(page.get_by_label("From")).to_have_value("16")
    new_result(page, "Multiple Injuries", "Roll again", "D3+1")
    for name in ("Dead", "Full Recovery", "Captured", "This result"):
        page.get_by_role("checkbox", name=name).check()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    open_row(page, "Partially Deafened")
    new_result(page, "Rattled", "Change a characteristic", "-1", "Initiative")
    open_row(page, "Shell Shock")
    new_result(page, "Shaken", "Change a characteristic", "-1", "Leadership")
    open_row(page, "Survives Against the Odds")
    new_result(page, "Survives Against the Odds", "Gain experience", "lots")
    open_row(page, "Captured")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert").filter(has_text="Row 18")).to_be_in_viewport()
    page.get_by_label("Amount 1").fill("2d6")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()


@pytest.mark.slow
def test_a_fighter_who_rolls_the_variants_21_sits_out_those_battles(new_group, phone):
    group = new_group("necromunda", INJURIES_ONLY)
    make_the_variant(phone(group.organiser, f"/campaigns/{group.campaign_id}/rules/"))
    chart = group.campaign.rules.table("serious_injuries")
    built_in = group.campaign.game.tables["serious_injuries"]
    assert [
        (row.span, row.result.name, row.result.does)
        for row in chart.rows
        if row not in built_in.rows
    ] == [
        ("11–15", "Dead", ""),
        (
            "16",
            "Multiple Injuries",
            "D3+1 more rolls, passing over Dead, Multiple Injuries, Full Recovery, Captured.",
        ),
        ("21", "Laid Up", "Misses D3 battles."),
        ("31", "Rattled", "I -1."),
        ("32", "Shaken", "Ld -1."),
        ("66", "Survives Against the Odds", "Gains 2D6 experience."),
    ]

    group.battle(Tam={"state": "out"})
    page = phone(group.owner, group.side(group.ours).get_absolute_url())
    page.get_by_label("First die 2").check()
    page.get_by_role("button", name="Second die 1").click()
    page.get_by_role("button", name="Rolled 4").click()
    expect(page.get_by_label("Latest results")).to_contain_text("Misses 2 battles")
    group.finish()

    for left in ("2 battles", "1 battle"):
        battle = group.battle()
        page.goto(battle.get_absolute_url())
        tam = page.locator(".line", has_text="Tam")
        expect(tam).to_contain_text(f"misses {left}", ignore_case=True)
        expect(tam.get_by_role("button")).to_have_count(0)
        with pytest.raises(Refused, match=f"Misses {left}"):
            group.mark("Tam", state="down")
        group.finish()
    page.goto(group.battle().get_absolute_url())
    expect(page.locator(".line", has_text="Tam").get_by_role("button", name="Down")).to_be_visible()
