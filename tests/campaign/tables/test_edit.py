import pytest

from campaign.services.campaigns import set_archived
from campaign.services.house_rules import change_tables
from tests.campaign.tables.editor import CHART, Editor, chart, url
from tests.cast import client_for
from tests.rulesets.bench import VARIANT

LAID_UP = {"result": "", "name": "Laid Up", "do": "miss", "stat": "", "amount": "D3"}


def test_a_row_is_removed_and_another_added_in_the_gap(group):
    editor = Editor(group)
    editor.send(open=3)
    assert "No row covers 22, before row 3 (Leg Wound)" in editor.send(drop="").text
    assert 'name="low" value="22"' in editor.send(add="").text
    assert editor.send(save="", **LAID_UP).url == url(group, "house_table", CHART)
    assert chart(group)["22"].does == "Misses D3 battles."


def test_a_preview_gives_the_rows_chance_and_the_overlap_and_saves_nothing(group):
    editor, head = Editor(group), group.campaign.head
    editor.send(open=1)
    preview = editor.send(preview=1, high="22").text
    assert "22.2%" in preview
    assert "Rows 1 (Dead) and 2 (Multiple Injuries) overlap at 21" in preview
    assert group.campaign.head == head


def test_a_refusal_opens_the_row_at_fault_and_keeps_all_that_was_typed(group):
    editor = Editor(group)
    editor.send(open=3)
    editor.send(open=4, **LAID_UP | {"amount": "a few", "text": "<b>Bed</b>"})
    page = editor.send(save="", result="dead")
    assert page.status_code == 422
    for kept in ("Row 3: “a few” is not", 'value="a few"', "&lt;b&gt;Bed&lt;/b&gt;"):
        assert kept in page.text
    assert group.campaign.rules.tables == {}
    editor.send(save="", amount="2")
    assert (chart(group)["22"].text, chart(group)["23"].name) == ("<b>Bed</b>", "Dead")


@pytest.mark.parametrize(
    "typed",
    [
        {"low": "x"},
        {"high": "9" * 5000},
        {"dice": "D7x"},
        {"dice": "4"},
        {"result": "", "name": "\0"},
    ],
)
def test_nonsense_is_refused_in_place(group, typed):
    editor = Editor(group)
    editor.send(open=1)
    assert editor.send(save="", **typed).status_code == 422
    assert group.campaign.rules.tables == {}


def test_a_draft_of_another_table_is_refused(group):
    other = Editor(group, "advances").form(save="")
    editor = Editor(group)
    assert editor.client.post(editor.url, other).status_code == 400


def test_results_stay_passed_over_when_renamed_and_may_leave_the_table(group):
    change_tables(actor=group.organiser, tables=VARIANT)
    editor = Editor(group)
    editor.send(open=3)
    editor.send(open=2, do="again", amount="1", pass_over0=["multiple_injuries", "*"])
    editor.send(open=15, name="Mangled")
    editor.send(save="", result="dead")
    assert chart(group)["16"].does == "D3+1 more rolls, passing over Dead, Mangled, Full Recovery."
    assert chart(group)["21"].does == "1 more roll, passing over Mangled, Laid Up."


def test_saving_a_table_untouched_changes_nothing(group):
    change_tables(actor=group.organiser, tables=VARIANT)
    editor, head = Editor(group), group.campaign.head
    for number in range(1, 19):
        editor.send(open=number)
    assert editor.send(save="").status_code == 302
    assert group.campaign.head == head


def test_a_stale_editor_is_told_what_changed_before_it_may_overwrite(group):
    editor = Editor(group)
    editor.send(open=3)
    change_tables(actor=group.organiser, tables=VARIANT)
    page = editor.send(save="", result="dead")
    assert page.status_code == 422
    assert "21 Laid Up" in page.text
    assert chart(group)["21"].name == "Laid Up"
    editor.send(save="")
    assert (chart(group)["21"].name, chart(group)["22"].name) == ("Multiple Injuries", "Dead")


def test_a_change_to_another_table_does_not_make_an_editor_stale(group):
    editor = Editor(group, "advances")
    editor.send(open=1)
    change_tables(actor=group.organiser, tables=VARIANT)
    editor.send(save="", result="house_skill")
    assert group.campaign.rules.tables.keys() == {CHART, "advances"}


def test_a_second_tap_on_save_is_not_taken_for_someone_elses_change(group):
    editor, head = Editor(group), group.campaign.head
    editor.send(open=3)
    form = editor.form(save="", result="dead")
    assert [editor.client.post(editor.url, form).status_code for _ in "ab"] == [302, 302]
    assert group.campaign.head == head + 1


def test_an_archived_campaign_keeps_its_tables(group):
    editor = Editor(group)
    editor.send(open=3)
    set_archived(actor=group.organiser, archived=True)
    assert editor.send(save="", result="dead").status_code == 422


def test_the_organiser_goes_back_to_the_built_in_table_unless_it_has_changed_again(group):
    client, reset = client_for(group.organiser), url(group, "reset_table", CHART)
    seen = client.get(reset).context["form"]["seen"].value()
    change_tables(actor=group.organiser, tables=VARIANT)
    refused = client.post(reset, {"seen": seen})
    assert (refused.status_code, chart(group)["21"].name) == (422, "Laid Up")
    client.post(reset, {"seen": refused.context["form"]["seen"].value()})
    assert group.campaign.rules.tables == {}


def test_players_read_and_only_organisers_change(group, stranger):
    change_tables(actor=group.organiser, tables=VARIANT)
    player, outsider = client_for(group.owner), client_for(stranger)
    assert "21 Laid Up" in player.get(url(group, "tables")).text
    page = player.get(url(group, "house_table", CHART)).text
    assert (page.count(">Changed<"), "Misses D3 battles." in page) == (6, True)
    for name in ("edit_table", "fill_table", "reset_table"):
        assert player.post(url(group, name, CHART)).status_code == 403
        assert outsider.get(url(group, name, CHART)).status_code == 404
    assert player.post(url(group, "import_tables")).status_code == 403
    assert player.get(url(group, "house_table", "head_scars")).status_code == 404


def test_a_game_with_no_tables_says_so(pendragon):
    assert "no tables" in client_for(pendragon.organiser).get(url(pendragon, "tables")).text
