from rulesets.core.fighters import Item
from rulesets.core.free_kit import beyond_free_kit
from rulesets.core.parts import FighterType

SCOUT = FighterType("Scout", {}, free_kit=("Auto pistol", "Knife", "Knife"))


def test_only_as_many_are_free_as_the_type_gives_however_they_are_spelt():
    names = ("KNIFE", "Autopistol", "knife", "Knife", "Auto-pistol")
    items = [Item(key, name) for key, name in enumerate(names)]
    assert beyond_free_kit(SCOUT, items) == items[3:]


def test_one_that_has_a_value_was_bought():
    bought, given = Item(1, "Autopistol", 15), Item(2, "Autopistol")
    assert beyond_free_kit(SCOUT, [bought, given]) == [bought]
