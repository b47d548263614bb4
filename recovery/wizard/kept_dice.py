"""Dice that were rolled once and still stand: after a correction, or a battle called off.

A roll that uses them again names the roll that first threw them, however often they are reused.
"""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import Exists, OuterRef, Q

from campaign.journal.reading import within
from campaign.models import Battle, Fighter, Line, Roll, Void, Warband, id_of, key_of
from recovery.models import Step
from rulesets.core import questions
from rulesets.core.runner import Run

PASSED_ON = Q(battle__called_off=True, entry__void=None)
SET_ASIDE = Q(entry__void__keeps_dice=True) | PASSED_ON


def kept_rolls(campaign_id: int, battle: Battle | None) -> list[Roll]:
    """The voided rolls of a battle, or from between battles, whose dice were to be used again."""
    since = within(campaign_id, after=key_of(battle.opened_id) if battle else 0)
    rewound = Void.objects.filter(since, keeps_dice=True).values_list("pk")
    if not rewound.exists():
        return []
    rolls = Roll.objects.filter(pk__in=rewound, battle=battle)
    return list(rolls.select_related("entry__void").order_by("pk"))


class KeptDice:
    def __init__(
        self, warband: Warband, battle: Battle | None, lines: Sequence[Line], kept: list[Roll]
    ) -> None:
        self._kept = kept
        self._warband, self._battle = warband, battle
        self._lines = {line.key for line in lines}

    @cached_property
    def _rolls(self) -> list[Roll]:
        warband, battle = self._warband, self._battle
        rolls = self._not_rerolled(self._kept) if self._kept else []
        if battle and battle.briefed and not battle.over:
            called_off = Battle.objects.filter(sides__warband=warband, called_off=True)
            rolls += Roll.objects.filter(PASSED_ON, battle__in=called_off, warband=warband)
        if not rolls:
            return []
        spent = Roll.objects.filter(kept_from=OuterRef("pk")).exclude(SET_ASIDE)
        first_thrown = Roll.objects.filter(pk__in={roll.kept_from_id or roll.pk for roll in rolls})
        return list(first_thrown.filter(~Exists(spent)).order_by("pk"))

    def _not_rerolled(self, rolls: list[Roll]) -> list[Roll]:
        """Fresh dice for a question put an end to all that were kept for it before."""
        rewound = Void.objects.filter(within(self._warband.campaign_id), keeps_dice=False)
        rerolled = Roll.objects.filter(pk__in=rewound.values("pk"), battle=self._battle)
        afresh = {
            _asked(roll): roll.entry.void.by_id
            for roll in rerolled.select_related("entry__void").order_by("entry__void__by")
        }
        return [roll for roll in rolls if roll.entry.void.by_id >= afresh.get(_asked(roll), 0)]

    @cached_property
    def _line_of(self) -> dict[int | None, int | None]:
        """By step, the line that it was for, if that is still in the report."""
        ids = [id_of(self._warband.campaign_id, roll.step) for roll in self._rolls if roll.step]
        steps = Step.with_void.filter(pk__in=ids, line__in=self._lines)
        return {step.key: step.line for step in steps}

    def find(
        self,
        run: Run,
        rule: str,
        fighter: Fighter | None,
        day: int | None,
        line: int | None = None,
    ) -> Roll | None:
        """The earlier roll that already answered the question that this run is asking.

        `line` tells apart two wounds of one fighter.
        """
        question = run.question
        if not isinstance(question, questions.Roll):
            return None
        wanted = ((fighter or self._warband).pk, rule, run.asking, day, question.sides[0])
        for roll in self._rolls:
            same = _asked(roll) == wanted and len(roll.faces) >= len(question.sides)
            if same and (line is None or self._line_of.get(roll.step, line) == line):
                return roll
        return None

    def use(self, roll: Roll) -> None:
        self._rolls.remove(roll)


def _asked(roll: Roll) -> tuple[object, ...]:
    return roll.fighter_id or roll.warband_id, roll.rule, roll.question, roll.day, roll.sides
