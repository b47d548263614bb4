"""Putting the missing musters and outcomes on record. A second run finds nothing to do."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import msgspec
from django.db import transaction
from django.db.models import Q

from aftermath.version_1.confirmations import Confirmation, confirmations_in
from aftermath.version_1.musters import OldSide, reconstruct, with_confirmed_gaps
from campaign.errors import BrokenError
from campaign.journal import EntryDraft, Journal
from campaign.journal.reading import BATCH, within
from campaign.journal.writer import lock
from campaign.models import Campaign, Member, Muster, Side, Warband, id_of
from campaign.queries.roster_rows import Rosters
from campaign.services.house_rules import adopt_built_in_tables
from recovery.models import Step
from recovery.wizard.mustering import create_muster, sides_owing_rolls
from recovery.wizard.musters import is_mustered, without_steps
from recovery.wizard.step_outcomes import replayed_outcomes
from rulesets.core import fighters as values
from rulesets.core.house_rules import HouseRules
from rulesets.core.outcomes import Outcome

Write = Callable[[EntryDraft], None]
Today = Callable[[Warband], values.Warband]

TEXT = "Brought the records of earlier battles up to date"
BYTES_IN_AN_ENTRY = 2 * 2**20
"""Well within what an uploaded export may have in one line."""


@transaction.atomic
def fill_in(campaign_id: int) -> None:
    """Fill in a campaign of this site, in one transaction."""
    fill_in_with_pauses(campaign_id, lambda: None)


def fill_in_with_pauses(campaign_id: int, pause: Callable[[], None]) -> None:
    """Give every step an outcome, and every battle that was fought its musters.

    An open battle has an entry of its own, as a new one would. The rest share the campaign's own
    entries, which are never voided or posted. The caller holds a transaction. `pause` is called
    between changes, when no query is under way.
    """
    campaign = Campaign.objects.select_related("rules_version").get(pk=campaign_id)
    confirmations = confirmations_in(campaign)
    battles = _battles_to_muster(campaign, confirmations)
    steps = Step.objects.filter(within(campaign_id), outcome__isnull=True).order_by("pk")
    step_ids = list(steps.values_list("pk", flat=True))
    if not (battles or step_ids):
        return
    lock(campaign_id)
    campaign.refresh_from_db()
    members = Member.objects.filter(campaign=campaign).order_by("removed", "-organiser", "-pk")
    with Journal(campaign, members[0]).open() as journal:
        today = cache(lambda warband: Rosters(campaign, [warband]).warband(warband))
        is_open = {sides[0].battle_id for sides in battles if any(map(_awaits_muster, sides))}
        musters = (
            partial(_record_musters, journal, sides, confirmations, today)
            for sides in battles
            if sides[0].battle_id not in is_open
        )
        writes = chain[Write](
            _outcomes(campaign, step_ids), _owed_rolls(campaign, step_ids), musters
        )
        _write_together(journal, writes, pause)
        if is_open:
            adopt_built_in_tables(journal)
        for sides in battles:
            if (battle := sides[0].battle).pk in is_open:
                text = f"Recorded who was there for {battle}"
                with journal.entry("muster", text, battle=battle) as entry:
                    _record_musters(journal, sides, confirmations, today, entry)
                pause()


def _battles_to_muster(
    campaign: Campaign, confirmations: dict[int, Confirmation]
) -> list[list[Side]]:
    """The sides of each battle that lacks a muster, or whose musters version 2 recorded late."""
    sides = Side.objects.filter(campaign=campaign, warband__outside=False).order_by("battle", "pk")
    battles, wanted = defaultdict(list), set()
    for side in sides.select_related("battle", "warband", "muster").defer("muster__roster"):
        battles[side.battle_id].append(side)
        confirmation = confirmations.get(side.key)
        if side.muster:
            if confirmation and side.muster.taken > confirmation.number:
                wanted.add(side.battle_id)
        elif is_mustered(campaign.game, side.battle):
            wanted.add(side.battle_id)
    return [battles[battle_id] for battle_id in sorted(wanted)]


def _awaits_muster(side: Side) -> bool:
    """True if the side is still to finish its rolls, and has no muster for them."""
    return not (side.muster or side.finished or side.state == Side.State.DECLINED)


def _write_together(journal: Journal, writes: Iterator[Write], pause: Callable[[], None]) -> None:
    """Make the changes in as few entries as will hold them."""
    for first in writes:
        with journal.entry("campaign", TEXT) as entry:
            size = 0
            for write in chain([first], writes):
                pause()
                written = len(entry.body.changes)
                write(entry)
                size += len(msgspec.json.encode(entry.body.changes[written:]))
                if size > BYTES_IN_AN_ENTRY:
                    break


def _outcomes(campaign: Campaign, step_ids: list[int]) -> Iterator[Write]:
    """Yield a write for each step, which gives it the outcome that replaying it comes to."""
    for start in range(0, len(step_ids), BATCH):
        steps = Step.objects.filter(pk__in=step_ids[start : start + BATCH]).order_by("pk")
        for step, outcome in replayed_outcomes(campaign, list(steps)):
            yield partial(_set_outcome, step, outcome or Outcome())


def _set_outcome(step: Step, outcome: Outcome, entry: EntryDraft) -> None:
    """Store a step's outcome. One that cannot be stored is left empty, as if it no longer fit."""
    try:
        entry.set(step, outcome=outcome)
    except BrokenError:
        entry.set(step, outcome=Outcome())


