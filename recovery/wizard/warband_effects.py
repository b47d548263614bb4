"""Writes the effects that concern a warband or its battle, and not one fighter."""

from collections.abc import Iterator

from campaign.journal import EntryDraft
from campaign.journal.purses import settle_up
from campaign.models import Territory, Warband, id_of
from campaign.queries.roster_rows import item_value
from campaign.services.belongings import remove_item, stash_item
from campaign.services.equipment import create_item
from recovery.wizard.board import Board
from rulesets.core import effects


def write_to_warband(
    entry: EntryDraft, board: Board, warband: Warband, effect: effects.OnWarband
) -> Iterator[str]:
    rosters, battle = board.rosters, board.battle
    match effect:
        case effects.Pay():
            yield from _pay(entry, board, warband, effect)
        case effects.Use():
            _use(entry, board, effect)
        case effects.Stow(item):
            row = create_item(entry, warband, None, item)
            rosters.held[row.holder][row.key] = item_value(row)
            yield f"{item.name} goes to the stash"
        case effects.Bargain(name, price):
            cost = f", for {price} {board.game.words.money}" if price else ", free"
            yield f"On offer: {name}{'' if price is None else cost}"
        case effects.Rework():
            yield from _rework(entry, board, effect)
        case effects.Claim(name, income):
            land = entry.create(Territory, warband=warband, name=name, income=income)
            rosters.territories.append(land)
            yield f"Claims {name}, which earns {income}"
        case effects.SetTerms() if battle and not battle.over:
            entry.set(battle, **vars(effect), rolled="scenario" if effect.scenario else "attacker")


def _use(entry: EntryDraft, board: Board, use: effects.Use) -> None:
    if use.gone:
        remove_item(entry, board.rosters, use.item, use.gone)
    else:
        stash_item(entry, board.rosters, use.item)


def _rework(entry: EntryDraft, board: Board, work: effects.Rework) -> Iterator[str]:
    """It may be another warband's by now."""
    to, pk = work.to, id_of(board.campaign.pk, work.to.key)
    loaded = [each for each in board.rosters.territories if each.pk == pk]
    for land in loaded or Territory.objects.filter(pk=pk):
        if land.name == work.was:
            entry.set(land, name=to.name, income=to.income, labourers=to.labourers)
            yield work.say


def _pay(entry: EntryDraft, board: Board, warband: Warband, pay: effects.Pay) -> Iterator[str]:
    before, money, side = warband.credits, board.game.words.money, board.side_of(warband)
    if side and (pay.amount > 0 or pay.debt):
        yield from settle_up(entry, side, pay.amount, money)
    else:
        entry.pay(warband, max(pay.amount, -before) if pay.fine else pay.amount)
    if change := warband.credits - before:
        verb = "gains" if change > 0 else "pays out"
        yield f"The purse {verb} {abs(change)} {money} (now {warband.credits})"
