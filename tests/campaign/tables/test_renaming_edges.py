"""Renames that clash, that come twice, or that reach a row through something else."""

import pytest
from django.urls import reverse

from campaign.services.fighters import edit_fighter
from campaign.services.house_rules import add_table, change_list, change_tables
from campaign.services.warbands import found_warband
from rosters.matching import Matcher
from rulesets.house import list_data
from tests.campaign.tables.editor import Editor, chart, rename, rename_row, url
from tests.cast import INJURIES_ONLY, client_for
from tests.moves import buy, lands, on_offer, refused, stash, teach
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard
from tests.rulesets.bench import d6, own

ROLL_ON_MORE = d6(own(1, 6, "Something else", {"do": "table", "table": "More"}))


@pytest.fixture
def playing(new_group):
    return lambda *parts: new_group("necromunda", INJURIES_ONLY | dict.fromkeys(parts, True))


def shown(group, address):
    return text_of(client_for(group.owner).get(address))


@pytest.mark.parametrize(
    ("list_id", "old", "new", "why"),
    [
        ("types", "Heavy", "Specialist", "both a type and a skill"),
        ("types", "Heavy", "Gunner, heavy", "comma or a semicolon"),
        ("types", "Heavy", "Stash", "its own meaning"),
        ("armoury", "Knife", "Knife; rusty", "semicolon"),
    ],
)
def test_a_row_cannot_take_a_name_that_would_be_misread(group, list_id, old, new, why):
    with refused(group, why):
        rename(group, list_id, {old: new})


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Dodge", "Two different skills"),
        ("Gunner", "both a type and a skill"),
        ("Heavy", "both a type and a skill"),
        ("Cut; stitch", "comma or a semicolon"),
    ],
)
def test_a_skill_cannot_take_a_name_that_would_be_misread(group, name, why):
    rename(group, "types", {"Heavy": "Gunner"})
    table = d6({**own(1, 6, name), "id": "Medic"})
    with refused(group, why):
        change_tables(actor=group.organiser, tables={"skills_techno": table})


