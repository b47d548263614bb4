"""An organiser's own armoury and types."""

from dataclasses import replace

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.forms.tables import list_data as table_of
from campaign.services.fighters import name_condition
from campaign.services.house_rules import change_list, change_tables
from rulesets import RULESETS
from rulesets.core.house_rules import HouseRules
from rulesets.house import list_data
from tests.cast import client_for
from tests.forms import confirmed, says
from tests.moves import OUT, afflict, buy, due, enlist, last, waiting
from tests.page_text import text_of, visit
from tests.roster_pages import Page

CLEAN = "Name,Category,Price,Who may carry it\nSump hook,melee,12,ganger\nLasgun,basic,30,\n"


def send(group, page, list_id, query="", **data):
    link = reverse(page, args=[group.campaign_id, list_id]) + query
    client = client_for(group.organiser)
    return confirmed(client, link, {**Page(client.get(link)).fields, **data})


def ware(group, name):
    return group.campaign.rules.armoury.find(name)


@pytest.mark.parametrize("game", RULESETS.values())
@pytest.mark.parametrize("list_id", list_data.LISTS)
def test_a_shipped_list_reads_back_as_it_was_written(game, list_id):
    rows = list_data.rows_of(HouseRules(game), list_id)
    read = list_data.read_list(game, list_id, {"rows": rows})

    assert getattr(read, "wares", read) == (
        game.armoury.wares if list_id == "armoury" else game.types
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        "Our armoury,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("Name,Category,Price,Who may carry it", "ITEM, type , cost,Users").replace(
            "Lasgun", "LASGUN"
        ),
    ],
)
def test_pasted_rows_add_and_change_and_leave_the_rest(group, text):
    owned = buy(group, group.ours, "Lasgun", 25, on="Tam")
    saved = send(group, "paste_list", "armoury", rows=text)

    hook, lasgun = ware(group, "sump hook"), ware(group, "Lasgun")
    assert (hook.category, hook.price.fixed, hook.users) == ("melee", 12, ("ganger",))
    assert (lasgun.name, lasgun.price.fixed, lasgun.users, lasgun.modes[0].ammo) == (
        "Lasgun",
        30,
        (),
        "2+",
    )
    assert group["Tam"].items.get(pk=owned.pk).cost == 25
    assert "added Sump hook; changed Lasgun" in str(*get_messages(saved.wsgi_request))
    assert "Armoury: added Sump hook; changed Lasgun" in waiting(group.rival, "notice")[0]


@pytest.mark.parametrize(
    ("list_id", "text", "message"),
    [
        ("armoury", "Sump hook,12", "Start with a row of headings"),
        ("armoury", "Name,Price,Weight\nHook,1,2", "no column “Weight”"),
        ("armoury", "Name,Price\nHook,1,50", "Row 2 has a cell that is under no heading"),
        ("armoury", "Name,Price\nHook,lots", "Hook: “lots” is not a price"),
        ("armoury", "Name,Price\nHook,1\nhook,2", "hook is there twice"),
        ("armoury", "Name,Prise\nHook,1", "no column “Prise”"),
        ("armoury", "Name,Users\nHook,gangr", "Hook: “gangr” is not a type or a skill"),
        ("armoury", "Name,Price\n,5", "Give each row a name"),
        ("armoury", "Name,Modifiers\nHook,Charm+1", "not a modifier"),
        ("armoury", "Name,Price\n" + "".join(f"No. {n},1\n" for n in range(500)), "at most 500"),
        ("armoury", "Name,Ammo\nPlasma gun,5+", "Plasma gun has modes (low, maximum)"),
        ("types", "Name,T\nOgre,0", "Ogre: “0” is not a whole number from 1"),
        ("types", "Name,Fee,Leads\nOgre,5,yes", "never leads"),
    ],
)
def test_bad_rows_are_named_and_change_nothing(group, list_id, text, message):
    head = group.campaign.head
    page = send(group, "paste_list", list_id, rows=text)

    assert (page.status_code, group.campaign.head) == (422, head)
    assert message in says(page)


def test_a_row_is_edited_renamed_and_removed_and_modes_share_a_price(group):
    send(group, "edit_list", "armoury", "?name=Plasma+gun&mode=maximum", cost="80", strength="8")
    assert (
        ware(group, "Plasma gun").price.fixed,
        [mode.strength for mode in ware(group, "Plasma gun").modes],
    ) == (80, ["5", "8"])

    assert "there already" in says(send(group, "edit_list", "armoury", "?name=Sword", name="Knife"))
    send(group, "edit_list", "armoury", "?name=Sword", name="Sabre")
    send(group, "edit_list", "armoury", "?name=Knife", remove="")
    names = [listed.name for listed in group.campaign.rules.armoury.wares]
    assert [name in names for name in ("Sword", "Sabre", "Knife")] == [False, True, False]

    send(group, "reset_list", "armoury")
    assert group.campaign.rules_version.tables == {}


def test_the_lists_travel_with_the_house_tables(group, new_group):
    send(group, "paste_list", "armoury", rows=CLEAN, afresh="on")
    change_list(actor=group.organiser, list_id="types", rows=[{"name": "Juve", "cost": "20"}])
    file = visit(group.rival, "export_tables", group.campaign_id).content
    other = new_group("necromunda")

    link = reverse("import_tables", args=[other.campaign_id])
    client_for(other.organiser).post(link, {"file": SimpleUploadedFile("t.json", file)})

    rules = other.campaign.rules
    assert ([listed.name for listed in rules.armoury.wares], rules.types["Juve"].cost) == (
        ["Sump hook", "Lasgun"],
        20,
    )


