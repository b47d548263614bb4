"""What a player can see of a campaign's state, in the form of a stored site's `expected.json`."""

import csv
import gzip
import io
import json
from pathlib import Path

from campaign.journal.verify import verify
from campaign.models import Campaign, Member, Warband, id_of, key_of
from tests.cast import client_for
from tests.page_text import streamed

STORED = Path(__file__).parent
V1 = STORED / "v1"
SITES = sorted(f"{site.parent.name}/{site.name}" for site in STORED.glob("v[0-9]*/*/"))
ROLL_COLUMNS = (
    "entry",
    "time",
    "fighter",
    "dice",
    "faces",
    "by_app",
    "result",
    "voided_by",
    "hash",
)


def expected_of(site):
    return json.loads(gzip.decompress((STORED / site / "expected.json.gz").read_bytes()))


def _rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def assert_as_expected(campaign, expected):
    """Compare a campaign with what its release showed. Ids may differ, so keys are matched."""
    assert verify(campaign, [expected["receipt"]]) is None
    organisers = Member.objects.filter(campaign=campaign, organiser=True)
    assert expected["organiser"] in [member.name for member in organisers]
    client = client_for(organisers.exclude(account=None).first().account)

    purses = {
        warband.key: warband.credits
        for warband in Warband.objects.filter(campaign=campaign, outside=False, disbanded=False)
    }
    assert purses == {key_of(int(pk)): purse for pk, purse in expected["purses"].items()}
    for pk, roster in expected["rosters"].items():
        url = f"/warbands/{id_of(campaign.pk, key_of(int(pk)))}/roster.csv"
        assert _rows(client.get(url).content) == roster
    rolls = _rows(streamed(client.get(f"/campaigns/{campaign.pk}/rolls.csv")))
    assert [[roll[name] for name in ROLL_COLUMNS] for roll in rolls] == expected["rolls"]


def assert_site_as_expected(site):
    expected = expected_of(site)
    assert {str(campaign.pk) for campaign in Campaign.objects.all()} == expected.keys()
    for campaign in Campaign.objects.all():
        assert_as_expected(campaign, expected[str(campaign.pk)])
