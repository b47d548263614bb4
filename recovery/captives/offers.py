"""Offers for captives. Credits, goods and captives in exchange go from the owner to the captor."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet

from accounts.mail import send_later
from campaign.errors import Refused, Repeated
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.journal.limits import require_short, require_sums
from campaign.models import Fighter, Warband
from campaign.queries.roster_rows import Rosters
from campaign.schema.entries import Part
from campaign.services.status import change_status
from recovery.captives.captivity import (
    captivity_rules,
    lapsed,
    load_captives,
    load_exchanged,
    require_no_swap_to_come,
)
from recovery.captives.goods import Tradeable, as_stored, give_goods, load_goods
from recovery.models import Deal, Offer, OfferedCaptive
from recovery.models.captives import names_of
from rulesets.core.fighters import Status
from rulesets.core.limits import LONGEST_NOTE


def thread(captor: Warband, owner: Warband) -> QuerySet[Offer]:
    offers = Offer.objects.filter(captor=captor, owner=owner).order_by("pk")
    return offers.select_related("captor", "owner", "by", "entry__void").prefetch_related(
        "captives__fighter__captor"
    )


def make_offer(
    *,
    actor: Actor,
    sender: Warband,
    captives: Sequence[Fighter],
    credits: int,
    exchanged: Sequence[Fighter] = (),
    goods: Sequence[Tradeable] = (),
    buyer: Warband | None = None,
    with_equipment: bool = True,
    message: str = "",
    final: bool = False,
    seen: int | None = None,
) -> Offer:
    """Make an offer or counter-offer.

    `exchanged` are the captor's fighters whom the owner holds and would give back.
    `buyer` is the warband that would pay, if that is not the captives' own.
    `seen` is the newest offer's id on the sender's screen.
    """
    with writing(actor) as journal:
        if actor.token and Offer.objects.filter(token=actor.token).exists():
            raise Repeated("That offer has been sent.")
        captor, owner, captives, rosters = load_captives(journal, captives, buyer)
        captivity, money = captivity_rules(journal.game), journal.game.words.money
        if sender not in (captor, owner) or owner.disbanded:
            raise Refused("There is nobody to bargain with.")
        named = [*captives, *load_exchanged(rosters, exchanged, captor, owner)]
        require_no_swap_to_come(journal.game, named)
        from_captor = sender == captor
        journal.may.act_for(captor if from_captor else owner).require()
        theirs = Offer.objects.filter(captor=captor, owner=owner, from_captor=not from_captor)
        if seen is not None and theirs.filter(pk__gt=seen).exists():
            raise Refused("A new offer has come in. Read it, then send yours again.")
        require_sums(credits)
        load_goods(journal.campaign, owner, given := as_stored(goods))
        require_short("message", message, LONGEST_NOTE)
        if not from_captor and credits > owner.credits:
            raise Refused(
                f"{owner} has only {owner.credits} {money}. Offer less, or first sell something "
                f"or add to its {money} on its page.",
                owner.get_absolute_url(),
            )

        between = {"captor__in": (captor, owner), "owner__in": (captor, owner)}
        earlier = Offer.objects.filter(
            state=Offer.State.OPEN, captives__fighter__in=named, **between
        )
        if captivity.binding_price:
            earlier = earlier.exclude(from_captor=True, owner=sender)
        earlier.update(state=Offer.State.REPLACED)
        offer = Offer.objects.create(
            captor=captor,
            owner=owner,
            from_captor=from_captor,
            by=journal.member,
            token=actor.token,
            credits=credits,
            goods=given,
            with_equipment=with_equipment or not captivity.loot,
            kit=_item_keys(rosters, named),
            final=final and from_captor and bool(captivity.first_refusal),
            message=message,
        )
        OfferedCaptive.objects.bulk_create(
            OfferedCaptive(offer=offer, fighter=captive, since=captive.since) for captive in named
        )
        _flag_acting_for(journal, offer.sender, "Made an offer")
        _mail_recipient(journal, offer, named)
    return offer


def accept_offer(*, actor: Actor, offer: Offer) -> None:
    """Accept an offer whole: pay and free the captives, or set the price aside for a mission."""
    with writing(actor) as journal:
        offer = _load_open_offer(journal, offer)
        journal.may.act_for(offer.recipient).require()
        ransomed, exchanged = offer.by_side(offer.fighters)
        captor, owner, captives, rosters = load_captives(journal, ransomed, offer.owner)
        exchanged = load_exchanged(rosters, exchanged, captor, owner)
        named = [*captives, *exchanged]
        require_no_swap_to_come(journal.game, named)
        if offer.with_equipment and _item_keys(rosters, named) != offer.kit:
            raise Refused("What the captives carry has changed since that offer. Make a new one.")
        captivity, goods = (
            captivity_rules(journal.game),
            load_goods(journal.campaign, owner, offer.goods),
        )
        price = f"{offer.credits} {journal.game.words.money}"
        with journal.entry("ransom", warband=offer.recipient, fighter=captives[0]) as entry:
            entry.pay(owner, -offer.credits)
            if captivity.mission:
                entry.body.text = (
                    f"{owner} set aside {price} to ransom {names_of(captives)} from {captor}"
                )
                entry.rely_on(*(keys := [captive.key for captive in captives]), part=Part.STATUS)
                entry.create(
                    Deal,
                    captor=captor,
                    owner=owner,
                    captives=keys,
                    credits=offer.credits,
                    with_equipment=offer.with_equipment,
                )
            else:
                gave = f"paid {captor} {price}"
                if goods:
                    gave = f"gave {captor} {offer.price(exchanged, journal.game.words.money)}"
                elif exchanged:
                    with_sum = f", with {price}," if offer.credits else ""
                    gave = f"gave {names_of(exchanged)} back to {captor}{with_sum} in exchange"
                entry.body.text = f"{owner} {gave} for {names_of(captives)}"
                entry.pay(captor, offer.credits)
                give_goods(entry, goods, captor)
                for captive in named:
                    _hand_back(entry, rosters, captive, captor if captive in exchanged else owner)
        others = Offer.objects.filter(state=Offer.State.OPEN, captives__fighter__in=named)
        others.update(state=Offer.State.REPLACED)
        Offer.objects.filter(pk=offer.pk).update(state=Offer.State.ACCEPTED, entry=entry.id)
        if captivity.mission:
            journal.notify(
                offer.sender.owner_id,
                f"{offer.recipient} accepted your offer for {names_of(captives)}",
                offer.get_absolute_url(),
            )


def _hand_back(entry: EntryDraft, rosters: Rosters, captive: Fighter, to: Warband) -> None:
    """Send a captive home, or else into the hands of the third warband that has bought them."""
    if captive.warband_id == to.pk:
        change_status(entry, rosters, captive, Status.ACTIVE)
    else:
        change_status(entry, rosters, captive, Status.CAPTURED, captor=to)


def decline_offer(*, actor: Actor, offer: Offer) -> None:
    with writing(actor) as journal:
        offer = _load_open_offer(journal, offer)
        journal.may.act_for(offer.recipient).require()
        Offer.objects.filter(pk=offer.pk).update(state=Offer.State.DECLINED)
        _flag_acting_for(journal, offer.recipient, "Declined an offer")
        ransomed, exchanged = map(names_of, offer.by_side(offer.fighters))
        to_exchange = f" to exchange {exchanged}" if exchanged else ""
        journal.notify(
            offer.sender.owner_id,
            f"{offer.recipient} declined your offer{to_exchange} for {ransomed}",
            offer.get_absolute_url(),
        )


def withdraw_offer(*, actor: Actor, offer: Offer) -> None:
    with writing(actor) as journal:
        offer = _load_open_offer(journal, offer)
        journal.may.act_for(offer.sender).require()
        Offer.objects.filter(pk=offer.pk).update(state=Offer.State.WITHDRAWN)
        _flag_acting_for(journal, offer.sender, "Withdrew an offer")


def _load_open_offer(journal: Journal, offer: Offer) -> Offer:
    offer = thread(journal.fresh(offer.captor), offer.owner).get(pk=offer.pk)
    if offer.state == Offer.State.REPLACED:
        raise Refused("That offer has been replaced. Here are the new terms.")
    if offer.state != Offer.State.OPEN:
        raise Refused(f"That offer has been {offer.state}. {offer.why_closed}".strip())
    if why := lapsed(journal.game, offer):
        raise Refused(f"That offer can no longer be met. {why}")
    return offer


def _item_keys(rosters: Rosters, captives: Sequence[Fighter]) -> list[int]:
    return sorted(item.key for captive in captives for item in rosters.items(captive))


def _flag_acting_for(journal: Journal, warband: Warband, did: str) -> None:
    """Record for all to see that an organiser spoke for a player. The terms stay private."""
    if not warband.is_run_by(journal.member):
        with journal.entry("talks", f"{did} for {warband}", warband=warband) as entry:
            entry.body.noted = True


def _mail_recipient(journal: Journal, offer: Offer, named: Sequence[Fighter]) -> None:
    member = offer.recipient.owner
    user = member.account if member and not member.removed and member != journal.member else None
    if user and user.mail_offers:
        subject = offer.terms(named, journal.game.words.money)
        link = f"{settings.SITE_URL}{offer.get_absolute_url()}"
        parts = [f"{subject}.", offer.message, f"Answer at {link}"]
        parts.append("You can turn these mails off on your account page.")
        send_later(to=user.email, subject=subject, body="\n\n".join(filter(None, parts)))
