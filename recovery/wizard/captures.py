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
from campaign.journal.net_changes import (
    is_as_left,
    load_row,
    net_changes,
    net_payments,
    pairs_of,
    put_back,
)
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Entry, Fighter, Warband, key_of
from campaign.schema.entries import Change, Part, Update
from campaign.services.status import change_status
from recovery.captives.deals import take_out_of_deal
from recovery.history import wording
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
    """The captor's key, by the key of each fighter whom the battle's steps left a captive."""
    freed: set[int]
    """The keys of the fighters who were swapped or rescued in the battle."""

    def held(self, from_before: dict[int, int]) -> dict[int, int]:
        """The captor's key for each captive after the battle, given those held before it."""
        return {key: by for key, by in (from_before | self.taken).items() if key not in self.freed}


class TimeHeld(NamedTuple):
    """The time in a captor's hands that followed a battle."""

    began: int
    """The number of the entry with which the captivity began."""
    ending: Entry | None
    """The ransom, sale or the like that ended the captivity."""
    is_latest: bool
    """True if nothing else has befallen the fighter since."""


@contextmanager
def carrying_captures(journal: Journal, board: Board) -> Iterator[None]:
    """Wrap a change to a battle, then free or hold each fighter whose captor it has changed."""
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
                reload(board)


def _captures(journal: Journal, board: Board) -> Captures:
    """Work out whom the battle, as now recorded, has captured and whom it has freed."""
    if not board.game.captives:
        return Captures({}, set())
    from_before = captives_at_muster(board)
    fighters = (fighter for side in board.sides for fighter in as_played(board, side).fighters)
    taken = {
        fighter.key: fighter.captor
        for fighter in fighters
        if fighter.captor and fighter.key not in from_before
    }
    entries = freeing_entries(board) if taken or from_before else []
    return Captures(taken, {key for entry in entries for key in freed_by(entry)})


def _undo_capture(journal: Journal, board: Board, fighter: Fighter, captor: Warband) -> None:
    """Record that the fighter was never this captor's, returning them, their price and kit."""
    for note in entries_about(fighter, "overtaken", after=0):
        if note.battle == board.battle:
            with journal.entry("rewind", f"No longer so: {note}", battle=board.battle) as entry:
                entry.body.voids = [note.number]
    captivity = _time_held(board, fighter, captor)
    if not captivity or _refund_of(board, fighter, captor):
        return
    ending, battle = captivity.ending, board.sides[0].battle
    with journal.entry(
        "refund", warband=captor, fighter=fighter, battle=battle, automatic=True
    ) as entry:
        entry.body.noted = True
        entry.rely_on(fighter.key, part=Part.STATUS)
        said = [wording.capture_undone(str(fighter), captor)]
        if captivity.is_latest and fighter.status != Status.ACTIVE and _survives(board, fighter):
            said += take_out_of_deal(entry, fighter)
            change_status(entry, board.rosters, fighter, Status.ACTIVE)
        elif not captivity.is_latest:
            entry.remark(wording.overtaken(str(fighter)))
        refunded = {refund.data.refunds for refund in entries_about(fighter, "refund", after=0)}
        if ending and ending.number not in refunded:
            entry.body.refunds = ending.number
            said += _give_price_back(entry, board, fighter, captor, ending)
            said += _give_goods_back(entry, fighter, ending)
        return_belongings(entry, _taken_from(fighter, captivity))
        entry.body.text = ". ".join(said)
    if ending:
        _notify_both_players(journal, fighter, captor)


def _survives(board: Board, fighter: Fighter) -> bool:
    """True unless the battle's own steps leave the fighter dead or gone."""
    side = board.side_of(fighter.warband)
    played = side and as_played(board, side).fighter(fighter.key)
    return not (played and played.gone)


