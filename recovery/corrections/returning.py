"""What other battles still hold for a fighter who turns out not to have died or left.

A correction to another battle can neither ask for an absent fighter's dice nor kill them.
"""

from collections.abc import Sequence

from django.db.models import F

from campaign.journal import Journal
from campaign.journal.net_changes import load_row, net_changes
from campaign.models import Entry, Fighter, Side
from campaign.services.status import change_status, describe
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.mustering import board_to_write
from recovery.wizard.musters import outcome_of
from recovery.wizard.playing_again import play_again
from recovery.wizard.progress import play_every_side
from recovery.wizard.situation import situation_of
from rulesets.core.effects import Become
from rulesets.core.fighters import ON_THE_BOOKS


def catch_up_returned_fighters(journal: Journal, entries: Sequence[Entry]) -> None:
    """Apply missed fates, or reopen unrolled wounds, for fighters whom `entries` brought back."""
    for (kind, key), pairs in net_changes(entries).items():
        was, now = pairs.get("status", (None, None))
        if kind == "fighter" and was not in ON_THE_BOOKS and now in ON_THE_BOOKS:
            fighter = load_row(journal.campaign.pk, kind, key)
            if not _apply_missed_fate(journal, fighter, left_at=pairs["since"][0]):
                _ask_for_unrolled_wounds(journal, fighter)


def _apply_missed_fate(journal: Journal, fighter: Fighter, left_at: int) -> bool:
    """Apply any death or departure rolled while the fighter was gone. Return True if one was."""
    while_gone = fighter.steps.filter(side__isnull=False, moved__gt=left_at, done=True)
    for step in while_gone.annotate(battle=F("side__battle")).order_by("pk"):
        board = board_to_write(journal, step.battle)
        if fate := _final_fate(board, step):
            row, battle = board.rosters.fighters[fighter.key], board.battle
            text = f"{row} {describe(journal.game, fate.status)} all the same, from {battle}"
            with journal.entry(
                "difference", text, warband=row.warband, fighter=row, battle=battle, automatic=True
            ) as entry:
                entry.set(step, moved=entry.number)  # Voiding the step then voids this entry.
                change_status(entry, board.rosters, row, fate.status, kit=fate.kit)
            return True
    return False


def _final_fate(board: Board, step: Step) -> Become | None:
    if outcome_of(board, step).status in ("", *ON_THE_BOOKS):
        return None
    run = play_again(board, situation_of(board, step.warband), step, step.start)
    fates = [effect for effect in run.effects if isinstance(effect, Become)] if run else []
    return fates[-1] if fates else None


def _ask_for_unrolled_wounds(journal: Journal, fighter: Fighter) -> None:
    unrolled = fighter.lines.filter(casualty=True, resolved=False, side__battle__corrected=True)
    for side in Side.objects.filter(pk__in=unrolled.values("side"), finished=True).order_by("pk"):
        play_every_side(journal, board_to_write(journal, side.battle_id))
