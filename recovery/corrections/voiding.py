"""An organiser's rewind of an entry, a step or a whole recovery."""

from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import shorten

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.rewind import Rewind
from campaign.models import Battle, Campaign, Entry, Warband, id_of, key_of
from campaign.services.news import tell_everyone
from recovery.models import Step
from recovery.wizard import rewinding
from recovery.wizard.difference import with_the_difference
from recovery.wizard.loading import reload
from recovery.wizard.mustering import board_to_write
from recovery.wizard.planning import tasks_of
from recovery.wizard.progress import own_steps, reopen

Voidable = Entry | Step | Battle
"""One entry, one step, or the whole of a battle's recovery."""


def void(
    *,
    actor: Actor,
    subject: Voidable,
    reason: str,
    fresh_dice: bool = False,
    expected: int | None = None,
) -> Rewind:
    """The subject's own rolls are made afresh. Those that only go along keep their dice.

    `expected` is how many entries the preview listed.
    """
    with writing(actor) as journal:
        journal.may.administer().require()
        if subject.campaign_id != journal.campaign.pk:
            raise Refused("That is no part of this campaign.")
        planned = preview(journal.campaign, subject, fresh_dice=fresh_dice)
        doomed = planned.entries
        if expected not in (None, len(doomed)):
            raise Refused("More has happened since the preview. Check the list again.")
        fresh = any(each.data.roll and each.number not in planned.kept for each in doomed)
        more = f", and {len(doomed) - 1} with it" if len(doomed) > 1 else ""
        text = f"Voided entry {doomed[0].number} ({doomed[0]}){more}"
        text += ". Fresh dice will be rolled" if fresh else ""
        battle = doomed[0].battle
        opening = battle and battle.opened_id == doomed[0].pk
        with in_step(journal, None if opening else battle):
            with journal.entry("rewind", text, battle=battle, reason=reason, ruling=True) as entry:
                planned.write(entry)
            if fresh:
                announce_fresh_dice(journal, doomed[0])
            else:
                _tell_the_players(journal, doomed)
    return planned


@contextmanager
def in_step(journal: Journal, battle: Battle | None) -> Iterator[None]:
    """Around a rewind: what stands of that battle is brought into line with it."""
    if battle is None:
        yield
        return
    board = board_to_write(journal, battle.pk)
    with with_the_difference(journal, board, board.sides):
        yield
        journal.flush()
        reload(board)
    for side in board.sides:
        standing = side.finished and not side.warband.disbanded
        if standing and own_steps(tasks_of(board, side.warband, replan=True)):
            reopen(journal, board, side)


def preview(campaign: Campaign, subject: Voidable, *, fresh_dice: bool = False) -> Rewind:
    targets, steps = _targets(subject)
    return rewinding.plan(
        campaign,
        targets,
        lambda entry, step: fresh_dice or step in steps or entry.number in targets,
    )


def _targets(subject: Voidable) -> tuple[set[int], set[int]]:
    """The numbers of a subject's first entries, and the keys of its steps."""
    if isinstance(subject, Entry):
        roll = subject.data.roll
        return {subject.number}, {roll.step} if roll and roll.step else set()
    if isinstance(subject, Step):
        return {key_of(subject.opened_id)}, {subject.key}
    steps = list(Step.objects.filter(side__battle=subject, briefing=False))
    confirmed = Entry.objects.filter(battle=subject, action="confirm", void=None)
    targets = {*(entry.number for entry in confirmed), *(key_of(step.opened_id) for step in steps)}
    if not targets:
        raise Refused("Nothing has been rolled after that battle.")
    return targets, {step.key for step in steps}


def announce_fresh_dice(journal: Journal, first: Entry) -> None:
    """Of the rewind that was just written, which began with this entry."""
    news = f"voided “{shorten(str(first), 100)}”, to be rolled with fresh dice"
    tell_everyone(journal, news, by=journal.member)


def _tell_the_players(journal: Journal, doomed: list[Entry]) -> None:
    link = journal.entries[-1].get_absolute_url()
    ids = {id_of(journal.campaign.pk, each.data.warband) for each in doomed if each.data.warband}
    for warband in Warband.with_void.filter(pk__in=ids):
        journal.notify(
            warband.owner_id, f"voided “{shorten(str(doomed[0]), 100)}”", link, by=journal.member
        )
