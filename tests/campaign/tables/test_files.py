import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.services.house_rules import change_tables
from tests.campaign.tables.editor import CHART, chart, url
from tests.cast import client_for
from tests.rulesets.bench import VARIANT, VARIANT_FILE, d6, own

FILE = VARIANT_FILE.read_text("utf-8")


def upload(group, content):
    file = SimpleUploadedFile("tables.json", content)
    return client_for(group.organiser).post(url(group, "import_tables"), {"file": file})


def test_a_players_export_gives_another_group_the_same_table_and_leaves_its_others(new_group):
    ours, theirs = new_group("necromunda"), new_group("necromunda")
    change_tables(actor=ours.organiser, tables=VARIANT)
    change_tables(actor=theirs.organiser, tables={"skills_combat": d6(own(1, 6, "Parry"))})
    export = client_for(ours.owner).get(url(ours, "export_tables"))
    assert export["Content-Disposition"].startswith("attachment")
    upload(theirs, export.content)
    assert chart(theirs) == chart(ours)
    assert chart(theirs, "skills_combat")


def test_a_built_in_table_is_exported_by_name(group):
    client = client_for(group.owner)
    assert client.get(url(group, "export_tables")).url == url(group, "tables")
    export = client.get(url(group, "export_tables"), {"table": CHART})
    assert list(json.loads(export.content)["tables"]) == [CHART]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(group, encoding):
    upload(group, FILE.replace("\n", "\r\n").encode(encoding))
    assert chart(group)["32"].name == "Ébranlé"


def test_a_file_for_another_game_is_refused(grimdark):
    assert "That file is for Necromunda (1995)" in upload(grimdark, FILE.encode()).text


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "empty"),
        ("name,roll", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a file of tables"),
        (" " * 2_000_001, "at most 2 MB"),
        (FILE.replace('"version": 1', '"version": 2'), "version 1"),
        (FILE.replace('"dead"', r'"\ud800"'), "not JSON"),
        (FILE.replace('"to": 15', '"to": 14'), "No row covers 15, before row 2"),
        (FILE.replace('"tables": {', '"tables": {"loot": {},'), "no table called"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(group, content, why):
    page = upload(group, content.encode())
    assert (page.status_code, group.campaign.rules.tables) == (422, {})
    assert why in page.text
