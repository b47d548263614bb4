"""Files that releases have written. Every later release must open them: never remake one."""

from pathlib import Path

import pytest
from django.conf import global_settings

from accounts.models import User
from aftermath.transfer.backups import restore
from aftermath.transfer.packing import VERSION
from campaign.journal.verify import verify
from campaign.models import Campaign, Fighter
from recovery.models import Offer
from tests.aftermath.transfer.files import bring_in, exported

FIXTURES = Path(__file__).parent / "fixtures"

pytestmark = pytest.mark.parametrize("version", range(1, VERSION + 1))


def test_an_export_of_each_version_imports(stranger, version):
    campaign = bring_in((FIXTURES / f"v{version}.aftermath").read_bytes(), stranger).campaign

    assert campaign.name == "Trouble in Dust Falls"
    assert Fighter.objects.filter(campaign=campaign).exists()
    assert verify(campaign) is None


def test_a_backup_of_each_version_restores(db, settings, version):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    with (FIXTURES / f"v{version}.backup").open("rb") as file:
        restore(file)

    owner = User.objects.get(is_site_owner=True)
    assert owner.check_password("demo")
    assert Offer.objects.exists()
    campaigns = list(Campaign.objects.all())
    assert {each.ruleset for each in campaigns} == {"necromunda", "grimdark", "pendragon"}
    for campaign in campaigns:
        assert verify(campaign) is None
        bring_in(exported(campaign), owner)
