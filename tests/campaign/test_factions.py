"""A faction is picked from the game's list, and one that is not on it is never lost."""

import pytest
from django.http import QueryDict
from django.urls import reverse

from campaign.forms.factions import ANOTHER, TYPED
from campaign.forms.roster_mends import keep_edits
from campaign.services.warbands import edit_warband
from tests.cast import again, client_for
from tests.page_text import visit
from tests.roster_pages import Page

SHEET = "House,{}\n\nName,Type\nAsh,Leader\n"


def edit(group, **changed):
    page = Page(visit(group.owner, "edit_warband", group.ours.pk))
    url = reverse("edit_warband", args=[group.ours.pk])
    return client_for(group.owner).post(url, {**page.fields, **changed})


def test_a_new_gang_picks_its_house(group):
    page = visit(group.owner, "new_warband", group.campaign_id)
    assert '<option value="Van Saar">' in page.text
    assert "Create gang" in page.text
    data = {**Page(page).fields, "name": "Dogs", "faction": "Van Saar", TYPED: "Changed my mind"}
    client_for(group.owner).post(reverse("new_warband", args=[group.campaign_id]), data)
    assert group["Dogs"].faction == "Van Saar"


def test_another_can_be_named_but_not_left_blank(group):
    assert "Type its name" in edit(group, faction=ANOTHER).text
    assert again(group.ours).faction == "Orlock"
    edit(group, faction=ANOTHER, **{TYPED: "Ash Waste Nomads"})
    assert again(group.ours).faction == "Ash Waste Nomads"
    edit(group, faction="")
    assert again(group.ours).faction == ""


@pytest.mark.parametrize("faction", ["orlock", 'The  "Lost" <b>', ""])
def test_editing_keeps_a_house_that_is_not_listed(group, faction):
    edit_warband(actor=group.owner, warband=group.ours, name="Rats", faction=faction)
    edit(group, name="Big Voles")
    assert group["Big Voles"].faction == faction


def test_a_game_with_no_list_has_it_typed(pendragon):
    assert (
        '<select name="faction"'
        not in visit(pendragon.owner, "edit_warband", pendragon.ours.pk).text
    )
    edit(pendragon, faction="Earl Roderick")
    assert again(pendragon.ours).faction == "Earl Roderick"


def test_an_import_offers_the_list_and_keeps_the_files_own(importer):
    page = importer.upload(SHEET.format("Scavvies"))
    assert '<option value="Goliath">' in page.html
    importer.confirm(page)
    assert again(importer.warband).faction == "Scavvies"


def test_a_house_that_was_typed_survives_reading_the_file_again():
    after = QueryDict("faction=Orlock", mutable=True)
    keep_edits(QueryDict(f"faction={ANOTHER}&{TYPED}=Nomads"), after.copy(), after)
    assert (after["faction"], after[TYPED]) == (ANOTHER, "Nomads")
