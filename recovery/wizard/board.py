"""Where things stand: in a battle, or for one warband between battles."""

from dataclasses import dataclass, field

from campaign.models import Battle, Campaign, Fighter, Line, Side, Warband, key_of
from campaign.queries.roster_rows import Rosters
from recovery.models import Step
from recovery.wizard.kept_dice import KeptDice
from rulesets.core.questions import Answer
from rulesets.core.ruleset import Ruleset


@dataclass
class Board:
    """Rows as they were loaded. Whoever writes through them keeps them up to date."""

    campaign: Campaign
    sides: list[Side]
    """Empty between battles."""
    rosters: Rosters
    lines: list[Line]
    steps: list[Step]
    """Its own, and every other that is open in the campaign."""
    answers: dict[int, list[Answer]] = field(default_factory=dict)
    """Of its own open steps, by their keys."""
    kept_dice: dict[int, KeptDice] = field(default_factory=dict)
    """By the keys of its warbands."""
    latest_battle: int = 0
    for_sale: frozenset[int] = frozenset()

    @property
    def game(self) -> Ruleset:
        return self.campaign.game

    @property
    def battle(self) -> Battle | None:
        return self.sides[0].battle if self.sides else None

    @property
    def playing(self) -> list[Side]:
        return [side for side in self.sides if side.state != Side.State.DECLINED]

    def side(self, like: Side) -> Side:
        return next(side for side in self.sides if side.pk == like.pk)

    def side_of(self, warband: Warband) -> Side | None:
        return next((side for side in self.sides if side.warband_id == warband.pk), None)

    def lines_of(self, side: Side, fighter: Fighter | None = None) -> list[Line]:
        return [
            line
            for line in self.lines
            if line.side_id == side.pk and (fighter is None or line.fighter_id == fighter.pk)
        ]

    def fighter_in(self, step: Step) -> Fighter | None:
        return self.rosters.fighters.get(key_of(step.fighter_id or 0))

    def steps_of(self, warband: Warband) -> list[Step]:
        side = self.side_of(warband)
        place = (warband.pk, side.pk if side else None)
        return [step for step in self.steps if (step.warband_id, step.side_id) == place]
