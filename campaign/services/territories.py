"""Gaining, passing on and losing territories."""

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_short
from campaign.models import Campaign, Challenge, Territory, Warband
from campaign.queries.challenges import BEING_FOUGHT, WAITING
from rosters.limits import MOST_TERRITORIES
from rulesets.core import fighters as values
from rulesets.core.dice import Dice

MOST_INCOME = 10_000


def add_territory(*, actor: Actor, warband: Warband, name: str, income: str = "") -> Territory:
    with writing(actor) as journal:
        return gain_territory(journal, journal.own(warband), values.Territory(0, name, income))


def gain_territory(journal: Journal, warband: Warband, land: values.Territory) -> Territory:
    land = journal.campaign.rules.lands.identified(land)
    income = str(income_of(journal.campaign, land))
    require_short("name", land.name)
    require_room(warband)
    text = f"{warband} gained {land.name} ({income})"
    with journal.entry("territory", text, warband=warband) as entry:
        parts = {"name": land.name, "kept_id": land.kept_id, "labourers": land.labourers}
        return entry.create(Territory, warband=warband, income=income, **parts)


def income_of(campaign: Campaign, land: values.Territory) -> Dice:
    """A territory's income as dice. If it gives none, the campaign's table supplies it."""
    if not (territories := campaign.game.territories):
        raise Refused("This game has no territories.")
    known = territories.get(campaign.rules, campaign.rules.lands.identified(land).row_id)
    if not (income := land.income or (known.income if known else territories.unlisted_income)):
        raise Refused(f"Give the income of {land.name}, such as 30 or D6x10.")
    dice = Dice.parse(income)
    if dice.bounds[0] < 0 or dice.bounds[1] > MOST_INCOME:
        raise Refused(f"A territory pays from 0 to {MOST_INCOME:,}.")
    return dice


def require_room(warband: Warband) -> None:
    if warband.territories.filter(lost=False).count() >= MOST_TERRITORIES:
        raise Refused(f"{warband} can hold at most {MOST_TERRITORIES} territories.")


def staked_ids(campaign: Campaign) -> set[int]:
    """The ids of the territories that a challenge or its battle has at stake."""
    live = Challenge.objects.filter(WAITING | BEING_FOUGHT, campaign=campaign).exclude(stake=None)
    return set(live.values_list("stake", flat=True))


def free_territories(campaign: Campaign) -> list[Territory]:
    """The territories that could be staked or traded, held or not."""
    lands, staked = campaign.game.territories, staked_ids(campaign)
    rows = Territory.objects.filter(campaign=campaign).select_related("warband").order_by("pk")
    found = [row for row in rows if lands and not (lands.is_home(row) or row.pk in staked)]
    for row in found:
        row.campaign = campaign
    return found


def hand_over(entry: EntryDraft, territory: Territory, to: Warband | None) -> None:
    """Give a territory to a warband, or with None leave it unclaimed."""
    if to:
        require_room(to)
    entry.set(territory, warband=to or territory.warband_id, lost=to is None)


def give_up_territory(*, actor: Actor, territory: Territory, to: Warband | None) -> None:
    """Give a territory to another warband, or with None to nobody."""
    with writing(actor) as journal:
        territory = journal.fresh(territory, "warband")
        warband, to = territory.warband, to and journal.fresh(to)
        if warband:
            journal.may.act_for(warband).require()
        if territory.lost or not warband or (to and (to.disbanded or to.outside)):
            raise Refused(f"{territory} cannot change hands that way.")
        if warband.founding:
            raise Refused(f"Finish creating {warband} first.")
        if territory.pk in staked_ids(journal.campaign):
            raise Refused(f"{territory} is at stake in a challenge. Settle that first.")
        if to and journal.game.territories and journal.game.territories.is_home(territory):
            raise Refused(f"{territory} never passes to another {journal.game.words.warband}.")
        text = f"{warband} lost {territory}" + (f" to {to}" if to else "")
        with journal.entry("territory", text, warband=warband) as entry:
            hand_over(entry, territory, to)
        if to:
            journal.notify(to.owner_id, text, to.get_absolute_url())
