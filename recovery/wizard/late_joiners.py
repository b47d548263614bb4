"""Keeping a group alike when a battle changes its men, and others have joined it since."""

from collections import Counter

from campaign.journal import EntryDraft, Journal
from campaign.models import Condition, Fighter, Side
from campaign.queries.casualties import unresolved
from campaign.services.belongings import give_condition
from recovery.wizard.board import Board
from recovery.wizard.difference_entry import difference_entry
from recovery.wizard.musters import muster_of
from rulesets.core import fighters as values
from rulesets.core.game import OVERDRAWN
from rulesets.core.groups import groups_among, next_group

HIS_OWN = (OVERDRAWN, "misses", "misses_for")
"""The tracks that a man does not share with his group."""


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
            row = rosters.fighters[man.key]
            if pattern and _shared(man) != _shared(pattern) and not _has_to_roll(row):
                text = f"{man.name} keeps up with the group"
                with difference_entry(journal, side, row, text) as entry:
                    _follow(entry, board, row, pattern)


def group_to_return_to(board: Board, row: Fighter, number: int) -> int:
    """The group for a fighter who did not rise out of the one with this number after all.

    One who has fought alone since keeps what that brought, and so forms a group of his own. So does
    one whose number has passed to strangers.
    """
    side, today = board.side_of(row.warband), board.rosters.warband(row.warband)
    if not (side and (men := groups_among(today.fighters).get(number))):
        return number
    mustered = groups_among(muster_of(board, side).warband.fighters).get(number, ())
    is_the_same = not {man.key for man in men}.isdisjoint(man.key for man in mustered)
    has_fought = row.steps.filter(side__battle__gt=side.battle_id).exists()
    return number if is_the_same and not has_fought else next_group(today.fighters)


def _shared(man: values.Fighter) -> tuple[object, ...]:
    tracks = {name: value for name, value in man.tracks.items() if name not in HIS_OWN}
    return man.experience, tracks, Counter(map(_name, man.conditions))


def _has_to_roll(row: Fighter) -> bool:
    """True if a battle has yet to settle his fate, and may then give him what he lacks."""
    return unresolved().filter(fighter=row).exists()


def _name(condition: values.Condition) -> tuple[str, str]:
    return condition.name, condition.about


def _follow(entry: EntryDraft, board: Board, row: Fighter, pattern: values.Fighter) -> None:
    tracks = {name: value for name, value in pattern.tracks.items() if name not in HIS_OWN}
    tracks |= {name: value for name, value in row.tracks.items() if name in HIS_OWN}
    entry.set(row, experience=pattern.experience, tracks=tracks)
    lacking, history = list(pattern.conditions), board.rosters.history[row.key]
    for gained in [gained for gained in history if not gained.lifted]:
        if alike := [had for had in lacking if _name(had) == _name(gained.condition)]:
            lacking.remove(alike[0])
        else:
            entry.set(Condition.objects.get(pk=gained.pk), void=True)
            history.remove(gained)
    for condition in lacking:
        give_condition(entry, board.rosters, row, condition)
