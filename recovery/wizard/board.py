"""The rows of one battle, or of one warband between battles, as loaded into memory."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, cast

from campaign.giving_way import give_way
from campaign.journal import EntryDraft
from campaign.models import (
    Battle,
    Campaign,
    Conquest,
    Fighter,
    Line,
    Muster,
    Roll,
    RulesVersion,
    Side,
    Warband,
    key_of,
)
from campaign.queries.roster_rows import Rosters
from recovery.models import MarkerTap, Step
from rulesets.core import fighters as values
from rulesets.core.house_rules import HouseRules
from rulesets.core.outcomes import Outcome
from rulesets.core.questions import Answer
from rulesets.core.ruleset import Ruleset

Result = TypeVar("Result")


@dataclass(frozen=True)
class Mustered:
    """A side's muster, as the rules' values."""

    warband: values.Warband
    fit: frozenset[int]
    rating: int
    led_by: int | None
    """The key of the leader. Opponents' rules see this leader and `rating`."""
    version: RulesVersion | None
    """The version of the house rules. None until the muster is due: today's apply till then."""


@dataclass(frozen=True)
class RecordedAnswer:
    answer: Answer
    by: int | None
    """The key of the warband that gave the answer."""
    roll: Roll | None
    step: Step
    replaced: tuple["RecordedAnswer", ...] = ()
    """Earlier answers to the same choice, which a correction had ruled out, oldest first."""


StepAnswers = dict[str, RecordedAnswer]
"""A step's answers, by the question and which time it was asked, such as `injury#2`."""


@dataclass
class Markers:
    """A battle's markers, as its taps have left them."""

    counts: dict[int, dict[str, int]] = field(default_factory=dict)
    tokens: set[str] = field(default_factory=set)
    taps: int = 0

    def of(self, fighter: int) -> dict[str, int]:
        """The counts of the markers on the fighter with this key, by name."""
        return self.counts.get(fighter, {})

    def add(self, tap: MarkerTap) -> None:
        self.counts.setdefault(tap.fighter, {})[tap.name] = tap.count
        self.tokens.update([tap.token] if tap.token else ())
        self.taps += 1


@dataclass
class BoardCache:
    """What has been worked out from a board's rows, so as not to do it twice."""

    musters: dict[int, Mustered] = field(default_factory=dict)
    staked: dict[int, tuple[values.Warband, values.Warband]] = field(default_factory=dict)
    """By a side's id, its mustered warband, and the same once the stake has changed hands."""
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    played: dict[int, tuple[values.Warband, list[Any], values.Warband]] = field(
        default_factory=dict
    )
    """By a side's id, its warband before some outcomes, those outcomes, and the warband after."""
    kept: dict[int, dict[object, StepAnswers]] = field(default_factory=dict)
    overtaken: dict[int, set[str]] = field(default_factory=dict)
    rolls: dict[int, list[Roll]] = field(default_factory=dict)
    """The rolls of some of the steps, by each step's key."""
    markers: Markers | None = None
    rout_rolls: dict[int | None, Roll] | None = None
    remembered: dict[Hashable, Any] = field(default_factory=dict)
    head: int = 0
    """The campaign's latest entry when `remembered` was worked out."""


