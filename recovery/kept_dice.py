"""Dice that were rolled once and still stand: after a correction, or a battle called off."""

from django.db.models import Exists, OuterRef

from campaign.journal.reading import within
from campaign.models import Battle, Fighter, Roll, Void, Warband
from rulesets import questions
from rulesets.runner import Run


class KeptDice:
    def __init__(self, warband: Warband, battle: Battle | None) -> None:
        unused = Roll.objects.filter(~Exists(Roll.objects.filter(kept_from=OuterRef("pk"))))
        rewound = Void.objects.filter(within(warband.campaign_id), keeps_dice=True)
        self._rolls = list(unused.filter(pk__in=rewound.values("pk"), battle=battle).order_by("pk"))
        if battle and battle.briefed and not battle.over:
            called_off = Battle.objects.filter(sides__warband=warband, called_off=True)
            self._rolls += unused.filter(battle__in=called_off, warband=warband, entry__void=None)
        self._warband = warband

    def find(self, run: Run, rule: str, fighter: Fighter | None, day: int | None) -> Roll | None:
        """The earlier roll that already answered the question that this run is asking."""
        question = run.question
        if not isinstance(question, questions.Roll):
            return None
        wanted = (
            fighter.pk if fighter else self._warband.pk,
            rule,
            run.asking,
            day,
            question.sides[0],
        )
        for roll in self._rolls:
            same = (
                roll.fighter_id or roll.warband_id,
                roll.rule,
                roll.question,
                roll.day,
                roll.sides,
            ) == wanted
            if same and len(roll.faces) >= len(question.sides):
                return roll
        return None

    def use(self, roll: Roll) -> None:
        self._rolls.remove(roll)
