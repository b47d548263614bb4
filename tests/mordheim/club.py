"""A Mordheim campaign that is played through pages, and warriors for it."""

from dataclasses import replace

from campaign.services.hiring import Recruit
from rulesets.core.free_kit import free_kit
from rulesets.mordheim import RULESET
from rulesets.mordheim.wares import ARMOURY, new_item
from tests.club import PlayedThroughPages, condition

CAPTAIN, CHAMPION = "Reikland Mercenary Captain", "Reikland Champion"
YOUNGBLOOD, WARRIOR = "Reikland Youngblood", "Reikland Warrior"


def one(name, type_, *items, has=(), xp=None, tracks=None, **stats):
    """A warrior for `Club.found`, who has his free kit as well as these items."""
    kit = [*free_kit(RULESET.types[type_], ARMOURY), *(new_item(ARMOURY, item) for item in items)]
    conditions = [*map(condition, has)]
    return Recruit(name, type_, stats, xp, None, kit, conditions, tracks or {})


def several(count, name, *details, **more):
    """A group, whose men are numbered from 1."""
    man = one(name, *details, **more)
    return [replace(man, name=f"{name} {n}", group=name) for n in range(1, count + 1)]


class Club(PlayedThroughPages):
    game = RULESET

    def foes(self, rating=25):
        """Found the rival's warband, which is a lone Captain with this rating."""
        return self.found(one("Vex", CAPTAIN, xp=rating - 5))

    def add_to_group(self, name, **more):
        self.post("hire", self.ours, copy="", fighter=self[name].pk, **more)

    def fight(self, scenario="Skirmish", **report):
        super().fight(scenario, **report)
