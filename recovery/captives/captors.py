"""What a captor, an owner or an organiser can do about a captive without anyone's agreement."""

from collections.abc import Collection

from django.urls import reverse

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Fighter
from campaign.schema.entries import Part
from campaign.services.belongings import stash_item
from campaign.services.status import change_status
from recovery.captives.captivity import captivity_rules, load_captives, require_no_claim
from recovery.captives.rescue_chances import still_to_rescue
from recovery.models import Offer
from rulesets.core.fighters import Status


def release(*, actor: Actor, captive: Fighter) -> None:
    with writing(actor) as journal:
        captor, _, (captive,), rosters = load_captives(journal, [captive])
        journal.may.act_for(captor).require()
        text = f"{captor} released {captive}"
        with journal.entry("release", text, warband=captor, fighter=captive) as entry:
            change_status(entry, rosters, captive, Status.ACTIVE)


def loot(*, actor: Actor, captive: Fighter, items: Collection[int]) -> None:
    """Move a captive's items, given by key, to the captor's stash."""
    with writing(actor) as journal:
        captor, owner, (captive,), rosters = load_captives(journal, [captive])
        journal.may.act_for(captor).require()
        if not captivity_rules(journal.game).loot:
            raise Refused("In this game a captor cannot loot.")
        require_no_claim(captive)
        taken = [item for item in rosters.items(captive) if item.key in items]
        if not taken or len(taken) != len(items):
            raise Refused(f"Pick from what {captive} still carries.")
        text = f"{captor} took {', '.join(item.name for item in taken)} from {captive}"
        with journal.entry("loot", text, warband=captor, fighter=captive) as entry:
            entry.rely_on(captive.key, part=Part.STATUS)
            for item in taken:
                stash_item(entry, rosters, item.key, captor)
        journal.notify(owner.owner_id, text, journal.entries[-1].get_absolute_url())
        spoilt = Offer.objects.filter(
            captives__fighter=captive, state=Offer.State.OPEN, with_equipment=True
        )
        spoilt.update(state=Offer.State.CLOSED, why_closed=f"{captive} has been looted.")


def decline_rescue(*, actor: Actor, captive: Fighter) -> None:
    """Give up the chance to rescue a captive, which leaves the captor free to sell."""
    with writing(actor) as journal:
        captor, owner, (captive,), _ = load_captives(journal, [captive])
        journal.may.act_for(owner).require()
        if captive not in still_to_rescue(journal.game, owner, captor):
            raise Refused(f"A rescue of {captive} is no longer to be decided on.")
        text = f"{owner} will not try to rescue {captive} from {captor}"
        with journal.entry("talks", text, warband=owner, fighter=captive) as entry:
            entry.rely_on(captive.key, part=Part.STATUS)
            entry.set(captive, talks_over=True)
        journal.notify(captor.owner_id, text, reverse("captives", args=[captor.pk]))


def end_talks(*, actor: Actor, captive: Fighter, reason: str) -> None:
    """Rule, as an organiser, that the owner has had their chance to pay."""
    with writing(actor) as journal:
        journal.may.administer().require()
        if not captivity_rules(journal.game).waits_for_the_owner:
            raise Refused("In this game a captor need not wait for the talks to end.")
        captor, owner, (captive,), _ = load_captives(journal, [captive])
        text = f"Declared the talks over for {captive}, held by {captor}"
        with journal.entry("ruling", text, fighter=captive, reason=reason, ruling=True) as entry:
            entry.rely_on(captive.key, part=Part.STATUS)
            entry.set(captive, talks_over=True)
        offers = Offer.objects.filter(captives__fighter=captive, state=Offer.State.OPEN)
        offers.update(state=Offer.State.CLOSED, why_closed="An organiser declared the talks over.")
        for warband in (captor, owner):
            journal.notify(
                warband.owner_id,
                f"declared the talks over for {captive}",
                captive.get_absolute_url(),
                by=journal.member,
            )
