import pytest
from django.urls import reverse
from playwright.sync_api import expect

import rosters
from tests.guide_pictures import save, shot
from tests.rosters.files import CSV, YAKTRIBE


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
    page.locator("#f4 summary").click()
    page.locator("#f4").get_by_label("Leave this row out").check()
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_role("alert").first).to_contain_text("Nothing has been saved yet")
    page.get_by_label("What is “Leg Wound”?").select_option(label="Leg Wound (right)")
    page.locator("#f1").get_by_label("Name").fill("Bigger Tam")
    page.get_by_role("button", name="Import").click()

    expect(page.locator("article.fighter")).to_have_count(4)
    assert group.conditions("Bigger Tam") == ["leg_wound:right"]
    assert group.stats("Bigger Tam")["m"] == 3


@pytest.mark.browser
def test_a_player_changes_how_a_sheet_is_read_and_watches_the_totals(phone, group, importer):
    page = phone(group.owner, importer.url)
    rows = "Orrin,Leader,120,Boltgun\nQuill (DEAD),Ganger,50,Lasgun\nWick,Juve,25?,Stub gun"
    page.get_by_label("Or cells pasted").fill(f"Name,Type,Cost,Toys\n{rows}")
    page.get_by_role("button", name="Preview it").click()
    page.get_by_text("How the sheet was read").click()
    page.get_by_label("Column D, “Toys”").select_option("Equipment")
    page.get_by_label("Cost leaves the equipment out").check()
    picture(page, "reading", "#reading")
    page.get_by_role("button", name="Read it again").click()

    expect(page.locator("#f0-total")).to_have_text("Total 155")
    expect(page.locator("#rating")).to_contain_text("so far")
    page.get_by_label("Are they dead?").select_option("dead")
    page.locator("#f2").get_by_label("Cost").fill("25")
    expect(page.locator("#f2-total")).to_have_text("Total 35")
    expect(page.locator("#rating")).to_have_text("2 fighters, rating 250")
    picture(page, "totals", "#f1")
    page.get_by_role("button", name="Import").click()

    expect(page.locator("article.fighter")).to_have_count(2)
    assert group.rating("Newcomers") == 250


def picture(page, name, top):
    save(f"import-{name}", shot(page, top))


def bring(phone, group):
    page = phone(group.owner, reverse("new_warband", args=[group.campaign_id]))
    page.get_by_role("link", name="Import a roster").click()
    return page


@pytest.mark.browser
def test_a_player_founds_a_gang_from_yaktribe_as_the_guide_says(phone, new_group):
    group = new_group("necromunda")
    page = bring(phone, group)
    file = {"name": "sump-larks.xml", "mimeType": "text/xml", "buffer": YAKTRIBE.encode()}
    page.get_by_label("A file").set_input_files(file)
    picture(page, "file", "body")
    page.get_by_role("button", name="Preview it").click()
    expect(page.get_by_text("does not count Old Tam")).to_be_visible()
    picture(page, "rating", "body")
    page.get_by_label("Which side is “Bionic eye” on?").select_option("bionic_eye:right")
    page.get_by_label("What is “Hand Injury (Left)”?").select_option("hand_injury:left:2")
    page.locator("#f4").get_by_label("Leave this row out").check()
    picture(page, "gang", "#whole")
    page.get_by_role("button", name="Import").click()

    expect(page.locator("article.fighter")).to_have_count(5)
    assert (group.rating("Sump Larks"), group["Sump Larks"].credits) == (634, 35)


@pytest.mark.browser
def test_a_player_mends_a_pasted_sheet_as_the_guide_says(phone, group):
    page = bring(phone, group)
    sheet = CSV.replace("Leader,4,5,4,3,", "Leader,4,5,4,3(4),").replace(" (Left)", "")
    page.get_by_label("Or cells pasted").fill(f"{sheet}Gang,Moths\nCredits,35")
    page.get_by_role("button", name="Preview it").click()
    expect(page.get_by_text("The file has “3(4)”")).to_be_visible()
    picture(page, "cell", "#f0")
    picture(page, "injury", "#f1")
    page.locator("#f0").get_by_label("S", exact=True).fill("3")
    page.get_by_label("What is “Leg Wound”?").select_option("leg_wound:left")
    page.get_by_role("button", name="Import").click()

    expect(page.locator("article.fighter")).to_have_count(5)
    assert (group.stats("Mother Ash")["s"], group["Moths"].credits) == (3, 35)