def test_a_groups_own_type_plays_by_the_list_of_its_battle(group, importer):
    rows = "Name,M,WS,BS,S,T,W,I,A,Ld,Cost,Works,Equips as\nScavvy,4,2,2,3,3,1,2,1,5,25,yes,Ganger"
    send(group, "paste_list", "types", rows=rows)
    importer.enter("Name,Type,Equipment\nGrub,scavvy,Lasgun (25)\nGrot,Scavvy,")
    assert (group.stats("Grub")["ld"], last(group, "hire").data.flags) == (5, [])
    group.battle(importer.warband, group.theirs, Grot=OUT)

    send(group, "edit_list", "types", "?name=Scavvy", remove="")
    group.roll("Grot", 4, 4)
    group.finish(importer.warband)

    assert group["Grub"].experience > 0
    assert importer.warband.steps.get(rule="income").start.facts["workers"] == 1
    assert "Scavvy" in text_of(visit(group.owner, "edit_fighter", group["Grub"].pk))


def test_pendragon_shows_no_armoury_until_it_has_one(pendragon):
    def pages():
        rules = text_of(visit(pendragon.owner, "rules", pendragon.campaign_id))
        return "Armoury" in rules, visit(pendragon.owner, "buy", pendragon.ours.pk).status_code

    assert pages() == (False, 302)
    send(pendragon, "paste_list", "armoury", rows="Name,Price\nCharger,8")
    assert pages() == (True, 200)


def test_a_knight_of_a_groups_own_type_is_treated_like_any_other(pendragon):
    send(
        pendragon,
        "paste_list",
        "types",
        rows="Name,CON,First Aid,Chirurgery,Squire\nSergeant,12,8,0,0",
    )
    enlist(pendragon, pendragon.ours, "Hodge", type_="Sergeant")
    pendragon.battle(Hodge={"level": "wounded"})

    assert due(pendragon, pendragon.side(pendragon.ours)) == ["Hodge: First aid"]
    pendragon.finish()
    assert "Hodge" in text_of(visit(pendragon.owner, "warband", pendragon.ours.pk))


def test_a_weapons_second_row_need_not_repeat_its_price(group):
    rows = "Name,Mode,Category,Price,Users,S\nZap gun,low,heavy,90,heavy,4\nZap gun,high,,,,6"
    send(group, "paste_list", "armoury", rows=rows)

    gun = ware(group, "Zap gun")
    assert (gun.category, gun.price.fixed, gun.users, len(gun.modes)) == (
        "heavy",
        90,
        ("heavy",),
        2,
    )


def test_a_type_in_use_cannot_gain_a_fee(group):
    assert "Pip is a Juve" in says(send(group, "paste_list", "types", rows="Name,Fee\nJuve,5"))


def test_a_paste_is_shown_before_it_is_saved_and_again_if_it_would_now_do_otherwise(group):
    client, head = client_for(group.organiser), group.campaign.head
    link = reverse("paste_list", args=[group.campaign_id, "armoury"])
    shown = client.post(link, {"rows": CLEAN})

    assert group.campaign.head == head
    for words in ("To be added: 1", "Sump hook", "To be changed: 1", "Price: 25 → 30", "→ empty"):
        assert words in text_of(shown)

    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "Lasgun", "cost": "27"}])
    shown = client.post(link, Page(shown).fields)
    assert "Price: 27 → 30" in text_of(shown)
    assert not ware(group, "Sump hook")

    client.post(link, Page(shown).fields)
    assert ware(group, "Lasgun").price.fixed == 30


def test_removing_everything_else_leaves_the_other_columns_of_the_rows_that_stay(group):
    lasgun, plasma, pistol = (
        ware(group, name) for name in ("Lasgun", "Plasma gun", "Plasma pistol")
    )
    rows = "Name,Mode,Price\nLasgun,,25\nPlasma gun,,70\nPlasma pistol,maximum,25"

    send(group, "paste_list", "armoury", rows=rows, afresh="on")

    assert set(group.campaign.rules.armoury.wares) == {
        lasgun,
        plasma,
        replace(pistol, modes=pistol.modes[1:]),
    }


def test_a_profile_with_no_mode_is_for_the_only_one_that_there_is(group):
    send(group, "paste_list", "armoury", rows="Name,Mode,S\nZap gun,low,4")
    send(group, "paste_list", "armoury", rows="Name,S\nZap gun,5")

    assert [(mode.mode, mode.strength) for mode in ware(group, "Zap gun").modes] == [("low", "5")]


@pytest.mark.parametrize(("one", "other"), [("ปืน", "ปีน"), ("ไม้", "ไม่"), ("काला", "किला")])
def test_names_that_differ_in_a_vowel_or_a_tone_are_two_rows(group, one, other):
    for list_id in list_data.LISTS:
        send(group, "paste_list", list_id, rows=f"Name,Price\n{one},1\n{other},2")

    assert [ware(group, name).price.fixed for name in (one, other)] == [1, 2]
    assert [group.campaign.rules.types[name].cost for name in (one, other)] == [1, 2]


def test_a_house_skill_can_say_who_may_carry_an_item(group):
    change_tables(actor=group.organiser, tables={"skills_techno": table_of(["Sapper"])})
    afflict(group, "Tam", "skill")
    name_condition(actor=group.owner, condition=group["Tam"].conditions.get(), name="Diver")

    send(group, "paste_list", "armoury", rows="Name,Users\nMine,sapper\nHarpoon,Diver")

    assert [ware(group, name).users for name in ("Mine", "Harpoon")] == [("sapper",), ("Diver",)]