@dataclass
class Board:
    """Rows as they were loaded. Whoever writes through them keeps them up to date."""

    campaign: Campaign
    sides: list[Side]
    """The battle's sides. Empty between battles."""
    rosters: Rosters
    lines: list[Line]
    steps: list[Step]
    """The board's own steps, and the other open steps of the warbands that it knows."""
    claims: list[Conquest] = field(default_factory=list)
    """The changes of territory that wait to be confirmed."""
    answers: dict[int, list[Answer]] = field(default_factory=dict)
    """The answers to the board's own open steps, by each step's key."""
    rewound: bool = False
    """True if any answer may have been voided and kept since the battle was opened."""
    cache: BoardCache = field(default_factory=BoardCache)
    cut_short: bool = False
    """True if the last tap stopped at the limit of what one request may write."""
    latest_battle: int = 0
    for_sale: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        self._taken_at = self.campaign.whole_stamp, self.campaign.head

    @property
    def follows_the_database(self) -> bool:
        """True if nothing has been written since the board was taken, or only routine play.

        Corrections, and changes to a claimed territory, are also written through other rows.
        """
        stamp, head = self._taken_at
        is_routine = stamp == self.campaign.whole_stamp and not (self.corrected or self.claims)
        return is_routine or (stamp, head) == (self.campaign.whole_stamp, self.campaign.head)

    @property
    def keys(self) -> set[int]:
        """The keys of the parts of the campaign that the board is made from."""
        battle = (key for side in self.sides for key in (side.key, key_of(side.battle_id)))
        return {*battle, *self.rosters.keys}

    def moved_to(self, campaign: Campaign) -> Self:
        """Go on with a later copy of the campaign, in which none of the board's rows differ."""
        cache = self.cache
        if cache.head != self.campaign.head:
            cache.remembered.clear()
        cache.head, cache.kept, cache.overtaken = campaign.head, {}, {}
        self.campaign = self.rosters.campaign = campaign
        self.cut_short, self._taken_at = False, (campaign.whole_stamp, campaign.head)
        return self

    def remember(self, name: Hashable, work: Callable[[], Result]) -> Result:
        """Return `work()`, done once until the next entry. It must not depend on who asks."""
        cache = self.cache
        if cache.head != self.campaign.head:
            cache.head, cache.remembered = self.campaign.head, {}
        if name not in cache.remembered:
            give_way()
            cache.remembered[name] = work()
        return cast(Result, cache.remembered[name])

    @property
    def game(self) -> Ruleset:
        return self.campaign.game

    @property
    def battle(self) -> Battle | None:
        return self.sides[0].battle if self.sides else None

    @property
    def corrected(self) -> bool:
        return bool(self.sides) and self.sides[0].battle.corrected

    @property
    def open_steps(self) -> list[Step]:
        """The open steps that can hold up this board's. A corrected battle sees only its own."""
        own = {side.pk for side in self.sides}
        return [
            step
            for step in self.steps
            if not (step.done or self.was_on_offer(step))
            and (step.side_id in own or not self.corrected)
        ]

    def was_on_offer(self, step: Step) -> bool:
        """True for a step that a side takes after it has finished, which holds up nobody."""
        feature = self.game.until_next_battle
        return bool(feature and step.rule in feature.rules)

    @property
    def playing(self) -> list[Side]:
        """The sides that have not declined the battle."""
        return [side for side in self.sides if side.state != Side.State.DECLINED]

    @property
    def with_rosters(self) -> list[Side]:
        """The playing sides, leaving out outside forces."""
        return [side for side in self.playing if not side.warband.outside]

    def rules(self, version: RulesVersion | None) -> HouseRules:
        return version.read(self.game) if version else self.campaign.rules

    def rating(self, warband: values.Warband) -> int:
        return self.game.rating(warband, self.rosters.rules)

    def version_of(self, row: Muster | Step) -> RulesVersion:
        """The row's rules version, with no query if that is the campaign's current one."""
        current = self.campaign.rules_version
        return current if current and current.pk == row.rules_version_id else row.rules_version

    def side(self, like: Side) -> Side:
        """The board's own copy of a side."""
        return next(side for side in self.sides if side.pk == like.pk)

    def side_of(self, warband: Warband) -> Side | None:
        return next((side for side in self.sides if side.warband_id == warband.pk), None)

    def lines_of(self, side: Side, fighter: Fighter | None = None) -> list[Line]:
        return [
            line
            for line in self.lines
            if line.side_id == side.pk and (fighter is None or line.fighter_id == fighter.pk)
        ]

    def line_of(self, step: Step) -> Line | None:
        return next((line for line in self.lines if line.key == step.line), None)

    def mark_done(self, entry: EntryDraft, step: Step) -> None:
        """Resolve the line of a step that has ended, and stop counting the step as reopened."""
        if line := self.line_of(step):
            entry.set(line, resolved=step.done)
        for side in self.sides:
            if step.done and side.pk == step.side_id and step.slot in side.reopened:
                others = {slot: was for slot, was in side.reopened.items() if slot != step.slot}
                entry.set(side, reopened=others)

    def fighter_in(self, step: Step) -> Fighter | None:
        return self.rosters.fighters.get(key_of(step.fighter_id or 0))

    def steps_of(self, warband: Warband) -> list[Step]:
        side = self.side_of(warband)
        own, side_id = warband.pk, side.pk if side else None
        return [step for step in self.steps if step.side_id == side_id and step.warband_id == own]

    def recovery_steps(self, side: Side) -> list[Step]:
        """The side's steps in the battle, leaving out the briefing's."""
        side_id = side.pk
        return [step for step in self.steps if step.side_id == side_id and not step.briefing]
