import pytest

from rulesets.core.errors import RuleError
from tests.rosters.files import (
    CSV,
    HERE,
    ROWS,
    as_book,
    as_ods,
    as_strict,
    read,
    saved,
    zipped,
)

# The two files are gang.csv, saved by LibreOffice.
WORKBOOKS = {
    "xls": (HERE / "gang.xls").read_bytes,
    "ods": (HERE / "gang.ods").read_bytes,
    "ods with its empty rows": lambda: as_ods(ROWS),
    "strict": lambda: as_strict(ROWS),
}


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_every_kind_of_workbook_gives_the_same_gang(kind):
    assert read(WORKBOOKS[kind]()) == read(CSV)


def test_excels_escaped_line_ends_are_line_ends():
    rows = [["Name", "Equipment"], ["Big_x000D_\nTam", "Knife_x000D_\nSword"]]
    (tam,) = read(saved(as_book(rows))).fighters
    assert (tam.name, [item.name for item in tam.equipment]) == ("Big Tam", ["Knife", "Sword"])


def test_a_small_file_that_claims_a_huge_sheet_is_refused():
    cell = '<table:table-cell office:value-type="float" office:value="1"'
    row = f'<table:table-row>{cell} table:number-columns-repeated="16000"/></table:table-row>'
    with pytest.raises(RuleError, match="10,000 rows and 256 columns"):
        read(as_ods(ROWS, after=row))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Иван", "cp1251"),
        ("Γιώργος", "cp1253"),
        ("武士道", "gbk"),
        ("Wick", "utf-16-le"),
        ("Michał", "cp1250"),
        ("太郎", "shift_jis"),
    ],
)
def test_an_encoding_that_is_not_supported_is_refused_with_advice(name, encoding):
    with pytest.raises(RuleError, match="save it as CSV UTF-8"):
        read(f"Name,Type\n{name},Juve".encode(encoding))


@pytest.mark.parametrize(
    ("data", "seems"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        (b"{\\rtf1\\ansi Name,Type}", "word processor"),
        (b"<!DOCTYPE html>\n<html><p>Gang", "a web page"),
        (b"https://example.org/gang/7\n", "a link"),
        (zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}), "a Word document"),
        (zipped({"Index/Document.iwa": "x"}), "Numbers"),
        (zipped({"mimetype": "opendocument.text", "content.xml": "<a/>"}), "word processor"),
        (zipped({"Gangs.cat": "<catalogue/>"}), "data for a game"),
        (b'<?xml version="1.0"?><Workbook/>', "old XML format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_named(data, seems):
    with pytest.raises(RuleError, match=f"This seems to be .*{seems}"):
        read(data)
