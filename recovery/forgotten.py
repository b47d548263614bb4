"""Making room for a casualty who is added after the steps that should have come later."""

from django.db import transaction

from campaign.journal import Journal, Refused
from campaign.journal.rewind import rewind
from campaign.models import Fighter, Side, key_of
from recovery.board import Board


def make_room(journal: Journal, board: Board, side: Side, fighter: Fighter) -> bool:
    """Set aside their experience and the warband's income, to be replayed with the same dice.

    A player's tap never voids anything beyond the battle. Returns False if that stood in the way.
    """
    early = {
        key_of(step.opened_id)
        for step in board.steps_of(side.warband)
        if step.on_result and not step.line and step.fighter_id in (None, fighter.pk)
    }
    if not early:
        return True
    text = f"Set aside the steps that follow {fighter}'s injuries. Their dice stand"
    journal.flush()
    try:
        with (
            transaction.atomic(),
            journal.entry("rewind", text, warband=side.warband, battle=side.battle) as entry,
        ):
            voided = rewind(journal, entry, early, reroll=())
            if any(each.battle_id != side.battle_id for each in voided):
                raise Refused("Later entries rest on them.")
    except Refused:
        return False
    journal.flush()
    return True
