"""Carrying to today a correction to who came out of a battle as a captive.

Undoing a capture is one entry, whose action is "refund". It brings the fighter home and returns
what was paid for them and taken from them, while the ransom or sale itself stays on record. If they
turn out to have been captured after all, that entry is voided.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from campaign.journal import EntryDraft, Journal
from campaign.journal.net_changes import is_as_left, load_row, net_changes, net_payments, put_back
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Entry, Fighter, Warband, key_of
from campaign.schema.entries import Change, Part, Update
from campaign.services.status import change_status
from recovery.captives.deals import take_out_of_deal
from recovery.wizard.board import Board
from recovery.wizard.later_play import (
    StatusChange,
    entries_about,
    has_fought_since,
    never_captured,
    status_changes,
)
from recovery.wizard.loading import reload
from recovery.wizard.musters import as_played, captives_at_muster
from recovery.wizard.swaps import freed_by, freeing_entries
from recovery.wizard.taking_back import return_belongings, rewinding
from rulesets.core.fighters import Status


class Captures(NamedTuple):
    taken: dict[int, int]
    """By the key of each fighter whom the battle's steps left a captive, that of the captor."""
    freed: set[int]
    """Those whom it swapped or rescued."""

    def held(self, from_before: dict[int, int]) -> dict[int, int]:
        return {k: by for k, by in (from_before | self.taken).items() if k not in self.freed}


class TimeHeld(NamedTuple):
    """The time in a captor's hands that followed a battle."""

    began: int
    """The number of its first entry."""
    ending: Entry | None
    """The ransom, sale or the like."""
    is_latest: bool
    """Nothing else has befallen the fighter since."""


@contextmanager
def carrying_captures(journal: Journal, board: Board) -> Iterator[None]:
    """Around a change to a battle."""
    before, written = _captures(journal, board), len(journal.entries)
    yield
    if not board.corrected or len(journal.entries) == written:
        return
    from_before = captives_at_muster(board)
    was, now = before.held(from_before), _captures(journal, board).held(from_before)
    for key in sorted(key for key in was | now if was.get(key) != now.get(key)):
        for captors, act in ((was, _undo_capture), (now, _make_captive)):
            if key in captors:
                captor = load_row(board.campaign.pk, "warband", captors[key])
                act(journal, board, board.rosters.fighters[key], captor)
                journal.flush()
                reload(board)


def _captures(journal: Journal, board: Board) -> Captures:
    if not board.game.captives:
        return Captures({}, set())
    journal.flush()
    from_before = captives_at_muster(board)
    fighters = (fighter for side in board.sides for fighter in as_played(board, side).fighters)
    taken = {f.key: f.captor for f in fighters if f.captor and f.key not in from_before}
    entries = freeing_entries(board) if taken or from_before else []
    return Captures(taken, {key for entry in entries for key in freed_by(entry)})


def _undo_capture(journal: Journal, board: Board, fighter: Fighter, captor: Warband) -> None:
    for note in entries_about(fighter, "overtaken", after=0):
        if note.battle == board.battle:
            with journal.entry("rewind", f"No longer so: {note}", battle=board.battle) as entry:
                entry.body.voids = [note.number]
    captivity = _captivity(board, fighter, captor)
    if not captivity or _refund_of(board, fighter, captor):
        return
    ending, battle = captivity.ending, board.sides[0].battle
    with journal.entry(
        "refund", warband=captor, fighter=fighter, battle=battle, automatic=True
    ) as entry:
        entry.body.noted = True
        entry.rely_on(fighter.key, part=Part.STATUS)
        said = [f"{fighter} is not held by {captor} after all"]
        if captivity.is_latest and fighter.status != Status.ACTIVE and _survives(board, fighter):
            said += take_out_of_deal(entry, fighter)
            change_status(entry, board.rosters, fighter, Status.ACTIVE)
        elif not captivity.is_latest:
            entry.remark(f"What has befallen {fighter} since has overtaken that, and stands")
        refunded = {each.data.refunds for each in entries_about(fighter, "refund", after=0)}
        if ending and ending.number not in refunded:
            entry.body.refunds = ending.number
            said += _give_price_back(entry, board, fighter, captor, ending)
        return_belongings(entry, _taken_from(fighter, captivity))
        entry.body.text = ". ".join(said)
    if ending:
        _tell(journal, fighter, captor)


def _survives(board: Board, fighter: Fighter) -> bool:
    side = board.side_of(fighter.warband)
    played = side and as_played(board, side).fighter(fighter.key)
    return not (played and played.gone)


def _captivity(board: Board, fighter: Fighter, captor: Warband) -> TimeHeld | None:
    """None if the capture was overtaken, or is over by the battle's own doing."""
    battle = board.sides[0].battle
    began = key_of(battle.opened_id) if fighter.key in captives_at_muster(board) else None
    changes = status_changes(battle, fighter)
    for change in changes:
        if change.now == (Status.CAPTURED, captor.key):
            # A capture in another battle begins another captivity.
            began = began or (change.entry.number if change.in_the_battle else None)
        elif change.in_the_battle:
            began = None
        elif began:
            if _is_a_fate_of_their_own(change):
                return TimeHeld(began, None, is_latest=False)
            later = [each for each in changes if each.entry.pk > change.entry.pk]
            return TimeHeld(began, change.entry, all(each.in_the_battle for each in later))
    return TimeHeld(began, None, is_latest=True) if began else None


