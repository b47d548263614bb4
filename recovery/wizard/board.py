"""Where things stand: the steps of a battle's sides, or of one warband between battles."""

from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from django.db.models import Max, QuerySet

from campaign.journal import Refused
from campaign.models import Battle, Campaign, Fighter, Line, Member, Side, Warband, id_of, key_of
from campaign.prepared import prepared
from campaign.queries.roster_rows import Rosters
from campaign.services.status import casualties, unresolved
from recovery import models
from recovery.captives.captivity import for_sale
from recovery.models import Step
from recovery.wizard.kept_dice import KeptDice
from recovery.wizard.planning import Task
from rulesets.core import fighters as values
from rulesets.core.questions import Answer, Choice
from rulesets.core.runner import DivergedError, Run, Scene
from rulesets.core.situation import Battle as BattleFacts
from rulesets.core.situation import Line as LineFacts
from rulesets.core.situation import Plan, Situation

RECENT_ERRANDS = 30


@prepared
def _sides(campaign_id: int, battle_id: int) -> QuerySet[Side]:
    sides = Side.objects.filter(battle=battle_id, campaign=campaign_id)
    return sides.select_related("battle", "warband").order_by("pk")


@prepared
def _lines(sides: list[int]) -> QuerySet[Line]:
    return Line.objects.filter(side__in=sides).order_by("pk")


def _with_open_steps(steps: QuerySet[Step], campaign_id: int) -> QuerySet[Step]:
    # A union, since with OR SQLite reads every step.
    return steps.union(Step.objects.filter(campaign=campaign_id, done=False)).order_by("pk")


@prepared
def _steps(campaign_id: int, sides: list[int]) -> QuerySet[Step]:
    return _with_open_steps(Step.objects.filter(side__in=sides), campaign_id)


@prepared
def _answers(step_id: int, head_id: int) -> QuerySet[models.Answer]:
    """Only up to the head that was read: a later answer may have finished the step."""
    return models.Answer.objects.filter(step=step_id, entry__lte=head_id).order_by("position")


