"""Writes the effects that concern a warband or its battle, and not one fighter."""

from collections.abc import Iterator

from campaign.journal import EntryDraft
from campaign.journal.purses import pay_or_reclaim
from campaign.models import Entry, Item, Territory, Warband, id_of
from campaign.schema.entries import Create
from campaign.services.belongings import remove_item, stash_item
from campaign.services.equipment import create_item
from recovery.history.wording import in_words, purse_change
from recovery.wizard.board import Board
from rulesets.core import effects
from rulesets.core import fighters as values
from rulesets.core.notes import Note


def write_to_warband(
    entry: EntryDraft, board: Board, warband: Warband, effect: effects.OnWarband
) -> Iterator[Note]:
    rosters, battle = board.rosters, board.battle
    match effect:
        case effects.Pay():
            yield from map(Note, _pay(entry, board, warband, effect))
        case effects.Use():
            _use(entry, board, effect)
        case effects.Stow(item):
            _stow(entry, board, warband, item)
            yield from in_words(rosters, warband, values.Fighter(), effect)
        case effects.Bargain():
            yield from in_words(rosters, warband, values.Fighter(), effect)
        case effects.Rework():
            yield from map(Note, _rework(entry, board, effect))
        case effects.Claim(name, income):
            land = entry.create(
                Territory, warband=warband, name=name, income=income, kept_id=effect.kept_id
            )
            rosters.territories.append(land)
            yield from in_words(rosters, warband, values.Fighter(), effect)
        case effects.SetScenario() if battle and not battle.over:
            entry.set(battle, **vars(effect), rolled="scenario" if effect.scenario else "attacker")


def _stow(entry: EntryDraft, board: Board, warband: Warband, item: values.Item) -> None:
    """Put a found item in the stash. If found before, it is the same one, even if sold or used."""
    row = _found_before(entry, board, item) or create_item(entry, warband, None, item)
    entry.set(row, void=False)
    if row.warband_id == warband.pk and not row.gone:
        board.rosters.hold(row)


def _found_before(entry: EntryDraft, board: Board, item: values.Item) -> Item | None:
    """The row of a like item that a voided entry of this battle made for the same fighter."""
    voided = Entry.objects.filter(battle=board.battle, void__isnull=False)
    for earlier in voided.order_by("pk") if board.corrected else ():
        for change in earlier.data.changes if earlier.data.fighter == entry.body.fighter else ():
            made = change.values if isinstance(change, Create) and change.kind == "item" else {}
            if (made.get("kept_id") or made.get("name")) == item.row_id:
                return Item.with_void.get(pk=id_of(board.campaign.pk, change.key))
    return None


def _use(entry: EntryDraft, board: Board, use: effects.Use) -> None:
    """Use an item up or return it to the stash, if it is still as the step knew it."""
    if not Item.objects.filter(pk=id_of(board.campaign.pk, use.item), gone=use.was).exists():
        return
    if use.gone:
        remove_item(entry, board.rosters, use.item, use.gone)
    else:
        stash_item(entry, board.rosters, use.item)


def _rework(entry: EntryDraft, board: Board, work: effects.Rework) -> Iterator[str]:
    """Change a territory, if it is still of the same kind. It may be another warband's by now."""
    to, pk = work.to, id_of(board.campaign.pk, work.to.key)
    loaded = [land for land in board.rosters.territories if land.pk == pk]
    for land in loaded or Territory.objects.filter(pk=pk):
        if land.has_id(work.was):
            entry.set(
                land, name=to.name, kept_id=to.kept_id, income=to.income, labourers=to.labourers
            )
            yield work.say


def _pay(entry: EntryDraft, board: Board, warband: Warband, pay: effects.Pay) -> Iterator[str]:
    """Add to or take from the purse, and yield the words. A debt may leave a shortfall."""
    before, money, side = warband.credits, board.game.words.money, board.side_of(warband)
    if side and (pay.amount > 0 or pay.debt):
        yield from pay_or_reclaim(entry, side, pay.amount, money)
    else:
        entry.pay(warband, max(pay.amount, -before) if pay.fine else pay.amount)
    if change := warband.credits - before:
        yield f"{purse_change(change, money)} (now {warband.credits})"
