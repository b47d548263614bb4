import pytest

from campaign.services.warbands import found_warband
from tests.accounts.conftest import sent_mail
from tests.browser.conftest import phone, site
from tests.sharing.pages import Importer

__all__ = ["phone", "sent_mail", "site"]


@pytest.fixture
def importer_in():
    """Founds Newcomers, an empty warband of the owner's, and opens its import page."""
    return lambda group: Importer(
        group.owner, found_warband(actor=group.owner, name="Newcomers", credits=500)
    )


@pytest.fixture
def importer(importer_in, group):
    return importer_in(group)
