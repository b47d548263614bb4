from rulesets import RULESETS


def test_a_unit_keeps_its_place_in_a_title_beside_an_outside_force_of_the_same_name():
    sides = [("Salisbury", False), ("Silchester", False), ("Salisbury", True)]
    assert RULESETS["pendragon"].battle_title(sides) == "Salisbury and Silchester v Salisbury"
