"""Disbanding a warband, which ends its battles, deals and captivities but keeps its history."""

from django.db.models import Q

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Side, Warband, id_of
from campaign.queries.agreement import unconfirmed
from campaign.queries.roster_rows import Rosters
from campaign.queries.round_pairs import unplayed
from campaign.services.status import change_status, require_no_open_step
from recovery.battles.taking_part import decline
from recovery.captives.deals import CALL_OFF, end_deal
from recovery.corrections.correcting import correction
from recovery.models import Deal
from recovery.wizard.joining import finish_earlier_battles
from recovery.wizard.mustering import board_to_write
from rulesets.core.fighters import Status


def disband(*, actor: Actor, warband: Warband) -> None:
    with writing(actor) as journal:
        warband = journal.own(warband)
        finish_earlier_battles(journal, warband)
        if step := warband.steps.filter(done=False).first():
            raise Refused(f"Finish this step first: {step}.")
        for side in unconfirmed(journal.campaign).filter(
            warband=warband, state=Side.State.DECLINED
        ):
            raise Refused(
                f"An organiser must first rule on whether {warband} played in {side.battle}.",
                side.battle.get_absolute_url(),
            )
        for side in warband.sides.filter(state=Side.State.INVITED):
            if side.result:
                raise Refused(
                    f"First join {side.battle}, or say that {warband} did not play in it.",
                    side.battle.get_absolute_url(),
                )
            board = board_to_write(journal, side.battle_id)
            with correction(journal, board, seen=None):
                decline(journal, board, board.side(side))
        for deal in Deal.objects.filter(Q(captor=warband) | Q(owner=warband), ended=False):
            end_deal(journal, deal, CALL_OFF)
        rosters = Rosters(journal.campaign, [warband])
        with journal.entry("disband", f"Disbanded {warband}", warband=warband) as entry:
            entry.set(warband, disbanded=True)
            for captive in rosters.captives_of(warband):
                require_no_open_step(captive)
                change_status(entry, rosters, captive, Status.ACTIVE)
                entry.body.text += f". {captive} goes free"
            for fighter in rosters.fighters_of(warband):
                # Nobody is left to pay, so their captors need wait no longer.
                entry.set(fighter, talks_over=fighter.captor_id is not None)
        _tell_of_lost_fixture(journal, warband)


def _tell_of_lost_fixture(journal: Journal, warband: Warband) -> None:
    """Notify the warband's opponent in the open round, and the organisers, who can find another."""
    if not (round_ := journal.campaign.round):
        return
    keys = {key for pair in unplayed(round_) if warband.key in pair for key in pair}
    ids = [id_of(warband.campaign_id, key) for key in keys]
    for opponent in Warband.objects.filter(pk__in=ids, disbanded=False):
        news = f"{warband} has been disbanded, so {opponent} has no opponent in {round_}"
        for member_id in (opponent.owner_id, None):
            journal.notify(member_id, news, round_.get_absolute_url())
