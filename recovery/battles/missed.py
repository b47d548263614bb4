"""Adding to a muster what was there on the day, but not yet on the roster."""

from dataclasses import replace

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Side, key_of
from recovery.battles.briefing import noting_skipped_rolls
from recovery.corrections.correcting import correction
from recovery.wizard.board import Board, Mustered
from recovery.wizard.joining import bind
from recovery.wizard.mustering import rewrite_muster
from recovery.wizard.musters import leader_to_opponents, muster_of
from recovery.wizard.report_lines import open_report
from rulesets.core.fighters import Fighter, Territory


def missing_from_muster(board: Board, side: Side) -> list[Fighter | Territory]:
    """Return today's able fighters and territories that a side's muster does not count."""
    if side.report_confirmed or not side.muster_id:
        return []
    game, muster, today = board.game, muster_of(board, side), board.rosters.warband(side.warband)
    counted = {
        *muster.fit,
        *(key_of(line.fighter_id) for line in board.lines_of(side)),
        *(land.key for land in muster.warband.territories),
        # A fighter who never fights is counted by being on the books.
        *(fighter.key for fighter in muster.warband.fighters if not game.fights(fighter)),
    }
    able = (
        fighter for fighter in today.present if not (game.fights(fighter) and game.unfit(fighter))
    )
    found: list[Fighter | Territory] = [*able, *today.territories]
    return [candidate for candidate in found if candidate.key not in counted]


def add_to_muster(*, actor: Actor, side: Side, key: int) -> None:
    """Add a fighter or territory to a muster. The new rating may change opponents' results."""
    with writing(actor) as journal:
        board = open_report(journal, side.battle_id)
        side = board.side(side)
        journal.may.act_for(side.warband).require()
        bind(journal, board, side)
        if side.report_confirmed:
            raise Refused(f"{side} has begun its rolls, so its muster is closed.")
        missing = {found.key: found for found in missing_from_muster(board, side)}
        if not (missed := missing.get(key)):
            raise Refused("That is in the muster already, or is not there to add.")
        text = f"{missed.name} was added to the muster of {side}, after it was taken"
        with (
            correction(journal, board, seen=None),
            noting_skipped_rolls(journal, board),
            journal.entry("report", text, warband=side.warband, battle=side.battle) as entry,
        ):
            entry.body.flags.append("missed")
            rewrite_muster(entry, board, side, _muster_with(board, side, missed))


def _muster_with(board: Board, side: Side, missed: Fighter | Territory) -> Mustered:
    game, muster = board.game, muster_of(board, side)
    was, today = muster.warband, board.rosters.warband(side.warband)
    if isinstance(missed, Territory):
        return replace(muster, warband=replace(was, territories=(*was.territories, missed)))
    fighters = {fighter.key: fighter for fighter in was.fighters} | {missed.key: missed}
    leader = was.leader if was.fighter(was.leader) else today.leader
    warband = replace(was, fighters=tuple(fighters.values()), leader=leader)
    fit = muster.fit if game.unfit(missed) else muster.fit | {missed.key}
    return replace(
        muster,
        warband=warband,
        fit=fit,
        rating=muster.rating + board.rating(warband) - board.rating(was),
        led_by=muster.led_by or leader_to_opponents(game, warband, fit),
    )
