from campaign.models import Fighter
from campaign.services.fighters import edit_fighter
from tests.moves import CAPTURED, OUT, RECOVERS, buy, capture, entries, last, void


def captives():
    return {captive.name for captive in Fighter.objects.filter(status="captured")}


def test_the_swap_waits_for_both_gangs_injuries_and_takes_the_most_valuable(gangs):
    gangs.battle(Pip=OUT, Tam=OUT, Rook=OUT)
    gangs.roll("Rook", *CAPTURED)
    gangs.roll("Pip", *CAPTURED)
    assert captives() == {"Rook", "Pip"}
    gangs.roll("Tam", *CAPTURED)
    assert captives() == {"Pip"}
    assert gangs.value("Tam").value == 75


def test_a_tie_goes_to_experience_and_then_to_the_earlier_capture(gangs):
    buy(gangs, gangs.ours, "Sword", 25, on="Pip")
    edit_fighter(actor=gangs.owner, fighter=gangs["Pip"], changes={"experience": 22})
    capture(gangs, "Wick", "Tam", "Pip")
    capture(gangs, "Rook", "Moth", by=gangs.ours)
    gangs.battle()
    gangs.finish()
    assert ["Pip" in str(entry) for entry in entries(gangs, "swap")] == [True, False]
    assert captives() == {"Tam"}


def test_with_three_gangs_only_those_who_hold_each_others_swap(gangs, third):
    _, eels = third(gangs)
    by = {"Tam": gangs.theirs, "Rook": eels, "Fin": gangs.ours, "Wick": eels}
    casualties = {name: {**OUT, "by": captor.key} for name, captor in by.items()}
    gangs.battle(gangs.ours, gangs.theirs, eels, **casualties)
    for name in by:
        gangs.roll(name, *CAPTURED)
    assert captives() == {"Tam", "Rook"}


def test_the_swap_comes_before_experience_even_when_the_rest_is_rolled(group):
    group.battle(Tam=OUT, Rook=OUT)
    group.roll("Rook", *CAPTURED)
    group.answer(group.side(group.ours), *CAPTURED, rest=True)
    experience = next(roll for roll in group.rolls() if roll.rule == "experience")
    assert last(group, "swap").number < experience.number


def test_voiding_an_injury_undoes_the_swap_that_it_could_change(gangs):
    gangs.battle(Pip=OUT, Ash=OUT, Rook=OUT)
    gangs.roll("Rook", *CAPTURED)
    gangs.roll("Pip", *CAPTURED)
    gangs.roll("Ash", *RECOVERS)
    void(gangs, last(gangs, "roll"))
    gangs.roll("Ash", *CAPTURED)
    assert captives() == {"Pip"}


def test_grimdark_has_no_swap(grimdark):
    capture(grimdark, "Tam")
    capture(grimdark, "Rook", by=grimdark.ours)
    grimdark.battle()
    grimdark.finish()
    assert captives() == {"Tam", "Rook"}
