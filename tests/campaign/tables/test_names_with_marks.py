"""Names that differ only in a vowel mark are two names, and the ids already stored stay."""

from hashlib import sha256

from campaign.services.house_rules import add_table, change_tables
from rulesets import RULESETS
from rulesets.house.table_data import read_table
from rulesets.house.table_files import read_tables, write_tables
from tests.campaign.tables.editor import url
from tests.cast import client_for
from tests.moves import refused
from tests.page_text import text_of
from tests.roster_pages import Page
from tests.rulesets.bench import d6, own

EAT, GUARD = "กิน", "กัน"
STORED_ID = "own_" + sha256("ก_น".encode()).hexdigest()[:16]


def add(group, title, *rows):
    return add_table(actor=group.organiser, title=title, data=d6(*rows))


def roll(group, table, face):
    data = {"subject": group["Tam"].pk, "face": face}
    return text_of(
        client_for(group.owner).post(url(group, "roll_on_table", table), data, follow=True)
    )


def test_two_results_are_rolled_apart(group):
    table = add(group, "Meals", own(1, 3, EAT, text="Eats"), own(4, 6, GUARD, text="Guards"))
    roll(group, table, 1), roll(group, table, 6)
    assert [had.label for had in group.value("Tam").conditions] == [EAT, GUARD]


def test_a_result_and_a_table_with_no_namesake_keep_the_ids_that_are_stored(group):
    assert add(group, EAT, own(1, 6, EAT)) == STORED_ID
    assert list(group.campaign.rules.table(STORED_ID).results) == ["ก_น"]


def test_the_editor_keeps_what_a_row_passes_over(group):
    again = {"do": "again", "amount": 1, "pass_over": [EAT, "ดี", "Again"]}
    rows = own(1, 1, EAT), own(2, 2, GUARD), own(3, 3, "ดี"), own(4, 6, "Again", again)
    table = add(group, "Meals", *rows)
    client, address = client_for(group.organiser), url(group, "edit_table", table)
    assert client.post(address, {**Page(client.get(address)).fields, "save": ""}).status_code == 302
    does = group.campaign.rules.table(table).results["again"].does
    assert does == f"1 more roll, passing over {EAT}, ดี, Again."


def test_a_file_may_pass_over_a_result_by_its_stored_id():
    again = {"do": "again", "amount": 1, "pass_over": ["ก_น", "again"]}
    data = d6(own(1, 2, EAT), own(3, 4, "Rest"), own(5, 6, "Again", again))
    table = read_table(RULESETS["necromunda"], "own_meals", {**data, "title": "Meals"})
    assert EAT in table.results["again"].does


def test_two_titles_are_two_tables_and_a_row_calls_the_one_that_it_names(group):
    add(group, EAT, own(1, 6, "Eaten"))
    second = add(group, GUARD, own(1, 6, "Guarded"))
    add(group, "Caller", own(1, 6, "Onward", {"do": "table", "table": GUARD}))
    rules = group.campaign.rules
    assert (len(rules.added), rules.table(rules.called(GUARD)).title) == (3, GUARD)
    assert "Guarded" in roll(group, second, 1)
    with refused(group, "already a table"):
        add(group, GUARD, own(1, 6, "Again"))
    with refused(group, "no such table"):
        change_tables(actor=group.organiser, tables={second: None})


def test_an_imported_table_replaces_only_the_one_with_its_title(group):
    add(group, EAT, own(1, 6, "Eaten"))
    theirs = {**d6(own(1, 6, "Guarded")), "title": GUARD}
    change_tables(actor=group.organiser, tables={STORED_ID: theirs})
    file = write_tables(group.campaign.game, group.campaign.rules.added)
    change_tables(actor=group.organiser, tables=read_tables(file.encode())[1])
    found = {table.title: list(table.results) for table in group.campaign.rules.added}
    assert found == {EAT: ["eaten"], GUARD: ["guarded"]}
