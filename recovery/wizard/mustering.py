"""Putting musters on record."""

from dataclasses import replace

from django.db.models import Q

from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.models import Campaign, Member, Muster, Side, key_of
from campaign.services.house_rules import adopt_built_in_tables
from recovery.wizard.board import Board, Mustered
from recovery.wizard.loading import battle_board
from recovery.wizard.musters import is_mustered, muster_of, roster_to_record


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
    rolling = {step.side_id for step in board.steps if not step.done}
    owing = Side.objects.filter(
        Q(finished=False) | Q(pk__in=rolling - {None}),
        warband__in=[side.warband_id for side in sides],
        battle__lt=battle.pk,
        battle__called_off=False,
    ).exclude(state=Side.State.DECLINED)
    earlier = list(owing.order_by("pk").values_list("pk", "warband"))
    with journal.entry("muster", f"Recorded who was there for {battle}", battle=battle) as entry:
        for side in sides:
            mustered = muster_of(board, side)
            versions = (each.muster.rules_version_id for each in board.sides if each.muster)
            owed = [pk for pk, warband in earlier if warband == side.warband_id and not side.fixed]
            roster = roster_to_record(board.game, mustered.warband, owed)
            muster = entry.create(
                Muster,
                **_columns(replace(mustered, warband=roster)),
                rules_version=mustered.version or next(versions, journal.campaign.rules_version),
                taken=entry.number,
                owed=list(map(key_of, owed)),
            )
            entry.set(side, muster=muster)
            del board.worked.musters[side.pk]


def rewrite_muster(entry: EntryDraft, board: Board, side: Side, mustered: Mustered) -> None:
    """From here on, no earlier battle changes it."""
    if side.muster and (side.muster.owed or mustered != muster_of(board, side)):
        entry.set(side.muster, **_columns(mustered), owed=[])
        board.worked.musters[side.pk] = mustered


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