class Board:
    def __init__(self, campaign: Campaign, sides: list[Side], warbands: list[Warband]) -> None:
        self.campaign = campaign
        self.game = campaign.game
        self.sides = sides
        self.battle = sides[0].battle if sides else None
        self._warbands = warbands
        self.load()

    def load(self) -> None:
        """Read fighters, lines and steps; again, if another board has changed them."""
        campaign, sides, warbands = self.campaign, self.sides, self._warbands
        self.rosters = Rosters(self.game, warbands)
        if sides:
            ids = [side.pk for side in sides]
            self.lines, self.steps = _lines(ids), _steps(campaign.pk, ids)
        else:
            fighters = list(self.rosters.fighters.values())
            # After first aid, the rest of a casualty's recovery still belongs to the battle.
            lines = casualties() if self.game.live_report else unresolved()
            self.lines = list(lines.filter(fighter__in=fighters))
            errands = Step.objects.filter(warband__in=warbands, side=None).order_by("-pk")
            recent = Step.objects.filter(pk__in=errands.values("pk")[:RECENT_ERRANDS])
            self.steps = list(_with_open_steps(recent, campaign.pk))
        self._answers: dict[int, list[Answer]] = {}
        self._kept: dict[int, KeptDice] = {}
        # By the campaign's head too, so that each entry written makes them stale.
        self._values: dict[tuple[int, int], values.Warband] = {}
        self._tasks: dict[tuple[int, int, bool], list[Task]] = {}

    @classmethod
    def of_battle(cls, campaign: Campaign, battle_id: int) -> "Board":
        found = _sides(campaign.pk, battle_id)
        if not found:
            raise Refused("That battle is no longer part of this campaign.")
        for side in found:
            side.battle = found[0].battle
        return cls(campaign, found, [side.warband for side in found])

    @classmethod
    def of_warband(cls, campaign: Campaign, warband: Warband) -> "Board":
        return cls(campaign, [], [warband])

    # Who is who

    def side_of(self, warband: Warband) -> Side | None:
        return next((side for side in self.sides if side.warband_id == warband.pk), None)

    def side(self, like: Side) -> Side:
        return next(side for side in self.sides if side.pk == like.pk)

    @property
    def playing(self) -> list[Side]:
        return [side for side in self.sides if side.state != Side.State.DECLINED]

    def lines_of(self, side: Side, fighter: Fighter | None = None) -> list[Line]:
        return [
            line
            for line in self.lines
            if line.side_id == side.pk and (fighter is None or line.fighter_id == fighter.pk)
        ]

    def steps_of(self, warband: Warband) -> list[Step]:
        side = self.side_of(warband)
        place = (warband.pk, side.pk if side else None)
        return [step for step in self.steps if (step.warband_id, step.side_id) == place]

    def takes_part(self, member: Member) -> bool:
        return any(side.warband.answers_to(member) for side in self.playing)

    def may_roll(self, member: Member, warband: Warband) -> bool:
        side = self.side_of(warband)
        return warband.answers_to(member) or bool(side and side.proxy and self.takes_part(member))

    def answerer(self, task: Task) -> Warband:
        chooser = task.step and task.step.chooser_id
        return self.rosters.known[key_of(chooser)] if chooser else task.warband

    # What the rules see

    def _value(self, warband: Warband) -> values.Warband:
        if (key := (self.campaign.head, warband.key)) not in self._values:
            self._values[key] = self.rosters.warband(warband)
        return self._values[key]

    def confirmation(self, side: Side) -> dict[str, Any]:
        """What confirming its report fixes about a side, or has fixed."""
        if side.fixed:
            return {
                name: getattr(side, name) for name in ("fit", "before", "led_by", "rating", "gap")
            }
        own = self._value(side.warband)
        enemies = [
            each.rating if each.fixed else self._value(each.warband).rating
            for each in self.playing
            if each is not side
        ]
        fit = [fighter.key for fighter in own.members if not self.game.unfit(fighter)]
        benched = {key_of(line.fighter_id) for line in self.lines_of(side) if line.benched}
        fielded = (key for key in (own.leader, own.deputy) if key in fit and key not in benched)
        return {
            "fit": fit,
            "led_by": next(fielded, None),
            "before": {str(fighter.key): fighter.tracks for fighter in own.members},
            "rating": own.rating,
            "gap": max(0, max(enemies, default=0) - own.rating),
        }

    def situation(self, warband: Warband) -> Situation:
        side, steps = self.side_of(warband), self.steps_of(warband)
        captives = self.rosters.captives_of(warband)
        busy = [step.fighter_id for step in self.steps if not step.done]
        busy += [
            line.fighter_id for line in self.lines if line.casualty and not (side and line.resolved)
        ]
        return Situation(
            warband=self._value(warband),
            battle=self._battle_for(side) if side else BattleFacts(),
            today=self.campaign.day,
            mission=key_of(side.battle_id) if side else self._latest_battle,
            captives=tuple(map(self.rosters.fighter, captives)),
            for_sale=frozenset() if side else for_sale(self.game, captives),
            busy=frozenset(key_of(each) for each in busy if each),
            done=frozenset(step.slot for step in steps if step.done and side),
            under_way=frozenset(step.slot for step in steps if not step.done),
            memos={step.key: step.memo for step in steps if step.memo},
        )

    @cached_property
    def _latest_battle(self) -> int:
        sides = Side.objects.filter(warband__in=self.rosters.warbands.values(), fixed=True)
        return key_of(sides.aggregate(latest=Max("battle"))["latest"] or 0)

    def _battle_for(self, side: Side) -> BattleFacts:
        fixed, lines, battle = self.confirmation(side), self.lines_of(side), side.battle
        benched = {key_of(line.fighter_id) for line in lines if line.benched}
        reported = {key_of(line.fighter_id) for line in lines if line.facts}
        return BattleFacts(
            key=battle.key,
            opened=key_of(battle.opened_id),
            day=battle.day,
            over=battle.over,
            won=side.result == Side.Result.WON,
            fled=frozenset(each.warband.key for each in self.sides if each.fled),
            gap=fixed["gap"],
            led_by=fixed["led_by"],
            enemies=tuple(self._enemy(s.warband) for s in self.playing if s is not side)
            or tuple(self._enemy(s.warband) for s in self.sides if s is not side),
            fought=frozenset({*fixed["fit"], *reported} - benched),
            before={int(key): tracks for key, tracks in fixed["before"].items()},
            lines=tuple(LineFacts(each.key, key_of(each.fighter_id), each.facts) for each in lines),
        )

    def _enemy(self, warband: Warband) -> values.Warband:
        """One that has disbanded has nothing to offer a captive, so no step waits for it."""
        enemy = self._value(warband)
        return replace(enemy, stash=()) if warband.disbanded else enemy

    # Steps

    def tasks(self, warband: Warband, *, replan: bool = False) -> list[Task]:
        """Those that have been started, in that order, and then the rest.

        A finished side has nothing planned, unless something has happened to `replan` for.
        """
        side = self.side_of(warband)
        planned = replan or not (side and side.finished)
        if (key := (self.campaign.head, warband.key, planned)) not in self._tasks:
            self._tasks[key] = self._list_tasks(warband, planned=planned)
        return self._tasks[key]

    def _list_tasks(self, warband: Warband, *, planned: bool) -> list[Task]:
        side, now = self.side_of(warband), self.situation(warband)
        tasks = [
            Task(
                warband,
                self._fighter(key_of(step.fighter_id)),
                Plan(step.rule, step.title),
                step,
                briefing=step.briefing,
                now=now,
            )
            for step in self.steps_of(warband)
        ]
        if not planned:
            return tasks
        rolling = {
            key_of(step.fighter_id): step
            for step in self.steps
            if step.fighter_id and not step.done
        }
        for plan, briefing in self._plans(side, now):
            if plan.slot not in now.done and plan.slot not in now.under_way:
                other = rolling.get(plan.fighter) if plan.fighter else None
                waits = plan.waits or (f"After {other.title.lower()}" if other else "")
                fighter = self._fighter(plan.fighter)
                tasks.append(Task(warband, fighter, plan, None, waits, briefing, now, other))
        return tasks

    def _fighter(self, key: int | None) -> Fighter | None:
        if key is None:
            return None
        # A captive who was sold is in nobody's roster here.
        return self.rosters.fighters.get(key) or Fighter.with_void.get(
            pk=id_of(self.campaign.pk, key)
        )

    def _plans(self, side: Side | None, now: Situation) -> list[tuple[Plan, bool]]:
        rules = self.campaign.rules
        if side is None:
            return [(plan, False) for plan in self.game.errands(now, rules)]
        battle: Battle = side.battle
        if battle.called_off or side.state in (Side.State.DECLINED, Side.State.OUTSIDE):
            return []
        before = self.game.briefing(now, rules) if battle.briefed and not battle.over else ()
        after = (plan for plan in self.game.recovery(now, rules) if battle.over or plan.mid_battle)
        return [*((plan, True) for plan in before), *((plan, False) for plan in after)]

    def snapshot(self, task: Task) -> dict[str, Any]:
        fighter = self.rosters.fighter(task.fighter) if task.fighter else values.Fighter()
        return {"fighter": asdict(fighter), "facts": task.plan.facts}

    def replay(self, task: Task) -> Run:
        """Run a step as far as its recorded answers go. Raises DivergedError if they do not fit."""
        step, rules = task.step, self.campaign.rules
        if step is None:
            fighter = self.rosters.fighter(task.fighter) if task.fighter else values.Fighter()
            return Run(
                self.game.rule(task.plan.rule), Scene(rules, fighter, task.plan.facts, task.now)
            )
        if step.rules_version_id != self.campaign.rules_version_id:
            rules = step.rules_version.read(self.game)
        scene = Scene(
            rules, values.Fighter.load(step.snapshot["fighter"]), step.snapshot["facts"], task.now
        )
        try:
            rule = self.game.rule(step.rule)
        except KeyError:
            raise DivergedError(step.rule) from None
        run = Run(rule, scene)
        for answer in self.answers(step):
            run.answer(answer)
        run.take_effects()
        if run.question is None:
            raise DivergedError(step.rule)
        return run

    def peek(self, task: Task) -> Run:
        """A step as the player should see it: past any choices that make themselves."""
        run = self.replay(task)
        while isinstance(question := run.question, Choice) and question.forced:
            run.answer(Answer(question.key, value=question.value(question.open)))
        return run

    def answers(self, step: Step, *, new: bool = False) -> list[Answer]:
        if step.key not in self._answers:
            rows = () if new else _answers(step.pk, id_of(self.campaign.pk, self.campaign.head))
            self._answers[step.key] = [
                Answer(a.question, a.faces, a.modifier, a.value) for a in rows
            ]
        return self._answers[step.key]

    def kept_dice(self, warband: Warband) -> KeptDice:
        if warband.key not in self._kept:
            self._kept[warband.key] = KeptDice(warband, self.battle, self.lines)
        return self._kept[warband.key]
