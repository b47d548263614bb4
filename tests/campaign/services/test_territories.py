import pytest

from campaign.services import territories
from campaign.services.territories import add_territory, give_up_territory
from tests.moves import refused, waiting


def test_a_known_territory_brings_its_income(group):
    found = add_territory(actor=group.owner, warband=group.ours, name="chem pit")
    assert found.income == "2D6"


@pytest.mark.parametrize(
    ("income", "why"), [("", "Give the income"), ("lots", "not a number"), ("-5", "from 0 to")]
)
def test_any_other_needs_a_sensible_income(group, income, why):
    with refused(group, why):
        add_territory(actor=group.owner, warband=group.ours, name="Moon", income=income)


def test_a_territory_changes_hands_only_by_its_holders_act(group):
    slag = add_territory(actor=group.owner, warband=group.ours, name="Slag")
    with refused(group, "Only the player of Rats"):
        give_up_territory(actor=group.rival, territory=slag, to=group.theirs)
    give_up_territory(actor=group.owner, territory=slag, to=group.theirs)
    assert (len(group.value("Rats").territories), len(group.value("Crows").territories)) == (0, 1)
    assert waiting(group.rival, "notice") == ["Rats lost Slag to Crows"]
    give_up_territory(actor=group.rival, territory=slag, to=None)
    assert group.value("Crows").territories == ()


def test_a_gift_cannot_take_a_warband_past_its_limit(group, monkeypatch):
    monkeypatch.setattr(territories, "MOST_TERRITORIES", 1)
    slag = add_territory(actor=group.owner, warband=group.ours, name="Slag")
    add_territory(actor=group.rival, warband=group.theirs, name="Vents")
    with refused(group, "at most 1 territories"):
        give_up_territory(actor=group.owner, territory=slag, to=group.theirs)
