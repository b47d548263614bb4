"""The end of a warband: it leaves the lists and its entanglements, and keeps its history."""

from django.db.models import Q

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Side, Warband
from campaign.queries.roster_rows import Rosters
from campaign.services.status import change_status, require_no_open_step
from recovery.battles.taking_part import decline
from recovery.captives.deals import CALL_OFF, end_deal
from recovery.corrections.correcting import correction
from recovery.models import Deal
from recovery.wizard.joining import wind_up
from recovery.wizard.mustering import board_to_write
from rulesets.core.fighters import Status


def disband(*, actor: Actor, warband: Warband) -> None:
    with writing(actor) as journal:
        warband = journal.own(warband)
        wind_up(journal, warband)
        if step := warband.steps.filter(done=False).first():
            raise Refused(f"Finish this step first: {step}.")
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
