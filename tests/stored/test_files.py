"""Single files that release 0.1.0 wrote. Never remake or edit one."""

import pytest

from aftermath.transfer.backups import restore
from campaign.models import Campaign, Fighter, Item, Roll
from recovery.models import Offer
from tests.aftermath.transfer.files import bring_in
from tests.stored.state import V1

pytestmark = pytest.mark.usefixtures("new_group")


def imported(name, user):
    return bring_in((V1 / f"{name}.export").read_bytes(), user).campaign


def test_the_demos_export_imports(stranger):
    assert imported("demo", stranger).name == "Trouble in Dust Falls"
    assert Fighter.objects.get(name="Hob").captor.name == "Wire Queens"


def test_the_demos_backup_restores():
    with (V1 / "demo.backup").open("rb") as file:
        restore(file)
    assert [offer.credits for offer in Offer.objects.order_by("pk")] == [90, 40, 60]
    assert {campaign.ruleset for campaign in Campaign.objects.all()} == {
        "necromunda",
        "grimdark",
        "pendragon",
    }


class TestThoseThatItRefusedItself:
    def test_an_implant_with_a_long_name_is_in_surgery(self, stranger):
        imported("long-implant", stranger)
        assert list(Fighter.objects.get(name="Tam").tracks["surgery"]) == [f"other:{'x' * 100}"]

    def test_a_stash_has_3000_long_names(self, stranger):
        imported("long-stash", stranger)
        assert Item.objects.filter(fighter=None).count() == 3000

    def test_fifty_points_of_damage_were_rolled_for(self, stranger):
        imported("many-dice", stranger)
        assert len(Roll.objects.get(dice="50D10").faces) == 50
