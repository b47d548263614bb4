"""Lasting injuries: the table, and what can spare a fighter its results."""

from collections.abc import Iterator

from rulesets.core.dice import D3, D66
from rulesets.core.effects import Experience, Gain, Lose, Remember, Track
from rulesets.core.fighters import FATE, Condition, Facts, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.missed_battles import misses
from rulesets.core.notes import Note, Topic
from rulesets.core.procedures import amount, enemy, nothing, roll_on
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Rule, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Deed, Result, Row, Table, Verb, d6_table, roll_of
from rulesets.necromunda_2023 import territories
from rulesets.necromunda_2023.conditions import (
    CRITICAL,
    DYING,
    INJURIES,
    KILLED,
    MEMORABLE,
    RESTING,
    TAKEN,
)
from rulesets.necromunda_2023.houses import HIRED_GUN, is_a
from rulesets.necromunda_2023.report import COCOONED, INJURED, OUT
from rulesets.necromunda_2023.skills import knows
from rulesets.necromunda_2023.wares import with_id

OUT_COLD, MULTIPLE, CAPTURED, DEATH = "out_cold", "multiple_injuries", "captured", "memorable_death"
GRAVEST = frozenset({CAPTURED, "critical_injury", DEATH})
NOT_AMONG_SEVERAL = GRAVEST | {OUT_COLD, MULTIPLE}
ONLY_ONCE = {"impressive_scars": "", "horrid_scars": "Fearsome", "bitter_enmity": "Berserker"}
"""The results that count as Out Cold for one who has them already, or has the skill."""
FATES = {
    TAKEN: "Must roll to escape after the battle",
    CRITICAL: "Dies unless taken to the doc",
    DYING: "",
}
MOULD, SPRAWL_USED = "Stinger mould", "sprawl_used"

SUCCUMBS = d6_table(
    "Seriously injured", (1, 2, "succumbs", "Succumbs"), (3, 6, "gets_up", "Recovers")
)
WEB = d6_table("Webbed", (1, 4, OUT_COLD, "Out Cold"), (5, 6, CAPTURED, "Captured"))
BIONIC_HIT = d6_table(
    "Is the bionic hit", (1, 3, "flesh", "No: the injury applies"), (4, 6, "bionic", "Yes")
)
BIONIC_HARM = d6_table(
    "Does the bionic hold",
    (1, 1, "wrecked", "Wrecked, and the injury applies"),
    (2, 6, "holds", "No harm"),
)


def convalesces(scene: Scene) -> Procedure:
    yield Track({RESTING: scene.facts["battle"]}, "Convalesces: no action after this battle")


def recovers(scene: Scene, cause: str) -> Procedure:
    yield from misses(scene, cause, 1)


def meets_fate(fate: str) -> Rule:
    """The rule that leaves a fate for after the battle, unless a graver one is waiting."""

    def rule(scene: Scene) -> Procedure:
        order = [None, *FATES]
        if order.index(fate) > order.index(scene.fighter.tracks.get(FATE)):
            yield Track({FATE: fate}, FATES[fate], Topic.PENDING)

    return rule


def _lesson(scene: Scene) -> Procedure:
    yield from convalesces(scene)
    if scene.rules.type_of(scene.fighter).learns:
        yield Experience((yield from amount(D3, "lesson", "Lesson Learned", "XP")))


def _enmity(scene: Scene) -> Procedure:
    gang = yield from enemy(scene)
    yield Gain(Condition("bitter_enmity", about=gang["name"], target=gang["key"]))


def _humiliated(scene: Scene) -> Procedure:
    yield Gain(Condition("humiliated"))
    yield from convalesces(scene)


def _memorable_death(scene: Scene) -> Procedure:
    yield Track({MEMORABLE: True})
    yield from meets_fate(DYING)(scene)


