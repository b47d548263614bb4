"""Putting musters on record."""

from dataclasses import replace

from django.db.models import Q

from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.net_changes import net_changes
from campaign.journal.reading import batches
from campaign.models import Campaign, Entry, Member, Muster, Side, id_of, key_of
from campaign.queries.earlier_warbands import warband_before
from campaign.services.house_rules import adopt_built_in_tables
from recovery.wizard.board import Board, Mustered
from recovery.wizard.loading import battle_board
from recovery.wizard.musters import is_mustered, muster_of, mustered_as, roster_to_record


def board_to_write(journal: Journal, battle_id: int) -> Board:
    board = battle_board(journal.campaign, battle_id)
    record_musters(journal, board)
    return board


def record_musters(journal: Journal, board: Board) -> None:
    """For all sides at once, joined or not, if the time has come."""
    battle = board.sides[0].battle
    sides = [side for side in board.sides if not (side.muster_id or side.warband.outside)]
    if not (sides and is_mustered(board.game, battle)):
        return
    adopt_built_in_tables(journal)
    musters = [side.muster for side in board.sides if side.muster]
    then = _when_mustered(board) if musters else None
    with journal.entry("muster", f"Recorded who was there for {battle}", battle=battle) as entry:
        for side in sides:
            mustered = _as_it_stood(board, side, then) if then else muster_of(board, side)
            owed = [] if side.report_confirmed else _sides_owing_rolls(board, side, then)
            roster = roster_to_record(board.game, mustered.warband, owed, then or entry.number)
            versions = (each.muster.rules_version_id for each in board.sides if each.muster)
            muster = entry.create(
                Muster,
                **_columns(replace(mustered, warband=roster)),
                rules_version=mustered.version or next(versions, journal.campaign.rules_version),
                taken=then or entry.number,
                owed=list(map(key_of, owed)),
            )
            entry.set(side, muster=muster)
            board.cache.musters.pop(side.pk, None)


def _when_mustered(board: Board) -> int:
    """The number of the entry. A battle of release 0.1.0 gets its musters only after its rolls."""
    taken = (side.muster.taken for side in board.sides if side.muster)
    rolled = (key_of(step.opened_id) for side in board.sides for step in board.steps_after(side))
    return min([*taken, *rolled])


def _as_it_stood(board: Board, side: Side, number: int) -> Mustered:
    """For a side that is added late. One that had no fighters yet counts as it is today."""
    since = (entry for batch in batches(side.campaign_id, after=number) for entry in batch)
    warband = warband_before(side.warband, net_changes(since))
    return (
        mustered_as(board.game, warband) if warband and warband.members else muster_of(board, side)
    )


def _sides_owing_rolls(board: Board, side: Side, then: int | None) -> list[int]:
    """The ids of its warband's sides in earlier battles that were unfinished, now or `then`."""
    earlier = Side.objects.filter(
        warband=side.warband_id, battle__lt=side.battle_id, battle__called_off=False
    ).exclude(state=Side.State.DECLINED)
    if then:
        endings = Entry.objects.filter(
            action="finish",
            battle__in=earlier.values("battle"),
            pk__lt=id_of(side.campaign_id, then),
        )
        over = [each.battle_id for each in endings if each.data.warband == side.warband.key]
        earlier = earlier.exclude(battle__in=over)
    else:
        rolling = {step.side_id for step in board.steps if not step.done}
        earlier = earlier.filter(Q(finished=False) | Q(pk__in=rolling - {None}))
    return list(earlier.order_by("pk").values_list("pk", flat=True))


def rewrite_muster(entry: EntryDraft, board: Board, side: Side, mustered: Mustered) -> None:
    """From here on, no earlier battle changes it."""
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


def muster_open_battles(campaign: Campaign) -> None:
    """For those that release 0.1.0 left open, before anything else can change their warbands."""
    bare = Side.objects.filter(
        campaign=campaign,
        muster=None,
        finished=False,
        state__in=(Side.State.INVITED, Side.State.JOINED),
    ).select_related("battle")
    battles = sorted({side.battle_id for side in bare if is_mustered(campaign.game, side.battle)})
    organisers = Member.objects.filter(campaign=campaign, organiser=True, removed=False)
    if battles and (organiser := organisers.order_by("pk").last()):
        with writing(Actor(organiser), even_if_archived=True) as journal:
            for battle_id in battles:
                board_to_write(journal, battle_id)
