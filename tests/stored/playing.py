"""Playing on in a site that an earlier release stored."""

import gzip

from aftermath.transfer.backups import restore
from campaign.journal import Actor
from tests.cast import Group
from tests.stored.state import (
    STORED,
)


def restored(name):
    with (STORED / name / "site.backup").open("rb") as file:
        restore(file)


class Stored(Group):
    """A stored campaign, with its organiser playing for everyone."""

    def __init__(self, organiser):
        self.campaign_id, self.organiser = organiser.campaign_id, Actor(organiser)

    def player_of(self, warband):
        return self.organiser


def unpacked(name, folder):
    (file := folder / "aftermath.sqlite3").write_bytes(
        gzip.decompress((STORED / name / "aftermath.sqlite3.gz").read_bytes())
    )
    return file
