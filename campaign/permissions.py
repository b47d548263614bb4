"""A member's rights. Pages ask before they show a button, and services before they act."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.errors import Refused
from campaign.models import Campaign, Member, Side, Warband
from rulesets.core.situation import Plan


@dataclass(frozen=True)
class Verdict:
    """A yes or no with its reason. It works as a bool, so `and` gives the first refusal."""

    allowed: bool
    why_not: str

    def __bool__(self) -> bool:
        return self.allowed

    def require(self) -> None:
        if not self.allowed:
            raise Refused(self.why_not)


@dataclass(frozen=True)
class Rights:
    member: Member
    campaign: Campaign

    # Rights that depend only on who the member is

    def administer(self) -> Verdict:
        return Verdict(self.member.organiser, "Only an organiser can do that.")

    def speak_for(self, warband: Warband) -> Verdict:
        allowed = self.member.organiser or warband.owner_id == self.member.pk
        return Verdict(allowed, f"Only the player of {warband}, or an organiser, can do that.")

    def see_talks(self, captor: Warband, owner: Warband) -> Verdict:
        allowed = bool(self.speak_for(captor) or self.speak_for(owner))
        return Verdict(allowed, "Talks are seen only by the two players and the organiser.")

    # Rights that also depend on the state of the campaign

    def play(self) -> Verdict:
        archived = "This campaign is archived. An organiser can reopen it."
        return Verdict(not self.campaign.archived, archived)

    def organise(self) -> Verdict:
        return self.play() and self.administer()

    def act_for(self, warband: Warband) -> Verdict:
        return self.play() and self.speak_for(warband) and _not_disbanded(warband)

    def report(self, sides: Sequence[Side]) -> Verdict:
        """Allow writing the report of the battle that has these sides, or calling it off."""
        playing = (side for side in sides if side.state != Side.State.DECLINED)
        in_it = any(self.speak_for(side.warband) for side in playing)
        why_not = "Only those who are in it, or an organiser, can do that."
        return Verdict(in_it, why_not) and self.go_on(sides)

    def take_part(self, side: Side) -> Verdict:
        """Allow joining or declining a side's battle, and letting opponents roll for it."""
        return self.act_for(side.warband) and self.go_on([side])

    def roll_for(self, warband: Warband, sides: Sequence[Side]) -> Verdict:
        """Allow answering a warband's step. `sides` are those of its battle, if it has one."""
        by_proxy = any(side.proxy and side.warband_id == warband.pk for side in sides)
        allowed = self.speak_for(warband) or (by_proxy and self.report(sides))
        theirs = Verdict(bool(allowed), f"That is for {warband} to answer.")
        return self.go_on(sides) and _not_disbanded(warband) and theirs

    def begin(self, plan: Plan) -> Verdict:
        return self.administer() if plan.organiser_only else Verdict(allowed=True, why_not="")

    def go_on(self, sides: Sequence[Side]) -> Verdict:
        """Allow play in the battle that has these sides, unless it was called off."""
        called_off = any(side.battle.called_off for side in sides)
        return self.play() and Verdict(
            not called_off, f"That {self.campaign.game.words.battle} was called off."
        )


def _not_disbanded(warband: Warband) -> Verdict:
    return Verdict(not warband.disbanded, f"{warband} has been disbanded.")