def _time_held(board: Board, fighter: Fighter, captor: Warband) -> TimeHeld | None:
    """The fighter's time with this captor after the battle, from their changes of status.

    None if the capture was overtaken, or if the battle itself ended it.
    """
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
            later = [other for other in changes if other.entry.pk > change.entry.pk]
            is_latest = all(other.in_the_battle for other in later)
            traded_on = change.now[0] == Status.CAPTURED and not is_latest
            if traded_on or _is_a_fate_of_their_own(change):
                return TimeHeld(began, None, is_latest=False)
            return TimeHeld(began, change.entry, is_latest)
    return TimeHeld(began, None, is_latest=True) if began else None


def _is_a_fate_of_their_own(change: StatusChange) -> bool:
    """True for a loss by a ruling or in another battle, which was not the captor's doing."""
    elsewhere = change.entry.action == "ruling" or is_part_of_a_battle(change.entry.data)
    return elsewhere and change.now[0] != Status.ACTIVE


def _freed_with(fighter: Fighter, ending: Entry) -> tuple[list[int], list[int]]:
    """The keys of the captives that an entry's price was for, and of those given in exchange."""
    bought: list[int] = []
    exchanged: list[int] = []
    for (kind, key), pairs in net_changes([ending]).items():
        if kind == "fighter" and pairs.keys() & {"status", "captor"}:
            was_given = (
                key != fighter.key and pairs.get("captor", (None,))[0] == fighter.warband.key
            )
            (exchanged if was_given else bought).append(key)
    return bought, exchanged


def _is_of_goods(source: Entry, change: Change) -> bool:
    """True if the change hands over an item or a territory as part of a ransom's price."""
    moved = pairs_of(change).keys() & {"warband", "fighter"}
    return source.action == "ransom" and moved == {"warband"}


def _give_goods_back(entry: EntryDraft, fighter: Fighter, ending: Entry) -> Iterator[str]:
    """Return the goods in a ransom, once none of the captures that they were for stands."""
    if not (goods := [(ending, one) for one in ending.data.changes if _is_of_goods(ending, one)]):
        return
    for key in set(_freed_with(fighter, ending)[0]) - {fighter.key}:
        other = load_row(fighter.campaign_id, "fighter", key)
        refunds = entries_about(other, "refund", after=ending.number)
        if not any(refund.data.refunds == ending.number for refund in refunds):
            entry.remark(
                f"The items and territories in the ransom stay, as they were for {other} too"
            )
            return
    return_belongings(entry, goods)
    yield "The items and territories in the ransom go back"


def _give_price_back(
    entry: EntryDraft, board: Board, fighter: Fighter, captor: Warband, ending: Entry
) -> Iterator[str]:
    """Take the fighter's price back from the captor, and yield the words for that.

    A price for several captives counts in equal shares. Those given in exchange stay free.
    """
    keys, exchanged = _freed_with(fighter, ending)
    for key in exchanged:
        entry.remark(wording.exchange_stands(str(load_row(board.campaign.pk, "fighter", key))))
    share, odd = divmod(net_payments([ending])[captor.key], len(keys))
    price = share + (keys.index(fighter.key) < odd) + _refunded_before(board, fighter)[captor.key]
    if price <= 0:
        return
    entry.pay(captor, -(back := min(price, captor.credits)))
    if ending.action == "ransom":
        entry.pay(_payer(fighter, net_payments([ending]), sign=-1), back)
    yield wording.price_returned(captor, price, board.game.words.money)
    if back < price:
        entry.remark(wording.short_of_price(captor, price - back, returning=True))


def _payer(fighter: Fighter, paid: Counter[int], *, sign: int) -> Warband:
    """Who paid for a captive, by the `sign` of its share in a payment: as a rule, their own."""
    keys = [key for key, amount in paid.items() if amount * sign > 0]
    is_third = keys and fighter.warband.key not in keys
    return load_row(fighter.campaign_id, "warband", keys[0]) if is_third else fighter.warband


