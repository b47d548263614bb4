"""Correcting a report that has been rolled on. Only what was wrong changes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Battle, Entry, Fighter, Side, Warband, id_of, key_of
from recovery.corrections.preview import previewed, voided_by
from recovery.corrections.voiding import announce_fresh_dice
from recovery.wizard import report_lines
from recovery.wizard.board import Board
from recovery.wizard.difference import with_the_difference
from recovery.wizard.loading import reload, warband_board
from recovery.wizard.mustering import board_to_write
from recovery.wizard.progress import advance, settle
from recovery.wizard.rewinding import rewind
from recovery.wizard.terms import fields_of, lacks_attacker, write_terms
from rulesets.core.fighters import Facts

UNCHANGED = "That is what the report already says."


@contextmanager
def correction(journal: Journal, board: Board, seen: str | None) -> Iterator[list[str]]:
    """Around a change to a battle's facts. Afterwards the list says what else it changed."""
    written, battle = len(journal.entries), board.sides[0].battle
    with previewed(journal, board, seen) as changes:
        with with_the_difference(journal, board, board.sides):
            yield changes
        journal.flush()
        _carry_on(journal, [*journal.entries[written:], *voided_by(journal.entries[written:])])
    for side in board.sides if changes else ():
        link = battle.get_absolute_url()
        journal.notify(side.warband.owner_id, f"corrected {battle}", link, by=journal.member)


def _carry_on(journal: Journal, entries: list[Entry]) -> None:
    """Whoever these concern goes on as far as the dice and choices that were kept."""
    campaign = journal.campaign
    ids = {id_of(campaign.pk, each.data.warband) for each in entries if each.data.warband}
    warbands = Warband.objects.filter(pk__in=ids, disbanded=False)
    battles = {each.battle_id for each in entries}
    sides = Side.objects.filter(warband__in=warbands, battle__in=battles - {None})
    for side in sides.filter(state=Side.State.JOINED).order_by("pk"):
        board = board_to_write(journal, side.battle_id)
        settle(journal, board, board.side(side).warband)
        journal.flush()
    for warband in warbands.order_by("pk"):
        advance(journal, warband_board(campaign, warband), warband)


def correct_line(
    *,
    actor: Actor,
    side: Side,
    fighter: Fighter,
    facts: Facts,
    benched: bool = False,
    reason: str,
    fresh_dice: bool = False,
    seen: str | None = None,
) -> None:
    """Replace what the report says of a fighter."""
    with writing(actor) as journal:
        journal.may.administer().require()
        board = report_lines.open_report(journal, side.battle_id)
        side = board.side(side)
        journal.may.act_for(side.warband).require()
        fighter = report_lines.reportable(board, side, fighter)
        revised: Facts = {}
        for name in () if benched else fields_of(board):
            if name in facts:
                revised = report_lines.revised(board, side, fighter, revised, name, facts[name])
        line = next(reversed(board.lines_of(side, fighter)), None)
        with correction(journal, board, seen):
            with journal.entry(
                "report",
                warband=side.warband,
                fighter=fighter,
                battle=side.battle,
                reason=reason,
                ruling=True,
            ) as entry:
                report_lines.write_line(entry, board, side, fighter, line, revised, benched=benched)
            rolled_afresh = fresh_dice and _void_steps(journal, board, side, fighter, reason)
            if entry.is_empty and not rolled_afresh:
                raise Refused(UNCHANGED)


def _void_steps(journal: Journal, board: Board, side: Side, fighter: Fighter, reason: str) -> bool:
    """Those from their latest wound on. Returns whether there were any."""
    lines = board.lines_of(side, fighter)
    since = lines[-1].pk if len(lines) > 1 else 0
    steps = [s for s in board.steps_after(side) if s.fighter_id == fighter.pk and s.pk > since]
    if steps:
        keys = {step.key for step in steps}
        rewound = rewind(
            journal,
            {key_of(step.opened_id) for step in steps},
            f"Voided the steps of {fighter}. Fresh dice will be rolled",
            battle=side.battle,
            afresh=lambda _entry, step: step in keys,
            reason=reason,
            ruling=True,
        )
        announce_fresh_dice(journal, rewound.entries[0])
        reload(board)
    return bool(steps)


def correct_result(
    *,
    actor: Actor,
    battle: Battle,
    winners: Collection[int],
    fled: Collection[int] = (),
    terms: Facts | None = None,
    reason: str,
    seen: str | None = None,
) -> None:
    with writing(actor) as journal:
        journal.may.administer().require()
        board = report_lines.open_report(journal, battle.pk)
        with (
            correction(journal, board, seen),
            journal.entry("report", battle=board.battle, reason=reason, ruling=True) as entry,
        ):
            report_lines.write_result(entry, board, winners, fled)
            if changed := write_terms(entry, board, terms or {}):
                entry.body.text += f", and {changed}"
            if lacks_attacker(board):
                raise Refused(f"{board.sides[0].battle.scenario} needs to know who attacked.")
            if entry.is_empty:
                raise Refused(UNCHANGED)
