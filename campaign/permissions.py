"""May this member do this now? Pages ask before they offer it, and services before they act."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.errors import Refused
from campaign.models import Campaign, Member, Side, Warband
from rulesets.core.situation import Plan


@dataclass(frozen=True)
class Verdict:
    """True or false as a test, so `and` gives the first that is against."""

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

    # Who they are

    def administer(self) -> Verdict:
        return Verdict(self.member.organiser, "Only an organiser can do that.")

    def speak_for(self, warband: Warband) -> Verdict:
        allowed = self.member.organiser or warband.owner_id == self.member.pk
        return Verdict(allowed, f"Only the player of {warband}, or an organiser, can do that.")

    def see_talks(self, captor: Warband, owner: Warband) -> Verdict:
        allowed = bool(self.speak_for(captor) or self.speak_for(owner))
        return Verdict(allowed, "Talks are seen only by the two players and the organiser.")

    # What they may change, as things stand

    def play(self) -> Verdict:
        archived = "This campaign is archived. An organiser can reopen it."
        return Verdict(not self.campaign.archived, archived)

    def organise(self) -> Verdict:
        return self.play() and self.administer()

    def act_for(self, warband: Warband) -> Verdict:
        return self.play() and self.speak_for(warband) and _standing(warband)

    def report(self, sides: Sequence[Side]) -> Verdict:
        """Write the report of the battle that has these sides, or call it off."""
        playing = (side for side in sides if side.state != Side.State.DECLINED)
        in_it = any(self.speak_for(side.warband) for side in playing)
        return Verdict(
            in_it, "Only those who are in it, or an organiser, can do that."
        ) and self.go_on(sides)

    def take_part(self, side: Side) -> Verdict:
        """Join its battle or not, and let opponents roll for it."""
        return self.act_for(side.warband) and self.go_on([side])

    def roll_for(self, warband: Warband, sides: Sequence[Side]) -> Verdict:
        """`sides` are those of the battle, if the step belongs to one."""
        by_proxy = any(side.proxy and side.warband_id == warband.pk for side in sides)
        allowed = self.speak_for(warband) or (by_proxy and self.report(sides))
        theirs = Verdict(bool(allowed), f"That is for {warband} to answer.")
        return self.go_on(sides) and _standing(warband) and theirs

    def begin(self, plan: Plan) -> Verdict:
        return self.administer() if plan.organiser_only else Verdict(allowed=True, why_not="")

    def go_on(self, sides: Sequence[Side]) -> Verdict:
        called_off = any(side.battle.called_off for side in sides)
        return self.play() and Verdict(
            not called_off, f"That {self.campaign.game.words.battle} was called off."
        )


def _standing(warband: Warband) -> Verdict:
    return Verdict(not warband.disbanded, f"{warband} has been disbanded.")
