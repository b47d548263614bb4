"""What became of a fighter, as a player would tell it.

It is told from the rows as they are today, so a skill has the name that it was given afterwards.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from django.utils.text import get_text_list

from campaign.models import Fighter, Roll, id_of, key_of
from campaign.queries.fates import Fate
from campaign.queries.roster_rows import Gained, Rosters
from recovery.models import Answer, Step
from rulesets.core.fighters import Condition, Status
from rulesets.core.ruleset import Ruleset

CAPTURED_BY = "Captured by"
MOST_DICE_IN_TEXT = 8


class Weight(IntEnum):
    """In the order in which they are told."""

    DEATH = auto()
    LOSS = auto()
    INJURY = auto()
    SCRAPE = auto()
    ADVANCE = auto()


@dataclass
class Happening:
    """A step, with what it left behind."""

    step: Step
    rolls: list[Roll] = field(default_factory=list)
    gained: list[Gained] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    swapped_back: bool = False


@dataclass(frozen=True)
class Tale:
    weight: Weight
    fighter: Fighter
    headline: str
    details: list[str]
    rolls: list[Roll]
    steps: list[Step]

    def __str__(self) -> str:
        more = ["…"] * (len(self.dice) > MOST_DICE_IN_TEXT)
        dice = ", ".join([*more, *map(self._die, self.dice[-MOST_DICE_IN_TEXT:])])
        return sentences([self.headline, *self.details, *[f"Rolled {dice}"] * bool(dice)])

    @property
    def dice(self) -> list[Roll]:
        return [each for each in self.rolls if not each.discarded]

    @property
    def link(self) -> str:
        return self.steps[0].get_absolute_url()

    def _die(self, roll: Roll) -> str:
        said = roll.label.casefold()
        known = (
            said.startswith(f"{roll.value} ") or said in f"{roll.value} {self.headline}".casefold()
        )
        about = [*[roll.purpose.rstrip("?")] * (not roll.table), *[roll.label] * (not known)]
        return f"{roll.value} ({': '.join(about)})" if about else str(roll.value)


def sentences(parts: Sequence[str]) -> str:
    return " ".join(f"{each.removesuffix('.')}." for each in parts)


def happenings(steps: Sequence[Step], rosters: Rosters, fates: Sequence[Fate]) -> list[Happening]:
    """Of those steps that are a fighter's in these rosters."""
    found = {s.pk: Happening(s) for s in steps if key_of(s.fighter_id) in rosters.fighters}
    answers = Answer.objects.filter(step__in=found)
    by_entry = {each.step.opened_id: each for each in found.values()}
    by_entry |= {entry: found[step] for entry, step in answers.values_list("entry", "step")}
    for roll in Roll.objects.filter(pk__in=answers.values("entry")).defer("odds").order_by("pk"):
        if roll.pk in by_entry:
            by_entry[roll.pk].rolls.append(roll)
    for gained in (each for history in rosters.history.values() for each in history):
        if gained.cause_id in by_entry:
            by_entry[gained.cause_id].gained.append(gained)
    swaps = {(each.fighter, each.entry.battle_id) for each in fates if each.entry.action == "swap"}
    for fate in fates:
        moved = (id_of(fate.entry.campaign_id, each.key) for each in fate.entry.data.changes)
        for each in filter(None, map(found.get, moved)):
            each.fates.append(fate)
            each.swapped_back = (fate.fighter, fate.entry.battle_id) in swaps
    return list(found.values())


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
    return bool(each.step.line or each.fates or marks)


def _advances(game: Ruleset, fighter: Fighter, each: Happening) -> Iterator[Tale]:
    step = each.step
    if promoted := (step.outcome or {}).get("type"):
        yield Tale(Weight.ADVANCE, fighter, f"{fighter} becomes a {promoted}", [], [], [step])
    advances = [one for one in each.gained if game.kind_of(one.condition).group == "advance"]
    if not advances:
        return
    before, since = step.start.fighter, 0
    for gained in advances:
        after = replace(before, conditions=(*before.conditions, gained.condition))
        did = " and ".join(game.changes(before, after)) or _learning(game, gained.condition)
        rolls = [roll for roll in each.rolls if since < roll.pk <= gained.cause_id]
        yield Tale(
            Weight.ADVANCE, fighter, f"{fighter} {did}", _lifted(game, [gained]), rolls, [step]
        )
        before, since = after, gained.cause_id


def _learning(game: Ruleset, condition: Condition) -> str:
    if condition.about:
        return f"learns {condition.about}"
    kind = game.kind_of(condition)
    return f"has a new {kind.label.lower()}" + ", still to be named" * bool(kind.asks)


def _harm(game: Ruleset, fighter: Fighter, own: list[Happening]) -> Tale:
    steps, rolls = [each.step for each in own], [roll for each in own for roll in each.rolls]
    gained = [one for each in own for one in each.gained]
    weight, did, told = _upshot(game, own)
    notes = [note for step in steps for note in step.notes if not note.startswith(tuple(told))]
    if did:
        headline = f"{fighter} {did}"
    elif not all(step.done for step in steps):
        headline = f"{fighter} is still being rolled for"
    elif any(step.line for step in steps):
        headline = f"{fighter} pulls through"
    else:
        headline = f"{fighter}: {notes.pop(0) if notes else steps[0]}"
    labels = {each.label for each in rolls if not gained}
    details = [*(note for note in notes if note not in labels), *_lifted(game, gained)]
    return Tale(weight, fighter, headline, details, rolls, steps)


def _lifted(game: Ruleset, gained: list[Gained]) -> list[str]:
    names = ", ".join(game.spoken(each.condition) for each in gained if each.lifted)
    return [f"An organiser has since lifted {names}"] if names else []


def _upshot(game: Ruleset, own: list[Happening]) -> tuple[Weight, str, list[str]]:
    """The worst of it, in words that follow their name, and the notes that those replace."""
    gained = [one.condition for each in own for one in each.gained]
    fate = next((each for one in reversed(own) for each in reversed(one.fates)), None)
    if fate and fate.status == Status.CAPTURED:
        back = ", and swapped back" * any(each.swapped_back for each in own)
        return Weight.LOSS, f"is captured by {fate.captor}{back}", [CAPTURED_BY]
    if fate and fate.status != Status.ACTIVE:
        status = game.statuses[fate.status]
        weight = Weight.DEATH if fate.status == Status.DEAD else Weight.LOSS
        return weight, status.news, [status.absence, f"{fate.fighter} {status.news}"]
    if marks := [each for each in gained if game.kind_of(each).group == "injury"]:
        names = [f"“{game.label(each)}”" if each.about else game.label(each) for each in marks]
        labels = [game.kind_of(each).label for each in marks]
        return Weight.INJURY, f"comes away with {get_text_list(names, 'and')}", labels
    states = game.allies.states if game.allies else ()
    if labels := [game.label(each) for each in gained if game.label(each).lower() in states]:
        now = labels[-1].lower()
        weight = Weight.SCRAPE if now == states[0] else Weight.INJURY
        return (
            weight,
            f"is {now}",
            [*labels, *(f"Is now {each}" for each in states), f"Still {now}"],
        )
    return Weight.SCRAPE, "", []
