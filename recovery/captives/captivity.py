"""What may be done with a captive now."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Fighter, Side, Warband
from campaign.queries.casualties import unresolved
from campaign.queries.roster_rows import Rosters
from campaign.services.status import describe, require_no_open_step
from recovery.captives.rescue_chances import Chance, with_chance
from recovery.models import Deal, Offer, OfferedCaptive
from rulesets.core.features import Captivity
from rulesets.core.fighters import ON_THE_BOOKS
from rulesets.core.ruleset import Ruleset

FINAL_PRICE_STANDS = timedelta(days=7)


def captivity_rules(game: Ruleset) -> Captivity:
    if game.captives is None:
        raise Refused("This game takes no captives.")
    return game.captives


def for_sale(game: Ruleset, captives: Sequence[Fighter]) -> frozenset[int]:
    """Return the keys of the captives with whom the captor may now take one of the game's ways."""
    if not (captives and game.captives and game.captives.ways):
        return frozenset()
    if game.captives.first_refusal:
        captives = _refused(game, captives)
    if game.captives.rescue:
        captives = with_chance(game, captives, Chance.DECLINED, Chance.FAILED)
    return frozenset(
        captive.key
        for captive in captives
        if not (captive.rescued_in_id or injuries_to_come(captive))
        if not (game.captives.mission and deal_for(captive))
    )


def open_to_any_buyer(game: Ruleset, captives: Sequence[Fighter]) -> list[Fighter]:
    """Return the captives whom their captor may trade to a third warband."""
    failed = with_chance(game, captives, Chance.FAILED)
    saleable = for_sale(game, failed)
    return [captive for captive in failed if captive.key in saleable]


def _refused(game: Ruleset, captives: Sequence[Fighter]) -> list[Fighter]:
    """Return the captives whose owners have had their chance to pay."""
    asked = OfferedCaptive.objects.filter(
        fighter__in=captives, offer__from_captor=True, offer__owner=F("fighter__warband")
    )
    latest = {
        (offered.fighter_id, offered.since): offered.offer
        for offered in asked.select_related("offer").order_by("pk")
    }
    return [
        captive
        for captive in captives
        if captive.talks_over or _passed_up(game, latest.get((captive.pk, captive.since)))
    ]


def injuries_to_come(captive: Fighter) -> Side | None:
    """Return the captor's or owner's side, if it has injuries to roll from a battle of the two."""
    both = (captive.captor_id, captive.warband_id)
    sides = Side.objects.filter(
        Q(report_confirmed=False)
        | Q(pk__in=unresolved().filter(fighter__status__in=ON_THE_BOOKS).values("side")),
        # An owner who was only named in a battle holds nothing up, or anyone could stall a sale.
        Q(state=Side.State.JOINED) | Q(state=Side.State.INVITED, warband=captive.captor_id),
        warband__in=both,
        finished=False,
        battle__over=True,
        battle__called_off=False,
    )
    playing = Side.objects.exclude(state=Side.State.DECLINED)
    for warband in both:
        sides = sides.filter(battle__in=playing.filter(warband=warband).values("battle"))
    return sides.select_related("warband", "battle").order_by("pk").first()


def require_no_swap_to_come(game: Ruleset, captives: Sequence[Fighter]) -> None:
    """Refuse to price a captive who was taken in a battle whose swaps are not yet known."""
    side = injuries_to_come(captives[0]) if captivity_rules(game).swap else None
    for captive in captives:
        if side and captive.lines.filter(side__battle=side.battle, casualty=True).exists():
            raise Refused(
                f"{captive} may yet be swapped. First {side} must roll its injuries.",
                side.battle.get_absolute_url(),
            )


def require_no_claim(captive: Fighter) -> None:
    if captive.rescued_in_id:
        link = reverse("rescue", args=[captive.rescued_in_id, captive.pk])
        raise Refused(
            f"{captive.warband} says that {captive} was rescued. Answer that first.", link
        )


def _passed_up(game: Ruleset, price: Offer | None) -> bool:
    """Return whether the owner declined the asking price, or let a final one run out."""
    if price is None or price.state != Offer.State.OPEN:
        return price is not None and price.state == Offer.State.DECLINED
    return (
        price.final
        and timezone.now() - price.made >= FINAL_PRICE_STANDS
        and not lapsed(game, price)
    )


def lapsed(game: Ruleset, offer: Offer) -> str:
    """Say why an open offer can no longer be met, or return "" if it can."""
    for warband in (offer.captor, offer.owner):
        if warband.disbanded:
            return f"{warband} has been disbanded."
    for named in offer.captives.all():
        if not named.still_held:
            return f"{named.fighter} {describe(game, named.fighter.status, named.fighter.captor)}."
    return ""


def deal_for(captive: Fighter) -> Deal | None:
    deals = Deal.objects.filter(captor=captive.captor_id, owner=captive.warband_id, ended=False)
    return next((deal for deal in deals if captive.key in deal.captives), None)


def load_captives(
    journal: Journal, fighters: Sequence[Fighter], buyer: Warband | None = None
) -> tuple[Warband, Warband, list[Fighter], Rosters]:
    """Return the captor, owner, captives and rosters afresh. Refuse if any captive is tied up.

    A `buyer` stands in for the owner, and may also have others' fighters whom it can be sold.
    """
    captivity_rules(journal.game)
    if not fighters:
        raise Refused("Pick at least one captive.")
    first = journal.fresh(fighters[0], "captor", "warband")
    if first.captor is None:
        raise Refused(f"{first} {describe(journal.game, first.status)}.")
    captor, owner = first.captor, journal.fresh(buyer) if buyer else first.warband
    rosters = Rosters(journal.campaign, [captor, owner])
    captives = [rosters.fighters.get(fighter.key, fighter) for fighter in dict.fromkeys(fighters)]
    traded = open_to_any_buyer(
        journal.game, [row for row in captives if row.warband_id != owner.pk]
    )
    for captive in captives:
        _require_at_hand(captive, captor, captive.warband if captive in traded else owner)
    return captor, owner, captives, rosters


def load_exchanged(
    rosters: Rosters, fighters: Sequence[Fighter], captor: Warband, owner: Warband
) -> list[Fighter]:
    """Return afresh the captor's own fighters, whom the owner would give back in an exchange."""
    if fighters and not captivity_rules(rosters.game).exchange:
        raise Refused("In this game captives cannot be exchanged.")
    captives = [rosters.fighters.get(fighter.key, fighter) for fighter in dict.fromkeys(fighters)]
    for captive in captives:
        _require_at_hand(captive, captor=owner, owner=captor)
    return captives


def _require_at_hand(captive: Fighter, captor: Warband, owner: Warband) -> None:
    if (captive.captor_id, captive.warband_id) != (captor.pk, owner.pk):
        raise Refused(f"{captive} is not one of {owner} held by {captor}.")
    require_no_open_step(captive)
    if deal := deal_for(captive):
        raise Refused(f"A ransom has been agreed for {captive}.", deal.get_absolute_url())
