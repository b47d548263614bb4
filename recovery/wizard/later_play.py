"""What has happened to a fighter since a battle, which a change to that battle must leave alone.

Each look-up goes by an index on the fighter or the action, so it costs the same in a long campaign.
"""

from collections.abc import Collection, Iterator
from functools import reduce
from operator import or_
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
    """The fighter's tracks that something outside this battle has changed since."""
    find_overtaken(board, [fighter])
    return board.cache.overtaken.get(fighter.key, set())


def find_overtaken(board: Board, fighters: Collection[Fighter]) -> None:
    """Work out these fighters' overtaken tracks together, and keep them on the board.

    Until the battle is corrected, its counts are always added, so that no roll can be dodged.
    """
    known, game = board.cache.overtaken, board.game
    always_added = () if board.corrected else game.counts
    for side in board.sides:
        keys = {row.key for row in fighters if row.warband_id == side.warband_id} - known.keys()
        if keys:
            found: dict[int, set[str]] = {key: set() for key in keys}
            for key, facts, outcome in _later_outcomes(board, side, keys):
                found[key].update(game.overtakes(facts, outcome))
            known |= {key: names.difference(always_added) for key, names in found.items()}


def _later_outcomes(
    board: Board, side: Side, keys: set[int]
) -> Iterator[tuple[int, Facts, Outcome]]:
    """The fighter's key, any facts and the outcome of each later step, edit and ruling."""
    campaign_id, began = side.campaign_id, _first_entries(board, side, keys)
    earliest = min(began.values())
    later = Step.objects.filter(
        Q(side__battle__gt=side.battle_id) | Q(side=None, opened__gt=id_of(campaign_id, earliest)),
        fighter__in=[id_of(campaign_id, key) for key in keys],
    )
    overdue = calendar_steps_before(board, side)
    for step in later:
        key = key_of(step.fighter_id or 0)
        if step not in overdue and (step.side_id or key_of(step.opened_id) > began[key]):
            yield key, step.start.facts, outcome_of(board, step)
    for key, entry in _entries_about(campaign_id, keys, ("edit", "ruling"), earliest):
        if entry.number > began[key]:
            yield key, {}, _outcome_by_hand(board, entry, key)


def _outcome_by_hand(board: Board, entry: Entry, key: int) -> Outcome:
    """What an edit or a ruling did to the tracks and conditions of the fighter with this key."""
    before, after = net_changes([entry]).get(("fighter", key), {}).get("tracks", ({}, {}))
    gained = tuple(
        values.Condition(change.values["name"])
        for change in entry.data.changes
        if isinstance(change, Create) and change.kind == "condition"
    )
    was, now = values.Fighter(tracks=before), values.Fighter(tracks=after, conditions=gained)
    return outcome_between(board.game, was, now, [])


def _first_entries(board: Board, side: Side, keys: set[int]) -> dict[int, int]:
    """The number of the entry that began each fighter's first step, or their side's rolls."""
    confirmations = Entry.objects.filter(battle=side.battle_id, action="confirm")
    own = (entry.number for entry in confirmations if entry.data.warband == side.warband.key)
    began = dict.fromkeys(keys, min(own, default=board.campaign.head))
    for fighter_id, opened in Step.with_void.filter(side=side).values_list("fighter", "opened"):
        if (key := key_of(fighter_id)) in began:
            began[key] = min(began[key], key_of(opened))
    return began


def entries_about(fighter: Fighter, *actions: str, after: int) -> list[Entry]:
    """The standing entries about a fighter that have these actions, and a number above `after`."""
    found = _entries_about(fighter.campaign_id, {fighter.key}, actions, after)
    return [entry for _, entry in found]


def _entries_about(
    campaign_id: int, keys: set[int], actions: Collection[str], after: int
) -> Iterator[tuple[int, Entry]]:
    """The standing entries about any of these fighters, each after its fighter's key."""
    named = reduce(or_, (Q(body__contains=f'"fighter":{key}') for key in keys))
    likely = Entry.objects.filter(within(campaign_id, after), named, action__in=actions, void=None)
    for entry in likely.order_by("pk"):
        if (key := entry.data.fighter) in keys:
            yield key, entry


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
