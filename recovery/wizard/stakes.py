"""The territory that a battle was fought for, which follows the result however that changes."""

from campaign.journal import Journal
from campaign.journal.net_changes import net_changes
from campaign.models import Battle, Entry, Side, Territory, Warband, id_of
from campaign.services.territories import hand_over
from recovery.wizard.board import Board
from recovery.wizard.loading import reload


def settle_stake(journal: Journal, board: Board) -> None:
    """Hand the stake to whoever the result now gives it to, unless it has changed hands since."""
    battle = board.sides[0].battle
    if not battle.stake_id or (due := _due_to(board)) == battle.stake_with:
        return
    land = Territory.objects.select_related("warband").get(pk=battle.stake_id)
    taker = Warband.objects.get(pk=id_of(battle.campaign_id, due)) if due else None
    has_moved = _has_moved_on(battle, land)
    text = f"{taker} takes {land}" if taker else f"{land} is unclaimed again"
    if has_moved:
        text = f"{land} stays where it is, having been fought for or passed on since"
    with journal.entry("stake", text, battle=battle, automatic=True) as entry:
        entry.set(battle, stake_with=due)
        if not has_moved:
            entry.retract(link := f"{battle.get_absolute_url()}#stake")
            if land.holder:
                entry.notify(land.holder.owner_id, text, link)
            hand_over(entry, land, taker)
    reload(board)


def _has_moved_on(battle: Battle, land: Territory) -> bool:
    """True if the battle no longer decides who holds its stake."""
    if (land.holder and land.holder.key) != battle.stake_with:
        return True
    if Battle.objects.filter(stake=land, pk__gt=battle.pk, called_off=False).exists():
        return True
    earlier = Entry.objects.filter(battle=battle, action="stake", void=None)
    return any(("territory", land.key) not in net_changes([entry]) for entry in earlier)


def _due_to(board: Board) -> int | None:
    """The key of the only winner, or else of whoever held the stake before."""
    battle, sides = board.sides[0].battle, board.playing
    winners = [side.warband for side in sides if side.result == Side.Result.WON]
    is_won = len(winners) == 1 < len(sides) and not (battle.called_off or winners[0].outside)
    return winners[0].key if is_won else battle.staked_by


def stake_in_words(board: Board) -> str:
    """What the battle was fought for and what became of it, or "" if nothing."""
    battle = board.sides[0].battle
    if not (land := battle.stake):
        return ""
    land.campaign, holder = board.campaign, board.rosters.known.get(battle.stake_with or 0)
    if not battle.over:
        return f"{land} is at stake"
    verb = "keeps" if battle.stake_with == battle.staked_by else "takes"
    text = f"{holder} {verb} {land}" if holder else f"{land} stays unclaimed"
    if land.holder == holder:
        return text
    return f"{text}. Today {land.holder or 'nobody'} holds it"
