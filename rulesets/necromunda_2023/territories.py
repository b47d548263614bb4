"""The territories of a Dominion campaign: what each pays and adds, and whom it favours."""

from collections.abc import Iterator
from typing import NamedTuple

from rulesets.core.dice import Dice
from rulesets.core.features import Land, Territories
from rulesets.core.fighters import Territory, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.names import name_key
from rulesets.core.tables import TERRITORY, Result, Row, Table, Verb, slug

SETTLEMENT, RUINS, DOME, DRIFT = "Settlement", "Old Ruins", "Collapsed Dome", "Refuse Drift"
FARM, DEN, MINE, PIT = "Corpse Farm", "Gambling Den", "Mine Workings", "Fighting Pit"
STILL, SPRAWL, FURNACE = "Synth Still", "Stinger Mould Sprawl", "Slag Furnace"
BAZAAR, DEVICE, WASTES = "Tech Bazaar", "Archaeotech Device", "Wastes"


class Favour(NamedTuple):
    """What a territory gives the House that it favours, in place of the usual."""

    house: str
    reputation: int = 0
    income: str = ""
    also: str = ""
    pairs_with: tuple[str, str] = ("", "")
    """Another territory, and the income if the gang holds that too."""


class Turf(NamedTuple):
    name: str
    income: str = "0"
    also: str = ""
    favour: Favour = Favour("")
    reputation: int = 0


ALL = (
    Turf(
        SETTLEMENT,
        "D6x10",
        "After a battle roll 2D6: one 6 is a free juve, and two a ganger.",
        reputation=1,
    ),
    Turf(RUINS, "D3x10", "Each Dome Runner adds 10."),
    Turf("Rogue Doc Shop", also="A free Rogue Doc."),
    Turf("Workshop", also="A free Ammo-Jack."),
    Turf("Promethium Cache", also="Free incendiary charges for three."),
    Turf("Sludge Sea", also="Free choke gas grenades for three."),
    Turf(WASTES, also="When challenged in Occupation, the gang picks the stake."),
    Turf(
        DOME,
        also="Roll two to six dice, for 10 a pip. If any match, it pays nothing and hurts someone.",
    ),
    Turf(
        DRIFT,
        "2D6x5",
        "On a double, someone misses the next battle.",
        Favour("Cawdor", 1, also="no risk"),
    ),
    Turf(
        FARM,
        "D6x10",
        "Pays for each who died in the battle, on either side.",
        Favour("Cawdor", 1, "2D6x10"),
    ),
    Turf("Bone Shrine", "2D6x5", favour=Favour("Cawdor", 2, "4D6x5")),
    Turf("Drinking Hole", favour=Favour("Delaque", 2), reputation=1),
    Turf(
        DEN,
        also="Name a suit and draw a card. A joker gives the income away.",
        favour=Favour("Delaque", 2),
        reputation=1,
    ),
    Turf("Needle Ways", favour=Favour("Delaque")),
    Turf(
        STILL,
        also="Gas and toxin weapons and some medical kit are common.",
        favour=Favour("Escher", 1, also="those at half price"),
    ),
    Turf(
        SPRAWL,
        also="One lasting injury a battle can be rolled again, but not a 66.",
        favour=Favour("Escher", 1, also="a 66 too, or cure an old injury instead"),
    ),
    Turf("Narco Den", "D6x5", favour=Favour("Escher", 1, "2D6x5", pairs_with=(STILL, "2D6x10"))),
    Turf(FURNACE, "D6x5", favour=Favour("Goliath", 2, also="recruits as from a Settlement")),
    Turf(PIT, also="Two free Hive Scum for each battle.", favour=Favour("Goliath", 2)),
    Turf(
        "Smelting Works",
        "D6x5",
        favour=Favour("Goliath", 0, "2D6x5", pairs_with=(FURNACE, "2D6x10")),
    ),
    Turf(MINE, "D6x10", "Pays again for each captive who is put to work.", Favour("Orlock", 2)),
    Turf("Tunnels", favour=Favour("Orlock", 1)),
    Turf("Toll Crossing", "D6x5", favour=Favour("Orlock")),
    Turf("Generatorium", favour=Favour("Van Saar", 1)),
    Turf(DEVICE, favour=Favour("Van Saar", 2)),
    Turf(
        BAZAAR,
        "D6x10",
        "An action may find one item at half price.",
        Favour("Van Saar", 1, pairs_with=(DEVICE, "2D6x10")),
    ),
)
BY_ID = {name_key(turf.name): turf for turf in ALL}
FAVOURS = {turf.name: turf.favour.house for turf in ALL}


def _sentences(turf: Turf) -> Iterator[str]:
    favour = turf.favour
    yield f"Reputation +{turf.reputation}." if turf.reputation else ""
    yield turf.also
    boons = [
        f"reputation +{favour.reputation}" if favour.reputation else "",
        favour.income,
        "{1} with the {0}".format(*favour.pairs_with) if favour.pairs_with[0] else "",
        favour.also,
    ]
    if favour.house:
        gives = ", ".join(filter(None, boons)) or "a boon in battle, which is left to you"
        yield f"For {favour.house}: {gives}."


def _row(place: int, turf: Turf) -> Row:
    text, pays = (
        " ".join(filter(None, _sentences(turf))),
        f"Pays {turf.income}." * (turf.income != "0"),
    )
    return Row(place, place, Result(slug(turf.name), turf.name, text, does=pays))


TABLE = Table(
    "territories",
    "Territory",
    Dice(1, len(ALL)),
    tuple(_row(place, turf) for place, turf in enumerate(ALL, 1)),
    names=TERRITORY,
    pays=True,
)


def turf_of(row_id: str) -> Turf:
    return BY_ID.get(name_key(row_id)) or Turf(row_id)


def listed(rules: HouseRules) -> list[Land]:
    """The campaign's territories. What a group's own row leaves out is as built in."""
    found = []
    for result in rules.table(TABLE.id).results.values():
        pays = next((str(deed.amount) for deed in result.deeds if deed.verb is Verb.CREDITS), "")
        usual = TABLE.results.get(slug(result.row_id), result) if result.own else result
        income = pays or turf_of(result.row_id).income
        if not any(deed.table for deed in result.deeds):
            found.append(Land(result.name, income, result.text or usual.text, result.kept_id))
    return found


TERRITORIES = Territories(listed, home=SETTLEMENT, unlisted_income="0")


def held(gang: Warband, row_id: str) -> list[Territory]:
    return [land for land in gang.territories if land.has_id(row_id)]


def is_favoured(gang: Warband, row_id: str) -> bool:
    return name_key(turf_of(row_id).favour.house) == name_key(gang.faction) != ""


def reputation_from(gang: Warband) -> int:
    turfs = (turf_of(land.row_id) for land in gang.territories)
    return sum(
        (is_favoured(gang, turf.name) and turf.favour.reputation) or turf.reputation
        for turf in turfs
    )


def income_of(gang: Warband, land: Territory) -> str:
    """The dice that a territory pays this gang. An income that the group has changed stands."""
    turf = turf_of(land.row_id)
    if land.income != turf.income or not is_favoured(gang, turf.name):
        return land.income
    other, together = turf.favour.pairs_with
    return together if other and held(gang, other) else turf.favour.income or land.income
