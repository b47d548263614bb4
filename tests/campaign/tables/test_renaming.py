"""A renamed item, type, skill or territory is still the same one, under its new name."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.services import buying, equipment
from campaign.services.bargains import open_bargains_of, take_bargain
from campaign.services.fighters import edit_fighter
from campaign.services.hiring import hire_another, hire_by_type
from campaign.services.house_rules import change_list, change_tables
from tests.campaign.tables.editor import chart, rename, rename_row, url
from tests.cast import INJURIES_ONLY, again, client_for
from tests.moves import OUT, afflict, buy, correct, lands, preview, refused, stash, teach
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard
from tests.roster_pages import Importer
from tests.rulesets.bench import d6, own

LEG_WOUND, LEFT = (2, 3), 1


@pytest.fixture
def playing(new_group):
    return lambda *parts: new_group("necromunda", INJURIES_ONLY | dict.fromkeys(parts, True))


def page(group, row):
    return text_of(client_for(group.owner).get(row.get_absolute_url()))


def kit(group, name):
    return [(item.name, item.row_id) for item in group.value(name).items[1:]]


def upload(group, content, **more):
    sent = {"file": SimpleUploadedFile("tables.json", content), **more}
    return client_for(group.organiser).post(url(group, "import_tables"), sent)


def export(group, *tables):
    return client_for(group.owner).get(url(group, "export_tables"), {"table": tables}).content


def test_a_renamed_bionic_acts_whether_it_was_bought_before_or_after(playing):
    group = playing("items")
    for name in ("Tam", "Wick"):
        afflict(group, name, "leg_wound:left")
    spare = buy(group, group.ours, "Bionic leg")
    said = rename(group, "armoury", {"Bionic leg": "Augmetic leg"})
    assert said == "renamed Bionic leg to Augmetic leg"
    equipment.move(actor=group.owner, item=spare, to=group["Tam"])
    buy(group, group.ours, "augmetic leg", on="Wick")
    rename(group, "armoury", {"Augmetic leg": "Iron leg"})
    for name in ("Tam", "Wick"):
        assert (group.stats(name)["m"], kit(group, name)) == (4, [("Iron leg", "Bionic leg")])
    shown = page(group, group.ours) + text_of(
        client_for(group.owner).get(reverse("item", args=[spare.pk]))
    )
    assert ("Iron leg" in shown, "Bionic leg" in shown, "Augmetic" in shown) == (True, False, False)


def test_an_item_for_a_weapon_follows_both_renames(group):
    buy(group, group.ours, "Weapon reload (Lasgun)", 13, on="Tam")
    rename(group, "armoury", {"Weapon reload": "Spare cell", "Lasgun": "Las rifle"})
    buy(group, group.ours, "Spare cell (Las rifle)", 13, on="Tam")
    assert kit(group, "Tam") == [("Spare cell (Las rifle)", "Weapon reload (Lasgun)")] * 2


def test_a_new_row_may_take_the_name_that_a_renamed_row_had(playing):
    group = playing("items")
    buy(group, group.ours, "Lobo-chip", on="Tam")
    rename(group, "armoury", {"Lobo-chip": "Calm chip"})
    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "Lobo-chip", "cost": "1"}])
    buy(group, group.ours, "Lobo-chip", on="Wick")
    assert [kit(group, name)[0][0] for name in ("Tam", "Wick")] == ["Calm chip", "Lobo-chip"]
    assert (group.stats("Tam")["i"], group.stats("Wick")["i"]) == (1, 3)


def test_two_rows_can_swap_names_but_not_share_one(group):
    buy(group, group.ours, "Sword", on="Tam")
    with refused(group, "Lasgun is there already"):
        rename(group, "armoury", {"Sword": "Lasgun"})
    with refused(group, "no “Swrod” to rename"):
        rename(group, "armoury", {"Swrod": "Blade"})
    before = export(group, "armoury")
    rename(group, "armoury", {"Sword": "Lasgun", "Lasgun": "Sword"})
    assert kit(group, "Tam") == [("Lasgun", "Sword")]
    upload(group, before)
    assert kit(group, "Tam") == [("Sword", "Sword")]


def test_a_renamed_type_keeps_its_weapons_limits_and_free_kit(group):
    rename(group, "types", {"Heavy": "Gunner", "Leader": "Boss"})
    rename(group, "armoury", {"Knife": "Shiv"})
    gunner = hire_by_type(actor=group.owner, warband=group.ours, type_="Heavy", price=60)
    shelf = {"actor": group.owner, "warband": group.ours, "ware_id": "Heavy stubber", "price": 120}
    buying.buy_common_ware(**shelf, fighter=gunner)
    with refused(group, "only for: Gunner"):
        buying.buy_common_ware(**shelf, fighter=group["Tam"])
    copy = hire_another(actor=group.owner, like=gunner)
    assert [item.name for item in group.value(copy.name).items] == ["Shiv", "Heavy stubber"]
    with refused(group, "at most 2 of the type Gunner"):
        hire_by_type(actor=group.owner, warband=group.ours, type_="Heavy", price=60)
    assert (copy.name, "Boss ·" in page(group, group["Ash"])) == ("Gunner 2", True)


def test_who_may_carry_an_item_is_typed_and_shown_by_name(group):
    rename(group, "types", {"Juve": "Kid"})
    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "Sling", "users": "kid"}])
    rename(group, "types", {"Kid": "Runt"})
    assert group.campaign.rules.armoury.find("Sling").users == ("Juve",)
    form = client_for(group.organiser).get(url(group, "edit_list", "armoury"), {"name": "Sling"})
    assert form.context["form"].initial["users"] == "Runt"
    assert "For: Runt" in client_for(group.owner).get(url(group, "house_list", "armoury")).text


def test_a_renamed_juve_grows_up_and_a_correction_three_battles_later_undoes_it(playing):
    group = playing("experience")
    edit_fighter(actor=group.owner, fighter=group["Pip"], changes={"experience": 10})
    rename(group, "types", {"Juve": "Kid", "Ganger": "Soldier"})
    first = group.battle(Pip={"hits": 2})
    group.roll("Pip", 1)
    group.finish()
    assert "Soldier ·" in page(group, group["Pip"])
    rename(group, "types", {"Kid": "Runt"})
    for _ in range(3):
        group.battle(Pip={"benched": True})
        group.finish()
    correct(group, "Pip", {}, battle=first)
    assert (group["Pip"].experience, "Runt ·" in page(group, group["Pip"])) == (11, True)


def test_a_rename_in_mid_battle_and_a_correction_three_battles_later(playing):
    group = playing("items")
    afflict(group, "Tam", "leg_wound:left")
    buy(group, group.ours, "Bionic leg", on="Tam")
    first = group.battle(Tam=OUT)
    wizard = Wizard(group).play(*LEG_WOUND)
    rename(group, "armoury", {"Bionic leg": "Augmetic leg"})
    wizard.play(LEFT)
    assert (kit(group, "Tam"), group.conditions("Tam")) == ([], ["leg_wound:left"])
    for _ in range(3):
        group.battle()
        group.finish()
    told = str(preview(correct, group, "Tam", {}, battle=first, seen=""))
    assert ("Augmetic leg" in told, "loses Bionic" in told) == (True, False)
    correct(group, "Tam", {}, battle=first)
    assert (kit(group, "Tam"), group.stats("Tam")["m"]) == ([("Augmetic leg", "Bionic leg")], 4)


def test_rare_trade_offers_a_renamed_item_and_the_offer_follows_another_rename(playing):
    group = playing("trade")
    rename(group, "armoury", {"Bionic eye": "Glass eye", "Grapnel": "Hook"})
    assert chart(group, "rare_trade")["46"].name == "Hook"
    group.battle()
    assert "On offer: Glass eye, for 56" in Wizard(group).play(1, 3, 5, 4, 2, 2, 2).text
    [offer] = open_bargains_of(group.ours)
    rename(group, "armoury", {"Glass eye": "Lens"})
    assert open_bargains_of(group["Rats"])[0].bargain.name == "Lens"
    item = take_bargain(actor=group.owner, warband=group.ours, offer=offer.id)
    assert (item.row_id, item.cost, stash(group, "Rats")) == ("Bionic eye", 50, ["Lens"])


def test_a_groups_own_row_of_rare_trade_follows_its_item(playing):
    group = playing("trade")
    rename(group, "armoury", {"Sword": "Blade"})
    change_tables(actor=group.organiser, tables={"rare_trade": d6(own(1, 6, "Blade"))})
    rename(group, "armoury", {"Blade": "Sabre"})
    group.battle()
    Wizard(group).play(1, 1)
    [offered] = open_bargains_of(group.ours)
    assert (offered.bargain.name, offered.bargain.price) == ("Sabre", 10)


@pytest.mark.parametrize("gained", ["Chem Pit", "Acid Pool"], ids=["before", "after"])
def test_a_renamed_territory_keeps_its_income_and_its_hazard(playing, gained):
    group = playing("income", "territories")
    held = lands(group, gained) if gained == "Chem Pit" else []
    rename_row(group, "territories", "Chem Pit", "Acid Pool")
    held = held or lands(group, gained)
    rename_row(group, "territories", "Acid Pool", "The Vat")
    group.battle()
    assert "0 from The Vat" in Wizard(group).play("Wick", 6, 6).text
    assert (group.conditions("Wick"), str(again(held[0]))) == (["horrible_scars"], "The Vat")
    assert "causes Fear for life" in page(group, group.ours)


def test_a_renamed_hoard_is_used_up_into_renamed_ruins(playing):
    group = playing("income", "territories")
    rename_row(group, "territories", "Archeotech Hoard", "Vault")
    rename_row(group, "territories", "Old Ruins", "Rubble")
    lands(group, "Vault")
    group.battle()
    assert "Vault becomes Rubble" in Wizard(group).play("3D6x10", 1, 1, 2).text
    assert [(land.name, land.row_id) for land in group.value("Rats").territories] == [
        ("Rubble", "Old Ruins")
    ]


def test_a_new_result_is_another_territory_even_under_a_name_that_one_had(group):
    lands(group, "Chem Pit", "Slag")
    rename_row(group, "territories", "Chem Pit", "Acid Pool")
    rename_row(group, "territories", "Slag", "Chem Pit", result="")
    lands(group, "Chem Pit")
    held = group.value("Rats").territories
    assert [land.name for land in held] == ["Acid Pool", "Slag", "Chem Pit"]
    assert len({land.row_id for land in held}) == 3


def test_a_renamed_skill_acts_and_opens_its_weapons(playing):
    group = playing("skills")
    teach(group, "Wick", "Medic")
    rename_row(group, "skills_techno", "Medic", "Sawbones")
    rename_row(group, "skills_techno", "Specialist", "Expert")
    teach(group, "Tam", "expert")
    shelf = {"actor": group.owner, "warband": group.ours, "ware_id": "Flamer", "price": 40}
    buying.buy_common_ware(**shelf, fighter=group["Tam"])
    assert "Sawbones" in page(group, group.ours)
    group.battle(Tam=OUT)
    assert Wizard(group).play(2, 2).question.purpose == "Does a Sawbones treat Tam?"


@pytest.mark.parametrize(("more", "skill"), [("", "Sawbones"), ("New rules. ", "Medic")])
def test_a_line_renames_a_skill_only_if_its_text_stays(playing, more, skill):
    group = playing("skills")
    teach(group, "Wick", "Medic")
    client, fill = client_for(group.organiser), url(group, "fill_table", "skills_techno")
    typed = client.get(fill).context["form"].initial
    typed["lines"] = typed["lines"].replace("Medic: ", f"Sawbones: {more}")
    shown = client.post(fill, typed)
    assert ("Medic → Sawbones" in text_of(shown)) == (not more)
    saved = client.post(fill, {**typed, "previewed": shown.context["refusal"].previewed})
    assert (saved.status_code, group.value("Wick").conditions[0].about) == (302, skill)


def test_a_renamed_implant_is_still_an_implant(grimdark):
    ware = grimdark.campaign.rules.armoury.wares[0]
    kind = grimdark.campaign.game.anatomy.kind_of(ware.item())
    rename(grimdark, "armoury", {ware.name: "Relic"})
    assert kind
    assert buy(grimdark, grimdark.ours, "Relic").kind == kind


def rename_one_of_each(group):
    rename(group, "armoury", {"Bionic leg": "Augmetic leg"})
    rename(group, "types", {"Juve": "Kid"})
    rename_row(group, "territories", "Chem Pit", "Acid Pool")
    rename_row(group, "skills_techno", "Medic", "Sawbones")


def own_one_of_each(group):
    afflict(group, "Pip", "leg_wound:left")
    buy(group, group.ours, "Bionic leg", 80, on="Pip")
    teach(group, "Pip", "Medic")
    lands(group, "Chem Pit")


def owned(group, warband):
    gang = group.value(warband)
    pip = gang.fighters[-1]
    skill, things = pip.conditions[-1], (pip.items[-1], *gang.territories)
    return pip.type, (skill.about, skill.about_id), *((one.name, one.row_id) for one in things)


AS_RENAMED = (
    "Juve",
    ("Sawbones", "Medic"),
    ("Augmetic leg", "Bionic leg"),
    ("Acid Pool", "Chem Pit"),
)


@pytest.mark.parametrize("exported", ["before", "after"])
def test_a_roster_from_either_side_of_a_rename_is_read_back(group, exported):
    own_one_of_each(group)
    founder = Importer(group.owner, group.ours)
    founder.url = reverse("import_warband", args=[group.campaign_id])
    download = reverse("download_warband", args=[group.ours.pk, "csv"])
    files = {"before": founder.client.get(download).content}
    rename_one_of_each(group)
    files["after"] = founder.client.get(download).content
    assert all(name in files["after"] for name in (b"Kid", b"Sawbones", b"Augmetic", b"Acid Pool"))
    founder.confirm(founder.upload(files[exported]), name="Copy")
    assert owned(group, "Copy") == owned(group, "Rats") == AS_RENAMED


def test_a_file_of_tables_carries_renames_to_another_campaign(new_group):
    ours, theirs = new_group("necromunda"), new_group("necromunda")
    rename_one_of_each(ours)
    own_one_of_each(theirs)
    upload(theirs, file := export(ours))
    assert (owned(theirs, "Rats"), export(theirs)) == (AS_RENAMED, file)


def test_a_file_without_ids_keeps_those_of_the_rows_that_it_names(group):
    own_one_of_each(group)
    rename_one_of_each(group)
    file = json.loads(export(group))
    for table in file["tables"].values():
        for row in table["rows"]:
            row.pop("id", None)
    assert upload(group, json.dumps(file).encode()).status_code == 302
    assert owned(group, "Rats") == AS_RENAMED


@pytest.mark.parametrize("table", ["armoury", "types", "territories"])
def test_a_file_that_gives_two_rows_one_id_is_refused(group, table):
    rows = [{"name": name, "id": "Same"} for name in ("One", "Two")]
    spans = [{"from": 1, "to": 3, **rows[0]}, {"from": 4, "to": 6, **rows[1]}]
    data = {"dice": "D6", "rows": spans} if table == "territories" else {"rows": rows}
    with refused(group, "One and Two have the same id"):
        change_tables(actor=group.organiser, tables={table: data})


def test_a_paste_renames_after_a_preview(group):
    client, paste = client_for(group.organiser), url(group, "paste_list", "types")
    rows = {"rows": "Name,New name,Cost\nJuve,Kid,20\nHeavy,,65"}
    shown = client.post(paste, rows)
    assert "Juve → Kid" in text_of(shown)
    client.post(paste, {**rows, "seen": shown.context["preview"].seen})
    types = group.campaign.rules.types
    assert [(types[id_].name, types[id_].cost) for id_ in ("Juve", "Heavy")] == [
        ("Kid", 20),
        ("Heavy", 65),
    ]


def test_every_way_of_removing_a_type_in_use_asks_first(group):
    client, warning = client_for(group.organiser), "types that fighters have: Brute (1)"
    shipped = export(group, "types")
    change_list(actor=group.organiser, list_id="types", rows=[{"name": "Brute"}, {"name": "Spare"}])
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"type": "Brute"})
    edit = url(group, "edit_list", "types")
    keep = "Name,Cost\nLeader,120\nGanger,50\nJuve,25"
    for asked in (
        client.post(f"{edit}?name=Brute", {"remove": ""}),
        client.post(url(group, "reset_list", "types")),
        client.post(url(group, "paste_list", "types"), {"rows": keep, "afresh": "on"}),
        upload(group, shipped),
    ):
        assert warning in text_of(asked)
    assert "Brute" in group.campaign.rules.types
    client.post(f"{edit}?name=Spare", {"remove": ""})
    client.post(f"{edit}?name=Brute", {"remove": "", "even_in_use": "on"})
    assert not {"Brute", "Spare"} & group.campaign.rules.types.keys()
