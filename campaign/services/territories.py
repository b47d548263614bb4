"""Gaining, passing on and losing territories."""

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Territory, Warband
from rulesets.core.dice import Dice

MOST_TERRITORIES = 100
RICHEST = 10_000


def add_territory(*, actor: Actor, warband: Warband, name: str, income: str = "") -> Territory:
    """The income can be left out for one that the ruleset knows."""
    with writing(actor) as journal:
        warband = journal.own(warband)
        if not (territories := journal.game.territories):
            raise Refused("This game has no territories.")
        known = territories.find(journal.campaign.rules, name)
        if not (income := income or (known.income if known else "")):
            raise Refused(f"Give the income of {name}, such as 30 or D6x10.")
        dice = Dice.parse(income)
        if min(dice.chances) < 0 or max(dice.chances) > RICHEST:
            raise Refused(f"A territory pays from 0 to {RICHEST:,}.")
        require_room(warband)
        with journal.entry(
            "territory", f"{warband} gained {name} ({dice})", warband=warband
        ) as entry:
            return entry.create(Territory, warband=warband, name=name, income=str(dice))


def require_room(warband: Warband) -> None:
    if warband.territories.filter(lost=False).count() >= MOST_TERRITORIES:
        raise Refused(f"{warband} can hold at most {MOST_TERRITORIES} territories.")


def give_up_territory(*, actor: Actor, territory: Territory, to: Warband | None) -> None:
    """To another warband, or with None to nobody."""
    with writing(actor) as journal:
        territory = journal.fresh(territory, "warband")
        warband, to = territory.warband, to and journal.fresh(to)
        journal.may.act_for(warband).require()
        if territory.lost or (to and (to.disbanded or to.outside)):
            raise Refused(f"{territory} cannot change hands that way.")
        if warband.founding:
            raise Refused(f"Finish founding {warband} first.")
        if to:
            require_room(to)
        text = f"{warband} lost {territory}" + (f" to {to}" if to else "")
        with journal.entry("territory", text, warband=warband) as entry:
            entry.set(territory, warband=to or warband, lost=to is None)
        if to:
            journal.notify(to.owner_id, text, to.get_absolute_url())
