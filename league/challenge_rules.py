"""Who may challenge whom at present, and for what."""

from functools import cached_property

from campaign.errors import Refused
from campaign.models import Campaign, Challenge, Round, Territory, Warband, id_of
from campaign.services.territories import free_territories
from league.phases import season_of
from rulesets.core.season import Phase, Stakes


class ChallengeRules:
    """A campaign's rules for challenges, as things stand. Without a season there are few."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.season = season_of(campaign)

    @cached_property
    def phase(self) -> Phase | None:
        """The open round's phase or, between rounds, the next one's."""
        if not self.season:
            return None
        running = self.campaign.round
        number = running.number if running else self._rounds_played + 1
        return self.season.phase(self.campaign.rules, number)

    @cached_property
    def _rounds_played(self) -> int:
        return Round.objects.filter(campaign=self.campaign).count()

    @cached_property
    def _free(self) -> list[Territory]:
        return free_territories(self.campaign)

    @cached_property
    def _this_round(self) -> list[Challenge]:
        """The open round's challenges that count as a turn."""
        made = Challenge.objects.filter(campaign=self.campaign, round=self.campaign.round_id)
        counted = made.filter(rescue=False).exclude(state=Challenge.State.WITHDRAWN)
        return list(counted.select_related("challenger", "rival", "battle"))

    def stakes(self, challenger: Warband, rival: Warband) -> list[Territory]:
        if not self.phase:
            return [land for land in self._free if land.holder in (None, challenger, rival)]
        unclaimed = self._unclaimed if self.phase.stakes is Stakes.UNCLAIMED else []
        return unclaimed or [land for land in self._free if land.holder == rival]

    @property
    def _unclaimed(self) -> list[Territory]:
        return [land for land in self._free if not land.holder]

    def other_stakes(self, challenge: Challenge) -> list[Territory]:
        """The territories that the rival may name in place of the challenger's choice."""
        if not (self.season and challenge.stake and not challenge.stake.holder):
            return []
        held = challenge.rival.territories.filter(lost=False)
        return self._unclaimed if any(land.has_id(self.season.picks_stake) for land in held) else []

    def why_not(self, challenger: Warband) -> str:
        """Why a warband cannot challenge anyone now, or ""."""
        if not self.campaign.game.has_challenges(self.campaign.rules):
            return "This campaign has no challenges."
        if not self.phase:
            return ""
        if not self.campaign.round and self._rounds_played:
            return "Nobody challenges between rounds. An organiser starts the next one."
        if not self.phase.stakes:
            return f"Nobody challenges in {self.phase.name}."
        own = [made for made in self._this_round if challenger in made.parties]
        unplayed = any(made.waits or (made.fought_in and not made.fought_in.over) for made in own)
        if unplayed and any(made.challenger == challenger for made in own):
            battles = f"{self.campaign.game.words.battle}s"
            return f"{challenger} can challenge again once its {battles} have been played."
        return ""

    def require_allowed(self, challenger: Warband, rival: Warband, stake: Territory | None) -> None:
        if why_not := self.why_not(challenger):
            raise Refused(why_not)
        stakes = self.stakes(challenger, rival)
        if stake and stake not in stakes:
            raise Refused(f"{stake} cannot be staked now. Pick again.")
        if self.phase and stakes and not stake:
            raise Refused("Name the territory at stake.")

    def would_forfeit(self, challenger: Warband, rival: Warband) -> bool:
        """True in a season, if neither has made or had such a challenge yet in this round."""
        earlier = (
            made.challenger == challenger or made.rival == rival for made in self._this_round
        )
        return bool(self.phase) and not any(earlier)

    @cached_property
    def order(self) -> list[tuple[Warband, bool]]:
        """The warbands in their turn to challenge, each with whether it has done so."""
        keys = self.campaign.round.order if self.campaign.round else []
        ids = [id_of(self.campaign.pk, key) for key in keys]
        rows = Warband.objects.filter(disbanded=False).in_bulk(ids)
        done = {made.challenger_id for made in self._this_round}
        return [(rows[pk], pk in done) for pk in ids if pk in rows]

    def out_of_turn(self, challenger: Warband) -> str:
        """A sentence on whose turn it is, if that is not the challenger's."""
        first = next((warband for warband, done in self.order if not done), challenger)
        return "" if first == challenger else f"{first} has the turn to challenge."
