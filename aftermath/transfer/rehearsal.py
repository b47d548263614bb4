"""Trying an imported campaign's rows on the rules, in a database of their own.

Only a game's rules know the shape of its own tracks and facts. Asking them here, and not after
inserting, keeps the site's write lock free.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.sqlite3.base import DatabaseWrapper

from campaign.journal import Refused
from campaign.models import Battle, Campaign, Warband
from campaign.queries.cards import card_for
from recovery.battles.briefing import reminders_for
from recovery.battles.summary import progress_of
from recovery.captives.deals import describe_ending
from recovery.models import Deal
from recovery.wizard.board import Board
from recovery.wizard.report_lines import describe_line, describe_result
from rulesets.core.runner import DivergedError


def rehearse(rows: Iterable[Any], *, checkpoint: Callable[[], None]) -> None:
    """Raises `Refused` if the rules fail on any of it. `checkpoint` is called as it goes."""
    by_model = defaultdict(list)
    for row in rows:
        by_model[type(row)].append(row)
    with _scratch_database():
        for model, own in by_model.items():
            model._base_manager.bulk_create(own)
        campaign = Campaign.objects.select_related("rules_version").get()
        attempts: dict[Any, Any] = {Warband: _warband, Battle: _battle, Deal: _deal}
        for model, attempt in attempts.items():
            for subject in model._default_manager.all():
                checkpoint()
                try:
                    attempt(campaign, subject)
                except Exception as error:
                    message = f"The game's rules cannot make sense of {subject} in this file."
                    raise Refused(message) from error


@contextmanager
def _scratch_database() -> Iterator[None]:
    """Until it ends, this thread's queries go to an empty database in memory."""
    site = connections[DEFAULT_DB_ALIAS]
    scratch = DatabaseWrapper({**site.settings_dict, "NAME": ":memory:", "OPTIONS": {}})
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        with scratch.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
        scratch.disable_constraint_checking()  # It is given no entries.
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = site
        if scratch.connection:
            scratch.connection.close()  # Django never closes one that is in memory.


def _warband(campaign: Campaign, warband: Warband) -> None:
    board, game = Board.of_warband(campaign, warband), campaign.game
    for row in board.rosters.fighters.values():
        fighter = card_for(board.rosters, row).fighter
        game.body(fighter)
        game.reminders(fighter, ())
        for day in (game.duty(fighter)[1], *(event.day for event in game.outlook(fighter))):
            game.date(day or 0, campaign.rules)
    _questions(board, warband)


def _battle(campaign: Campaign, battle: Battle) -> None:
    board = Board.of_battle(campaign, battle.pk)
    describe_result(board.playing)
    for side in board.sides:
        progress_of(board, side, board.tasks(side.warband))
        reminders_for(board, side)
        for line in board.lines_of(side):
            describe_line(board, side, line)
        _questions(board, side.warband)


def _deal(_: Campaign, deal: Deal) -> None:
    if deal.proposal is not None:
        describe_ending(deal, deal.proposal)


def _questions(board: Board, warband: Warband) -> None:
    for task in board.tasks(warband):
        if not (task.done or task.waits):
            board.answerer(task)
            # A step begun under another release's rules is for the organiser to close.
            with suppress(DivergedError):
                board.peek(task)
