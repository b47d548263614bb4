"""Trading after a battle, bargains, and selling from the stash."""

from collections.abc import Iterator, Mapping

from rulesets.core.armoury import Ware
from rulesets.core.dice import TWO_D6, Dice
from rulesets.core.effects import AddTo, Bargain, Lose, Pay, Remember
from rulesets.core.fighters import Facts, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import ids_for
from rulesets.necromunda_2023.counters import AVAILABILITY, REPUTATION
from rulesets.necromunda_2023.fighters import (
    named,
    takes_an_action,
    why_laid_up,
    why_no_action,
    with_actions,
)
from rulesets.necromunda_2023.skills import knows
from rulesets.necromunda_2023.territories import BAZAAR, held
from rulesets.necromunda_2023.wares import FREE, availability_needed, with_id

SAVVY, DISCOUNT, LEAST_PRICE = "Savvy Trader", 20, 5
HAGGLER = "haggler"
BAZAAR_COMMON, BAZAAR_RARE = 4, 7


def _trader(now: Situation, fighter: Fighter, *, has_actions: bool) -> Facts:
    rank = 2 if fighter.key == now.warband.leader else int(has_actions)
    furs = bool(with_id(fighter.items, "Exotic furs"))
    return {
        **named(fighter),
        "bonus": rank + knows(fighter, SAVVY) + furs,
        "savvy": knows(fighter, SAVVY),
        "connected": knows(fighter, "Connected"),
    }


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    gang, battle = now.warband, now.mission
    senior = with_actions(rules, gang)
    able = [own for own in senior if not why_no_action(now, own)]
    connected = (
        own for own in gang.present if knows(own, "Connected") and not why_laid_up(now, own)
    )
    traders = {own.key: _trader(now, own, has_actions=own in senior) for own in (*able, *connected)}
    if traders:
        facts = {
            "traders": [*traders.values()],
            "bonus": REPUTATION.held_by(gang) // 10,
            "battle": battle,
        }
        hint = "Roll once for what is rare, with all who trade."
        yield Plan("trade", "Trade for rare items", None, facts, "trade", optional=True, hint=hint)
    if now.recall(HAGGLER):
        facts = {"reach": gang.counters.get(AVAILABILITY.name, 0)}
        yield Plan(
            "haggle", SAVVY, None, facts, "haggle", optional=True, hint=f"{DISCOUNT} off one item."
        )
    for land in held(gang, BAZAAR) if able else ():
        facts = {"able": list(map(named, able)), "battle": battle}
        hint = "An action: 2D6, for one item at half price."
        yield Plan("bazaar", land.name, None, facts, f"bazaar{land.key}", optional=True, hint=hint)


def trade(scene: Scene) -> Procedure:
    traders: dict[int, Facts] = {own["key"]: own for own in scene.facts["traders"]}
    options = tuple(
        Option(
            str(key),
            own["name"],
            key,
            f"Adds {own['bonus']}. "
            + ("Connected, so it takes no action." if own["connected"] else "Takes an action."),
        )
        for key, own in traders.items()
    )
    hint = "Selling a captive takes an action too, so keep one back for that."
    keys = yield Choice(
        key="traders",
        purpose="Who trades?",
        options=options,
        count=len(options),
        or_fewer=True,
        hint=hint,
    )
    if not (going := [traders[key] for key in keys if key]):
        yield Note("Nobody trades")
        return
    if acting := [own for own in going if not own["connected"]]:
        yield takes_an_action(acting, scene.facts["battle"])
    bonus = scene.facts["bonus"] + sum(own["bonus"] for own in going)
    names = ", ".join(own["name"] for own in going)
    uses = " The roll uses their action." * bool(acting)
    hint = f"Trading: {names}.{uses} An illegal item takes 4 more than its number."
    reach = yield from amount(
        Dice(2, 6, bonus), "availability", "Availability", "availability", hint
    )
    yield AddTo(AVAILABILITY.name, reach)
    if any(own["savvy"] for own in going):
        yield Remember({HAGGLER: True})


def _bargain_among(prices: Mapping[Ware, int]) -> Procedure:
    """Let the player pick one of these wares, and put it on offer at its price."""
    ids = ids_for(ware.row_id for ware in prices)
    options = tuple(
        Option(
            ids[ware.row_id],
            ware.name,
            ware.row_id,
            f"{price} credits",
            heading=ware.category or "Other",
        )
        for ware, price in prices.items()
    )
    if not options:
        yield Note("Nothing is to be had")
        return
    picked = yield Choice(key="ware", purpose="Which item?", options=options, insist=True)
    ware = next(ware for ware in prices if ware.row_id == picked)
    yield Bargain(ware.name, prices[ware], kept_id=ware.kept_id)


def _within(scene: Scene, reach: int) -> list[Ware]:
    priced = (ware for ware in scene.rules.armoury.wares if ware.price.is_plain)
    return [ware for ware in priced if availability_needed(ware) <= reach]


def haggle(scene: Scene) -> Procedure:
    wares = _within(scene, scene.facts["reach"])
    yield from _bargain_among({ware: max(ware.price.fixed - DISCOUNT, 0) for ware in wares})


def bazaar(scene: Scene) -> Procedure:
    able: dict[int, Facts] = {own["key"]: own for own in scene.facts["able"]}
    options = tuple(Option(str(key), own["name"], key) for key, own in able.items())
    key = yield Choice(
        key="actor", purpose="Who goes, as their action?", options=options, insist=True
    )
    yield takes_an_action([able[key]], scene.facts["battle"])
    hint = f"{BAZAAR_COMMON}+ finds a common item, and {BAZAAR_RARE}+ a rare one, up to the roll."
    total = yield from amount(TWO_D6, "bazaar", "The bazaar", hint=hint)
    wares = _within(scene, total if total >= BAZAAR_RARE else 0) if total >= BAZAAR_COMMON else []
    yield from _bargain_among({ware: -(-ware.price.fixed // 2) for ware in wares})


def plan_sales(now: Situation) -> Iterator[Plan]:
    for item in now.warband.stash:
        if item.cost and item.offsets != FREE:
            warning = f"This roll sells it, for {item.cost} less D6x10, and at least {LEAST_PRICE}."
            facts = {"item": item.key, "value": item.cost}
            yield Plan(
                "sell_item",
                f"Sell {item.name}",
                None,
                facts,
                item.key,
                optional=True,
                warning=warning,
                item=item.key,
            )


def sell_item(scene: Scene) -> Procedure:
    less = yield from amount(Dice(1, 6, times=10), "sale", "Off its value", "credits")
    yield Lose(scene.facts["item"], "sold")
    yield Pay(max(scene.facts["value"] - less, LEAST_PRICE))
