"""Who leads: in an absent leader's place, and after a lost one."""

from collections.abc import Iterable, Iterator

from rulesets.core.dice import D6
from rulesets.core.effects import Become, Lead, ToOthers
from rulesets.core.fighters import Facts, Fighter, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim.warbands import UNDEAD
from rulesets.mordheim.warriors import as_facts, from_facts, has_flag, heroes_among

BERTHA, NECROMANCER = "Bertha Bestraufrung", "Necromancer"


def _next_in_line(rules: HouseRules, faction: str, among: Iterable[Fighter]) -> list[Fighter]:
    """The heroes who are level at the head of the succession. Among Undead, a Necromancer is."""

    def claim(hero: Fighter) -> tuple[bool, int, int]:
        is_master = faction == UNDEAD and hero.type == NECROMANCER
        return is_master, rules.game.profile(hero)["ld"], hero.experience

    claims = [
        (claim(hero), hero)
        for hero in heroes_among(rules, among)
        if not has_flag(rules, hero, "never_leads")
    ]
    best = max((claimed for claimed, _ in claims), default=None)
    return [hero for claimed, hero in claims if claimed == best]


def heirs_of(warband: Warband, rules: HouseRules) -> list[Fighter]:
    heirs = _next_in_line(rules, warband.faction, warband.members)
    must_be_master = warband.faction == UNDEAD and warband.leader
    return [hero for hero in heirs if hero.type == NECROMANCER or not must_be_master]


def why_never_leads(warband: Warband, rules: HouseRules, fighter: Fighter) -> str:
    if has_flag(rules, fighter, "never_leads"):
        return f"{fighter.name} never leads."
    is_master = fighter.type == NECROMANCER or rules.type_of(fighter).leads
    return "Undead follow only a Vampire or a Necromancer." * (
        warband.faction == UNDEAD and not is_master
    )


def _why(rules: HouseRules, faction: str, hero: Fighter) -> str:
    if faction == UNDEAD and hero.type == NECROMANCER:
        return "Only a Necromancer can hold the Undead together"
    return (
        f"Next in line, with Ld {rules.game.profile(hero)['ld']} and {hero.experience} experience"
    )


def heir(warband: Warband, rules: HouseRules) -> tuple[Fighter, str] | None:
    if not (heirs := heirs_of(warband, rules)):
        return None
    level = f", but level with {heirs[1].name}, so roll for it" if len(heirs) > 1 else ""
    return heirs[0], f"{_why(rules, warband.faction, heirs[0])}{level}."


def led_in_battle(now: Situation, rules: HouseRules) -> int | None:
    """The key of the leader if he fought, or else of his deputy."""
    mustered, battle = now.battle.mustered, now.battle
    fielded = (fighter for fighter in mustered.members if fighter.key in battle.fought)
    return battle.led_by or next(
        (hero.key for hero in _next_in_line(rules, mustered.faction, fielded)), None
    )


def acting_leader(now: Situation, rules: HouseRules) -> Fighter | None:
    """Who leads through the sequence: the leader, unless he is a captive or missed the battle."""
    warband = now.warband
    there = [
        fighter for fighter in warband.present if fighter.key in now.battle.fought
    ] or warband.present
    leader = [fighter for fighter in there if fighter.key == warband.leader]
    return next(iter(leader or _next_in_line(rules, warband.faction, there)), None)


def plan(warband: Warband, rules: HouseRules, waits: str = "") -> Iterator[Plan]:
    """The step for a warband without a leader, if it has an heir or must end for want of one."""
    leader = warband.fighter(warband.leader)
    if (leader and not leader.gone) or not warband.present:
        return
    mark = f"after{warband.leader or ''}"
    if heirs := heirs_of(warband, rules):
        named = [
            {"key": hero.key, "name": hero.name, "why": _why(rules, warband.faction, hero)}
            for hero in heirs
        ]
        yield Plan("heir", "A new leader", None, {"heirs": named}, mark, waits=waits)
    elif warband.faction == UNDEAD and warband.leader:
        facts = {"warriors": as_facts(warband.present)}
        yield Plan("scatter", "The warband ends", None, facts, mark, waits=waits)


def between_battles(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """The step for a leader lost outside a battle, where appointing the heir will not do."""
    for step in plan(now.warband, rules, "After the injuries" if now.busy else ""):
        heirs = heirs_of(now.warband, rules)
        if len(heirs) != 1 or heirs[0].status != Status.ACTIVE:
            yield step


def find_heir(scene: Scene) -> Procedure:
    heirs: list[Facts] = scene.facts["heirs"]
    while len(heirs) > 1 and not scene.reached_roll_limit:
        rolls: dict[int, int] = {}
        for hero in heirs:
            rolls[hero["key"]] = yield from amount(D6, "contest", f"{hero['name']} rolls to lead")
        heirs = [hero for hero in heirs if rolls[hero["key"]] == max(rolls.values())]
    hero = heirs[0]
    option = Option(str(hero["key"]), f"{hero['name']} leads", hero["key"], hero["why"])
    yield Choice(key="heir", purpose="Who leads now?", options=(option,), insist=True)
    yield Lead(hero["key"], hero["name"])


def scatter(scene: Scene) -> Procedure:
    yield Note(
        "With no Vampire and no Necromancer, the warband ends. Disband it, and found another"
    )
    yield ToOthers(tuple(from_facts(scene.facts["warriors"])), Become(Status.DISMISSED))