def _refunded_before(board: Board, fighter: Fighter) -> Counter[int]:
    """What the purses are still out by, where a price went back and could not be paid again."""
    voided = Entry.objects.filter(battle=board.battle, action="refund", void__isnull=False)
    own = [
        refund for refund in voided.select_related("void__by") if refund.data.fighter == fighter.key
    ]
    return net_payments([*own, *(refund.void.by for refund in own)])


def _taken_from(fighter: Fighter, captivity: TimeHeld) -> Iterator[tuple[Entry, Change]]:
    """The changes made by looting the captive and by ending the captivity, latest first."""
    ending = captivity.ending
    lootings = entries_about(fighter, "loot", after=captivity.began)
    for source in [*filter(None, [ending]), *lootings[::-1]]:
        if ending and source.pk > ending.pk:
            continue
        for change in source.data.changes[::-1]:
            bearer = isinstance(change, Update) and change.pairs.get("fighter", (None,))[0]
            if fighter.key in (source.data.fighter, bearer) and not _is_of_goods(source, change):
                yield source, change


def _make_captive(journal: Journal, board: Board, fighter: Fighter, captor: Warband) -> None:
    """Make the fighter this captor's after all, or record why it is too late for that."""
    battle, refund = board.sides[0].battle, _refund_of(board, fighter, captor)
    came_home = refund and "status" in net_changes([refund]).get(("fighter", fighter.key), {})
    if fighter.captor == captor and not refund:
        return
    why_not = _why_not_held(board, fighter, captor) if came_home or not refund else ""
    if refund and not why_not:
        text = wording.capture_restored(str(fighter), captor)
        with rewinding(journal, board, text) as entry:
            _void_refund(entry, fighter, captor, refund)
        _notify_both_players(journal, fighter, captor)
        return
    if why_not:
        with journal.entry("overtaken", fighter=fighter, battle=battle) as entry:
            entry.remark(wording.capture_overtaken(str(fighter), captor, why_not))
        return
    text = wording.captured_after_all(str(fighter), captor)
    with journal.entry("difference", text, fighter=fighter, battle=battle) as entry:
        change_status(entry, board.rosters, fighter, Status.CAPTURED, captor=captor)


def _why_not_held(board: Board, fighter: Fighter, captor: Warband) -> str:
    """The reason that the fighter cannot become this captor's captive today, or ""."""
    if fighter.status != Status.ACTIVE:
        return f"they are no longer with {fighter.warband}"
    for warband in (captor, fighter.warband):
        if warband.disbanded:
            return f"{warband} has disbanded"
    if fighter.key in captives_at_muster(board) and never_captured(board, fighter):
        return "their capture has been undone"
    return "they have fought since" if has_fought_since(board.sides[0].battle, fighter) else ""


def _refund_of(board: Board, fighter: Fighter, captor: Warband) -> Entry | None:
    """The standing entry that undid this capture, if there is one."""
    refunds = Entry.objects.filter(battle=board.battle, action="refund", void=None)
    about = (fighter.key, captor.key)
    return next(
        (entry for entry in refunds if (entry.data.fighter, entry.data.warband) == about), None
    )


def _void_refund(entry: EntryDraft, fighter: Fighter, captor: Warband, refund: Entry) -> None:
    """Reinstate a capture that was undone, with any ransom or sale that followed it.

    The price is paid again, as far as the purse goes. A deal that it cannot meet stays ended.
    """
    changes, paid = net_changes([refund]), net_payments([refund])
    entry.body.voids, owner = [refund.number], _payer(fighter, paid, sign=1)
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
        entry.details.append(wording.price_paid_again(owner, paid[owner.key] - short))
    if short:
        entry.remark(wording.short_of_price(owner, short))


def _notify_both_players(journal: Journal, fighter: Fighter, captor: Warband) -> None:
    """Send the text of the latest entry to the players of the fighter and of the captor."""
    written = journal.entries[-1]
    for warband in (fighter.warband, captor):
        journal.notify(warband.owner_id, str(written), fighter.get_absolute_url())
