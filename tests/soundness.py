"""What must hold of any campaign, whatever has been done to it."""

import io

from aftermath.transfer.imports import UPLOAD, import_campaign
from aftermath.transfer.journals import export
from campaign.journal.columns import model_of, values_of
from campaign.journal.verify import verify
from campaign.schema.kinds import KINDS
from tests.cast import UserFactory


def game_rows(campaign):
    """By key, so that a campaign and its copy have the same."""
    rows = [campaign]
    for kind in KINDS.keys() - {"campaign"}:
        rows += model_of(kind).with_void.filter(campaign=campaign)
    return {row.key: values_of(row) for row in rows}


def assert_sound(campaign):
    assert verify(campaign) is None


def assert_sound_and_portable(campaign):
    assert_sound(campaign)
    file = io.BytesIO(b"".join(export(campaign)))
    importer = import_campaign(user=UserFactory(), file=file, limits=UPLOAD)
    copy = game_rows(importer.campaign)
    del copy[importer.key]
    assert copy == game_rows(campaign)
