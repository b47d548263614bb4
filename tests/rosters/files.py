"""The sample gang, and ways to save it as other kinds of file."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl

import rosters
from rulesets import RULESETS

NECROMUNDA, GRIMDARK, PENDRAGON = (RULESETS[id_] for id_ in ("necromunda", "grimdark", "pendragon"))
HERE = Path(__file__).parent
CSV = (HERE / "gang.csv").read_text(encoding="utf-8")
ROS = (HERE / "gang.ros").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CSV)))


def read(content, game=NECROMUNDA):
    return rosters.read(content.encode() if isinstance(content, str) else content, game)


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_book(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def tampered(old, new, part="xl/worksheets/sheet1.xml", rows=ROWS):
    """The gang's workbook, with some of its XML replaced."""
    with zipfile.ZipFile(io.BytesIO(saved(as_book(rows)))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    return zipped({**parts, part: parts[part].replace(old, new, 1)})
