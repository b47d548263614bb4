import pytest

from campaign.services.house_rules import change_tables
from tests.campaign.tables.editor import chart, url
from tests.cast import client_for
from tests.forms import confirmed
from tests.roster_pages import Page
from tests.rulesets.bench import d6, own

POWERS = "psychic_powers"


def fill(group, lines):
    client, page = client_for(group.organiser), url(group, "fill_table", POWERS)
    seen = client.get(page).context["form"]["seen"].value()
    return confirmed(client, page, {"seen": seen, "lines": lines})


def test_pasted_lines_become_a_list_and_come_back_as_lines(grimdark):
    fill(grimdark, "1. Dread: range: 6\r\n\r\n2) Haste\r\n- Ward : a 5+ save\r\n")
    rows = {span: (row.name, row.text) for span, row in chart(grimdark, POWERS).items()}
    assert rows == {
        "1–2": ("Dread", "range: 6"),
        "3–4": ("Haste", ""),
        "5–6": ("Ward", "a 5+ save"),
    }
    page = client_for(grimdark.organiser).get(url(grimdark, "fill_table", POWERS))
    assert "Dread: range: 6\nHaste\nWard: a 5+ save" in page.text
    fill(grimdark, "")
    assert grimdark.campaign.rules.tables == {}


@pytest.mark.parametrize(("count", "dice"), [(1, "D6"), (4, "D4"), (6, "D6"), (20, "D20")])
def test_the_die_fits_the_number_of_lines(grimdark, count, dice):
    fill(grimdark, "\n".join(f"Power {n}" for n in range(count)))
    table = grimdark.campaign.rules.table(POWERS)
    assert (str(table.dice), len(table.rows)) == (dice, count)


@pytest.mark.parametrize(
    ("lines", "why"), [("Dread\n: no name", "Row 2"), ("Dread\n" * 21, "Up to")]
)
def test_a_refused_list_is_still_there_to_mend(grimdark, lines, why):
    page = fill(grimdark, lines)
    assert page.status_code == 422
    assert why in page.text
    assert lines in page.text


def test_a_list_that_lines_cannot_hold_is_edited_by_row(grimdark):
    uneven = d6(own(1, 5, "Dread"), own(6, 6, "Haste"))
    change_tables(actor=grimdark.organiser, tables={POWERS: uneven})
    page = client_for(grimdark.organiser).get(url(grimdark, "fill_table", POWERS))
    assert page.url == url(grimdark, "edit_table", POWERS)


@pytest.mark.parametrize("page", [("fill_table", POWERS), ("add_table",)])
def test_lines_are_saved_only_as_they_were_previewed(grimdark, page):
    client, address = client_for(grimdark.organiser), url(grimdark, *page)

    def send(shown, lines):
        return Page(client.post(address, {**shown.fields, "title": "Omens", "lines": lines}))

    first = send(Page(client.get(address)), "1. Dread: <i>cold\n2. Haste")
    assert "1–3Dread<i>cold4–6Haste" in first.text.replace(" ", "")
    changed = send(first, "Dread")
    assert "1–6Dread" in changed.text.replace(" ", "")
    assert grimdark.campaign.rules.tables == {}
    assert send(changed, "Dread").status == 302
    (table,) = grimdark.campaign.rules.tables.values()
    assert list(table.results) == ["dread"]
