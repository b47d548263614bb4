"""Grimdark skirmish, a homebrew."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rulesets.core.errors import RuleError
from rulesets.core.fighters import Facts, Fighter, Item, Status, Warband
from rulesets.core.parts import Field, FighterType, Terms, Words, by_name
from rulesets.core.ruleset import Ruleset
from rulesets.core.situation import Plan, Situation
from rulesets.grimdark import avengers, body, recovery, surgery
from rulesets.house.table_data import HouseRules
from rulesets.simulate.case import ENEMY, Case, one_of, some_of, whole

MOST_DAMAGE = 50
MOST_INJURIES = 20


class Grimdark(Ruleset):
    id = "grimdark"
    name = "Grimdark skirmish (homebrew)"
    words = Words("warband", "fighter", "credits", battle="mission", unhurt="unhurt")
    stats = body.STATS
    types = by_name([FighterType("Leader", {}, leads=True), FighterType("Fighter", {}, usual=True)])
    conditions = body.CONDITIONS
    statuses = (*Ruleset.statuses, Status.CAPTURED, Status.AVENGER)
    can_flee = True
    captives = Terms(kill=True, loot=True, mission="Ransom!")
    implants = surgery.IMPLANTS
    tables = {
        each.id: each for each in (recovery.LEFT_BEHIND, recovery.HEAD_SCARS, recovery.POWERS)
    }
    settings = by_name(
        [
            Field(
                "check_die",
                "Die for checks",
                "choice",
                10,
                {sides: f"D{sides}" for sides in (10, 6, 8, 12, 20)},
                up_front=True,
            ),
            Field(
                "check_target",
                "Target number",
                "count",
                most=100,
                help="Leave it empty to pass at or under the characteristic. With a number, a "
                "check passes when the die plus the characteristic reaches it.",
                up_front=True,
            ),
        ]
    )
    traits = by_name(
        [
            Field("damage", "Damage carried", "count", most=MOST_DAMAGE),
            Field("unconscious", "Unconscious", "flag"),
        ]
    )
    report_fields = by_name(
        [
            Field("damage", "Damage taken", "count", most=MOST_DAMAGE),
            Field("injuries", "Injuries", "tally", choices=body.INJURIES, most=MOST_INJURIES),
            Field("unconscious", "Knocked unconscious", "flag"),
            Field("by", "By whose attack", "attacker", needs="unconscious"),
            Field("left_behind", "Left behind", "flag"),
            Field("dragged_off", "Dragged off", "flag"),
            Field("dragged_by", "Dragged off by", "enemy", needs="dragged_off"),
        ]
    )
    rules = {
        "recovery": recovery.recover,
        "rest": recovery.rest,
        "grant_rest": recovery.grant_rest,
        "surgery": surgery.elective,
        "avengers": avengers.luck,
        "avenger_died": avengers.died,
    }

    def _modifiers(self, fighter: Fighter) -> Iterator[tuple[str, Mapping[str, int]]]:
        yield from super()._modifiers(fighter)
        if body.lacks(fighter, "lung"):
            yield "Lost lung", {"actions": -1}

    def unfit(self, fighter: Fighter) -> str:
        if reason := super().unfit(fighter):
            return reason
        if fighter.tracks.get("unconscious"):
            return "Unconscious"
        return "Lacks a leg" if body.grounded(self.as_felt(fighter)) else ""

    def tags(self, fighter: Fighter) -> list[str]:
        damage = fighter.tracks.get("damage")
        return [f"Damage {damage}"] if damage else []

    def reminders(self, fighter: Fighter, enemies: Sequence[Warband]) -> list[tuple[str, str]]:
        found = super().reminders(fighter, enemies)
        felt = self.as_felt(fighter)
        if body.lungs(felt) == 1:
            found.append(("One lung", f"Actions: {self.profile(fighter)['actions']}."))
        for arm in ("arm:left", "arm:right"):
            if body.lacks(felt, arm):
                found.append((f"No {body.INJURIES[arm].lower()}", "Cannot use that arm."))
        return found + [(tag, "Carried from earlier missions.") for tag in self.tags(fighter)]

    def body(self, fighter: Fighter) -> Mapping[str, str]:
        return body.diagram(fighter)

    def revise(self, fighter: Fighter, facts: Facts, name: str, value: Any) -> dict[str, Any]:
        if name == "injuries":
            body.check_injuries(
                fighter, [part for part in value if part not in facts.get(name, ())]
            )
        if name == "damage":
            carried, toughness = fighter.tracks.get("damage", 0), self.profile(fighter)["toughness"]
            was, now = (
                taken > 0 and carried + taken >= toughness for taken in (facts.get(name, 0), value)
            )
            if was != now:
                facts = {**facts, "unconscious": now}
        return super().revise(fighter, facts, name, value)

    def briefing(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        return avengers.before(now)

    def recovery(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        yield from recovery.plan(now)
        yield from super().recovery(now, rules)
        yield from surgery.offers(now)
        yield from avengers.after(now)

    def errands(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        yield from recovery.rests(now)
        yield from surgery.offers(now)

    def play(self, case: Case) -> dict[str, Any]:
        given = case.facts(
            injuries=[],
            damage=0,
            unconscious=False,
            by_enemy=False,
            left_behind=None,
            implants=[],
            surgeon=None,
        )
        fighter = case.fighter(also=["damage"])
        injuries = some_of("injuries", given["injuries"], list(body.INJURIES))
        if len(injuries) > MOST_INJURIES:
            raise RuleError(f"A report holds at most {MOST_INJURIES} injuries for one fighter.")
        body.check_injuries(fighter, injuries)
        facts = {
            "injuries": injuries,
            "damage": whole("damage", given["damage"], MOST_DAMAGE),
            "unconscious": given["unconscious"],
            "by": ENEMY if given["by_enemy"] else None,
            "fate": one_of("left_behind", given["left_behind"], (None, "kidnapped", "both_fled")),
            "suspects": [ENEMY],
            "mission": 0,
        }
        kinds = some_of("implants", given["implants"], ("brain", "lung"))
        stash = tuple(Item(10 + n, kind, kind=kind) for n, kind in enumerate(kinds))
        surgeons: tuple[Fighter, ...] = ()
        if given["surgeon"] is not None:
            sagacity = whole("surgeon", given["surgeon"])
            surgeons = (Fighter(key=2, base={**fighter.base, "sagacity": sagacity}),)
        now = Situation(Warband(fighters=surgeons, stash=stash))
        fighter = case.run("recovery", fighter, facts, now, lambda ask: (ask.open[0].id, None))
        return {
            **case.describe(fighter),
            "damage": fighter.tracks.get("damage", 0),
            "unconscious": bool(fighter.tracks.get("unconscious")),
        }