def _is_a_fate_of_their_own(change: StatusChange) -> bool:
    """A ruling, or a death in another battle, as against what the captor did with them."""
    elsewhere = change.entry.action == "ruling" or is_part_of_a_battle(change.entry.data)
    return elsewhere and change.now[0] != Status.ACTIVE


def _give_price_back(
    entry: EntryDraft, board: Board, fighter: Fighter, captor: Warband, ending: Entry
) -> Iterator[str]:
    """A price for several captives counts in equal shares."""
    changed = net_changes([ending]).items()
    keys = [key for (kind, key), pairs in changed if kind == "fighter" and "status" in pairs]
    share, odd = divmod(net_payments([ending])[captor.key], len(keys))
    price = share + (keys.index(fighter.key) < odd) + _refunded_before(board, fighter)[captor.key]
    if price <= 0:
        return
    entry.pay(captor, -(back := min(price, captor.credits)))
    if ending.action == "ransom":
        entry.pay(fighter.warband, back)
    yield f"{captor} gives back the {price} {board.game.words.money} that it was paid"
    if back < price:
        entry.remark(f"{captor} gives back what it has, {price - back} less than the price")


def _refunded_before(board: Board, fighter: Fighter) -> Counter[int]:
    """What the purses are still out by, where a price went back and could not be paid again."""
    voided = Entry.objects.filter(battle=board.battle, action="refund", void__isnull=False)
    own = [each for each in voided.select_related("void__by") if each.data.fighter == fighter.key]
    return net_payments([*own, *(each.void.by for each in own)])


def _taken_from(fighter: Fighter, captivity: TimeHeld) -> Iterator[tuple[Entry, Change]]:
    ending = captivity.ending
    lootings = entries_about(fighter, "loot", after=captivity.began)
    for source in [*filter(None, [ending]), *lootings[::-1]]:
        if ending and source.pk > ending.pk:
            continue
        for change in source.data.changes[::-1]:
            bearer = isinstance(change, Update) and change.pairs.get("fighter", (None,))[0]
            if fighter.key in (source.data.fighter, bearer):
                yield source, change


def _make_captive(journal: Journal, board: Board, fighter: Fighter, captor: Warband) -> None:
    battle, refund = board.sides[0].battle, _refund_of(board, fighter, captor)
    came_home = refund and "status" in net_changes([refund]).get(("fighter", fighter.key), {})
    if fighter.captor == captor and not refund:
        return
    why_not = _why_not_held(board, fighter, captor) if came_home or not refund else ""
    if refund and not why_not:
        text = f"{fighter} was taken by {captor} after all, so what came of that stands again"
        with rewinding(journal, board, text) as entry:
            _void_refund(entry, fighter, captor, refund)
        _tell(journal, fighter, captor)
        return
    if why_not:
        with journal.entry("overtaken", fighter=fighter, battle=battle) as entry:
            entry.remark(f"{fighter} would be held by {captor}, but that is overtaken: {why_not}")
        return
    text = f"{fighter} is held by {captor} after all, from today"
    with journal.entry("difference", text, fighter=fighter, battle=battle) as entry:
        change_status(entry, board.rosters, fighter, Status.CAPTURED, captor=captor)


def _why_not_held(board: Board, fighter: Fighter, captor: Warband) -> str:
    if fighter.status != Status.ACTIVE:
        return f"they are no longer with {fighter.warband}"
    for warband in (captor, fighter.warband):
        if warband.disbanded:
            return f"{warband} has disbanded"
    if fighter.key in captives_at_muster(board) and never_captured(board, fighter):
        return "their capture has been undone"
    return "they have fought since" if has_fought_since(board.sides[0].battle, fighter) else ""


def _refund_of(board: Board, fighter: Fighter, captor: Warband) -> Entry | None:
    refunds = Entry.objects.filter(battle=board.battle, action="refund", void=None)
    about = (fighter.key, captor.key)
    return next((each for each in refunds if (each.data.fighter, each.data.warband) == about), None)


def _void_refund(entry: EntryDraft, fighter: Fighter, captor: Warband, refund: Entry) -> None:
    """The price is paid again, as far as the purse goes. A deal that it cannot meet stays ended."""
    entry.body.voids, owner = [refund.number], fighter.warband
    changes, paid = net_changes([refund]), net_payments([refund])
    short = max(paid[owner.key] - owner.credits, 0)
    if pairs := changes.get(("fighter", fighter.key)):
        put_back(entry, fighter, pairs)
        entry.retract(fighter.get_absolute_url())
    return_belongings(entry, ((refund, change) for change in refund.data.changes[::-1]))
    for (kind, key), pairs in changes.items():
        if kind == "deal":
            deal = load_row(fighter.campaign_id, kind, key)
            if not short and is_as_left(deal, pairs):
                put_back(entry, deal, pairs)
                entry.pay(owner, -paid[owner.key])
            return
    entry.pay(owner, short - paid[owner.key])
    entry.pay(captor, -short - paid[captor.key])
    if paid[owner.key] > short:
        entry.details.append(f"{owner} pays {paid[owner.key] - short} again")
    if short:
        entry.remark(f"{owner} pays what it has, {short} less than the price")


def _tell(journal: Journal, fighter: Fighter, captor: Warband) -> None:
    written = journal.entries[-1]
    for warband in (fighter.warband, captor):
        journal.notify(warband.owner_id, str(written), fighter.get_absolute_url())
