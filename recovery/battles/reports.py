"""The battle report: who won, who took part, and what happened to them."""

from collections.abc import Collection, Iterator
from typing import Any

from campaign.journal import Actor, Draft, Journal, Refused, writing
from campaign.models import Battle, Fighter, Line, Member, Side
from recovery.battles.opening import bind
from recovery.corrections.late_casualties import make_room
from recovery.wizard.board import Board, Task
from recovery.wizard.progress import settle
from rulesets.core.fighters import Facts
from rulesets.core.parts import Field

BENCHED = "benched"
"""The one report field that every system has."""
FIXED = "Dice have been rolled on that, so only an organiser can correct it."
OUT_OF_ORDER = "Added too late to change the steps already rolled, as more has happened since"


def open_report(journal: Journal, battle_id: int) -> Board:
    board = Board.of_battle(journal.campaign, battle_id)
    if not board.takes_part(journal.member):
        raise Refused("Only those who are in it, or an organiser, can write its report.")
    if board.sides[0].battle.called_off:
        raise Refused(f"That {board.game.words.battle} was called off.")
    return board


def record_result(
    *,
    actor: Actor,
    battle: Battle,
    winners: Collection[int] | None = None,
    fled: Collection[int] | None = None,
    skip_briefing: bool = False,
) -> Board:
    """By the keys of warbands. No winners is a draw, and None leaves things as they are."""
    with writing(actor) as journal:
        board = open_report(journal, battle.pk)
        if any(side.fixed for side in board.sides):
            raise Refused(FIXED)
        if winners is not None and (due := briefing_due(board)):
            names = "; ".join(task.name for task in due)
            if not skip_briefing:
                raise Refused(f"Briefing rolls are still due: {names}. Make them, or skip them.")
            with journal.entry(
                "report", f"Briefing rolls skipped: {names}", battle=board.battle
            ) as entry:
                entry.extra["noted"] = True
                entry.flags.append("skipped")
        with journal.entry("report", battle=board.battle) as entry:
            write_result(entry, board, winners, fled)
    return board


def briefing_due(board: Board) -> list[Task]:
    tasks = (task for side in board.playing for task in board.tasks(side.warband))
    return [task for task in tasks if task.briefing and not task.step]


def write_result(
    entry: Draft, board: Board, winners: Collection[int] | None, fled: Collection[int] | None
) -> None:
    battle, sides = board.sides[0].battle, board.playing
    if not {*(winners or ()), *(fled or ())} <= {side.warband.key for side in sides}:
        raise Refused(f"Pick from those who were in this {board.game.words.battle}.")
    for side in sides:
        if winners is not None:
            won = Side.Result.WON if side.warband.key in winners else Side.Result.LOST
            entry.set(side, result=won if winners else Side.Result.DRAW)
        if fled is not None:
            entry.set(side, fled=board.game.can_flee and side.warband.key in fled)
    entry.text = f"{battle}: {describe_result(sides) or 'no result yet'}"
    if winners is not None:
        entry.set(battle, over=True)
    entry.touches.add(f"{battle.key}.result")


def describe_result(sides: list[Side]) -> str:
    winners = " and ".join(side.warband.name for side in sides if side.result == Side.Result.WON)
    fled = " and ".join(side.warband.name for side in sides if side.fled)
    outcome = (
        f"{winners} won" if winners else "a draw" if any(side.result for side in sides) else ""
    )
    return ", ".join(filter(None, [outcome, fled and f"{fled} fled"]))


def mark(*, actor: Actor, side: Side, fighter: Fighter, name: str, value: Any) -> Board:
    """Set one field of a fighter's line."""
    with writing(actor) as journal:
        board = open_report(journal, side.battle_id)
        side = board.side(side)
        if side.warband.is_run_by(journal.member):
            bind(journal, board, side)
        fighter = reportable(board, side, fighter)
        line = open_line(board, side, fighter)
        facts: Facts = line.facts if line else {}
        if name == BENCHED:
            facts, benched = ({} if value else facts), bool(value)
        else:
            check_value(board, side, name, value)
            facts = board.game.revise(board.rosters.fighter(fighter), facts, name, value)
            benched = False
        if reason := why_locked(board, side, fighter, line, name, journal.member):
            raise Refused(reason)
        in_order = True
        if side.fixed and board.game.is_casualty(facts) and not (line and line.casualty):
            in_order = make_room(journal, board, side, fighter)
            board = Board.of_battle(journal.campaign, side.battle_id)
            side = board.side(side)
            fighter, line = board.rosters.fighters[fighter.key], open_line(board, side, fighter)
        with journal.entry(
            "report", warband=side.warband, fighter=fighter, battle=side.battle
        ) as entry:
            write_line(entry, board, side, fighter, line, facts, benched=benched)
            if not in_order:
                entry.text += f". {OUT_OF_ORDER}"
                entry.flags.append("late")
        if side.fixed:
            settle(journal, board, side.warband)
    return board


