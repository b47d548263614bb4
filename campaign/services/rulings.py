"""An organiser's rulings on a fighter, each with its reason."""

from contextlib import AbstractContextManager
from dataclasses import replace

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.models import Condition, Fighter, Warband
from campaign.queries.roster_rows import Rosters, condition_value
from campaign.services.belongings import give_condition, take_condition
from campaign.services.status import (
    change_status,
    describe,
    notify_if_dying,
    own_fighter,
    require_no_open_step,
    retire_if_due,
)
from rulesets.core import fighters as values
from rulesets.core.effects import apply
from rulesets.core.fighters import Status


def add_condition(
    *, actor: Actor, fighter: Fighter, condition: values.Condition, reason: str
) -> None:
    with writing(actor) as journal:
        fighter, rosters = subject_of_ruling(journal, fighter)
        condition = rosters.rules.identified_skill(condition)
        day = journal.campaign.day if journal.game.calendar.is_kept else None
        label = journal.game.spoken(condition)
        with ruling_on(journal, fighter, f"gains {label}", reason) as entry:
            before = rosters.fighter(fighter)
            give_condition(entry, rosters, fighter, replace(condition, day=day))
            _follow_through(entry, rosters, fighter, before)


def lift_condition(*, actor: Actor, condition: Condition, reason: str) -> None:
    with writing(actor) as journal:
        condition = journal.fresh(condition, "fighter")
        fighter, rosters = subject_of_ruling(journal, condition.fighter)
        label = journal.game.spoken(rosters.rules.current_skill(condition_value(condition)))
        with ruling_on(journal, fighter, f"is rid of {label}", reason) as entry:
            before = rosters.fighter(fighter)
            take_condition(entry, rosters, condition)
            _follow_through(entry, rosters, fighter, before)


def _follow_through(
    entry: EntryDraft, rosters: Rosters, fighter: Fighter, before: values.Fighter
) -> None:
    """Apply what follows from a ruled change of conditions, as if it had been rolled."""
    after = rosters.fighter(fighter)
    for track in rosters.game.after_ruling(before, after, rosters.campaign.rules):
        entry.set(fighter, tracks=(after := apply(track, after)).tracks)
    entry.body.text = ". ".join([entry.body.text, *retire_if_due(entry, rosters, fighter, before)])
    notify_if_dying(entry, rosters, fighter, before)


def set_status(
    *, actor: Actor, fighter: Fighter, status: str, reason: str, captor: Warband | None = None
) -> None:
    with writing(actor) as journal:
        fighter, rosters = subject_of_ruling(journal, fighter)
        captor = journal.fresh(captor) if captor and status == Status.CAPTURED else None
        kind = journal.game.statuses.get(status)
        if not (kind and kind.by_ruling) or (status, captor) == (fighter.status, fighter.captor):
            raise Refused(f"Pick another status for {fighter}.")
        if status == Status.CAPTURED and (
            not captor or captor == fighter.warband or captor.disbanded
        ):
            raise Refused(f"Say which other {journal.game.words.warband} holds {fighter}.")
        with ruling_on(journal, fighter, describe(journal.game, status, captor), reason) as entry:
            change_status(entry, rosters, fighter, status, kit=kind.kit, captor=captor)


def subject_of_ruling(journal: Journal, fighter: Fighter) -> tuple[Fighter, Rosters]:
    journal.may.administer().require()
    fighter, rosters = own_fighter(journal, fighter)
    require_no_open_step(fighter)
    return fighter, rosters


def ruling_on(
    journal: Journal, fighter: Fighter, what: str, reason: str
) -> AbstractContextManager[EntryDraft]:
    """Open a ruling's entry, in the warband's latest battle so that its summary shows it."""
    side = fighter.warband.sides.filter(state="joined", battle__called_off=False).last()
    return journal.entry(
        "ruling",
        f"Ruled that {fighter} {what}",
        warband=fighter.warband,
        fighter=fighter,
        battle=side.battle if side else None,
        reason=reason,
        ruling=True,
    )