def test_a_stored_name_with_a_comma_stops_no_other_change(group, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(list_data, "unclear_names", lambda rules: [], raising=False)
        change_list(actor=group.organiser, list_id="types", rows=[{"name": "Brute, big"}])
    assert rename(group, "types", {"Juve": "Kid"}) == "renamed Juve to Kid"


@pytest.mark.parametrize("last_name", ["Acid Pool", "The Vat"])
def test_a_territory_on_an_added_table_follows_its_renames(playing, last_name):
    group = playing("income", "territories")
    pit = {**own(1, 1, "Acid Pool", {"do": "credits", "amount": "3D6"}), "id": "Chem Pit"}
    change_tables(actor=group.organiser, tables={"territories": d6(pit, own(2, 6, "Slag"))})
    more = add_table(actor=group.organiser, title="More", data=d6(own(1, 6, "Acid Pool")))
    table = d6(pit, {**ROLL_ON_MORE["rows"][0], "from": 2})
    change_tables(actor=group.organiser, tables={"territories": table})
    rename_row(group, "territories", "Acid Pool", last_name)
    gang = found_warband(actor=group.owner, name="Newts", founding=True)
    Wizard(group, gang, between=True).at("territories").play(*[2, 1] * 5)
    held = {(land.name, land.row_id, land.income) for land in group.value("Newts").territories}
    [listed] = chart(group, more).values()
    assert (held, listed.name) == ({(last_name, "Chem Pit", "3D6")}, last_name)


@pytest.mark.parametrize("written", ["before it is called", "after it is called"])
def test_an_item_on_an_added_table_follows_a_second_rename(playing, written):
    group, blade = playing("trade"), d6(own(1, 6, "Blade"))
    rename(group, "armoury", {"Sword": "Blade"})
    first = blade if written == "before it is called" else d6(own(1, 6, "Club"))
    more = add_table(actor=group.organiser, title="More", data=first)
    change_tables(actor=group.organiser, tables={"rare_trade": ROLL_ON_MORE})
    if first != blade:
        change_tables(actor=group.organiser, tables={more: {**blade, "title": "More"}})
    rename(group, "armoury", {"Blade": "Sabre"})
    assert Editor(group, more).send(save=1).status_code == 302
    rename(group, "armoury", {"Sabre": "Cutlass"})
    group.battle()
    assert "On offer: Cutlass, for 10" in Wizard(group).play(1, 1, 1).text


def test_an_added_table_that_names_no_items_keeps_its_words(group):
    omens = add_table(actor=group.organiser, title="Omens", data=d6(own(1, 6, "Sword")))
    rename(group, "armoury", {"Sword": "Blade"})
    assert [result.name for result in chart(group, omens).values()] == ["Sword"]


def test_a_paste_can_refer_to_a_name_that_it_gives(group):
    rows = [{"name": "Heavy", "new_name": "Gunner"}, {"name": "Brute", "equips_as": "Gunner"}]
    change_list(actor=group.organiser, list_id="types", rows=rows)
    assert group.campaign.rules.types["Brute"].equips_as == "Heavy"


def test_a_loose_spelling_of_a_first_name_is_matched(group):
    rename(group, "armoury", {"Flak armour": "Flak vest"})
    assert Matcher(group.campaign.rules.armoury).listed("Flak Armor").name == "Flak vest"


def buy_extra(group, ware, **typed):
    address = f"{reverse('buy_other', args=[group.ours.pk])}?ware={ware}"
    return client_for(group.owner).post(address, {"price": 13, "reason": "A test", **typed})


def test_an_extra_for_a_weapon_may_have_brackets_in_its_name(group):
    rename(group, "armoury", {"Weapon reload": "Reload (spare)", "Lasgun": "Lasgun (old)"})
    buy_extra(group, "Weapon reload", name="Reload (spare)", weapon="Lasgun (old)")
    [item] = group.value("Rats").stash
    assert (item.name, item.row_id, item.cost) == (
        "Reload (spare) (Lasgun (old))",
        "Weapon reload (Lasgun)",
        13,
    )


def test_buying_from_a_page_that_is_older_than_a_rename_is_refused(group):
    rename(group, "armoury", {"Sword": "Sabre"})
    page = buy_extra(group, "Sword", name="Blade")
    assert ("pick it again" in text_of(page), stash(group, "Rats")) == (True, [])


def test_a_rename_gives_no_second_attempt_at_surgery(grimdark):
    change_list(actor=grimdark.organiser, list_id="armoury", rows=[{"name": "Iron eye"}])
    buy(grimdark, grimdark.ours, "Iron eye", kind="other")
    wizard = Wizard(grimdark, between=True).at("surgery", "Tam", "other:Iron eye").play("Ash")
    wizard.play(*wizard.question.sides)
    offered = len(on_offer(grimdark, grimdark.ours))
    rename(grimdark, "armoury", {"Iron eye": "Glass eye"})
    assert stash(grimdark, "Rats") == ["Glass eye"]
    assert len(on_offer(grimdark, grimdark.ours)) == offered


@pytest.mark.parametrize(
    ("table", "old", "text"),
    [("territories", "Chem Pit", "Pays 2D6. On a 12"), ("skills_techno", "Medic", "One serious")],
)
def test_a_renamed_row_keeps_its_text(playing, table, old, text):
    group = playing("skills")
    rename_row(group, table, old, "Other")
    assert f"Other Changed {text}" in shown(group, url(group, "house_table", table))


def test_lines_rename_again_and_again(playing):
    group = playing("skills")
    teach(group, "Wick", "Medic", "Fixer")
    client, fill = client_for(group.organiser), url(group, "fill_table", "skills_techno")
    for old, new in (("Medic", "Sawbones"), ("Fixer", "Medic"), ("Sawbones", "Doc")):
        typed = client.get(fill).context["form"].initial
        typed["lines"] = typed["lines"].replace(f"{old}:", f"{new}:")
        preview = client.post(fill, typed)
        assert (f"{old} → {new}" in text_of(preview), text_of(preview).count("→")) == (True, 1)
        client.post(fill, {**typed, "previewed": preview.context["refusal"].previewed})
    assert [skill.about for skill in group.value("Wick").conditions] == ["Doc", "Medic"]


def test_a_career_tells_a_skill_by_its_new_name(playing):
    group = playing("advances", "experience", "skills")
    group.battle(Pip={"hits": 2})
    wizard = Wizard(group).at("experience", "Pip").play(1).at("advances", "Pip")
    wizard.play(1, 1, "Techno skills", 4, 3, 3, 1)
    rename_row(group, "skills_techno", "Medic", "Sawbones")
    assert "learns Sawbones" in shown(group, group["Pip"].get_absolute_url())


def test_the_rolls_of_territories_use_new_names(playing):
    group = playing("income", "territories")
    rename(group, "types", {"Juve": "Kid"})
    rename_row(group, "territories", "Old Ruins", "Rubble")
    rename_row(group, "territories", "Settlement", "Village")
    _, village = lands(group, "Archeotech Hoard", "Village")
    group.battle()
    wizard = Wizard(group).at("settlement", mark=village.key)
    roll = wizard.question
    assert (roll.purpose, roll.read([6]).label) == ("Village", "A kid offers to join")
    assert "It becomes Rubble" in wizard.at("income").text


def test_a_removed_type_that_reused_a_first_name_is_shown_by_it(group):
    rename(group, "types", {"Juve": "Kid"})
    change_list(actor=group.organiser, list_id="types", rows=[{"name": "Juve"}])
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"type": "Juve row 2"})
    change_list(actor=group.organiser, list_id="types", without="juve.", even_in_use=True)
    page = shown(group, group["Tam"].get_absolute_url())
    assert ("Juve ·" in page, "row 2" in page) == (True, False)


def test_built_in_reminders_and_small_tables_have_todays_names(new_group):
    group = new_group("necromunda")
    rename(group, "types", {"Juve": "Kid"})
    rename(group, "armoury", {"Mung vase": "Ming pot", "Concealed blade": "Shiv"})
    rename_row(group, "skills_techno", "Inventor", "Tinker")
    rename_row(group, "territories", "Old Ruins", "Rubble")
    rename_row(group, "territories", "Settlement", "Shanty")

    page = shown(group, url(group, "rules"))

    titles = (f"{title} (D6)" for title in ("Selling a Ming pot", "Shiv", "Tinker", "Shanty"))
    texts = ("a free kid", "leaves Rubble", "A kid offers", "Only for a kid or a", "Cawdor kid")
    assert [words for words in (*titles, *texts) if words not in page] == []
    assert "Roll Result Odds" in page
    shanty = group.campaign.game.territories.get(group.campaign.rules, "Settlement")
    assert "a free kid" in shanty.reminder
