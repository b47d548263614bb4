"""The details of a battle that change no roll: its date, and each side's write-up."""

import datetime
from collections.abc import Collection

from django.utils.dateformat import format as in_words

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.journal.limits import require_short
from campaign.models import Battle, Campaign, Entry, Round, Side, id_of
from campaign.queries.round_pairs import fixtures_among, unplayed
from recovery.wizard.loading import battle_board
from rulesets.core.limits import LONGEST_NOTE

EARLIEST = datetime.date(1990, 1, 1)


def checked_date(campaign: Campaign, date: datetime.date) -> datetime.date:
    if not EARLIEST <= date <= campaign.today:
        today = in_words(campaign.today, "j F Y")
        raise Refused(f"Give a date from {EARLIEST.year} up to today, which is {today}.")
    return date


def round_for_battle(
    campaign: Campaign,
    date: datetime.date,
    keys: Collection[int] = (),
    battle: Battle | None = None,
) -> int | None:
    """Return the id of the round for a battle on `date` between the warbands with these keys.

    A round in which the battle settles a fixture comes first: one that was open that day, or else
    the one that `battle` is in already, since a fixture may be played early or late.
    """
    open_rounds = _rounds_open_on(campaign, date)
    current = [battle.round] if battle and battle.round else []
    for round_ in open_rounds + current:
        pairs = fixtures_among(round_, keys)
        if pairs and any(pair in pairs for pair in unplayed(round_, but_for=battle)):
            return round_.pk
    return open_rounds[0].pk if open_rounds else None


def _rounds_open_on(campaign: Campaign, date: datetime.date) -> list[Round]:
    """Return the rounds open on a date, latest first. Two are open on the day of a changeover."""
    if date == campaign.today:
        return [campaign.round] if campaign.round else []
    found = []
    for round_ in Round.objects.filter(campaign=campaign, first_day__lte=date).order_by("-pk"):
        closing = Entry.objects.get(pk=id_of(campaign.pk, round_.closed)) if round_.closed else None
        if closing and closing.at.astimezone(campaign.zone).date() < date:
            break
        found.append(round_)
    return found


def set_date(*, actor: Actor, battle: Battle, date: datetime.date) -> None:
    with writing(actor) as journal:
        board = battle_board(journal.campaign, battle.pk)
        journal.may.report(board.sides).require()
        battle, day = board.sides[0].battle, in_words(date, "j F Y")
        text = f"{battle} was played on {day}, and not on {in_words(battle.date, 'j F Y')}"
        with journal.entry("date", text, battle=battle) as entry:
            entry.set(battle, date=checked_date(journal.campaign, date))
            if not entry.is_empty:
                keys = [side.warband.key for side in board.playing]
                entry.set(battle, round=round_for_battle(journal.campaign, date, keys, battle))
        for side in () if entry.is_empty else board.with_rosters:
            news, link = f"dated {battle} {day}", battle.get_absolute_url()
            journal.notify(side.warband.owner_id, news, link, by=journal.member)


def write_up(*, actor: Actor, side: Side, text: str) -> None:
    with writing(actor) as journal:
        board = battle_board(journal.campaign, side.battle_id)
        side, battle = board.side(side), board.sides[0].battle
        journal.may.take_part(side).require()
        require_short("write-up", text, LONGEST_NOTE)
        if side not in board.playing:
            raise Refused(f"{side} took no part.")
        news, first = f"{side} wrote up {battle}", not side.write_up
        entry_text = news if first else f"{side} changed its write-up of {battle}"
        with journal.entry("write_up", entry_text, warband=side.warband, battle=battle) as entry:
            entry.set(side, write_up=text)
        if first and text:
            link = f"{battle.get_absolute_url()}#write-ups"
            for reader in board.with_rosters:
                journal.notify(reader.warband.owner_id, news, link)
