"""Keeping a group alike when a battle changes its men, and others have joined it since."""

from collections import Counter

from campaign.journal import EntryDraft, Journal
from campaign.models import Condition, Fighter, Side
from campaign.services.belongings import give_condition
from recovery.wizard.board import Board
from recovery.wizard.musters import muster_of
from rulesets.core import fighters as values
from rulesets.core.groups import groups_among


def keep_groups_alike(journal: Journal, board: Board, side: Side) -> None:
    """Give each man of the side's groups the experience and advances of those who were there.

    Of those, the most experienced sets the pattern: one who is back from the dead is behind.
    """
    rosters, mustered = board.rosters, muster_of(board, side).warband
    rows = [row for row in rosters.present(side.warband) if values.GROUP in row.tracks]
    for men in groups_among(map(rosters.fighter, rows)).values():
        there = [man for man in men if mustered.fighter(man.key)]
        pattern = max(there, key=lambda man: (man.experience, len(man.conditions)), default=None)
        for man in men:
            if pattern and _shared(man) != _shared(pattern):
                row, text = rosters.fighters[man.key], f"{man.name} keeps up with the group"
                with journal.entry(
                    "difference",
                    text,
                    warband=side.warband,
                    fighter=row,
                    battle=side.battle,
                    automatic=True,
                ) as entry:
                    _follow(entry, board, row, pattern)


def _shared(man: values.Fighter) -> tuple[int, Counter[tuple[str, str]]]:
    return man.experience, Counter(map(_name, man.conditions))


def _name(condition: values.Condition) -> tuple[str, str]:
    return condition.name, condition.about


def _follow(entry: EntryDraft, board: Board, row: Fighter, pattern: values.Fighter) -> None:
    entry.set(row, experience=pattern.experience, tracks=dict(pattern.tracks))
    lacking, history = list(pattern.conditions), board.rosters.history[row.key]
    for gained in [gained for gained in history if not gained.lifted]:
        if alike := [had for had in lacking if _name(had) == _name(gained.condition)]:
            lacking.remove(alike[0])
        else:
            entry.set(Condition.objects.get(pk=gained.pk), void=True)
            history.remove(gained)
    for condition in lacking:
        give_condition(entry, board.rosters, row, condition)
