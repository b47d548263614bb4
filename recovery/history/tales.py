"""What became of a fighter, as a player would tell it.

It is told from the rows as they are today, so a skill has the name that it was given afterwards.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import accumulate, chain, pairwise

import msgspec
from django.urls import reverse
from django.utils.text import capfirst, get_text_list

from campaign.models import Fighter, Roll, key_of
from campaign.queries.roster_rows import Gained, Rosters
from recovery.history import wording
from recovery.history.happenings import Happening
from recovery.models import Step
from rulesets.core import fighters as values
from rulesets.core.effects import Gain, apply
from rulesets.core.fighters import Condition, Status
from rulesets.core.notes import Topic
from rulesets.core.outcomes import Outcome
from rulesets.core.parts import ConditionKind
from rulesets.core.ruleset import Ruleset
from rulesets.core.tables import slug

MOST_DICE_IN_TEXT = 8
MOST_IN_A_HEADLINE = 3


class Weight(IntEnum):
    """In the order in which they are told."""

    DEATH = auto()
    LOSS = auto()
    INJURY = auto()
    SCRAPE = auto()
    ADVANCE = auto()


@dataclass(frozen=True)
class Upshot:
    """The worst that befell a fighter, which is the headline of their tale."""

    weight: Weight
    did: str = ""
    """The words that follow the fighter's name."""
    status: str = ""
    marks: Sequence[Condition] = ()
    """The status and the conditions that those words tell."""


@dataclass(frozen=True)
class Tale:
    weight: Weight
    fighter: Fighter
    headline: str
    details: list[str]
    rolls: list[Roll]
    steps: list[Step]
    told: Collection[str] = ()
    """The ids of the results that the headline tells, which the dice need not name."""

    def __str__(self) -> str:
        thrown = self.dice
        more = ["…"] * (len(thrown) > MOST_DICE_IN_TEXT)
        dice = ", ".join([*more, *(self._die(*each) for each in thrown[-MOST_DICE_IN_TEXT:])])
        return sentences([self.headline, *self.details, *[f"Rolled {dice}"] * bool(dice)])

    @property
    def dice(self) -> list[tuple[Roll, str]]:
        """The rolls, each with its purpose unless its table or the result before says that."""
        rolls = [roll for roll in self.rolls if not roll.discarded]
        before = [(), *((roll.result, *roll.result.split("_")) for roll in rolls)]
        return [
            (roll, "" if roll.table or _asker(roll) in ids else roll.purpose.rstrip("?"))
            for roll, ids in zip(rolls, before, strict=False)
        ]

    @property
    def link(self) -> str:
        """To all its rolls."""
        if len({each.step for each in self.rolls}) < 2:
            rolled = (step for step in self.steps for roll in self.rolls if roll.step == step.key)
            return next(rolled, self.steps[0]).get_absolute_url()
        query = {"fighter": self.fighter.pk, "battle": self.rolls[0].battle_id}
        return reverse("rolls", args=[self.fighter.campaign_id], query=query)

    def _die(self, roll: Roll, purpose: str) -> str:
        thrown = (
            str(roll.value) if roll.span else str(get_text_list(list(map(str, roll.faces)), "and"))
        )
        known = roll.result in self.told or (purpose and roll.result == thrown)
        about = ": ".join(filter(None, [purpose, "" if known else roll.label]))
        return f"{thrown} ({about})" if about else thrown


def _asker(roll: Roll) -> str:
    """The id with which a roll's question begins: all or part of the calling result's id."""
    return roll.question.partition("#")[0].partition(":")[0]


def _results_behind(conditions: Sequence[Condition]) -> set[str]:
    """The ids of the results that give these conditions, with any side of the body or skill."""
    ids = ((*mark.result_id.split(":"), slug(mark.about_id)) for mark in conditions)
    return set(filter(None, chain(*ids)))


def sentences(parts: Sequence[str]) -> str:
    return " ".join(f"{each.removesuffix('.')}." for each in parts)


def tales_of(happened: Sequence[Happening], rosters: Rosters) -> list[Tale]:
    """One for each advance, and one for all the harm that a battle did to a fighter."""
    game, together = rosters.game, defaultdict(list)
    tales: list[Tale] = []
    for each in happened:
        fighter = rosters.fighters[key_of(each.step.fighter_id or 0)]
        tales += _advances(game, fighter, each)
        together[fighter, each.step.side_id or each.step.pk].append(each)
    for (fighter, _), own in together.items():
        if any(_harms(game, each) for each in own):
            care = [e for e in own if _harms(game, e) or (e.step.outcome or {}).get("tracks")]
            tales.append(_harm(game, fighter, care))
    return sorted(tales, key=lambda each: (each.weight, each.steps[0].pk))


def _harms(game: Ruleset, each: Happening) -> bool:
    marks = any(game.kind_of(one.condition).group != "advance" for one in each.gained)
    return bool(each.step.line or each.status or marks)


def _one_by_one(step: Step, gained: list[Gained]) -> list[values.Fighter]:
    """The fighter as the step found them, and after each of these."""
    gains = (Gain(each.condition) for each in gained)
    return list(
        accumulate(gains, lambda so_far, gain: apply(gain, so_far), initial=step.start.fighter)
    )


