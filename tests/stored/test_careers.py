"""Careers that earlier releases stored."""

import pytest

from campaign.models import Fighter
from campaign.queries.roster_rows import Rosters
from recovery.history.careers import career_of
from tests.stored.playing import restored


@pytest.mark.slow
@pytest.mark.parametrize("site", ["v1/grimdark-and-pendragon", "v2/corrections"])
def test_an_old_chapter_leaves_its_date_out_only_if_its_title_has_it(site, db):
    restored(site)
    found = set()
    for knight in Fighter.objects.filter(campaign__ruleset="pendragon"):
        rosters = Rosters(knight.campaign, [knight.warband])
        for chapter in career_of(knight, rosters).chapters:
            if chapter.link.startswith("/steps/"):
                in_title = knight.campaign.date_of(chapter.day) in chapter.title
                assert chapter.title_has_date == in_title, chapter.title
                found.add(in_title)
    assert True in found
