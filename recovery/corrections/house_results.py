"""Giving a fighter one of the group's own results by decree, with all that it does."""

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Fighter
from campaign.services.rulings import ruling_on, subject_of_ruling
from recovery.wizard.loading import warband_board
from recovery.wizard.planning import Task
from recovery.wizard.play import Play
from recovery.wizard.situation import situation_of
from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Plan
from rulesets.core.tables import Result, Verb


def house_results(rules: HouseRules) -> dict[str, Result]:
    """Return the group's own results that need no enemy or further roll, by `table/result`."""
    return {
        f"{table.id}/{result.id}": result
        for table in rules.tables.values()
        for result in table.results.values()
        if result.own and not (table.is_list or table.names)
        if not any(deed.verb in (Verb.CAPTURED, Verb.AGAIN) for deed in result.deeds)
    }


def give_house_result(*, actor: Actor, fighter: Fighter, name: str, reason: str) -> None:
    """Apply a house result to a fighter by ruling. The app rolls any dice that it calls for."""
    with writing(actor) as journal:
        fighter, rosters = subject_of_ruling(journal, fighter)
        if not (result := house_results(journal.campaign.rules).get(name)):
            raise Refused("The house tables no longer have that result.")
        if rosters.fighter(fighter).gone:
            raise Refused(f"{fighter} is no longer with {fighter.warband}.")
        with ruling_on(journal, fighter, f"gets {result.name}", reason) as entry:
            entry.body.noted = True
            entry.touch(fighter.key)
        board = warband_board(journal.campaign, warband := fighter.warband)
        facts = {"table": name.partition("/")[0], "result": result.id}
        plan = Plan("ruling", result.name, fighter.key, facts, organiser_only=True)
        task = Task(
            warband, board.rosters.fighters[fighter.key], plan, now=situation_of(board, warband)
        )
        Play(journal, board, task).play_on(roll_the_rest=True)
