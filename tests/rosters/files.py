"""The sample gang, and ways to save it as other kinds of file."""

import csv
import io
import re
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl

import rosters
from rulesets import RULESETS

NECROMUNDA, GRIMDARK, PENDRAGON = (RULESETS[id_] for id_ in ("necromunda", "grimdark", "pendragon"))
HERE = Path(__file__).parent
CSV = (HERE / "gang.csv").read_text(encoding="utf-8")
ROS = (HERE / "gang.ros").read_text(encoding="utf-8")
YAKTRIBE = (HERE / "gang.xml").read_text(encoding="utf-8")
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


def as_ods(rows, after=""):
    """As LibreOffice saves it, with the empty rest of the sheet as repeated cells."""

    def cell(text):
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
        full = f"<table:table-cell office:value-type={kind}><text:p>{escape(text)}</text:p>"
        return f"{full}</table:table-cell>" if text else "<table:table-cell/>"

    rest = '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
    lines = [f"<table:table-row>{''.join(map(cell, row))}{rest}" for row in rows]
    lines.append(f'<table:table-row table:number-rows-repeated="1048000">{rest}{after}')
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    table = f'<table:table table:name="Roster">{"".join(lines)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0"/>',
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    return zipped(parts)


def as_strict(rows):
    """Strict Open XML differs in its namespaces."""
    with zipfile.ZipFile(io.BytesIO(saved(as_book(rows)))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    old = r"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    return zipped({n: re.sub(old, r"http://purl.oclc.org/ooxml/\1/", p) for n, p in parts.items()})
