"""What became of a fighter, as a player would tell it.

It is told from the rows as they are today, so a skill has the name that it was given afterwards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import accumulate, pairwise

from django.urls import reverse
from django.utils.text import capfirst, get_text_list

from campaign.models import Fighter, Roll, key_of
from campaign.queries.roster_rows import Gained, Rosters
from recovery.history.happenings import Happening
from recovery.models import Step
from rulesets.core import fighters as values
from rulesets.core.effects import Gain, apply
from rulesets.core.fighters import Condition, Status
from rulesets.core.ruleset import Ruleset

CAPTURED_BY = "Captured by"
TOO_LATE = "This came to light too late to change how they are today"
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
class Tale:
    weight: Weight
    fighter: Fighter
    headline: str
    details: list[str]
    rolls: list[Roll]
    steps: list[Step]

    def __str__(self) -> str:
        thrown = self.dice
        more = ["…"] * (len(thrown) > MOST_DICE_IN_TEXT)
        dice = ", ".join([*more, *(self._die(*each) for each in thrown[-MOST_DICE_IN_TEXT:])])
        return sentences([self.headline, *self.details, *[f"Rolled {dice}"] * bool(dice)])

    @property
    def dice(self) -> list[tuple[Roll, str]]:
        """Each with what it was for, unless its result or the one before says that."""
        rolls = [each for each in self.rolls if not each.discarded]
        before = ["", *(each.label for each in rolls)]
        return [
            (roll, "" if roll.table or roll.purpose == said else roll.purpose.rstrip("?"))
            for roll, said in zip(rolls, before, strict=False)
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
        known = roll.label.casefold() in f"{thrown} {self.headline}".casefold()
        about = ": ".join(filter(None, [purpose, "" if known else roll.label]))
        return f"{thrown} ({about})" if about else thrown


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
        kind = fighter.campaign.rules.type_by_id(promoted)
        yield Tale(Weight.ADVANCE, fighter, f"{fighter} becomes a {kind.name}", [], [], [step])
    advances = [one for one in each.gained if game.kind_of(one.condition).group == "advance"]
    if not advances:
        return
    for gained, states in zip(advances, pairwise(_one_by_one(step, advances)), strict=True):
        did = " and ".join(game.changes(*states)) or _learning(game, gained.condition)
        rolls = [roll for roll in each.rolls if since < roll.pk <= gained.cause_id]
        yield Tale(
            Weight.ADVANCE, fighter, f"{fighter} {did}", _lifted(game, [gained]), rolls, [step]
        )
        since = gained.cause_id


def _learning(game: Ruleset, condition: Condition) -> str:
    if condition.about:
        return f"learns {condition.about}"
    kind = game.kind_of(condition)
    return f"has a new {kind.label.lower()}" + ", still to be named" * bool(kind.asks)


def _harm(game: Ruleset, fighter: Fighter, own: list[Happening]) -> Tale:
    steps, rolls = [each.step for each in own], [roll for each in own for roll in each.rolls]
    gained = [one for each in own for one in each.gained]
    marks = _marks(game, [each.condition for each in gained])
    weight, did, told = _upshot(game, fighter, own, marks)
    told += game.telling.routine if did else ()
    notes = [note for step in steps for note in step.notes if not note.startswith(tuple(told))]
    notes = _with_losses_added_up(game, steps[0], gained, notes, at_all=weight is not Weight.DEATH)
    named = _plain_names(game, gained)
    notes = [note for note in notes if note not in named]
    if did:
        headline = f"{fighter} {did}"
    elif not all(step.done for step in steps):
        headline = f"{fighter} is still being rolled for"
    elif any(step.line for step in steps):
        escapes = (game.telling.escapes.get(e.result) for e in reversed(rolls) if not e.discarded)
        headline = f"{fighter} {next(filter(None, escapes), 'pulls through')}"
    else:
        headline = f"{fighter}: {notes.pop(0) if notes else steps[0]}"
    labels = {each.label for each in rolls if not gained}
    details = [
        *(f"Taken down by {each.culprit}" for each in own if each.culprit),
        *(capfirst(each) for each in _counted(game, marks) if each not in did),
        *(note for note in notes if note not in (*labels, TOO_LATE)),
        *[TOO_LATE] * (TOO_LATE in notes),
        *_lifted(game, gained),
    ]
    return Tale(weight, fighter, headline, details, rolls, steps)


def _states(game: Ruleset) -> Sequence[str]:
    return game.allies.states if game.allies else ()


def _latest_state(game: Ruleset, conditions: Sequence[Condition]) -> str:
    labels = (game.label(each).lower() for each in reversed(conditions))
    return next((each for each in labels if each in _states(game)), "")


def _marks(game: Ruleset, gained: list[Condition]) -> list[Condition]:
    """Injuries, and whatever else the game has words for and no later state has replaced."""
    return [
        each
        for n, each in enumerate(gained)
        if game.kind_of(each).group == "injury"
        or (game.kind_of(each).told and not _latest_state(game, gained[n:]))
    ]


def _plain_names(game: Ruleset, gained: list[Gained]) -> set[str]:
    """The notes that only name a mark or a state, which the tale tells in its own words."""
    kinds = ((each.condition, game.kind_of(each.condition)) for each in gained)
    marks = [(c, kind) for c, kind in kinds if kind.group == "injury" or kind.told]
    return {
        *(name for c, kind in marks for name in (kind.label, game.label(c))),
        *(
            capfirst(f"{word}{state}")
            for state in _states(game)
            for word in ("", "is now ", "still ")
        ),
    }


def _with_losses_added_up(
    game: Ruleset, step: Step, gained: list[Gained], notes: list[str], *, at_all: bool
) -> list[str]:
    """Two chest wounds cost 2 Toughness, which is said once.

    If the fighter has changed since the muster, the notes have other figures, and are kept.
    """
    states = _one_by_one(step, gained) if gained else []
    singly = {capfirst(each) for pair in pairwise(states) for each in game.changes(*pair)}
    if not singly or not singly <= set(notes):
        return notes
    added_up = map(capfirst, game.changes(states[0], states[-1])) if at_all else ()
    return [*added_up, *(note for note in notes if note not in singly)]


def _lifted(game: Ruleset, gained: list[Gained]) -> list[str]:
    names = ", ".join(game.spoken(each.condition) for each in gained if each.lifted)
    return [f"An organiser has since lifted {names}"] if names else []


def _upshot(
    game: Ruleset, fighter: Fighter, own: list[Happening], marks: list[Condition]
) -> tuple[Weight, str, list[str]]:
    """The worst of it, in words that follow their name, and the notes that those replace."""
    gained = [one.condition for each in own for one in each.gained]
    fate = next((each for each in reversed(own) if each.status), None)
    if fate and fate.status == Status.CAPTURED:
        back = ", and swapped back" * any(each.swapped_back for each in own)
        return Weight.LOSS, f"is {game.telling.captured} by {fate.captor}{back}", [CAPTURED_BY]
    if fate and fate.status != Status.ACTIVE:
        status = game.statuses[fate.status]
        weight = Weight.DEATH if fate.status == Status.DEAD else Weight.LOSS
        return weight, status.news, [status.absence, f"{fighter} {status.news}"]
    did, injuries = _counted(game, marks), sum(map(game.is_injury, marks))
    if len(did) > MOST_IN_A_HEADLINE and injuries > 1:
        return Weight.INJURY, f"comes away with {injuries} lasting injuries", []
    if did:
        return Weight.INJURY, str(get_text_list(did, "and")), []
    if now := _latest_state(game, gained):
        states, step = _states(game), own[0].step
        was = _latest_state(game, step.start.fighter.conditions) or states[0]
        if states.index(now) < states.index(was) and not step.line:
            return Weight.SCRAPE, f"improves, and is now {now}", []
        return Weight.SCRAPE if now == states[0] else Weight.INJURY, f"is {now}", []
    return Weight.SCRAPE, "", []


def _counted(game: Ruleset, marks: list[Condition]) -> list[str]:
    times = Counter(map(game.told, marks))
    return [what + {1: "", 2: " twice"}.get(n, f" {n} times") for what, n in times.items()]
