"""Giving a warband to another player, and a returning player their old seat."""

from django.urls import reverse

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Member, Notice, Warband
from campaign.queries.old_seats import empty_seats, present
from campaign.services.members import seat


def hand_over(
    *, actor: Actor, warband: Warband, member: Member | None, with_seat: bool = False
) -> None:
    """Give a warband to a member. `with_seat` also gives them its owner's imported seat."""
    with writing(actor) as journal:
        journal.may.administer().require()
        warband, member = journal.own(warband), member and journal.fresh(member)
        if warband.outside or (member and member.removed):
            raise Refused("That cannot be handed over to them.")
        if with_seat and member and warband.owner:
            _merge_seats(journal, warband.owner, member)
            return
        _set_owner(journal, warband, member)
        journal.notify(
            warband.owner_id, f"handed you {warband}", warband.get_absolute_url(), by=journal.member
        )


def give_old_seat(*, actor: Actor, old: Member, member: Member) -> None:
    """Merge a member's new seat into an old one, with its warbands, rolls and rights."""
    with writing(actor) as journal:
        journal.may.administer().require()
        _merge_seats(journal, journal.fresh(old), journal.fresh(member))


def _set_owner(journal: Journal, warband: Warband, member: Member | None) -> None:
    text = f"Handed {warband} to" if member else f"Took {warband} into the organisers' keeping"
    with journal.entry("hand_over", text, warband=warband, member=member) as entry:
        entry.set(warband, owner=member)


def _merge_seats(journal: Journal, old: Member, member: Member) -> None:
    campaign, account = journal.campaign, member.account
    if old not in empty_seats(campaign.pk):
        raise Refused(f"The seat of {old} is not waiting for anyone.")
    if member not in present(campaign.pk):
        raise Refused(f"{member} has left, or has been given another seat. Look again.")
    # Warbands move in entries of their own, since a rewind never undoes a change of membership.
    for warband in member.warbands.order_by("pk"):
        _set_owner(journal, warband, old)
    with journal.entry("member", "Gave their old seat back to", member=old) as entry:
        entry.set(old, removed=False, organiser=old.organiser or member.organiser)
        for earlier in Member.objects.filter(campaign=campaign, moved_to=member):
            entry.set(earlier, moved_to=old)
        entry.set(member, removed=True, organiser=False, moved_to=old)
    seat(member, None)
    seat(old, account)
    member.notices.update(member=old)
    Notice.objects.filter(by=member, link=reverse("bring_players", args=[campaign.pk])).delete()
    if member != journal.member:
        link = campaign.get_absolute_url()
        journal.notify(old.pk, "gave you your old seat back", link, by=journal.member)
