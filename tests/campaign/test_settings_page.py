import pytest
from django.urls import reverse

from rulesets import RULESETS
from tests.cast import client_for
from tests.page_text import text_of, visit
from tests.roster_pages import Page


@pytest.mark.parametrize("game", RULESETS.values(), ids=RULESETS)
def test_every_setting_is_under_its_heading_and_says_what_it_does(new_group, game):
    group = new_group(game.id)
    text = text_of(visit(group.organiser, "settings", group.campaign_id))
    for setting in game.settings.values():
        assert setting.help, setting.name
        under_heading = text.partition(setting.group)[2]
        assert (setting.label in under_heading, setting.help in under_heading) == (True, True)


@pytest.mark.parametrize("game", RULESETS)
def test_the_page_sent_back_untouched_changes_nothing(new_group, game):
    group = new_group(game)
    page, before = Page(visit(group.organiser, "settings", group.campaign_id)), group.campaign
    url = reverse("settings", args=[group.campaign_id])
    assert client_for(group.organiser).post(url, page.fields).status_code == 302
    after = group.campaign
    assert (after.rules_version_id, after.table_dice) == (
        before.rules_version_id,
        before.table_dice,
    )
