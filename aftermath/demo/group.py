"""Plays a scripted campaign: the given faces for the story, and the app's dice for the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

from accounts.models import User
from campaign.journal import Actor
from campaign.models import Campaign, Fighter, Side, Warband
from campaign.services.campaigns import create_campaign
from campaign.services.hiring import Recruit, hire
from campaign.services.members import join
from campaign.services.warbands import found_warband
from recovery.battles import opening, reports, taking_part
from recovery.wizard import answering
from recovery.wizard.board import Board
from recovery.wizard.loading import battle_board
from recovery.wizard.planning import Task, tasks_of
from recovery.wizard.replay import peek
from rulesets.core.fighters import Facts
from rulesets.core.questions import Choice


class Group:
    def __init__(self, name: str, ruleset: str, organiser: User, players: Sequence[User]) -> None:
        founder = create_campaign(user=organiser, name=name, ruleset=ruleset)
        self.campaign_id, invitation = founder.campaign_id, founder.campaign.invitation or ""
        self.organiser = Actor(founder)
        self.players = [Actor(join(user=user, invitation=invitation)) for user in players]

    def fighter(self, name: str) -> Fighter:
        return Fighter.objects.get(campaign=self.campaign_id, name=name)

    def player_of(self, warband: Warband) -> Actor:
        return Actor(warband.owner) if warband.owner else self.organiser

    def warband(
        self, actor: Actor, name: str, faction: str, purse: int, *recruits: Recruit
    ) -> Warband:
        warband = found_warband(actor=actor, name=name, faction=faction, credits=purse)
        hire(actor=actor, warband=warband, recruits=recruits, pay=False)
        return warband

    def battle(
        self,
        *warbands: Warband,
        scenario: str,
        report: Mapping[str, Facts],
        outsiders: Sequence[str] = (),
        fled: Sequence[Warband] = (),
    ) -> list[Side]:
        """Open and report a battle. The first warband wins, or against outsiders they all do."""
        winners = warbands if outsiders else warbands[:1]
        opener = self.player_of(warbands[0])
        battle = opening.open_battle(
            actor=opener, warbands=warbands, outsiders=outsiders, scenario=scenario
        )
        sides = {side.warband_id: side for side in battle.sides.all()}
        for warband in warbands[1:]:
            taking_part.join_battle(actor=self.player_of(warband), side=sides[warband.pk])
        reports.record_result(
            actor=opener,
            battle=battle,
            winners=[warband.key for warband in winners],
            fled=[warband.key for warband in fled],
        )
        for name, facts in report.items():
            fighter = self.fighter(name)
            actor, side = self.player_of(fighter.warband), sides[fighter.warband_id]
            for field, value in facts.items():
                reports.mark(actor=actor, side=side, fighter=fighter, name=field, value=value)
        return [sides[warband.pk] for warband in warbands]

    def play(self, side: Side, name: str, *answers: str | list[int]) -> None:
        """Answer a fighter's questions with these picks and faces."""
        for given in answers:
            board, due = self._due(side)
            task = next(task for task in due if str(task.fighter) == name)
            reply: dict[str, Any] = (
                {"picks": [given]} if isinstance(given, str) else {"faces": given}
            )
            self._answer(side, board, task, reply)

    def finish(self, *sides: Side) -> None:
        """Play these sides' remaining steps, with the app's dice and the first options."""
        for side in sides:
            while (found := self._due(side))[1]:
                board, (task, *_) = found
                question = peek(board, task).question
                options = (
                    question.open[: question.count or 1] if isinstance(question, Choice) else []
                )
                picks = [option.id for option in options]
                self._answer(side, board, task, {"picks": picks}, rest=True)
            answering.finish(actor=self.player_of(side.warband), side=side)

    def _due(self, side: Side) -> tuple[Board, list[Task]]:
        board = battle_board(Campaign.objects.get(pk=self.campaign_id), side.battle_id)
        return board, [
            task
            for task in tasks_of(board, board.side(side).warband)
            if task.due and not task.waits
        ]

    def _answer(
        self, side: Side, board: Board, task: Task, given: dict[str, Any], *, rest: bool = False
    ) -> None:
        run = peek(board, task)
        reply = answering.Reply(
            task.slot, run.position, run.question.key if run.question else "", **given
        )
        answering.answer(
            actor=self.player_of(task.warband), place=side, reply=reply, then_the_rest=rest
        )
