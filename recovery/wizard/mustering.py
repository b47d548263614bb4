"""Putting musters on record."""

from dataclasses import replace

from django.db.models import Q

from campaign.journal import EntryDraft, Journal
from campaign.journal.net_changes import net_changes
from campaign.journal.reading import batches, within
from campaign.models import Entry, Muster, Side, id_of, key_of
from campaign.queries.earlier_warbands import warband_before
from campaign.services.house_rules import adopt_built_in_tables
from recovery.models import Step
from recovery.wizard.board import Board, Mustered
from recovery.wizard.kept_boards import take_board
from recovery.wizard.musters import is_mustered, muster_of, mustered_as, roster_to_record
from rulesets.core.ruleset import Ruleset


def board_to_write(journal: Journal, battle_id: int) -> Board:
    """Take a battle's board under the journal's lock, recording any musters that are due."""
    board = take_board(journal.campaign, battle_id)
    record_musters(journal, board)
    return board


def record_musters(journal: Journal, board: Board) -> None:
    """Record the musters of all sides at once, joined or not, if the time has come."""
    battle = board.sides[0].battle
    sides = [side for side in board.sides if not (side.muster_id or side.warband.outside)]
    if not (sides and is_mustered(board.game, battle)):
        return
    adopt_built_in_tables(journal)
    musters = [side.muster for side in board.sides if side.muster]
    then = min((muster.taken for muster in musters), default=None)
    version = board.version_of(musters[0]) if musters else journal.campaign.rules_version
    with journal.entry("muster", f"Recorded who was there for {battle}", battle=battle) as entry:
        for side in sides:
            mustered = _as_it_stood(board, side, then) if then else muster_of(board, side)
            owed = [] if side.report_confirmed else sides_owing_rolls(board.game, side, then)
            create_muster(entry, board.game, side, replace(mustered, version=version), owed, then)


def create_muster(
    entry: EntryDraft,
    game: Ruleset,
    side: Side,
    mustered: Mustered,
    owed: list[int],
    then: int | None,
) -> Muster:
    """Give the side a muster, as of this entry or the earlier one with the number `then`."""
    taken = then or entry.number
    roster = roster_to_record(game, mustered.warband, owed, taken)
    muster = entry.create(
        Muster,
        **_columns(replace(mustered, warband=roster)),
        rules_version=mustered.version,
        taken=taken,
        owed=list(map(key_of, owed)),
    )
    entry.set(side, muster=muster)
    return muster


def _as_it_stood(board: Board, side: Side, number: int) -> Mustered:
    """The muster of a side that is added late, as its warband stood at the entry `number`.

    A warband that was empty then counts as it is today.
    """
    since = (entry for batch in batches(side.campaign_id, after=number) for entry in batch)
    warband = warband_before(side.warband, net_changes(since))
    return (
        mustered_as(board.game, board.rosters.rules, warband)
        if warband and warband.members
        else muster_of(board, side)
    )


def sides_owing_rolls(game: Ruleset, side: Side, then: int | None = None) -> list[int]:
    """The ids of the warband's sides in earlier battles that were unfinished, now or `then`."""
    earlier = Side.objects.filter(
        warband=side.warband_id, battle__lt=side.battle_id, battle__called_off=False
    ).exclude(state=Side.State.DECLINED)
    if then:
        endings = Entry.objects.filter(
            within(side.campaign_id),
            action="finish",
            battle__in=earlier.values("battle"),
            pk__lt=id_of(side.campaign_id, then),
        )
        over = [entry.battle_id for entry in endings if entry.data.warband == side.warband.key]
        earlier = earlier.exclude(battle__in=over)
    else:
        rolling = Step.objects.filter(campaign=side.campaign_id, done=False)
        if offered := game.until_next_battle:
            rolling = rolling.exclude(rule__in=[id_ for id_ in game.rules if id_ in offered.rules])
        earlier = earlier.filter(Q(finished=False) | Q(pk__in=rolling.values("side")))
    return list(earlier.order_by("pk").values_list("pk", flat=True))


def rewrite_muster(entry: EntryDraft, board: Board, side: Side, mustered: Mustered) -> None:
    """Replace the side's muster, after which no earlier battle changes it."""
    row = side.muster
    if row and (row.owed or row.led_by != mustered.led_by or mustered != muster_of(board, side)):
        entry.set(row, **_columns(mustered), owed=[])
        board.cache.musters[side.pk] = mustered


def _columns(mustered: Mustered) -> dict[str, object]:
    return {
        "roster": mustered.warband,
        "fit": sorted(mustered.fit),
        "rating": mustered.rating,
        "led_by": mustered.led_by,
    }
