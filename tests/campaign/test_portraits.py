"""The drawings that stand in for pictures."""

import re

from campaign.services.warbands import edit_warband
from campaign.templatetags.portraits import CHARGES, HEADS, VISORS
from tests.aftermath.server.server import ROOT
from tests.page_text import visit


def drawings(group):
    return re.findall(
        r'<span class="(portrait [^"]+)"', visit(group.owner, "warband", group.ours.pk).text
    )


def test_every_drawing_that_can_be_picked_is_in_the_stylesheet():
    sheet = (ROOT / "static/portraits.css").read_text()
    for part, count in (("charge", CHARGES), ("head", HEADS), ("visor", VISORS)):
        assert re.findall(rf"^\.{part}-(\d+) ", sheet, re.MULTILINE) == list(map(str, range(count)))


def test_fighters_look_unlike_each_other_and_a_rename_changes_no_drawing(group):
    before = drawings(group)
    assert len(before) == len(set(before)) > 3
    edit_warband(actor=group.owner, warband=group.ours, name="Renamed", faction="")
    assert drawings(group) == before
