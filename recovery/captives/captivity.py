"""What may be done with a captive now."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Fighter, Warband
from campaign.queries.roster_rows import Rosters
from campaign.services.status import describe, require_no_open_step
from recovery.models import Deal, Offer, OfferedCaptive
from rulesets.core.features import Captivity
from rulesets.core.ruleset import Ruleset

FINAL_PRICE_STANDS = timedelta(days=7)


def terms_of(game: Ruleset) -> Captivity:
    if game.captives is None:
        raise Refused("This game takes no captives.")
    return game.captives


def for_sale(game: Ruleset, captives: Sequence[Fighter]) -> frozenset[int]:
    """The keys of those whose owners have had their chance to pay."""
    if not (captives and game.captives and game.captives.sale):
        return frozenset()
    asked = OfferedCaptive.objects.filter(fighter__in=captives, offer__from_captor=True)
    latest = {
        (each.fighter_id, each.since): each.offer
        for each in asked.select_related("offer").order_by("pk")
    }
    return frozenset(
        captive.key
        for captive in captives
        if captive.talks_over or _passed_up(game, latest.get((captive.pk, captive.since)))
    )


def _passed_up(game: Ruleset, price: Offer | None) -> bool:
    if price is None or price.state != Offer.State.OPEN:
        return price is not None and price.state == Offer.State.DECLINED
    return (
        price.final
        and timezone.now() - price.made >= FINAL_PRICE_STANDS
        and not lapsed(game, price)
    )


def lapsed(game: Ruleset, offer: Offer) -> str:
    """Why an open offer can no longer be met, if it cannot."""
    for warband in (offer.captor, offer.owner):
        if warband.disbanded:
            return f"{warband} has been disbanded."
    for each in offer.captives.all():
        if not each.still_held:
            return f"{each.fighter} {describe(game, each.fighter.status, each.fighter.captor)}."
    return ""


def deal_for(captive: Fighter) -> Deal | None:
    deals = Deal.objects.filter(captor=captive.captor_id, owner=captive.warband_id, ended=False)
    return next((deal for deal in deals if captive.key in deal.captives), None)


def held(
    journal: Journal, fighters: Sequence[Fighter]
) -> tuple[Warband, Warband, list[Fighter], Rosters]:
    """Captor, owner and these captives as they are now, provided that they can be dealt with."""
    terms_of(journal.game)
    if not fighters:
        raise Refused("Pick at least one captive.")
    first = journal.fresh(fighters[0], "captor", "warband")
    if first.captor is None:
        raise Refused(f"{first} {describe(journal.game, first.status)}.")
    captor, owner = first.captor, first.warband
    rosters = Rosters(journal.campaign, [captor, owner])
    captives = [rosters.fighters.get(fighter.key, fighter) for fighter in dict.fromkeys(fighters)]
    for captive in captives:
        if (captive.captor_id, captive.warband_id) != (captor.pk, owner.pk):
            raise Refused(f"{captive} is not one of {owner} held by {captor}.")
        require_no_open_step(captive)
        if deal := deal_for(captive):
            raise Refused(f"A ransom has been agreed for {captive}.", deal.get_absolute_url())
    return captor, owner, captives, rosters
