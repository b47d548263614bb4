"""Ending an agreed ransom: by the mission that settles it, or by calling it off."""

from collections.abc import Iterator, Mapping

from campaign.errors import Refused
from campaign.journal import Actor, EntryDraft, Journal, writing
from campaign.models import Fighter, Warband
from campaign.queries.roster_rows import Rosters
from campaign.schema.entries import Part
from campaign.services.status import change_status, require_no_open_step
from recovery.captives.captivity import deal_for
from recovery.models import Deal
from rulesets.core.effects import Kit
from rulesets.core.fighters import Facts, Status

CALL_OFF: Facts = {"call_off": True}
FATES = {"home": "came home", "held": "stayed captive", "died": "died"}


def outcome(*, credits_to: str, fates: Mapping[int, str]) -> Facts:
    """Build a deal's ending. `credits_to` is "captor" or "owner"; `fates` go by captive key."""
    return {"credits_to": credits_to, "fates": {str(key): fate for key, fate in fates.items()}}


def as_agreed(deal: Deal) -> Facts:
    return outcome(credits_to="captor", fates=dict.fromkeys(deal.captives, "home"))


def propose_ending(*, actor: Actor, deal: Deal, ending: Facts, decree: bool = False) -> None:
    """Propose how a deal ends. It ends once both sides agree, or an organiser decrees it."""
    with writing(actor) as journal:
        deal = journal.fresh(deal, "captor", "owner", "battle")
        if deal.ended:
            raise Refused("That ransom has been settled or called off.")
        if ending != CALL_OFF and not (deal.battle and deal.battle.over):
            raise Refused(f"Play the {journal.game.words.battle}, and say who won, first.")
        if ending != CALL_OFF and ending["fates"].keys() != set(map(str, deal.captives)):
            raise Refused("Say what became of each captive.")
        mine = [party for party in (deal.captor, deal.owner) if party.is_run_by(journal.member)]
        if decree or not mine:
            journal.may.administer().require()
            end_deal(journal, deal, ending, ruling=True)
        elif len(mine) == 2 or (deal.proposal == ending and deal.proposer_id != mine[0].pk):
            end_deal(journal, deal, ending)
        else:
            does = f"asks to have {deal}" if ending == CALL_OFF else f"reports on {deal}:"
            text = f"{mine[0]} {does} {describe_ending(deal, ending)}"
            with journal.entry("deal", text, warband=mine[0], battle=deal.battle) as entry:
                entry.set(deal, proposal=ending, proposer=mine[0])


def drop_proposal(*, actor: Actor, deal: Deal) -> None:
    """Withdraw or refuse a proposed ending. The deal stands."""
    with writing(actor) as journal:
        deal = journal.fresh(deal, "captor", "owner", "battle", "proposer")
        journal.may.see_talks(deal.captor, deal.owner).require()
        if deal.ended or not (deal.proposal and deal.proposer):
            raise Refused("Nothing waits for an answer.")
        calling_off = deal.proposal == CALL_OFF
        did = "Withdrew" if deal.proposer.is_run_by(journal.member) else "Refused"
        text = f"{did} this end to {deal}: {describe_ending(deal, deal.proposal)}"
        with journal.entry("deal", text, battle=deal.battle) as entry:
            entry.set(deal, proposal=None, proposer=None)
        what = "request to call off" if calling_off else "report on"
        news = f"{did.lower()} the {what} {deal}"
        for warband in (deal.captor, deal.owner):
            journal.notify(warband.owner_id, news, deal.get_absolute_url(), by=journal.member)


def take_out_of_deal(entry: EntryDraft, captive: Fighter) -> Iterator[str]:
    """Take a captive out of any deal after a correction, refund their share, and yield a note."""
    if deal := deal_for(captive):
        share = deal.credits // len(deal.captives)
        if rest := [key for key in deal.captives if key != captive.key]:
            entry.set(deal, captives=rest, credits=deal.credits - share, proposal=None)
        else:
            entry.set(deal, ended=True, proposal=CALL_OFF)
        entry.set(deal, proposer=None)
        entry.pay(captive.warband, share)
        yield f"{captive.warband} gets back the {share} {deal.campaign.game.words.money} set aside"


def describe_ending(deal: Deal, ending: Facts) -> str:
    price = f"the {deal.credits} {deal.campaign.game.words.money}"
    if ending == CALL_OFF:
        return f"called off, with {price} going back to {deal.owner}"
    fates = (f"{captive} {FATES[ending['fates'][str(captive.key)]]}" for captive in deal.fighters)
    return f"{', '.join(fates)}, and {price} went to {_payee(deal, ending)}"


def _payee(deal: Deal, ending: Facts) -> Warband:
    return deal.captor if ending.get("credits_to") == "captor" else deal.owner


def end_deal(journal: Journal, deal: Deal, ending: Facts, *, ruling: bool = False) -> None:
    rosters = Rosters(journal.campaign, [deal.captor, deal.owner])
    text = f"The ransom between {deal.captor} and {deal.owner}: {describe_ending(deal, ending)}"
    with journal.entry(
        "deal" if ending == CALL_OFF else "ransom", text, battle=deal.battle, ruling=ruling
    ) as entry:
        entry.set(deal, ended=True, proposal=ending, proposer=None)
        entry.pay(_payee(deal, ending), deal.credits)
        for captive in rosters.captives_of(deal.captor):
            if captive.key not in deal.captives:
                continue
            entry.rely_on(captive.key, part=Part.STATUS)
            fate = ending.get("fates", {}).get(str(captive.key), "held")
            if fate != "held":
                require_no_open_step(captive)
                kit = Kit.KEPT if fate == "home" and deal.with_equipment else Kit.STASHED
                status = Status.ACTIVE if fate == "home" else Status.DEAD
                change_status(entry, rosters, captive, status, kit=kit)
    for warband in (deal.captor, deal.owner):
        journal.notify(warband.owner_id, text, deal.get_absolute_url())
