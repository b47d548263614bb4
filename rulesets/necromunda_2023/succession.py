"""Who leads after a leader has died, retired or been sold."""

from collections.abc import Iterator

from rulesets.core.effects import Lead, Promote, ToOthers, Track
from rulesets.core.features import Succession
from rulesets.core.fighters import Fighter, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan
from rulesets.necromunda_2023.conditions import ADVANCES, PROMOTED
from rulesets.necromunda_2023.fighters import named
from rulesets.necromunda_2023.houses import (
    BRUTE,
    CHAMPION,
    HANGER_ON,
    HIRED_GUN,
    LEADER,
    PET,
    PROSPECT,
    SPECIALIST,
    category_of,
    first_of,
    is_a,
)

PRECEDENCE = {LEADER: 0, CHAMPION: 1, SPECIALIST: 2, PROSPECT: 2}


def why_never_leads(gang: Warband, rules: HouseRules, fighter: Fighter) -> str:
    never = is_a(rules, fighter, HANGER_ON, BRUTE, PET, HIRED_GUN)
    return f"A {category_of(rules.type_of(fighter))} never leads." if never else ""


def heirs_of(gang: Warband, rules: HouseRules) -> list[Fighter]:
    """Those who are level at the head of the succession. A captive is passed over."""

    def claim(fighter: Fighter) -> tuple[int, int, int]:
        rank = PRECEDENCE.get(category_of(rules.type_of(fighter)), len(PRECEDENCE))
        return rank, rules.game.profile(fighter)["ld"], -fighter.tracks.get(ADVANCES, 0)

    claims = [(claim(own), own) for own in gang.present if not why_never_leads(gang, rules, own)]
    best = min((claimed for claimed, _ in claims), default=None)
    return [fighter for claimed, fighter in claims if claimed == best]


def _why(rules: HouseRules, heir: Fighter) -> str:
    advances, ld = heir.tracks.get(ADVANCES, 0), rules.game.profile(heir)["ld"]
    return (
        f"{heir.name} is next in line, with Ld {ld}+ and {advances} advance{'s' * (advances != 1)}."
    )


def _heir(gang: Warband, rules: HouseRules) -> tuple[Fighter, str] | None:
    return next(((heir, _why(rules, heir)) for heir in heirs_of(gang, rules)), None)


SUCCESSION = Succession("", _heir, why_never_leads, appoints_deputies=False)


def plan(gang: Warband, rules: HouseRules, waits: str = "") -> Iterator[Plan]:
    """The step for a gang that has lost its leader, or whose leader lacks the leader's type."""
    leader = gang.fighter(gang.leader)
    kind = rules.type_of(leader) if leader else None
    if not gang.leader or (
        leader and not leader.gone and (not kind or category_of(kind) in (LEADER, ""))
    ):
        return
    leading = kind if kind and kind.leads else first_of(rules, gang.faction, LEADER)
    if leader and not leader.gone:
        heirs = [leader] if leading and leader.status == Status.ACTIVE else []
    else:
        heirs = heirs_of(gang, rules)
    if heirs:
        facts = {
            "heirs": [{**named(own), "type": own.type, "why": _why(rules, own)} for own in heirs],
            "type": leading.row_id if leading else "",
        }
        yield Plan(
            "heir",
            "A new leader",
            None,
            facts,
            f"after{gang.leader}",
            waits=waits,
            hint="Takes the leader's type.",
        )


def take_over(scene: Scene) -> Procedure:
    heirs = {own["key"]: own for own in scene.facts["heirs"]}
    options = tuple(Option(str(key), own["name"], key, own["why"]) for key, own in heirs.items())
    key = next(iter(heirs))
    if len(heirs) > 1:
        key = yield Choice(key="heir", purpose="They are level. Who leads?", options=options)
    heir = (Fighter(key, heirs[key]["name"], heirs[key]["type"]),)
    yield Lead(key, heirs[key]["name"])
    if scene.facts["type"]:
        yield ToOthers(heir, Promote(scene.facts["type"]))
        yield ToOthers(heir, Track({PROMOTED: True}))