def _lasting(name: str, *, recovery: bool = False, rule: Rule | None = None) -> Result:
    kind = INJURIES[name]

    def gains(scene: Scene) -> Procedure:
        yield Gain(Condition(name))
        if recovery:
            yield from recovers(scene, kind.label)

    return Result(name, kind.label, "Recovery. " * recovery + kind.text, rule or gains)


ROWS = (
    (11, 11, Result("lesson_learned", "Lesson Learned", "Convalescence, and D3 XP.", _lesson)),
    (12, 12, _lasting("impressive_scars")),
    (13, 13, _lasting("horrid_scars")),
    (14, 14, _lasting("bitter_enmity", rule=_enmity)),
    (15, 26, Result(OUT_COLD, "Out Cold", "No lasting harm.", nothing)),
    (31, 36, Result("convalescence", "Convalescence", "No action after this battle.", convalesces)),
    (41, 41, _lasting("old_battle_wound")),
    (42, 42, _lasting("partially_deafened")),
    (43, 43, Result("humiliated", "Humiliated", "Convalescence. Ld -1 and Cl -1.", _humiliated)),
    (44, 44, _lasting("eye_injury", recovery=True)),
    (45, 45, _lasting("hand_injury", recovery=True)),
    (46, 46, _lasting("hobbled", recovery=True)),
    (51, 51, _lasting("spinal_injury", recovery=True)),
    (52, 52, _lasting("enfeebled", recovery=True)),
    (53, 53, _lasting("head_injury", recovery=True)),
    (
        54,
        54,
        Result(
            MULTIPLE,
            "Multiple Injuries",
            "D3 more rolls, leaving out Out Cold and 54-66.",
            deeds=(Deed(Verb.AGAIN, D3, passes_over=NOT_AMONG_SEVERAL),),
        ),
    ),
    (55, 56, Result(CAPTURED, "Captured", "Rolls to escape after the battle.", meets_fate(TAKEN))),
    (
        61,
        65,
        Result(
            "critical_injury",
            "Critical Injury",
            "Dies, unless escorted to the doc.",
            meets_fate(CRITICAL),
        ),
    ),
    (
        66,
        66,
        Result(DEATH, "Memorable Death", "Dies. The attacker gains 1 more XP.", _memorable_death),
    ),
)
TABLE = Table("injuries", "Lasting injury", D66, tuple(Row(*row) for row in ROWS))


def remedies(now: Situation, fighter: Fighter) -> Facts:
    """The facts that any of a fighter's rolls on the table needs."""
    gang = now.battle.mustered
    carried = own.items if (own := gang.fighter(fighter.key)) else ()
    doses = with_id([*carried, *gang.stash], MOULD)
    return {
        "battle": now.battle.key,
        "suspects": now.battle.suspects(now.battle.facts_of(fighter).get("by")),
        "doses": [dose.key for dose in doses],
        "sprawl": bool(territories.held(gang, territories.SPRAWL)),
        "favoured": territories.is_favoured(gang, territories.SPRAWL),
    }


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    for line in now.battle.lines:
        state, fighter = line.facts.get("state"), now.battle.mustered.fighter(line.fighter)
        if not (state and fighter) or fighter.gone:
            continue
        facts = {
            **remedies(now, fighter),
            "state": state,
            "rolls": int(line.facts.get("results", 1)),
            "web": line.facts.get("web", ""),
        }
        title = TABLE.title if state == OUT else SUCCUMBS.title
        yield Plan("injury", title, fighter.key, facts, line.key, line.key, mid_battle=state == OUT)


def injury(scene: Scene) -> Procedure:
    facts, rolls = scene.facts, scene.facts["rolls"]
    if is_a(scene.rules, scene.fighter, HIRED_GUN):
        yield Note("A hired gun rolls for no injuries")
        return
    if facts["state"] == INJURED:
        if facts["web"]:
            yield Note("Was only webbed, and is cut free")
            return
        rolls = int((yield roll_of(SUCCUMBS, "succumbs", is_check=True)).result == "succumbs")
    elif facts["web"] == COCOONED:
        if (yield roll_of(WEB, "web")).result == CAPTURED:
            yield from meets_fate(TAKEN)(scene)
        return
    rolling = LastingInjury(scene)
    for _ in range(rolls):
        if scene.fighter.tracks.get(FATE) != DYING:
            yield from rolling.roll()
    if scene.fighter.gone or scene.fighter.tracks.get(FATE) == DYING:
        yield Track({KILLED: True})


