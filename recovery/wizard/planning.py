"""The steps of a warband: those that were started, and those that the rules now plan."""

from dataclasses import dataclass, field

from campaign.models import Fighter, Roll, Side, Warband, id_of, key_of
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.situation import situation_of
from rulesets.core.runner import Run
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


def tasks_of(board: Board, warband: Warband, *, replan: bool = False) -> list[Task]:
    """Those that have been started, in that order, and then the rest.

    A finished side has nothing planned, unless something has happened to `replan` for.
    """
    side, now = board.side_of(warband), situation_of(board, warband)
    tasks = [
        Task(
            warband,
            _fighter(board, key_of(step.fighter_id)),
            Plan(step.rule, step.title),
            step,
            briefing=step.briefing,
            now=now,
        )
        for step in board.steps_of(warband)
    ]
    if side and side.finished and not replan:
        return tasks
    rolling = {
        key_of(step.fighter_id): step for step in board.steps if step.fighter_id and not step.done
    }
    for plan, briefing in _plans(board, side, now):
        if plan.slot not in now.done and plan.slot not in now.under_way:
            other = rolling.get(plan.fighter) if plan.fighter else None
            waits = plan.waits or (f"After {other.title.lower()}" if other else "")
            fighter = _fighter(board, plan.fighter)
            tasks.append(Task(warband, fighter, plan, None, waits, briefing, now, other))
    return tasks


def kept_roll(board: Board, task: Task, run: Run) -> Roll | None:
    kept = board.kept_dice[task.warband.key]
    return kept.find(run, task.plan.rule, task.fighter, task.day, task.line)


def answerer_of(board: Board, task: Task) -> Warband:
    chooser = task.step and task.step.chooser_id
    return board.rosters.known[key_of(chooser)] if chooser else task.warband


def _fighter(board: Board, key: int | None) -> Fighter | None:
    if key is None:
        return None
    # A captive who was sold is in nobody's roster here.
    return board.rosters.fighters.get(key) or Fighter.with_void.get(
        pk=id_of(board.campaign.pk, key)
    )


def _plans(board: Board, side: Side | None, now: Situation) -> list[tuple[Plan, bool]]:
    game, rules = board.game, board.campaign.rules
    if side is None:
        return [(plan, False) for plan in game.between_battles(now, rules)]
    battle = side.battle
    if battle.called_off or side.state in (Side.State.DECLINED, Side.State.OUTSIDE):
        return []
    before = game.briefing(now, rules) if battle.briefed and not battle.over else ()
    after = (plan for plan in game.recovery(now, rules) if battle.over or plan.mid_battle)
    return [*((plan, True) for plan in before), *((plan, False) for plan in after)]
