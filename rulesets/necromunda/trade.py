"""Rare trade: the rare items that the leader finds for sale, and what an Inventor makes."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.dice import D3, D66
from rulesets.core.effects import Bargain, Stow
from rulesets.core.fighters import Item, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount, thing_from
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import ITEM, Result, Row, Table, d6_table, ids_for, roll_of, slug
from rulesets.necromunda import labour
from rulesets.necromunda.skills import fighters_with_skill
from rulesets.necromunda.switches import SKILLS, TRADE

MOST_SEARCHERS = 20
ONE_IN_A_MILLION, VASE = "One in a Million weapon", "Mung vase"


def _kinds(title: str, *rows: tuple[int, int, str]) -> Table:
    results = ((low, high, slug(name), name) for low, high, name in rows)
    return replace(d6_table(title, *results, switch=TRADE), names=ITEM)


KINDS = {
    slug(table.title): table
    for table in (
        _kinds(
            "Power weapon",
            (1, 1, "Power axe"),
            (2, 2, "Power fist"),
            (3, 3, "Power maul"),
            (4, 6, "Power sword"),
        ),
        _kinds("Rare weapon", (1, 3, "Needler"), (4, 5, "Web pistol"), (6, 6, ONE_IN_A_MILLION)),
        _kinds("Needler", (1, 4, "Needle pistol"), (5, 6, "Needle rifle")),
        _kinds(
            "Gas grenades",
            (1, 2, "Choke gas grenades"),
            (3, 4, "Scare gas grenades"),
            (5, 6, "Hallucinogen gas grenades"),
        ),
        _kinds(
            "Grenades",
            (1, 1, "Melta bombs"),
            (2, 3, "Photon flash flares"),
            (4, 4, "Plasma grenades"),
            (5, 6, "Smoke bombs"),
        ),
        _kinds(
            "Sight",
            (1, 2, "Red-dot laser sight"),
            (3, 3, "Mono-sight"),
            (4, 4, "Telescopic sight"),
            (5, 6, "Infra-red sight"),
        ),
        _kinds("Armour", (1, 4, "Flak armour"), (5, 5, "Carapace armour"), (6, 6, "Mesh armour")),
        _kinds("Bionic", (1, 2, "Bionic arm"), (3, 4, "Bionic eye"), (5, 6, "Bionic leg")),
    )
}
"""The further D6 table for each result that needs one."""
ROWS = (
    (11, 14, "Power weapon"),
    (15, 15, "Rare weapon"),
    (16, 16, "Gas grenades"),
    (21, 22, "Grenades"),
    (23, 24, "Hotshot laser power pack"),
    (25, 31, "Sight"),
    (32, 34, "Armour"),
    (35, 35, "Bionic"),
    (36, 36, "Auto-repairer"),
    (41, 41, "Bio-booster"),
    (42, 42, "Bio-scanner"),
    (43, 43, "Blindsnake pouch"),
    (44, 44, "Concealed blade"),
    (45, 45, "Grav chute"),
    (46, 46, "Grapnel"),
    (51, 51, "Infra-goggles"),
    (52, 52, "Isotropic fuel rod"),
    (53, 54, "Medi-pack"),
    (55, 55, VASE),
    (56, 56, "Ratskin map"),
    (61, 61, "Screamers"),
    (62, 62, "Skull chip"),
    (63, 63, "Silencer"),
    (64, 64, "Stummers"),
    (65, 66, "Weapon reload"),
)
TABLE = Table(
    "rare_trade",
    "Rare trade",
    D66,
    tuple(
        Row(low, high, Result(slug(name), name, "A D6 says which." if slug(name) in KINDS else ""))
        for low, high, name in ROWS
    ),
    names=ITEM,
)


def weapon_kinds(rules: HouseRules) -> Table:
    rows = (1, 2, "Pistol"), (3, 4, "Basic"), (5, 5, "Special"), (6, 6, "Heavy")
    return replace(_kinds(rules.armoury.name_for(ONE_IN_A_MILLION), *rows), names="")


def invention(rules: HouseRules) -> Table:
    rows = (1, 5, "nothing", "Nothing"), (6, 6, "item", "A rare item")
    return d6_table(rules.skills.name_for("Inventor"), *rows, switch=SKILLS)


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for inventor in fighters_with_skill(now, rules, "Inventor"):
        if (him := now.warband.fighter(inventor.key)) and him.status == Status.ACTIVE:
            yield Plan(
                "invent", rules.skills.name_for("Inventor"), him.key, mark="invent", waits=waits
            )
    if rules[TRADE]:
        workers = len(labour.able_to_work(now, rules)) if rules["income"] else 0
        searchers = min(max(workers - sum(now.recall("worked")), 0), MOST_SEARCHERS)
        why = labour.why_nobody_trades(now)
        facts = {"why_not": why} if why else {"searchers": searchers}
        yield Plan("trade", "Rare trade", None, facts, "trade", waits=waits)


def _rare_item(scene: Scene) -> Procedure:
    """Roll a rare item. Return it, and the category of any weapon to be picked for it."""
    rules, result = scene.rules, (yield from thing_from(scene, TABLE.id))
    while kinds := KINDS.get(key := slug(result.row_id)):
        kinds = rules.with_item_names(kinds)
        result = kinds.results[(yield roll_of(kinds, key)).result]
    item = rules.armoury.identified(Item(0, result.name, kept_id=result.kept_id))
    if item.has_id(ONE_IN_A_MILLION):
        return item, (yield roll_of(weapon_kinds(rules), "one_in_a_million")).result
    return item, ""


def find_bargains(scene: Scene) -> Procedure:
    if why_not := scene.facts.get("why_not"):
        yield Note(f"No rare items are offered, as {why_not}")
        return
    searchers = scene.facts["searchers"]
    purpose = "Rare items on offer" + (f", +{searchers} for searching" if searchers else "")
    for _ in range((yield from amount(replace(D3, plus=searchers), "offers", purpose, "offers"))):
        item, among = yield from _rare_item(scene)
        ware, price = scene.rules.armoury.get(item.row_id), None
        if ware and ware.price.is_plain:
            price = ware.price.fixed
        elif ware and ware.price.dice and not ware.has_id(VASE):
            key, purpose = f"price:{slug(item.row_id)}", f"The price of {item.name}"
            price = yield from amount(ware.price.dice, key, purpose, "credits")
        yield Bargain((ware or item).name, price, among, kept_id=(ware or item).kept_id)


def invent(scene: Scene) -> Procedure:
    if (yield roll_of(invention(scene.rules), "invention")).result == "nothing":
        yield Note("Invents nothing")
        return
    item, among = yield from _rare_item(scene)
    armoury = scene.rules.armoury
    ware = armoury.get(item.row_id)
    if ware and ware.price.weapon_share and (weapons := armoury.guns(among)):
        ids = ids_for(weapon.row_id for weapon in weapons)
        options = tuple(Option(ids[gun.row_id], gun.name, gun.row_id) for gun in weapons)
        weapon = yield Choice(
            key="weapon", purpose=f"{item.name}: for which weapon?", options=options
        )
        yield Stow(ware.item(armoury.get(weapon)))
    else:
        yield Stow(ware.item() if ware else item)