def _owed_rolls(campaign: Campaign, step_ids: list[int]) -> Iterator[Write]:
    """Take the filled-in steps out of the musters that they would otherwise count in twice.

    A muster is stored without the steps that it is owed, but version 2 left in those of version 1.
    """
    filled = set(step_ids)
    for muster in Muster.objects.filter(~Q(owed=[]), campaign=campaign).order_by("pk"):
        owed = [id_of(campaign.pk, key) for key in muster.owed]
        steps = Step.objects.filter(side__in=owed, briefing=False).order_by("pk")
        if old := [step for step in steps if step.pk in filled]:
            roster = msgspec.convert(muster.roster, values.Warband)
            roster = without_steps(campaign.game, roster, old)
            yield partial(_set_roster, muster, roster)


def _set_roster(muster: Muster, roster: values.Warband, entry: EntryDraft) -> None:
    entry.set(muster, roster=roster)


def _record_musters(
    journal: Journal,
    rows: list[Side],
    confirmations: dict[int, Confirmation],
    today: Today,
    entry: EntryDraft,
) -> None:
    """Record one battle's musters, dated and rated as its sides confirmed them."""
    game = journal.game
    steps = list(Step.objects.filter(side__in=rows, briefing=False).order_by("pk"))
    sides = [
        OldSide(row, [step for step in steps if step.side_id == row.pk], confirmations.get(row.key))
        for row in rows
    ]
    ratings, seen = {}, {}
    for side in sides:
        row = side.row
        if not (muster := row.muster):
            first_step = next(iter(side.steps or steps), None)
            mustered = replace(
                reconstruct(game, side, today(row.warband)),
                version=first_step.rules_version if first_step else journal.campaign.rules_version,
            )
            owed = [] if row.report_confirmed else sides_owing_rolls(game, row)
            muster = create_muster(entry, game, row, mustered, owed, side.mustered_at)
        if row.state != Side.State.DECLINED:
            ratings[row.key] = muster.rating
        if side.confirmation:
            entry.set(muster, taken=side.mustered_at)
            own = game.rating(msgspec.convert(muster.roster, values.Warband), HouseRules(game))
            seen[row.key] = own, side.confirmation.gap
    ratings = with_confirmed_gaps(ratings, seen)
    for row in rows:
        if row.muster and row.key in ratings:
            entry.set(row.muster, rating=ratings[row.key])
