"""A round's fixtures while the organiser is changing them. Nothing here is saved."""

from collections.abc import Collection
from typing import NamedTuple

from campaign.errors import Refused
from campaign.models import Campaign, Round
from league.fixtures import schedule_of
from league.pairing import Pairs, meeting, rearranged
from league.proposals import meetings, propose
from league.standings import Standing, standings

TICKS = {"pair": (2, "two to play each other"), "bye": (1, "one to have the bye")}


class ProposedFixture(NamedTuple):
    standings: list[Standing]
    times_met: int


class Draft:
    def __init__(self, campaign: Campaign, pairs: Pairs, round_: Round | None) -> None:
        self.campaign, self.round = campaign, round_
        fixtures = schedule_of(round_).fixtures if round_ else []
        self.played = [fixture for fixture in fixtures if fixture.played]
        settled = {key for fixture in self.played for key in fixture.keys}
        table = {standing.warband.key: standing for standing in standings(campaign)}
        self._free = {key: table[key] for key in table if key not in settled}
        self._open = [pair for pair in pairs if self._free.keys() >= set(pair)]

    @property
    def pairs(self) -> Pairs:
        return [*(fixture.keys for fixture in self.played), *self._open]

    @property
    def proposed(self) -> list[ProposedFixture]:
        met = meetings(self.campaign)
        return [
            ProposedFixture([self._free[key] for key in pair], met[meeting(pair)])
            for pair in self._open
        ]

    @property
    def left_out(self) -> list[Standing]:
        playing = {key for pair in self._open for key in pair}
        return [standing for key, standing in self._free.items() if key not in playing]

    def change(self, how: str, ticked: Collection[str]) -> None:
        keys = [key for key in self._free if str(key) in ticked]
        if how == "propose":
            playing = {key for pair in self._open for key in pair}.union(keys)
            self._open = propose(self.campaign, playing, instead_of=self.round)
        elif how == "leave_out":
            if not keys:
                raise Refused("First tick whoever cannot play.")
            self._open = rearranged(self._open, keys, together=False)
        elif how in TICKS:
            if len(keys) != TICKS[how][0]:
                raise Refused(f"First tick {TICKS[how][1]}.")
            self._open = rearranged(self._open, keys, together=True)
