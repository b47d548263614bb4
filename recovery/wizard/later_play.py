"""What has happened to a fighter since a battle, which a change to that battle must leave alone.

Each look-up goes by an index on the fighter or the action, so it costs the same in a long campaign.
"""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q

from campaign.journal import EntryDraft
from campaign.journal.net_changes import net_changes, values_before
from campaign.journal.reading import within
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Battle, Entry, Fighter, Side, id_of, key_of
from campaign.queries.deeds import fielded
from campaign.schema.entries import Create, Part
from recovery.history.wording import TOO_LATE, overtaken
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.musters import calendar_steps_before, outcome_of
from rulesets.core import fighters as values
from rulesets.core.fighters import Facts
from rulesets.core.notes import Note, Topic
from rulesets.core.outcomes import Outcome, outcome_between

Standing = tuple[str, int | None]
"""A fighter's status, and the key of any captor."""


class StatusChange(NamedTuple):
    entry: Entry
    was: Standing
    now: Standing
    in_the_battle: bool


def note_overtaken(entry: EntryDraft, fighter: Fighter) -> None:
    """Record in the entry that later play keeps a result from changing the fighter."""
    entry.rely_on(fighter.key, part=Part.CONDITION)
    entry.remark(overtaken(str(fighter)))


def with_overtaken_note(entry: EntryDraft, notes: list[Note]) -> list[Note]:
    """A step's notes, with a last one added if this entry found its result to be overtaken."""
    said = any(note.topic is Topic.TOO_LATE for note in notes)
    return [*notes, TOO_LATE] if entry.relies_on(Part.CONDITION) and not said else notes


def overtaken_tracks(board: Board, fighter: Fighter) -> set[str]:
    """The fighter's tracks that something outside this battle has changed since.

    Until the battle is corrected, its counts are always added, so that no roll can be dodged.
    """
    known, side = board.cache.overtaken, board.side_of(fighter.warband)
    if side and fighter.key not in known:
        later = _later_outcomes(board, side, fighter)
        found = {name for facts, outcome in later for name in board.game.overtakes(facts, outcome)}
        known[fighter.key] = found if board.corrected else found - board.game.counts.keys()
    return known.get(fighter.key, set())


def _later_outcomes(board: Board, side: Side, fighter: Fighter) -> Iterator[tuple[Facts, Outcome]]:
    """What the fighter's later steps, edits and rulings came to, each with any facts it had."""
    began = _first_entry(board, side, fighter)
    later = Step.objects.filter(
        Q(side__battle__gt=side.battle_id)
        | Q(side=None, opened__gt=id_of(side.campaign_id, began)),
        fighter=fighter,
    )
    for step in later.exclude(pk__in=[step.pk for step in calendar_steps_before(board, side)]):
        yield step.start.facts, outcome_of(board, step)
    for entry in entries_about(fighter, "edit", "ruling", after=began):
        changed = net_changes([entry]).get(("fighter", fighter.key), {})
        before, after = changed.get("tracks", ({}, {}))
        gained = tuple(
            values.Condition(change.values["name"])
            for change in entry.data.changes
            if isinstance(change, Create) and change.kind == "condition"
        )
        was, now = values.Fighter(tracks=before), values.Fighter(tracks=after, conditions=gained)
        yield {}, outcome_between(board.game, was, now, [])


def _first_entry(board: Board, side: Side, fighter: Fighter) -> int:
    """The number of the entry that began the fighter's first step, or their side's rolls."""
    steps = Step.with_void.filter(side=side, fighter=fighter).values_list("opened", flat=True)
    confirmations = Entry.objects.filter(battle=side.battle_id, action="confirm")
    own = (entry.number for entry in confirmations if entry.data.warband == side.warband.key)
    return min([*map(key_of, steps), *own], default=board.campaign.head)


def entries_about(fighter: Fighter, *actions: str, after: int) -> list[Entry]:
    """The standing entries about a fighter that have these actions, and a number above `after`."""
    likely = Entry.objects.filter(
        within(fighter.campaign_id, after),
        action__in=actions,
        void=None,
        body__contains=f'"fighter":{fighter.key}',
    )
    return [entry for entry in likely.order_by("pk") if entry.data.fighter == fighter.key]


def has_fought_since(battle: Battle, fighter: Fighter) -> bool:
    later = Side.objects.filter(
        warband=fighter.warband_id, battle__gt=battle.pk, battle__called_off=False
    )
    return any(key == fighter.key for key, _ in fielded(later.exclude(state=Side.State.DECLINED)))


def never_captured(board: Board, fighter: Fighter) -> bool:
    """True if a correction to an earlier battle has freed a fighter who was mustered a captive."""
    battle = board.sides[0].battle
    refunds = entries_about(fighter, "refund", after=key_of(battle.opened_id))
    return any((refund.battle_id or 0) < battle.pk for refund in refunds)


def status_changes(battle: Battle, fighter: Fighter) -> list[StatusChange]:
    """The fighter's changes of status since the battle was opened, in order.

    Each change names the one before it, in `since`. What was voided elsewhere is left out, along
    with its rewind.
    """
    found, number, now = [], fighter.since, (fighter.status, key_of(fighter.captor_id))
    while number > key_of(battle.opened_id):
        entry = Entry.objects.select_related("void").get(pk=id_of(battle.campaign_id, number))
        before = values_before(net_changes([entry]).get(("fighter", fighter.key), {}))
        was = before.get("status", now[0]), before.get("captor", now[1])
        own = entry.battle_id == battle.pk and is_part_of_a_battle(entry.data)
        if own or not (hasattr(entry, "void") or entry.action == "rewind"):
            found.append(StatusChange(entry, was, now, own))
        number, now = min(before.get("since", 0), number - 1), was
    return found[::-1]