def reportable(board: Board, side: Side, fighter: Fighter) -> Fighter:
    found = board.rosters.fighters.get(fighter.key)
    if found is None or found.warband_id != side.warband_id or side.state == Side.State.DECLINED:
        raise Refused(f"{fighter} is not on that side.")
    lines = board.lines_of(side, found)
    if barred := next((line.barred for line in lines if line.barred), ""):
        raise Refused(f"{found} took no part. {barred}.")
    if not lines and found.key not in board.confirmation(side)["fit"]:
        why = board.game.unfit(board.rosters.fighter(found)) or "Not fielded at the time"
        raise Refused(f"{found} took no part. {why}.")
    return found


def open_line(board: Board, side: Side, fighter: Fighter) -> Line | None:
    """The line that a tap changes. Where wounds can follow treatment, each is a new line."""
    lines = board.lines_of(side, fighter)
    if lines and not (board.game.live_report and lines[-1].resolved):
        return lines[-1]
    return None


def why_locked(
    board: Board, side: Side, fighter: Fighter, line: Line | None, name: str, member: Member
) -> str:
    steps = [step for step in board.steps_of(side.warband) if step.fighter_id == fighter.pk]
    if line and any(step.line == line.key for step in steps):
        return FIXED
    if name == BENCHED:
        return FIXED if steps or side.fixed else ""
    if board.rosters.fighter(fighter).gone:
        return f"{fighter} is no longer with {side.warband}."
    if not side.fixed:
        return ""
    forgotten = line is None or line.late or not (line.casualty or line.benched)
    if not (forgotten and board.game.report_fields[name].hurts):
        return FIXED
    return (
        ""
        if board.may_roll(member, side.warband)
        else f"Only {side.warband} can add a casualty now."
    )


def choices_for(board: Board, side: Side, field: Field) -> dict[Any, str]:
    enemies = [each.warband for each in board.playing if each is not side]
    if field.kind == "enemy":
        return {enemy.key: enemy.name for enemy in enemies}
    if field.kind == "attacker":
        return {
            each.key: each.name
            for enemy in enemies
            for each in ([enemy] if enemy.outside else board.rosters.warband(enemy).members)
        }
    return dict(field.choices)


def check_value(board: Board, side: Side, name: str, value: Any) -> None:
    field = board.game.report_fields.get(name)
    if field is None:
        raise Refused("The report has no such field.")
    choices = choices_for(board, side, field)
    if field.kind == "count":
        if not 0 <= (value or 0) <= field.most:
            raise Refused(f"{field.label} is from 0 to {field.most}.")
    elif field.kind == "tally":
        if len(value) > field.most:
            raise Refused(f"A report holds at most {field.most} {field.label.lower()} for each.")
        if not set(value) <= choices.keys():
            raise Refused(f"Pick {field.label.lower()} from the list.")
    elif field.kind != "flag" and value and value not in choices:
        raise Refused(f"{field.label}: pick from the list.")


def write_line(
    entry: Draft,
    board: Board,
    side: Side,
    fighter: Fighter,
    line: Line | None,
    facts: Facts,
    *,
    benched: bool,
) -> None:
    casualty = board.game.is_casualty(facts)
    state = {"facts": facts, "benched": benched, "casualty": casualty}
    if "ruling" in entry.flags:
        state["late"] = False
    elif side.fixed and casualty and not (line and line.casualty):
        state["late"] = True
    was = describe_line(board, side, line)
    if line:
        entry.set(line, **state)
    elif facts or benched:
        line = entry.create(Line, side=side, fighter=fighter, **state)
        board.lines.append(line)
    entry.text = f"{fighter}: {describe_line(board, side, line)} (was {was})"


def describe_line(board: Board, side: Side, line: Line | None) -> str:
    if line and line.benched:
        return "took no part"
    return ", ".join(_phrases(board, side, line.facts if line else {})) or board.game.words.unhurt


def _phrases(board: Board, side: Side, facts: Facts) -> Iterator[str]:
    for name, field in board.game.report_fields.items():
        if not (value := facts.get(name)):
            continue
        if field.kind == "choice":
            yield field.choices[value].lower()
        elif field.kind == "tally":
            yield from (field.choices[each].lower() for each in value)
        elif field.kind == "flag":
            yield field.label.lower()
        elif field.kind == "count":
            yield f"{field.label.lower()} {value}"
        else:
            yield f"by {board.rosters.fighters.get(value) or board.rosters.known.get(value)}"
