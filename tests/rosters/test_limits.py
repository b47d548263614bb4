import random
import struct
import zipfile
from contextlib import suppress

import pytest

import rosters
from rulesets.core.errors import RuleError
from tests.rosters.files import (
    CSV,
    NECROMUNDA,
    ROS,
    ROWS,
    YAKTRIBE,
    as_book,
    read,
    saved,
    tampered,
    zipped,
)

MB = 1024 * 1024
ENTITY = '<!DOCTYPE roster [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'


def sheet(*rows):
    return "\n".join(["Name,Type,Cost,Equipment,Injuries", *rows])


def understated():
    """A zip whose index gives a tiny size for 30 MB."""
    data = bytearray(zipped({"a.ros": b" " * 30 * MB}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 100)
    return bytes(data)


def after_cells(xml):
    return tampered("</sheetData>", f"</sheetData>{xml}")


EXCESSES = {
    "large": (lambda: CSV + "\n" * 2 * MB, "2 MB"),
    "rosz bomb": (lambda: zipped({"a.ros": b" " * 21 * MB}), "20 MB"),
    "xlsx bomb": (lambda: after_cells(" " * 21 * MB), "20 MB"),
    "understated bomb": (understated, "damaged"),
    "bzip2": (lambda: zipped({"a.ros": ROS}, zipfile.ZIP_BZIP2), "compression"),
    "entities": (lambda: f"{ENTITY}<roster name='&b;'/>", "entities"),
    "xlsx entities": (lambda: tampered("<worksheet", f"{ENTITY}<worksheet"), "entities"),
    "deep xml": (lambda: "<roster>" + "<a>" * 100_000, "nesting"),
    "deep xlsx": (lambda: after_cells("<a>" * 99 + "</a>" * 99), "nesting"),
    "deep json": (lambda: '{"roster":' * 99 + "{}" + "}" * 99, "nesting"),
    "deeper json": (lambda: "[" * 100_000, "nesting"),
    "tags": (lambda: zipped({"a.ros": "<roster>" + "<a/>" * MB}), "400,000 XML tags"),
    "selections": (
        lambda: ROS.replace("<selections>", "<selections>" + "<selection/>" * 30_000, 1),
        "30,000 selections",
    ),
    "far row": (lambda: tampered('<row r="6"', '<row r="1048576"'), "10,000 rows"),
    "far column": (lambda: tampered('r="N6"', 'r="XFD6"'), "256 columns"),
    "rows": (lambda: sheet(*["x"] * 10_000), "Row 10001: .* 10,000 rows"),
    "fighters": (lambda: sheet(*["Wick,Juve"] * 201), "Row 202: .* 200 fighters"),
    "models": (lambda: ROS.replace('model" number="1"', 'model" number="999999"'), "200 fighters"),
    "items": (lambda: sheet("Wick,Juve,1," + "Knife;" * 101), "Row 2: .* 100 items"),
    "copies": (lambda: ROS.replace('number="2"', 'number="999999"'), "100 items"),
    "conditions": (lambda: sheet("Wick,Juve,1,,+999999 BS"), "500 conditions"),
    "name": (lambda: sheet("W" * 101 + ",Juve"), "Row 2: .* 100 characters"),
    "item name": (lambda: sheet("Wick,Juve,1," + "K" * 101), "Row 2: .* 100 characters"),
    "cost": (lambda: sheet("Wick,Juve,1000001"), "Row 2: .* 1,000,000"),
    "value": (lambda: sheet("Wick,Juve,1000000,Knife (1)"), "Row 2: .* 1,000,000"),
    "xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "save it as XLSX"),
    "income": (lambda: sheet(f"Territory,a ({'1' * 100_000};)"), "100 characters"),
    "binary": (lambda: bytes(range(256)), "not text"),
    "quantity": (lambda: sheet("Wick,Juve,1,9999x Knife x9999"), "Row 2: .* 100 items"),
    "empty": (lambda: b"", "empty"),
}


@pytest.mark.parametrize("case", EXCESSES)
def test_refused(case):
    make, message = EXCESSES[case]
    with pytest.raises(RuleError, match=message):
        read(make())


def test_pasted_text_is_limited_too():
    with pytest.raises(RuleError, match="2 MB"):
        rosters.read_pasted(CSV + " " * 2 * MB, NECROMUNDA)


def test_a_roster_at_every_limit_is_read():
    fighters = read(sheet(*[f"{'W' * 100},Juve,999900,{'Knife (1);' * 100}"] * 200)).fighters
    assert [len(fighter.equipment) for fighter in fighters] == [100] * 200


def test_a_merge_of_the_whole_sheet_is_not_expanded():
    merge = '<mergeCells><mergeCell ref="A7:XFD1048576"/></mergeCells>'
    assert read(after_cells(merge)) == read(CSV)


@pytest.mark.parametrize(
    "data",
    [CSV.encode(), ROS.encode(), zipped({"a.ros": ROS}), saved(as_book(ROWS)), YAKTRIBE.encode()],
    ids=["csv", "ros", "rosz", "xlsx", "yaktribe"],
)
def test_a_damaged_file_raises_nothing_but_a_rule_error(data):
    chance = random.Random(1)
    for _ in range(150):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(RuleError):
            read(bytes(damaged))
