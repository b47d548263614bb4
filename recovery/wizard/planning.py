"""The steps of a warband: those that were started, and those that the rules now plan."""

from dataclasses import dataclass, field

from campaign.models import Fighter, Warband
from recovery.models import Step
from rulesets.core.situation import Plan, Situation


@dataclass
class Task:
    """A step that is done, under way, due or on offer."""

    warband: Warband
    fighter: Fighter | None
    plan: Plan
    step: Step | None = None
    waits: str = ""
    briefing: bool = False
    now: Situation = field(default_factory=Situation)
    behind: Step | None = None
    """The fighter's open step, which this one has to follow."""

    @property
    def slot(self) -> str:
        return self.step.slot if self.step else self.plan.slot

    @property
    def done(self) -> bool:
        return bool(self.step and self.step.done)

    @property
    def due(self) -> bool:
        return not (self.done or self.plan.optional)

    @property
    def day(self) -> int | None:
        return self.step.day if self.step else self.plan.day

    @property
    def line(self) -> int | None:
        return self.step.line if self.step else self.plan.line

    @property
    def name(self) -> str:
        return f"{self.fighter or self.warband}: {self.plan.title}"
