"""An organiser's void of an entry, a step or a whole recovery."""

from textwrap import shorten

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.reading import entries_of
from campaign.journal.rewind import FINAL, Afresh, plan_rewind
from campaign.journal.undoing import is_part_of_a_battle
from campaign.models import Battle, Entry, Fighter, Warband, id_of
from campaign.services.news import tell_everyone
from recovery.corrections.battle_entries import void_in_battle
from recovery.corrections.correcting import carried_to_today
from recovery.corrections.deleting import delete
from recovery.corrections.preview import Preview, previewed
from recovery.models import Deal, Step
from recovery.wizard.mustering import board_to_write
from recovery.wizard.step_outcomes import restate_outcomes
from recovery.wizard.taking_back import rewinding

Voidable = Entry | Step | Battle
"""One entry, one step, or the whole of a battle's recovery."""

NOT_BY_ITSELF = "That follows from the report and the dice. Correct or void those instead."
UNVOIDABLE = FINAL | {
    "muster": "A muster goes only with its battle. Call that off, or delete it.",
    **dict.fromkeys(("difference", "swap", "refund", "overtaken"), NOT_BY_ITSELF),
}
"""By action, why an entry cannot be voided by itself."""


def void(
    *,
    actor: Actor,
    subject: Voidable,
    reason: str,
    fresh_dice: bool = False,
    seen: str | None = None,
) -> Entry:
    """The subject's own rolls are made afresh. Those that only go along keep their dice.

    Returns the entry of the void.
    """
    with writing(actor) as journal:
        journal.may.administer().require()
        if subject.campaign_id != journal.campaign.pk:
            raise Refused("That is no part of this campaign.")
        target = subject.opened if isinstance(subject, Step) else subject
        if isinstance(target, Entry):
            _require_voidable(target)
            if target.battle and target.battle.opened_id == target.pk:
                return delete(journal, target.battle, reason, seen)
        return _void(journal, target, _afresh(subject, fresh_dice=fresh_dice), reason, seen)


def _require_voidable(entry: Entry) -> None:
    if why_not := UNVOIDABLE.get(entry.action):
        raise Refused(why_not)
    if not Entry.objects.filter(pk=entry.pk, void=None).exists():
        raise Refused("That has already been voided.")


def _afresh(subject: Voidable, *, fresh_dice: bool) -> Afresh:
    if fresh_dice or isinstance(subject, Battle):
        return lambda *_: True
    if isinstance(subject, Step):
        return lambda _, step: step == subject.key
    roll = subject.data.roll
    return lambda entry, step: entry == subject or bool(roll and roll.step == step)


def _void(
    journal: Journal, target: Entry | Battle, afresh: Afresh, reason: str, seen: str | None
) -> Entry:
    battle = target if isinstance(target, Battle) else target.battle
    if battle and (isinstance(target, Battle) or is_part_of_a_battle(target.data)):
        board = board_to_write(journal, battle.pk)
        with (
            carried_to_today(journal, board, seen) as preview,
            rewinding(journal, board, reason=reason, ruling=True) as entry,
        ):
            doomed = void_in_battle(entry, board, target, afresh)
            _require_standing_warbands(journal, {each.data.warband for each in doomed})
            fresh = _describe(entry, target, doomed)
    elif isinstance(target, Entry):
        with previewed(journal, None, seen) as preview:
            rewind = plan_rewind(journal.campaign, target)
            with journal.entry("rewind", battle=battle, reason=reason, ruling=True) as entry:
                rewind.write(entry, afresh)
                restate_outcomes(entry, journal.campaign, rewind.entries)
                fresh = _describe(entry, target, doomed := rewind.entries)
            _require_standing_warbands(journal, _left_with_work(journal))
    written = Entry.objects.get(pk=entry.id)
    _tell(journal, preview, f"voided {_named(target)}", doomed, written, fresh=fresh)
    return written


def _named(target: Entry | Battle) -> str:
    if isinstance(target, Battle):
        return f"the whole recovery after {target}"
    return f"“{shorten(str(target), 100)}”"


def _describe(entry: EntryDraft, target: Entry | Battle, doomed: list[Entry]) -> bool:
    """Returns whether any dice are to be rolled afresh."""
    fresh = any(each.data.roll and each.number not in entry.body.kept for each in doomed)
    more = f", and {len(doomed) - 1} with it" if len(doomed) > 1 else ""
    what = f"entry {doomed[0].number} ({doomed[0]}){more}"
    entry.body.text = f"Voided {_named(target) if isinstance(target, Battle) else what}"
    entry.body.text += ". Fresh dice will be rolled" if fresh else ""
    return fresh


def _tell(
    journal: Journal,
    preview: Preview,
    did: str,
    doomed: list[Entry],
    written: Entry,
    *,
    fresh: bool,
) -> None:
    if fresh:
        news = preview.as_news(f"{did}, to be rolled with fresh dice")
        tell_everyone(journal, news, by=journal.member, link=written.get_absolute_url())
        return
    ids = {id_of(journal.campaign.pk, each.data.warband) for each in doomed if each.data.warband}
    preview.warbands.update(Warband.with_void.filter(pk__in=ids))
    preview.tell_players(journal, did, written.get_absolute_url())


def _left_with_work(journal: Journal) -> set[int | None]:
    """The keys of the disbanded warbands that hold a captive, or have a step or a deal open."""
    return {
        warband.key
        for warband in Warband.objects.filter(campaign=journal.campaign, disbanded=True)
        if Fighter.objects.filter(captor=warband).exists()
        or warband.steps.filter(done=False).exists()
        or any(Deal.objects.filter(ended=False, **{of: warband}) for of in ("captor", "owner"))
    }


def _require_standing_warbands(journal: Journal, keys: set[int | None]) -> None:
    """Nobody can act for a disbanded warband, so a void must not leave it anything to do."""
    campaign = journal.campaign
    ids = [id_of(campaign.pk, key) for key in keys if key]
    for warband in Warband.objects.filter(pk__in=ids, disbanded=True):
        endings = entries_of(campaign.pk).filter(action="disband", void=None)
        number = max(each.number for each in endings if each.data.warband == warband.key)
        raise Refused(f"{warband} has since been disbanded. Void entry {number} first.")
