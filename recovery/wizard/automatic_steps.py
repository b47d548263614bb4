"""The steps between battles that nobody has to ask for, such as taking a territory's boon."""

from campaign.journal import Journal
from campaign.models import Warband
from campaign.queries.roster_rows import Rosters
from recovery.wizard.loading import warband_board
from recovery.wizard.planning import tasks_of
from recovery.wizard.play import Play
from rulesets.core.situation import Situation


def play_automatic_steps(
    journal: Journal, warband: Warband, rosters: Rosters | None = None
) -> bool:
    """Play each such step that is due, and return whether there were any.

    `rosters` that are up to date save loading the warband only to find that nothing is due.
    """
    game = journal.game
    if not game.automatic_rules or warband.disbanded or warband.outside:
        return False
    if rosters:
        plans = game.between_battles(Situation(rosters.warband(warband)), rosters.rules)
        if not any(plan.rule in game.automatic_rules for plan in plans):
            return False
    board, written = warband_board(journal.campaign, journal.fresh(warband)), len(journal.entries)
    for rule in game.automatic_rules:
        for task in tasks_of(board, board.rosters.warbands[warband.key]):
            if task.plan.rule == rule and not (task.step or task.waits):
                play = Play(journal, board, task)
                if play.run.question is None:
                    play.play_on()
    return len(journal.entries) > written
