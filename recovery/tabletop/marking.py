"""Putting a marker on a fighter, or taking it off."""

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.journal.stamps import stamp
from campaign.models import Fighter, Side
from recovery.battles.taps import OFF, ON
from recovery.models import MarkerTap
from recovery.wizard.board import Board
from recovery.wizard.markers import is_being_played, markers_of
from recovery.wizard.report_lines import open_report, reportable
from rulesets.core.tabletop import slots_for

MOST_TAPS = 10_000


def change_marker(*, actor: Actor, side: Side, fighter: Fighter, tap: str) -> Board:
    """Add one to a marker, with a tap such as `pinned=+`, or take one off with `pinned=-`.

    A tap that arrives after the game has nothing left to change, and is not an error.
    """
    name, _, sign = tap.partition("=")
    with writing(actor) as journal:
        board = open_report(journal, side.battle_id)
        battle = board.sides[0].battle
        stamp(journal.campaign, battle.key)
        markers = markers_of(board)
        if not is_being_played(battle) or actor.token in markers.tokens:
            return board
        fighter = reportable(board, board.side(side), fighter)
        slots = slots_for(board.rosters.fighter(fighter), board.game.markers, board.campaign.rules)
        most = next((slot.most for slot in slots if slot.name == name), 0)
        if not most or sign not in (ON, OFF):
            raise Refused(f"{fighter} has no such marker.")
        if markers.taps >= MOST_TAPS:
            raise Refused(f"Markers can be changed {MOST_TAPS:,} times in one game.")
        count = markers.of(fighter.key).get(name, 0) + (1 if sign == ON else -1)
        markers.add(
            MarkerTap.objects.create(
                battle=battle,
                fighter=fighter.key,
                name=name,
                count=min(max(count, 0), most),
                token=actor.token,
            )
        )
    return board
