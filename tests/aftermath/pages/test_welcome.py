import pytest
from django.urls import reverse

from rulesets import RULESETS
from tests.cast import client_for
from tests.roster_pages import Page


@pytest.mark.parametrize("is_open", [True, False])
def test_a_visitor_is_told_what_the_site_is_from_no_row(
    client, group, settings, django_assert_num_queries, is_open
):
    settings.OPEN_SIGN_UP = is_open
    with django_assert_num_queries(0):
        page = Page(client.get("/"))
    assert all(game.name in page.text and game.about in page.text for game in RULESETS.values())
    assert {reverse("login"), reverse("help")} <= set(page.links)
    assert (reverse("sign_up") in page.links) == is_open
    assert "The Sump" not in page.html
    assert "The Sump" in client_for(group.owner).get("/").text
