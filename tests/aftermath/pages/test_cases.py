"""Every worked case, through the report's and the wizard's views, with table dice."""

import json
from pathlib import Path

import pytest
from django.urls import reverse

from campaign.services.buying import buy
from campaign.services.hiring import Recruit, hire
from campaign.services.rulings import add_condition
from campaign.services.warbands import edit_warband, found_warband
from recovery.battles.calendar import move_date
from rulesets.core.fighters import Condition, Item
from rulesets.core.questions import Roll
from rulesets.pendragon.knights import level
from tests.cast import GRIM, INJURIES_ONLY, client_for
from tests.forms import mark_url, question_on, tap

CASES = Path(__file__).parents[2] / "rulesets" / "cases"


def cases(ruleset):
    found = json.loads((CASES / f"{ruleset}.json").read_text())
    return pytest.mark.parametrize("case", found, ids=[case["name"] for case in found])


class Table:
    """The case's fighter, Sam, in a warband of their own, and the case's dice."""

    def __init__(self, group, case, kind, allies=(), **traits):
        self.group, self.dice, self.client = group, list(case["dice"]), client_for(group.owner)
        self.warband = found_warband(actor=group.owner, name="Cases", faction="Orlock")
        (sam,) = hire(
            actor=group.owner,
            warband=self.warband,
            recruits=[self.recruit(case, kind, traits)],
            pay=False,
        )
        hire(actor=group.owner, warband=self.warband, recruits=allies, pay=False)
        for name in case["fighter"].get("conditions", ()):
            add_condition(
                actor=group.organiser, fighter=sam, condition=Condition(name), reason="Old"
            )

    def recruit(self, case, kind, traits):
        return Recruit("Sam", kind, case["fighter"]["stats"], experience=0, traits=traits)

    def report(self, *taps, fled=()):
        battle = self.group.battle(self.warband, self.group.theirs)
        for fighter in fled:
            tap(self.client, reverse("result", args=[battle.pk]), {"fled": f"+{fighter.key}"})
        for sets in taps:
            assert tap(self.client, mark_url(self.group, "Sam"), {"set": sets}).status_code == 200
        return self.group.side(self.warband)

    def play(self, place, choose):
        url = (
            reverse("between_battles", args=[place.pk])
            if place == self.warband
            else place.get_absolute_url()
        )
        while asked := question_on(self.client, url):
            question = self.group.asking(place)[1].question
            if isinstance(question, Roll):
                asked["face"] = [self.dice.pop(0) for _ in question.sides]
            elif question:
                asked |= choose(question)
            assert tap(self.client, url, asked).status_code == 200

    def outcome(self, case, **more):
        sam = self.group.value("Sam")
        found = {
            "status": sam.status,
            "stats": self.group.stats("Sam"),
            "conditions": self.group.conditions("Sam"),
            "experience": sam.experience,
            "damage": sam.tracks.get("damage", 0),
            "unconscious": sam.tracks.get("unconscious", False),
            "dice_used": sum(len(roll.faces) for roll in self.group.rolls() if not roll.by_app),
            **more,
        }
        return {name: found[name] for name in case["expect"]}


@cases("necromunda")
def test_necromunda(new_group, case):
    group, facts = new_group("necromunda", INJURIES_ONLY), case["facts"]
    if facts.get("same_house"):
        edit_warband(actor=group.rival, warband=group.theirs, name="Crows", faction="Orlock")
    table = Table(group, case, "Ganger")
    side = table.report(f"state={facts['state']}")
    table.play(
        side, lambda ask: {"pick": ask.open[0 if facts.get("attacker_known", True) else -1].id}
    )
    assert table.outcome(case) == case["expect"]


@cases("grimdark")
def test_grimdark(new_group, case):
    group, facts = new_group("grimdark", case.get("options")), case["facts"]
    surgeons = (
        [Recruit("Doc", "Fighter", {**GRIM, "sagacity": facts["surgeon"]})]
        if "surgeon" in facts
        else []
    )
    table = Table(group, case, "Fighter", surgeons, damage=case["fighter"]["damage"])
    for kind in facts.get("implants", ()):
        buy(actor=group.owner, warband=table.warband, item=Item(0, kind, kind=kind))
    fled = {None: [], "kidnapped": [table.warband], "both_fled": [table.warband, group.theirs]}
    side = table.report(
        *(f"injuries=*{part}" for part in facts.get("injuries", ())),
        f"damage={facts.get('damage', 0)}",
        f"unconscious={facts.get('unconscious') or ''}",
        f"by={group['Vex'].key if facts.get('by_enemy') else ''}",
        f"left_behind={facts.get('left_behind') or ''}",
        fled=fled[facts.get("left_behind")],
    )
    table.play(side, lambda ask: {"pick": ask.open[-(ask.key == "knocked_out_by")].id})
    assert table.outcome(case) == case["expect"]


@cases("pendragon")
def test_pendragon(pendragon, case):
    facts = case["facts"]
    traits = {"notable_healer": True, "passion": facts.get("passion")}
    healers = (
        [Recruit("Doc", "Knight", {"first_aid": facts["healer"]}, traits=traits)]
        if "healer" in facts
        else []
    )
    table = Table(pendragon, case, "Knight", healers)

    def choose(ask):
        named = [option.id for option in ask.open if option.id.startswith(f"{facts['treatment']}:")]
        picks = {
            "treatment": [*named, facts["treatment"]][0],
            "again": "yes" if facts.get("again", True) else "no",
            "use_passion": "yes",
            "healer": "hired",
        }
        return {"pick": picks[ask.key], "number": facts.get("chirurgery", 10)}

    side = table.report(f"level={facts['level']}")
    table.play(side, choose)
    treated = side.steps.get(rule="first_aid").answers.latest("pk").entry_id
    levels = pendragon["Sam"].conditions.filter(cause__lte=treated).order_by("pk")
    after_first_aid = "dead" if pendragon["Sam"].status == "dead" else levels.last().name
    while coming := pendragon.campaign.game.calendar.outlook(pendragon.value("Sam")):
        move_date(actor=pendragon.organiser, to=coming[0].day)
        table.play(table.warband, choose)
    assert pendragon["Sam"].status == "dead" or level(pendragon.value("Sam")) == "healthy"
    assert (
        table.outcome(case, after_first_aid=after_first_aid, days=pendragon.campaign.day)
        == case["expect"]
    )
