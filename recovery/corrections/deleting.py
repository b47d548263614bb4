"""Deleting a battle that was entered by mistake, with all that came of it."""

from campaign.journal import Actor, Journal, writing
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Battle, Entry
from recovery.corrections.correcting import catch_up_calendars
from recovery.corrections.preview import previewed, shortfalls_of
from recovery.wizard.difference import writing_differences
from recovery.wizard.late_joiners import keep_groups_alike
from recovery.wizard.markers import clear_markers
from recovery.wizard.mustering import board_to_write
from recovery.wizard.reopening import standing_entries, step_in
from recovery.wizard.taking_back import rewinding, take_back

SETTING_UP = ("battle", "muster", "join", "report", "stake", "proxy", "date", "write_up")
"""The actions that say what a battle was, as against what came of it."""


def delete_battle(*, actor: Actor, battle: Battle, reason: str, seen: str | None = None) -> Entry:
    """Delete a battle as an organiser, and return the entry that records it."""
    with writing(actor) as journal:
        journal.may.administer().require()
        return delete(journal, journal.fresh(battle), reason, seen)


def delete(journal: Journal, battle: Battle, reason: str, seen: str | None) -> Entry:
    """Void a battle's results and then its setting-up, since replaying needs the battle intact."""
    board = board_to_write(journal, battle.pk)
    warbands, battle = [side.warband for side in board.sides], board.sides[0].battle
    with previewed(journal, None, seen) as preview:
        clear_markers(board)
        results = list(filter(_is_a_result, standing_entries(board)))
        shortfalls = {side: shortfalls_of(board, side) for side in board.sides}
        with (
            writing_differences(journal, board),
            rewinding(journal, board, f"Voided all that came of {battle}") as entry,
        ):
            take_back(entry, board, results, afresh=lambda *_: True)
            for side in board.sides:
                entry.set(side, reopened={})
        for side in board.with_rosters:
            keep_groups_alike(journal, board, side)
        with journal.entry(
            "rewind", f"Deleted {battle}", battle=battle, reason=reason, ruling=True
        ) as entry:
            setting_up = [left for left in standing_entries(board) if left.action in SETTING_UP]
            for side in board.sides:
                for what, short in (shortfalls_of(board, side) - shortfalls[side]).items():
                    entry.remark(f"{side} has spent {short} {what} that it cannot give back")
            for beside in Entry.objects.filter(battle=battle, void=None).order_by("pk"):
                if not is_part_of_a_battle(beside.data):
                    entry.remark(f"This stands: {beside}")
            for deal in battle.deals.all():
                agreed = deal.proposal if deal.ended else None
                entry.set(deal, battle=None, proposal=agreed, proposer=None)
            take_back(entry, board, setting_up, afresh=lambda *_: True)
            entry.retract(battle.get_absolute_url())
        catch_up_calendars(journal, warbands)
    deletion = Entry.objects.get(pk=entry.id)
    preview.warbands.update(warbands)
    preview.tell_players(journal, f"deleted {battle}", deletion.get_absolute_url())
    return deletion


def _is_a_result(entry: Entry) -> bool:
    """Return whether an entry came of the battle. Captures and promotions are worked out anew."""
    carried = entry.action == "difference" and entry.data.fighter and not step_in(entry)
    return not (carried or entry.action in (*SETTING_UP, "rewind", "refund", "overtaken"))
