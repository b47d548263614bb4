"""The one path by which a fighter's status changes, and the guards on changing a fighter at all."""

from django.db.models import QuerySet

from campaign.journal import Draft, Journal, Refused
from campaign.models import Fighter, Line, Notice, Side, Warband
from campaign.queries.roster_rows import Rosters
from rulesets.core.effects import Kit
from rulesets.core.fighters import Status


def change_status(
    entry: Draft,
    rosters: Rosters,
    fighter: Fighter,
    status: Status,
    *,
    kit: Kit = Kit.KEPT,
    captor: Warband | None = None,
) -> None:
    holder = fighter.captor or fighter.warband
    for item in rosters.items(fighter):
        if kit is Kit.LOST:
            rosters.remove(entry, item, "lost")
        elif kit is Kit.STASHED:
            rosters.move(entry, item, holder)
    entry.set(fighter, status=status, captor=captor, since=entry.number, talks_over=False)
    Notice.objects.filter(link=fighter.get_absolute_url()).delete()  # Older news of them is stale.
    news = f"{fighter} {describe(status, captor)}"
    for warband in {fighter.warband, holder, captor or holder}:
        entry.journal.notify(warband.owner_id, news, fighter.get_absolute_url())


def describe(status: str, captor: Warband | None = None) -> str:
    words = {
        Status.ACTIVE: "is back",
        Status.CAPTURED: f"is held by {captor}",
        Status.DEAD: "is dead",
        Status.RETIRED: "has retired",
        Status.SOLD: "has been sold",
        Status.DISMISSED: "was dismissed",
        Status.AVENGER: "has become an avenger",
    }
    return words[Status(status)]


def require_no_open_step(fighter: Fighter) -> None:
    if fighter.steps.filter(done=False).exists():
        raise Refused(f"{fighter} is in the middle of a roll. Finish that step first.")


def casualties() -> QuerySet[Line]:
    """Those of every side that is bound to a battle, and has not finished its recovery."""
    return Line.objects.filter(
        casualty=True,
        side__state=Side.State.JOINED,
        side__finished=False,
        side__battle__called_off=False,
    )


def unresolved() -> QuerySet[Line]:
    return casualties().filter(resolved=False)


def require_free(fighter: Fighter) -> None:
    """No roll can be dodged by changing a casualty or a captive first."""
    if fighter.captor_id:
        raise Refused(f"{fighter} is held by {fighter.captor}, and is out of reach until freed.")
    if line := unresolved().filter(fighter=fighter).first():
        raise Refused(
            f"{fighter} is a casualty. Roll for them first.", line.side.get_absolute_url()
        )
    require_no_open_step(fighter)


def own_fighter(journal: Journal, fighter: Fighter) -> tuple[Fighter, Rosters]:
    """The fighter as they are now, in their roster, provided that the actor may act for them."""
    fighter = journal.fresh(fighter, "warband")
    journal.require_control(fighter.warband)
    rosters = Rosters(journal.game, [fighter.warband])
    return rosters.fighters[fighter.key], rosters
