"""The odds of the rest of the Necromunda evening, against icepool's."""

from collections import Counter

import pytest
from icepool import d

from rulesets import RULESETS
from rulesets.core.dice import Dice
from rulesets.core.house_rules import HouseRules
from rulesets.core.tables import roll_of, slug
from rulesets.necromunda.skills import LISTS
from rulesets.necromunda.takings import Hazardous
from tests.rulesets.test_odds import D66, exact, shown

GAME = RULESETS["necromunda"]
D6, TWO_D6 = d(6), 2 @ d(6)
TOPS = {
    "Scenario": (TWO_D6, "3 higher_picks, 6 gang_fight, 11 lower_picks, 12 doubled"),
    "Territory": (
        D66,
        (
            "11 Chem Pit, 16 Old Ruins, 25 Slag, 26 Mineral Outcrop, 35 Settlement, 36 Mine "
            "Workings, 42 Tunnels, 44 Vents, 46 Holestead, 52 Water Still, 54 Drinking Hole, 56 "
            "Guilder Contact, 61 Friendly Doc, 62 Workshop, 63 Gambling Den, 64 Spore Cave, 65 "
            "Archeotech Hoard, 66 Green Hivers"
        ),
    ),
    "Rare trade": (
        D66,
        (
            "14 power weapon, 15 rare weapon, 16 gas grenades, 22 grenades, 24 hotshot laser "
            "power pack, 31 sight, 34 armour, 35 bionic, 36 auto-repairer, 41 bio-booster, 42 "
            "bio-scanner, 43 blindsnake pouch, 44 concealed blade, 45 grav chute, 46 grapnel, 51 "
            "infra-goggles, 52 isotropic fuel rod, 54 medi-pack, 55 Mung vase, 56 Ratskin map, 61"
            " screamers, 62 skull chip, 63 silencer, 64 stummers, 66 weapon reload"
        ),
    ),
    "Power weapon": (D6, "1 power axe, 2 power fist, 3 power maul, 6 power sword"),
    "Rare weapon": (D6, "3 needler, 5 web pistol, 6 One in a Million weapon"),
    "Needler": (D6, "4 needle pistol, 6 needle rifle"),
    "Gas grenades": (D6, "2 choke gas grenades, 4 scare gas grenades, 6 hallucinogen gas grenades"),
    "Grenades": (D6, "1 melta bombs, 3 photon flash flares, 4 plasma grenades, 6 smoke bombs"),
    "Sight": (D6, "2 red-dot laser sight, 3 mono-sight, 4 telescopic sight, 6 infra-red sight"),
    "Armour": (D6, "4 flak armour, 5 carapace armour, 6 mesh armour"),
    "Bionic": (D6, "2 bionic arm, 4 bionic eye, 6 bionic leg"),
    "One in a Million weapon": (D6, "2 pistol, 4 basic, 5 special, 6 heavy"),
    "Concealed blade": (D6, "1 dead, 2 held, 3 stripped, 6 free"),
    "Selling a Mung vase": (D6, "1 0, 2 D6, 3 4D6+30, 4 6D6+30, 5 2D6x5, 6 2D6x10"),
    "Settlement": (D6, "5 nobody, 6 juve"),
    "Spore sickness": (D6, "3 sick, 6 well"),
    "Inventor": (D6, "5 nothing, 6 item"),
    **{
        f"{name} skills": (D6, ", ".join(f"{n} {skill}" for n, skill in enumerate(skills, 1)))
        for name, skills in LISTS.items()
    },
}
"""Each result after the highest roll that gives it."""


@pytest.mark.parametrize("title", TOPS)
def test_a_table_has_the_odds_of_the_rules(title):
    tables = (*GAME.tables.values(), *GAME.small_tables(HouseRules(GAME)))
    (table,) = (table for table in tables if table.title == title)
    die, text = TOPS[title]
    tops = [part.split(" ", 1) for part in text.split(", ")]
    wanted = die.map(lambda n: next(slug(name) for top, name in tops if n <= int(top)))
    assert {slug(id_): chance for id_, chance in shown(roll_of(table)).items()} == exact(wanted)
    assert [row.high for row in table.rows] == [int(top) for top, _ in tops]


@pytest.mark.parametrize(
    ("hazard", "count", "times", "strikes"),
    [
        ("chem_pit", 2, 1, lambda faces: sum(faces) == 12),
        ("spore_cave", 2, 10, lambda faces: faces == (1, 1)),
        ("gambling_den", 2, 10, lambda faces: faces[0] == faces[1]),
        ("archeotech_hoard", 2, 10, lambda _: False),
        *(
            ("archeotech_hoard", count, 10, lambda faces: max(Counter(faces).values()) > 1)
            for count in (3, 4, 5, 6)
        ),
    ],
)
def test_a_hazardous_territory_shows_its_odds(hazard, count, times, strikes):
    roll = Hazardous(key="", purpose="", dice=Dice(count, 6, times=times), hazard=hazard)
    wanted = (
        D6.pool(count)
        .expand()
        .map(
            lambda faces: f"{hazard}:" * strikes(tuple(faces)) + str(sum(faces) * times), star=False
        )
    )
    assert shown(roll) == exact(wanted)


def test_miners_and_doubled_experience_are_added_before_they_are_multiplied():
    dice = Dice(1, 6, plus=2, times=10)
    assert (str(dice), dice.chances) == ("(D6+2)x10", exact((D6 + 2) * 10))