def _advances(game: Ruleset, fighter: Fighter, each: Happening) -> Iterator[Tale]:
    step, since = each.step, 0
    if promoted := (step.outcome or {}).get("type"):
        did = wording.promotion(fighter.campaign.rules, promoted)
        yield Tale(Weight.ADVANCE, fighter, f"{fighter} {did}", [], [], [step])
    advances = [one for one in each.gained if game.kind_of(one.condition).group == "advance"]
    if not advances:
        return
    for gained, states in zip(advances, pairwise(_one_by_one(step, advances)), strict=True):
        did = wording.advance(game, gained.condition, *states)
        rolls = [roll for roll in each.rolls if since < roll.pk <= gained.cause_id]
        lifted, told = _lifted(game, [gained]), _results_behind([gained.condition])
        yield Tale(Weight.ADVANCE, fighter, f"{fighter} {did}", lifted, rolls, [step], told)
        since = gained.cause_id


def _harm(game: Ruleset, fighter: Fighter, own: list[Happening]) -> Tale:
    steps, rolls = [part.step for part in own], [roll for part in own for roll in part.rolls]
    gained = [one for part in own for one in part.gained]
    marks = _marks(game, [one.condition for one in gained])
    upshot = _upshot(game, own, marks)
    remarks, told = _remarks(game, own, upshot), _results_behind(upshot.marks) | {upshot.status}
    if upshot.did:
        headline = f"{fighter} {upshot.did}"
    elif not all(step.done for step in steps):
        headline = f"{fighter} is still being rolled for"
    elif any(step.line for step in steps):
        escapes = game.telling.escapes
        results = (roll.result for roll in reversed(rolls) if not roll.discarded)
        escape = next((result for result in results if result in escapes), "")
        headline, told = f"{fighter} {escapes.get(escape, 'pulls through')}", {escape}
    else:
        headline = f"{fighter}: {remarks.pop(0) if remarks else steps[0]}"
    details = [
        *(f"Taken down by {part.culprit}" for part in own if part.culprit),
        *map(capfirst, [] if upshot.marks else _counted(game, marks)),
        *remarks,
        *_lifted(game, gained),
    ]
    return Tale(upshot.weight, fighter, headline, details, rolls, steps, told - {""})


def _remarks(game: Ruleset, own: list[Happening], upshot: Upshot) -> list[str]:
    """What the steps' notes add to the headline and the dice."""
    notes = [note for part in own for note in part.step.read_notes(game, part.rolls)]
    results = [roll.result for part in own for roll in part.rolls]
    left_out = {Topic.CONDITION, Topic.STAT, Topic.TOO_LATE, *[Topic.ROUTINE] * bool(upshot.did)}
    return [
        *([] if upshot.weight is Weight.DEATH else wording.stats_added_up(game, notes)),
        *(_left_over(game, own[-1].step) if upshot.did else ()),
        *(
            note.text
            for note in notes
            if note.topic not in left_out
            and not (note.topic is Topic.STATUS and note.about == upshot.status)
            and not note.names(*results)
        ),
        *[note.text for note in notes if note.topic is Topic.TOO_LATE][:1],
    ]


def _left_over(game: Ruleset, step: Step) -> list[str]:
    """What the step left its fighter to recover from, such as damage."""
    if not game.telling.left:
        return []
    after = msgspec.convert(step.outcome, Outcome).applied(game, step.start.fighter)
    tracks = {} if after.gone else after.tracks
    return [say.format(tracks[name]) for name, say in game.telling.left.items() if tracks.get(name)]


def _latest_state(game: Ruleset, conditions: Sequence[Condition]) -> ConditionKind | None:
    return next((kind for kind in map(game.kind_of, reversed(conditions)) if kind.health), None)


def _marks(game: Ruleset, gained: list[Condition]) -> list[Condition]:
    """Injuries, and whatever else the game has words for and no later state has replaced."""
    return [
        condition
        for n, condition in enumerate(gained)
        if game.kind_of(condition).group == "injury"
        or (game.kind_of(condition).told and not _latest_state(game, gained[n:]))
    ]


def _lifted(game: Ruleset, gained: list[Gained]) -> list[str]:
    names = ", ".join(game.spoken(each.condition) for each in gained if each.lifted)
    return [f"An organiser has since lifted {names}"] if names else []


def _upshot(game: Ruleset, own: list[Happening], marks: list[Condition]) -> Upshot:
    fate = next((part for part in reversed(own) if part.status), None)
    if fate and fate.status == Status.CAPTURED:
        back = ", and swapped back" * any(part.swapped_back for part in own)
        return Upshot(
            Weight.LOSS, f"is {game.telling.captured} by {fate.captor}{back}", fate.status
        )
    if fate and fate.status != Status.ACTIVE:
        weight = Weight.DEATH if fate.status == Status.DEAD else Weight.LOSS
        return Upshot(weight, game.statuses[fate.status].news, fate.status)
    did, injuries = _counted(game, marks), sum(map(game.is_injury, marks))
    if len(did) > MOST_IN_A_HEADLINE and injuries > 1:
        return Upshot(Weight.INJURY, f"comes away with {injuries} lasting injuries")
    if did:
        return Upshot(Weight.INJURY, str(get_text_list(did, "and")), marks=marks)
    if now := _latest_state(game, [one.condition for part in own for one in part.gained]):
        states, step = [kind for kind in game.conditions.values() if kind.health], own[0].step
        was = _latest_state(game, step.start.fighter.conditions) or states[0]
        if states.index(now) < states.index(was) and not step.line:
            return Upshot(Weight.SCRAPE, f"improves, and is now {now.label.lower()}")
        return Upshot(
            Weight.SCRAPE if now == states[0] else Weight.INJURY, f"is {now.label.lower()}"
        )
    return Upshot(Weight.SCRAPE)


def _counted(game: Ruleset, marks: list[Condition]) -> list[str]:
    times = Counter(map(game.told, marks))
    return [what + {1: "", 2: " twice"}.get(n, f" {n} times") for what, n in times.items()]
