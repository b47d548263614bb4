"""The steps of a warband: those that were started, and those that the rules now plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from campaign.models import Fighter, RulesVersion, Side, Warband, id_of, key_of
from campaign.services.bargains import latest_side
from recovery.models import Step
from recovery.wizard.board import Board, StepAnswers
from recovery.wizard.earlier_answers import kept_for
from recovery.wizard.musters import muster_of
from recovery.wizard.situation import situation_of
from rulesets.core.situation import Plan, Situation

NOWHERE = Situation()


@dataclass
class Task:
    """A step that is done, under way, due or optional."""

    warband: Warband
    fighter: Fighter | None
    plan: Plan
    step: Step | None = None
    waits: str = ""
    """Why the step cannot be played yet, or ""."""
    briefing: bool = False
    now: Situation = NOWHERE
    behind: Step | None = None
    """The fighter's open step, which this one has to follow."""
    out_of_turn: bool = False
    """True if steps that should have waited for another have been played."""
    outdated: bool = False
    """True if steps of other fighters have been played since `now` was worked out."""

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
    def has_left(self) -> bool:
        """True if the fighter has died or left since. Kept dice count, but no new ones."""
        return bool(self.fighter and self.fighter.key in self.now.left)

    @property
    def day(self) -> int | None:
        return self.step.day if self.step else self.plan.day

    @property
    def name(self) -> str:
        return f"{self.fighter or self.warband}: {self.plan.title}"


def tasks_of(board: Board, warband: Warband, *, replan: bool = False) -> list[Task]:
    """The warband's steps: those that were started, in that order, and then the rest.

    A finished side has nothing planned, unless something has happened to `replan` for.
    """
    side = board.side_of(warband)
    # Planning again comes to the same, unless the side has finished or someone has left.
    differs = replan and bool((side and side.finished) or _now(board, warband).left)
    return board.remember(
        ("tasks", warband.pk, differs), lambda: _tasks(board, warband, replan=differs)
    )


def _now(board: Board, warband: Warband) -> Situation:
    return board.remember(("situation", warband.pk), lambda: situation_of(board, warband))


def _tasks(board: Board, warband: Warband, *, replan: bool) -> list[Task]:
    side, steps = board.side_of(warband), board.steps_of(warband)
    tasks = [
        Task(
            warband,
            _fighter(board, key_of(step.fighter_id)),
            Plan(step.rule, step.title),
            step,
            briefing=step.briefing,
        )
        for step in steps
    ]
    if side and side.finished and not replan and all(step.done for step in steps):
        return tasks
    now = _now(board, warband)
    planned = [] if side and side.finished and not replan else _planned(board, warband, now)
    if not replan:
        planned = [task for task in planned if not task.has_left]
    out_of_turn = any(task.plan.waits and task.slot in now.done for task in planned)
    for task in tasks:
        task.now = now
    begun = now.done | now.under_way
    tasks += [task for task in planned if task.slot not in begun]
    for task in tasks:
        task.out_of_turn = out_of_turn
    return tasks


def tasks_on_offer(board: Board, warband: Warband) -> list[Task]:
    """The steps that a finished side has not begun, and may until its warband's next battle."""
    feature, side = board.game.until_next_battle, board.side_of(warband)
    if not (feature and side and side.finished) or warband.disbanded:
        return []

    def plan() -> list[Task]:
        if side.pk not in latest_side(warband).values_list("pk", flat=True):
            return []
        now = replace(_now(board, warband), warband=board.rosters.warband(warband))
        waits = "After the roll that is under way" if now.under_way else ""
        return [
            Task(warband, _fighter(board, plan.fighter), plan, waits=plan.waits or waits, now=now)
            for plan in feature.plan(now, board.campaign.rules)
            if plan.slot not in now.done | now.under_way
        ]

    return board.remember(("on offer", warband.pk), plan)


def holds_up_the_battle(board: Board, task: Task) -> bool:
    """False for a step that a side takes after it has finished."""
    feature = board.game.until_next_battle
    return not (feature and task.plan.rule in feature.rules)


def kept_answers(board: Board, task: Task) -> StepAnswers:
    """The earlier answers that the task must use again."""
    kept = kept_for(board, task.warband, task.step or task.plan)
    # An optional step may be passed up after all, unless its dice have been seen.
    return {} if task.plan.optional and not any(given.roll for given in kept.values()) else kept


def rules_version_of(board: Board, task: Task) -> RulesVersion | None:
    """The rules version that a task plays by: that of its kept dice, or else of its muster."""
    for given in kept_answers(board, task).values():
        if not (version := board.version_of(given.step)).void:
            return version
    return _mustered_version(board, task.warband) if holds_up_the_battle(board, task) else None


def _mustered_version(board: Board, warband: Warband) -> RulesVersion | None:
    side = board.side_of(warband)
    return muster_of(board, side).version if side else None


def answerer_of(board: Board, task: Task) -> Warband:
    """The warband that must answer the task's next question, which may be an opponent."""
    chooser = task.step and task.step.chooser_id
    return board.rosters.known[key_of(chooser)] if chooser else task.warband


def _fighter(board: Board, key: int | None) -> Fighter | None:
    if key is None:
        return None
    # A captive who was sold is in nobody's roster here.
    return board.rosters.fighters.get(key) or Fighter.with_void.get(
        pk=id_of(board.campaign.pk, key)
    )


def _planned(board: Board, warband: Warband, now: Situation) -> list[Task]:
    """A task for each step that the rules plan for the warband, with what it must wait for."""
    rolling = {key_of(step.fighter_id): step for step in board.open_steps}
    tasks = []
    plans = board.remember(("plans", warband.pk), lambda: list(_plans(board, warband, now)))
    for plan, briefing, seen in plans:
        if plan.fighter not in now.left or (board.corrected and kept_for(board, warband, plan)):
            other = rolling.get(plan.fighter) if plan.fighter else None
            waits = plan.waits or (f"After {other.title.lower()}" if other else "")
            fighter = _fighter(board, plan.fighter)
            tasks.append(Task(warband, fighter, plan, None, waits, briefing, seen, other))
    return tasks


def _plans(
    board: Board, warband: Warband, now: Situation
) -> Iterator[tuple[Plan, bool, Situation]]:
    """Yield each plan of the rules, whether it is the briefing's, and its situation."""
    game, side = board.game, board.side_of(warband)
    rules = board.rules(_mustered_version(board, warband))
    if side is None:
        yield from ((plan, False, now) for plan in game.between_battles(now, rules))
        return
    battle = side.battle
    if battle.called_off or side.state in (Side.State.DECLINED, Side.State.OUTSIDE):
        return
    if battle.briefed and not battle.over:
        yield from ((plan, True, now) for plan in game.briefing(now, rules))
    after = game.after_battle(now, rules)
    yield from ((plan, False, now) for plan in after if battle.over or plan.mid_battle)
    if battle.over:
        today = replace(now, warband=board.rosters.warband(warband))
        yield from ((plan, False, today) for plan in game.optional_after_battle(today, rules))