class LastingInjury:
    """One step's rolls on the table, with what it has used up to soften them."""

    def __init__(self, scene: Scene, passes_over: frozenset[str] = frozenset()) -> None:
        self.scene, self.first_passes_over = scene, passes_over
        self.passes_over = passes_over
        self.doses, self.may_roll_again = list(scene.facts["doses"]), scene.facts["sprawl"]

    def roll(self) -> Procedure:
        self.passes_over = self.first_passes_over
        yield from self._roll()

    def _roll(self) -> Procedure:
        yield from roll_on(
            self.scene, TABLE.id, unless=self._is_spared, passes_over=self.passes_over
        )

    def _is_spared(self, scene: Scene, result: Result) -> Procedure:
        if result.id == OUT_COLD:
            return False
        if self._has_already(result):
            yield Note(f"{result.name} is nothing new, and counts as Out Cold")
            return True
        if (yield from self._treated(result)) or (yield from self._bionic_holds(result)):
            return True
        if result.id == MULTIPLE:
            self.passes_over = NOT_AMONG_SEVERAL
        return False

    def _has_already(self, result: Result) -> bool:
        felt = self.scene.rules.game.as_felt(self.scene.fighter)
        return result.id in ONLY_ONCE and (felt.has(result.id) or knows(felt, ONLY_ONCE[result.id]))

    def _treated(self, result: Result) -> Procedure:
        """Offer any stinger mould, and return True if that took the result's place."""
        scene, now = self.scene, self.scene.now
        options = []
        if self.may_roll_again and (result.id != DEATH or scene.facts["favoured"]):
            used = bool(now.recall(SPRAWL_USED))
            options.append(
                Option("sprawl", "Roll again, for the Sprawl", 0, "Once a battle.", used)
            )
        if result.id != DEATH and self.doses:
            there = {
                item.key for item in (*scene.fighter.items, *now.warband.stash)
            } - now.parted_with
            left = [key for key in self.doses if key in there and not now.recall(f"dose:{key}")]
            label = f"Use up {scene.rules.armoury.name_for(MOULD)}"
            options.append(
                Option("dose", label, [*left, *self.doses][0], "It becomes Out Cold.", not left)
            )
        if not options:
            return False
        stands = Option("stands", "It stands", None)
        purpose = f"{result.name}: does it stand?"
        dose = yield Choice(key="remedy", purpose=purpose, options=(stands, *options), final=True)
        if dose:
            self.doses = [key for key in self.doses if key != dose]
            yield Lose(dose, "used up")
            yield Remember({f"dose:{dose}": True})
            yield Note(f"{result.name} counts as Out Cold")
        elif dose is not None:
            self.may_roll_again = False
            yield Remember({SPRAWL_USED: True})
            yield from self._roll()
        return dose is not None

    def _bionic_holds(self, result: Result) -> Procedure:
        """Roll for a bionic that offsets this injury, and return True if no harm is done."""
        fighter, game = self.scene.fighter, self.scene.rules.game
        ways = ((item, game.fitting(item.offsets)) for item in fighter.items)
        bionics = [item for item, way in ways if way and way.permanent and way.one == result.id]
        if not (bionics and fighter.has(result.id)):
            return False
        if (yield roll_of(BIONIC_HIT, "bionic_hit")).result == "flesh":
            return False
        if (yield roll_of(BIONIC_HARM, "bionic_harm")).result == "holds":
            yield Note(f"{bionics[0].name} takes the blow, and no harm is done")
            return True
        yield Lose(bionics[0].key, "wrecked")
        return False
