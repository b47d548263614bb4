"""A Mordheim campaign whose dice are given by the question.

Rats are Ash, who leads, the heroes Pip, Rats-A and Rats-B, and a group of Tam, Wick and Rats-1.
"""

from campaign.models import Item
from campaign.services.hiring import hire_another
from recovery.battles import opening, reports
from recovery.corrections import correcting
from recovery.wizard.earlier_answers import dice_to_throw, kept_dice
from recovery.wizard.planning import kept_answers, tasks_on_offer
from recovery.wizard.replay import peek
from rulesets.core.questions import Choice
from tests.bands import Bands
from tests.cast import again
from tests.moves import standing_rolls

MEN = ("Tam", "Wick", "Rats-1")
STRENGTH, INITIATIVE, TALENT, WEAPON_SKILL = (2, 3), (1, 1), (6, 6), (3, 4)
USUAL = {
    "explore": (1, 2, 3, 4, 5, 6),
    "advances": WEAPON_SKILL,
    "group_advances": STRENGTH,
    "injuries": (4, 4),
    "henchman_injuries": (6,),
}
"""The dice for a question that a test says nothing of. They find no place, and do no harm."""


class City(Bands):
    def __init__(self, faction=""):
        super().__init__("mordheim")
        if faction:
            self.ours = self.warband(self.owner, "Bats", ["Drac", "Gnaw", "Claw", "Nec"], faction)

    def report(self, scenario="", opener=None, **lines):
        """Report a battle that ours wins, against a side with no roster and so no rolls."""
        opener = opener or self.owner
        self.latest = opening.open_battle(
            actor=opener, warbands=[self.ours], outsiders=["Strangers"], scenario=scenario
        )
        reports.record_result(actor=opener, battle=self.latest, winners=[self.ours.key])
        for name, facts in lines.items():
            self.mark(name, **facts)
        return self.side(self.ours)

    def fight(self, dice=None, scenario="", **lines):
        side = self.report(scenario, **lines)
        self.play(side, dice)
        return again(side)

    def fight_on(self, battles):
        for _ in range(battles):
            self.fight({"group_advances": [INITIATIVE]})

    def play(self, side, dice=None):
        """Answer all that is due. `dice` has the faces or the pick by a question's key.

        A list gives them for each time that it is asked. Returns the keys of what was asked.
        """
        dice, asked = {key: list(_as_list(given)) for key, given in (dice or {}).items()}, []
        while due := [task for task in self.tasks(side)[1] if task.due and not task.waits]:
            board = self.tasks(side)[0]
            run = peek(board, due[0])
            key = run.question.key if run.question else ""
            given = dice[key].pop(0) if dice.get(key) else None
            asked += [key] if key else []
            self._give(side, board, due[0], run, given)
        return asked

    def _give(self, side, board, task, run, given):
        if isinstance(question := run.question, Choice):
            picks = [option.id for option in question.open if option.label == given]
            picks = picks or [option.id for option in question.open[: question.count or 1]]
            self._reply(side, task, run, pick=picks)
        elif question:
            new = dice_to_throw(question, kept_dice(run, kept_answers(board, task)))
            faces = (given or USUAL.get(question.key, (3,) * 6))[: len(question.sides)]
            self._reply(side, task, run, faces[-len(new.sides) :] if new else ())
        else:
            self._reply(side, task, run)

    def offers(self, side):
        board = self.tasks(side)[0]
        return tasks_on_offer(board, board.side(side).warband)

    def take(self, side, rule, given=None):
        """Answer the first question of a step on offer."""
        task = next(task for task in self.offers(side) if task.plan.rule == rule)
        board = self.tasks(side)[0]
        self._give(side, board, task, peek(board, task), given)

    def sell(self, side, count):
        task = next(task for task in self.offers(side) if task.plan.rule == "sell_wyrdstone")
        self._reply(side, task, peek(self.tasks(side)[0], task), pick=str(count))

    def veteran(self, like="Tam"):
        return hire_another(actor=self.owner, like=self[like], reason="For a test").name

    def lose(self, battle, *, after_all=True, **more):
        """Correct a battle to a draw, or back to a win."""
        winners = [] if after_all else [self.ours.key]
        correcting.correct_result(
            actor=self.organiser, battle=battle, winners=winners, reason="A typo", **more
        )

    def roll_of(self, side, question):
        rolls = (roll for roll in standing_rolls(self) if roll.battle_id == side.battle_id)
        return next(roll for roll in rolls if roll.question.startswith(f"{question}#"))

    @property
    def shards(self):
        return again(self.ours).counters.get("shards", 0)

    @property
    def leader(self):
        return again(self.ours).leader.name

    def owned(self, name):
        return Item.objects.filter(warband=self.ours, name=name, gone="").order_by("pk")

    def experience(self, *names):
        return {self[name].experience for name in names}


def _as_list(given):
    return given if isinstance(given, list) else [given]
