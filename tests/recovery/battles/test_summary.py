from campaign.services.fighters import name_condition
from campaign.services.rulings import lift_condition
from recovery.battles.summary import summarise
from tests.moves import CAPTURED, CHEST_WOUND, DEAD, OUT, RECOVERS, correct
from tests.page_text import text_of, visit


def summary(group):
    return summarise(group.tasks(group.side(group.ours))[0])


def test_the_gravest_leads_with_its_dice_and_a_66_is_named(gangs):
    gangs.battle(**dict.fromkeys(["Ash", "Tam", "Wick", "Rook", "Moth"], OUT))
    for name, faces in (
        ("Ash", (6, 6)),
        ("Tam", CHEST_WOUND),
        ("Wick", CAPTURED),
        ("Moth", RECOVERS),
        ("Rook", DEAD),
    ):
        gangs.roll(name, *faces)
    gangs.finish()
    told = [str(each) for each in summary(gangs).tales]
    assert told[:3] == [
        "Rook is dead. Lost with them: Rook's gun. Rolled 11.",
        "Wick is captured by Crows. Rolled 61.",
        "Tam comes away with Chest Wound. Loses 1 Toughness (now 2). Rolled 22.",
    ]
    assert told[3].startswith("Ash pulls through.")
    assert "66 (Survives Against the Odds)" in told[3]
    assert told[4:] == ["Moth pulls through. Rolled 44 (Full Recovery)."]
    assert "\n\n- Crows: Rook is dead." in summary(gangs).text


def advancing(group, *faces):
    """Pip, a juve, comes to his first advance."""
    group.battle()
    for name, face in (("Ash", 1), ("Tam", 2), ("Wick", 3), ("Pip", 6)):
        group.roll(name, face)
    group.roll("Pip", *faces)


def test_experience_is_one_line_and_an_advance_is_a_sentence(new_group):
    group = new_group("necromunda", {"income": False})
    advancing(group, 3, 4, 1)
    told = summary(group)
    assert told.outcomes[0].routine == ["Experience: Ash +11, Tam +2, Wick +3, Pip +6."]
    assert [each.headline for each in told.tales] == ["Pip gains +1 Initiative (now 4)"]


def test_a_skill_takes_the_name_that_it_is_given_afterwards(new_group):
    group = new_group("necromunda", {"income": False})
    advancing(group, 1, 2)

    def page():
        return text_of(visit(group.rival, "battle", group.latest.pk))

    assert "Pip has a new skill, still to be named" in page()
    name_condition(actor=group.owner, condition=group["Pip"].conditions.get(), name="Dodge")
    assert "Pip learns Dodge" in page()
    assert "to be named" not in page()


def test_a_death_that_is_corrected_away_is_not_told(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    correct(gangs, "Tam", {})
    assert summary(gangs).tales == []


def test_a_knights_first_aid_and_his_con_roll_are_one_tale(pendragon):
    pendragon.battle(Tam={"level": "wounded"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 15, 3)
    (tale,) = summary(pendragon).tales
    assert (tale.headline, [roll.value for roll in tale.rolls]) == ("Tam is wounded", [15, 3])


def test_a_swap_and_a_lifted_injury_are_told_with_what_they_undid(gangs):
    gangs.battle(Tam=OUT, Wick=OUT, Rook=OUT)
    for name, faces in (("Tam", CAPTURED), ("Wick", CHEST_WOUND), ("Rook", CAPTURED)):
        gangs.roll(name, *faces)
    lift_condition(actor=gangs.organiser, condition=gangs["Wick"].conditions.get(), reason="Cured")
    tam, _, wick = summary(gangs).tales
    assert tam.headline == "Tam is captured by Crows, and swapped back"
    assert wick.details[-1] == "An organiser has since lifted Chest Wound"
    assert "Cured" not in str(wick)
    assert (
        "Wick is rid of"
        in text_of(visit(gangs.rival, "fighter", gangs["Wick"].pk)).partition("Career")[2]
    )


def test_two_advances_in_one_battle_each_have_their_own_dice(new_group):
    group = new_group("necromunda", {"income": False})
    group.battle(Pip={"hits": 1})
    for name, face in (("Ash", 1), ("Tam", 2), ("Wick", 3), ("Pip", 6)):
        group.roll(name, face)
    group.roll("Pip", 3, 4, 1, 2, 5, 1)
    assert [(each.headline, [r.faces for r in each.rolls]) for each in summary(group).tales] == [
        ("Pip gains +1 Initiative (now 4)", [[3, 4], [1]]),
        ("Pip gains +1 Initiative (now 5)", [[2, 5], [1]]),
    ]
