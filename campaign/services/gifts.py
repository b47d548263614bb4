"""Giving an item or a sum to another warband, which has to accept it."""

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.limits import require_sums
from campaign.models import Campaign, Gift, Item, Warband
from campaign.queries.roster_rows import item_value
from campaign.services.equipment import end_gift, removable_item, require_not_kept
from campaign.services.status import is_hired, require_free
from rulesets.core.fighters import Status

MOST_OPEN = 50


def propose_gift(
    *, actor: Actor, giver: Warband, to: Warband, item: Item | None = None, credits: int = 0
) -> Gift:
    with writing(actor) as journal:
        giver, to = journal.own(giver), journal.fresh(to)
        item = item and removable_item(journal, item)
        if item and not journal.game.may_pass_on(item_value(item)):
            raise Refused(
                f"In this game such an item never passes to another {journal.game.words.warband}."
            )
        if item:
            require_not_kept(journal, item)
        require_sums(credits)
        gift = Gift(campaign=journal.campaign, giver=giver, receiver=to, item=item, credits=credits)
        if to == giver or to.outside or not (item or credits):
            raise Refused("That cannot be given to them.")
        _require_still_there(journal, gift)
        open_ = Gift.objects.filter(giver=giver, ended=False)
        if item and open_.filter(item=item).exists():
            raise Refused(f"{item} is on offer already. Withdraw that first.")
        if open_.count() >= MOST_OPEN:
            raise Refused(f"{giver} can have at most {MOST_OPEN} gifts waiting.")
        with journal.entry("gift", f"{giver} offers {gift} to {to}", warband=giver) as entry:
            gift = entry.create(Gift, giver=giver, receiver=to, item=item, credits=credits)
    return gift


def accept_gift(*, actor: Actor, gift: Gift) -> None:
    with writing(actor) as journal:
        gift = _open_gift(journal, gift)
        giver, receiver = gift.giver, journal.own(gift.receiver)
        _require_still_there(journal, gift)
        text = f"{receiver} accepted {gift} from {giver}"
        with journal.entry("gift", text, warband=receiver) as entry:
            end_gift(entry, gift, entry.body.text, tell=giver)
            if giver.owner_id and giver.owner_id == receiver.owner_id:
                entry.body.flags.append("own_gift")
            entry.pay(giver, -gift.credits)
            entry.pay(receiver, gift.credits)
            if gift.item:
                entry.set(gift.item, warband=receiver, fighter=None, acquired=entry.number)


def call_off_gift(*, actor: Actor, gift: Gift) -> None:
    """End a proposed gift: the giver withdraws it, or the receiver declines it."""
    with writing(actor) as journal:
        gift = _open_gift(journal, gift)
        giver, receiver = gift.giver, gift.receiver
        own = receiver.is_run_by(journal.member) or not journal.may.speak_for(giver)
        by, other, did = (receiver, giver, "declined") if own else (giver, receiver, "withdrew")
        journal.may.speak_for(by).require()
        with journal.entry("gift", f"{by} {did} the gift of {gift}", warband=by) as entry:
            end_gift(entry, gift, entry.body.text, tell=other)


def _open_gift(journal: Journal, gift: Gift) -> Gift:
    gift = journal.fresh(gift, "giver", "receiver", "item__fighter", "campaign")
    if gift.ended:
        raise Refused("That gift is no longer on offer.")
    return gift


def _require_still_there(journal: Journal, gift: Gift) -> None:
    if reason := why_blocked(journal.campaign, gift):
        raise Refused(reason)
    if gift.item and gift.item.fighter:
        require_free(gift.item.fighter)


def why_blocked(campaign: Campaign, gift: Gift) -> str:
    """Say why the gift cannot change hands as things stand, or "" if it can."""
    giver, item = gift.giver, gift.item
    for warband in (giver, gift.receiver):
        if warband.disbanded:
            return f"{warband} has been disbanded."
    if giver.founding:
        return f"Finish creating {giver} first."
    if gift.credits > giver.credits:
        return f"{giver} has only {giver.credits} {campaign.game.words.money}."
    holder = item and item.fighter
    away = holder and (holder.status != Status.ACTIVE or is_hired(campaign.rules, holder))
    if item and (item.gone or item.void or item.warband_id != giver.pk or away):
        return f"{giver} no longer has {item} to give."
    return ""
