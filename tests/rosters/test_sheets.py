import unicodedata

import pytest

import rosters
from rosters import Equipment
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Fighter
from tests.rosters.files import (
    CSV,
    GRIMDARK,
    NECROMUNDA,
    PENDRAGON,
    ROWS,
    as_book,
    as_csv,
    read,
    saved,
    tampered,
)

SPELLED_OUT = [
    "Fighter Name",
    "Role",
    "Movement",
    "Weapon Skill",
    "Ballistic Skill",
    "Strength",
    "Toughness",
    "Wounds",
    "Initiative",
    "Attacks",
    "Leadership",
    "Exp",
    "Cost (credits)",
    "Weapons & Equipment",
    "Serious Injuries",
]
SUMMARY = [["Sump Rats"], [], ["Player", "Ann", "Games", "3"], *[["Rating", "735"]] * 7]
TOTALS = ["Total", *[""] * 10, "195", "305"]


@pytest.fixture(scope="module")
def gang():
    return read(CSV)


def test_a_clean_sheet_is_read_in_full(gang):
    ash, tam, renee, _wick, spoons = gang.fighters
    assert (ash.name, ash.type, ash.experience, ash.cost) == ("Mother Ash", "Leader", 74, 120)
    assert tam.stats == {"m": 3, "ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7}
    assert renee.equipment == (Equipment("Lasgun", 25), Equipment("Knife"))
    assert [condition.name for condition in renee.conditions] == [
        "chest_wound",
        "blinded_eye:right",
    ]
    assert spoons.experience == 0
    assert gang.warnings == ()


def test_listed_injuries_do_not_lower_a_characteristic_twice(gang):
    renee = gang.fighters[2]
    base = NECROMUNDA.base_for(Fighter(conditions=renee.conditions), renee.stats)
    profile = NECROMUNDA.profile(Fighter(base=base, conditions=renee.conditions))
    assert (base["bs"], base["t"], profile["bs"], profile["t"]) == (3, 3, 2, 2)


LAYOUTS = {
    "plain": ROWS,
    "summary above": SUMMARY + ROWS,
    "empty rows": [row for cells in ROWS for row in (cells, [], [""] * 15)],
    "totals": [*ROWS, TOTALS],
    "spelled out": [SPELLED_OUT, *ROWS[1:]],
    "upper case": [[cell.upper() for cell in ROWS[0]], *ROWS[1:]],
    "reversed": [row[::-1] for row in ROWS],
    "margin": [["", *row] for row in ROWS],
    "padded": [[f" {cell}\xa0" for cell in row] for row in ROWS],
    "header again": ROWS[:3] + ROWS[:1] + ROWS[3:],
    "header on two rows": [
        [*ROWS[0][:2], "Profile", *[""] * 8, *ROWS[0][11:]],
        ["", "", *ROWS[0][2:11]],
        *ROWS[1:],
    ],
    "item on the next row": [
        ROWS[0],
        [*ROWS[1][:13], "Boltgun (35)", ROWS[1][14]],
        [*[""] * 13, "Chainsword (25)"],
        *ROWS[2:],
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx", "pasted"])
def test_every_layout_in_every_form_gives_the_same_gang(gang, layout, form):
    rows = LAYOUTS[layout]
    if form == "pasted":
        assert rosters.read_pasted(as_csv(rows, "\t"), NECROMUNDA) == gang
    else:
        assert read(saved(as_book(rows)) if form == "xlsx" else as_csv(rows, form)) == gang


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(gang, encoding, line_end):
    assert read(CSV.replace("\n", line_end).encode(encoding)) == gang


@pytest.mark.parametrize("name", ["Zoë", "Ægir Þór", "Łukasz", "Иван", "武", "O’Neil", "Ñ 💀"])
def test_utf8_without_a_mark_keeps_its_letters(name):
    assert read(CSV.replace("Renée Slag", name)).fighters[2].name == name


@pytest.mark.parametrize("name", ["вцдеж", "хбнею", "曉雜檩懈", "é coding=cp1252"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_tiny_utf8_file_keeps_its_letters_however_unlikely(encoding, name):
    assert read(f"Name,XP\n{name},1".encode(encoding)).fighters[0].name == name


def test_decomposed_accents_are_composed(gang):
    assert read(unicodedata.normalize("NFD", CSV)) == gang


def test_a_type_in_full_width_letters_is_understood():
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Ganger")
    assert read(f"Name,Type\nWick,{wide}").fighters[0].type == "Ganger"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((text, 4) for text in ('4"', "4”", "4+", "4.0", "4,00", "04", "4E+00", "4 cr")),
        *((text, 1200) for text in ("1,200", "1.200", "1 200")),
        *((text, None) for text in ("", "-", "–", "n/a")),
    ],
)
def test_numbers(written, value):
    rows = [["Name", "Type", "Cost"], ["Wick", "Juve", written]]
    assert read(as_csv(rows)).fighters[0].cost == value


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('Wick,Juve,4,"Knife\nTam,Juve,4,', "Row 3: A quotation mark is never closed"),
        ("", "no fighters under the header in row 1"),
    ],
)
def test_a_doubtful_row_is_refused_by_its_number(row, message):
    with pytest.raises(RuleError, match=message):
        read(f"Name,Type,M,Equipment\n\n{row}")


@pytest.mark.parametrize(
    ("written", "known"),
    [("juves", "Juve"), ("Gang Leader", "Leader"), ("Heavy Ganger", None), ("Wyrd", None)],
)
def test_the_type_is_the_rulesets_or_none(written, known):
    (fighter,) = read(f"Name,Type\nWick,{written}").fighters
    assert (fighter.type, fighter.type_as_written) == (known, written)


def test_equipment_keeps_brackets_that_are_not_a_price():
    cell = 'Grenades (frag, krak) (30 credits); 12" blade\nRope (12"), Mesh armour (5+), -'
    assert read(as_csv([["Name", "Gear"], ["Wick", cell]])).fighters[0].equipment == (
        Equipment("Grenades (frag, krak)", 30),
        Equipment('12" blade'),
        Equipment('Rope (12")'),
        Equipment("Mesh armour (5+)"),
    )


def test_whatever_is_passed_over_is_reported(gang):
    rows = [[*ROWS[0], "Notes"], ["Veterans"], [*ROWS[1], "Owes me"], *ROWS[2:], ["Games", "35"]]
    roster = read(as_csv(rows))
    assert roster.fighters == gang.fighters
    assert roster.warnings == (
        "Row 2 was left out, as it is not a fighter: “Veterans”.",
        "Column P (“Notes”) was not read.",
        "Row 8 was left out, as it is not a fighter: “Games, 35”.",
    )


def test_traits_are_read_from_their_columns():
    text = (
        "Knight,Type,CON,Notable healer,Passion\nBors,notable knight,15,Yes,16\nKay,Knight,14,no,"
    )
    bors, kay = read(text, PENDRAGON).fighters
    assert (bors.type, bors.traits) == ("Notable knight", {"notable_healer": True, "passion": 16})
    assert kay.traits == {}


def test_a_characteristic_that_the_sheet_lacks_is_none():
    stats = read("Name,Tough,Luck\nYorl,4,", GRIMDARK).fighters[0].stats
    assert stats == {**dict.fromkeys(GRIMDARK.stats), "toughness": 4}


def test_the_roster_is_found_among_other_tabs(gang):
    book = as_book(ROWS)
    prices = book.create_sheet("Prices", 0)
    prices.append(["Name", "Cost"])
    prices.append(["Lasgun", 25])
    roster = read(saved(book))
    assert roster.fighters == gang.fighters
    assert roster.warnings == ("Tab “Sheet” was read, and tab “Prices” was not.",)


def test_a_merged_cell_holds_for_each_fighter(gang):
    book = as_book(ROWS)
    book.active.merge_cells("B4:B5")
    book.active.merge_cells("D3:G3")
    book.active.merge_cells("A6:A7")
    assert read(saved(book)) == gang


def test_a_formula_gives_its_saved_result(gang):
    assert read(tampered("<v>120</v>", "<f>100+20</f><v>120</v>")) == gang


def test_a_formula_with_no_saved_result_is_reported():
    roster = read(tampered("<v>120</v>", "<f>100+20</f><v/>"))
    assert roster.fighters[0].cost is None
    assert roster.fighters[0].unclear == {"cost": "=100+20"}


@pytest.mark.parametrize("dimension", ["A1", "A1:XFD1048576"])
def test_the_size_that_a_sheet_claims_is_ignored(gang, dimension):
    assert read(tampered('ref="A1:O6"', f'ref="{dimension}"')) == gang


@pytest.mark.parametrize(
    ("heading", "name", "text"),
    [
        *(
            ("M", "m", text)
            for text in ("3(4)", "3*", "about 4", "4.5", "-1", "#REF!", "4.000", "1000")
        ),
        ("XP", "experience", "20+D6"),
        *(("Gear", "equipment", t) for t in ("Lasgun (25", "Arm [implant: arm]", "Axe (35+3D6)")),
    ],
)
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_one_odd_cell_is_one_row_to_mend(heading, name, text, form):
    rows = [["Name", "Type", heading], ["Wick", "Juve", text], ["Tam", "Juve", ""]]
    roster = read(as_csv(rows) if form == "csv" else saved(as_book(rows)))
    assert [fighter.unclear for fighter in roster.fighters] == [{name: text}, {}]


def test_a_cell_beyond_the_last_heading_is_pointed_out():
    (wick,) = read("Name,Type,Equipment\nWick,Juve,Knife,Club").fighters
    assert "“Club” lies beyond the last heading" in wick.doubts[0]


@pytest.mark.parametrize(
    "cell",
    [
        "Sword (10) x2",
        "2x Sword (10)",
        "Sword x2 (10)",
        "2 × Sword (10)",
        "Sword (x2) (10)",
        "2 Swords (10)",
        "2xSword (10)",
        "Sword (10) 2x",
        "Sword (2x) (10)",
    ],
)
def test_a_quantity_is_that_many_at_that_price(cell):
    (wick,) = read(f"Name,Gear\nWick,{cell}").fighters
    assert wick.equipment == (Equipment("Sword", 10),) * 2


@pytest.mark.parametrize("name", ["2x4 plank", "Vox2", "12 gauge"])
def test_a_number_in_a_name_is_not_a_quantity(name):
    assert read(f"Name,Gear\nWick,{name}").fighters[0].equipment == (Equipment(name),)


@pytest.mark.parametrize(
    ("headings", "cells", "cost"),
    [
        ("Unitcost,Equipmentcost,Cost", "60,25,85", 85),
        ("Base cost,Equipment cost,Gear", "60,25,Lasgun (25)", 60),
        ("Total cost,Gear", "85,Lasgun (25)", 60),
    ],
)
def test_a_total_beside_the_base_cost_is_kept(headings, cells, cost):
    (orrin,) = read(f"Name,Unit,{headings}\nOrrin,Heavy,{cells}").fighters
    assert (orrin.type, orrin.cost) == ("Heavy", cost)


WEAPONS = [["name", "type", "range", "strength", "cost"], ["lasgun", "basic", "24", "3", "25"]]


@pytest.mark.parametrize("rows", [WEAPONS, [row[:2] + row[4:] for row in WEAPONS]])
def test_a_table_of_weapons_is_not_one_of_fighters(rows):
    with pytest.raises(RuleError, match="No table of fighters was found"):
        read(as_csv(rows))


@pytest.mark.parametrize("rows", [[*WEAPONS, [], *ROWS], [*ROWS, *WEAPONS]])
def test_a_table_of_weapons_beside_the_fighters_is_passed_over(gang, rows):
    assert read(as_csv(rows)).fighters == gang.fighters


def test_the_gangs_particulars_are_read_above_and_below_its_table():
    above = [["Gang name:", "Heavy Metal", "", "House", "Orlock"], ["Credits", "", "35"], []]
    found = read(as_csv([*above, *ROWS, ["Territories", "Slag x2"], ["Led by", "Wick"]])).warband
    assert (found.name, found.faction, found.credits) == ("Heavy Metal", "Orlock", 35)
    assert (found.leader, [territory.name for territory in found.territories]) == (
        "Wick",
        ["Slag"] * 2,
    )


def test_a_total_that_misses_a_row_names_it():
    roster = read(as_csv([*ROWS, [*TOTALS[:-1], "505"]]))
    assert "35 more. That would fit if the file does not count Two-Spoons" in roster.warnings[0]


def sheet(text, game=NECROMUNDA):
    return rosters.matched(read(text.replace(" / ", "\n"), game), game)


@pytest.mark.parametrize(
    ("text", "worth", "doubted"),
    [
        ("Cost,XP,Gear,Total value / A,Ganger,50,30,Lasgun (25),105", (50, [25]), True),
        ("Cost,Gear,Total cost / A,Ganger,50,Lasgun,75", (50, [25]), False),
        ("Unit cost,Weapon,Cost / A,Ganger,50,Lasgun,25", (50, [25]), True),
        ("Base cost,Gear / A,Ganger,50,Lasgun; Sword", (50, [25, 10]), False),
        ("Cost,Weapon,Weapon cost / A,Ganger,50,Lasgun,25 / ,,,Sword,10", (50, [25, 10]), False),
        ("Cost,Gear,Total cost / A,Ganger,50,Lasgun (25,75", (50, []), True),
        ("Cost / A,3x Ganger,150", (150, []), True),
        ("Cost,Ammo / A,Ganger,50,4+", (50, []), False),
    ],
)
def test_no_cost_is_counted_twice_or_changed_in_silence(text, worth, doubted):
    (found,) = sheet(f"Name,Type,{text}").fighters
    assert (found.cost, [item.cost for item in found.equipment]) == worth
    assert bool(found.doubts) == doubted


@pytest.mark.parametrize(
    "text", ["Unit,Name,Type / Alpha,A,Ganger", "Name,Unit,Model / A,1,Ganger"]
)
def test_unit_is_the_type_only_where_nothing_else_is(text):
    assert sheet(text).fighters[0].type == "Ganger"


def test_particulars_can_stand_under_their_labels_and_territories_side_by_side():
    above = "Gang name,House,Credits / Rats,Orlock,120 / Name:,Bob / Territories,Slag,Vents"
    roster = sheet(f"{above} /  / Name,Type,XP / House,Ganger / Territory,Income / Led by,Nobody")
    found = roster.warband
    assert (found.name, found.faction, found.credits) == ("Rats", "Orlock", 120)
    assert [territory.name for territory in found.territories] == ["Slag", "Vents"]
    assert (roster.fighters[0].name, "no row has that name" in roster.warnings[-1]) == (
        "House",
        True,
    )


@pytest.mark.parametrize("text", ["Lost Arm", "Dodge " * 20])
def test_what_is_hardly_a_skill_is_left_to_settle(text):
    (found,) = sheet(f"Name,Skills / A,{text}").fighters
    assert (found.conditions, [doubt.text for doubt in found.unsettled]) == ((), [text.strip()])


def test_a_row_of_equipment_with_a_count_still_belongs_to_the_fighter_above():
    rows = "Name,Type,Cost,Equipment,Qty\nTam,Ganger,85,Knife,1\n,,,Frag grenades,3\n"
    (tam,) = read(rows).fighters
    assert [item.name for item in tam.equipment] == ["Knife", "Frag grenades"]
    assert "count of “3”" in tam.doubts[0]
