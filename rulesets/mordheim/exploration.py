"""Exploration: a handful of dice, whose sum gives wyrdstone and whose matches lead somewhere."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

from rulesets.core.dice import D6, MOST_DICE, TWO_D6, Dice
from rulesets.core.effects import AddTo, Remember
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note, ShownDice, Topic
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Odds, Option, Reading, Roll
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim import counters
from rulesets.mordheim.finds import EYE, MASTER_MAP
from rulesets.mordheim.locations import PLACES, Place
from rulesets.mordheim.wares import with_id
from rulesets.mordheim.warriors import able_heroes, has_flag, knows

FACES, MOST_KEPT = range(1, 7), 6
SUMS = (1, 6, 12, 18, 25, 31, 36)
"""The least sum that gives one shard, two shards, and so on."""
SETS = ("No match", "A double", "A triple", "Four of a kind", "Five of a kind", "Six of a kind")


def shards_for(faces: Sequence[int]) -> int:
    return bisect_right(SUMS, sum(faces))


def best_set(faces: Sequence[int]) -> tuple[int, int]:
    """The size and the face of the largest set of equal dice. The higher face breaks a tie."""
    return max(
        ((min(count, MOST_KEPT), face) for face, count in Counter(faces).items()), default=(0, 0)
    )


def place_for(faces: Sequence[int]) -> Place | None:
    return PLACES.get(best_set(faces))


def _shown(faces: Sequence[int]) -> ShownDice:
    size, face = best_set(faces)
    return ShownDice(tuple(sorted(faces)), face if size > 1 else 0)


def _shards_in_words(*counts: int) -> str:
    span = "–".join(map(str, sorted({min(counts), max(counts)})))
    return f"{span} shard{'' if span == '1' else 's'}"


def _in_words(faces: Sequence[int]) -> str:
    place = place_for(faces)
    return f"{place.name if place else 'No place found'}, and {_shards_in_words(shards_for(faces))}"


@cache
def _chances_of_sets(count: int) -> dict[int, Fraction]:
    ways: Counter[int] = Counter()
    for faces in combinations_with_replacement(FACES, count):
        ways[best_set(faces)[0]] += factorial(count) // prod(
            map(factorial, Counter(faces).values())
        )
    return {size: Fraction(ways[size], 6**count) for size in sorted(ways)}


@dataclass(frozen=True, kw_only=True)
class Search(Roll):
    """The exploration dice, which are read by their largest set."""

    def read(self, faces: Sequence[int]) -> Reading:
        size, _ = best_set(faces)
        return Reading(sum(faces), str(size), SETS[size - 1])

    def odds(self) -> list[Odds]:
        chances = _chances_of_sets(self.dice.count)
        return [Odds(str(size), SETS[size - 1], "", chance) for size, chance in chances.items()]


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    warband, battle, able = now.warband, now.battle, able_heroes(now, rules)
    held, carried = battle.mustered.counters, [item for hero in able for item in hero.items]
    augurs = [hero.name for hero in able if has_flag(rules, hero, "augur")]
    sources = {
        "for heroes": len(able) - len(augurs),
        "for the Eye": len(with_id(carried, EYE)),
        "for winning": int(battle.won),
        "for the Straggler": int(counters.STRAGGLER.name in held),
    }
    facts = {
        "dice": [(why, count) for why, count in sources.items() if count],
        "augurs": augurs,
        "drops_one": counters.STRAGGLER.name in held,
        "rerolls": sum(knows(hero, "Wyrdstone Hunter") for hero in able)
        + len(with_id(carried, MASTER_MAP))
        + (counters.ENTRANCE.name in held)
        + held.get(counters.MAP_REROLLS.name, 0),
        "nudges": any(
            has_flag(rules, own, "seeker") and own.key in battle.fought for own in warband.present
        ),
        "counters": counters.changes_after_battle(
            now, any(rules.type_of(own).leads for own in battle.mustered.members)
        ),
    }
    yield Plan("explore", "Exploration", None, facts, "explore", waits=waits)


def explore(scene: Scene) -> Procedure:
    faces = yield from _throw(scene)
    faces = yield from _drop(faces, min(len(faces) - scene.facts["drops_one"], MOST_KEPT))
    faces = yield from _improve(scene, faces)
    found = Note(_in_words(faces), Topic.FIND, dice=_shown(faces))
    yield found if faces else Note("Nobody could search")
    yield AddTo(counters.SHARDS.name, shards_for(faces))
    for name, change in scene.facts["counters"].items():
        yield AddTo(name, change, lapses=True)
    if place := place_for(faces):
        yield Remember({"place": place.name})


def _throw(scene: Scene) -> Procedure:
    sources, faces = scene.facts["dice"], list[int]()
    if count := min(sum(count for _, count in sources), MOST_DICE):
        why = ", ".join(f"{count} {why}" for why, count in sources)
        hint = f"{why}. The sum gives wyrdstone, and matching dice lead to a place."
        yield Search(key="explore", purpose="Exploration", dice=Dice(count, 6), hint=hint)
        faces += scene.faces
    for augur in scene.facts["augurs"]:
        yield Search(
            key="augur", purpose=f"{augur} explores", dice=TWO_D6, hint="She keeps one of the two."
        )
        options = tuple(
            Option(str(face), f"Keep the {face}", face, _prospect([*faces, face]))
            for face in sorted(set(scene.faces), reverse=True)
        )
        faces.append(
            (
                yield Choice(
                    key="keep",
                    purpose=f"Which die does {augur} keep?",
                    options=options,
                    dice=_shown(faces),
                )
            )
        )
    return faces


def _prospect(faces: Sequence[int], kept: int = MOST_KEPT) -> str:
    """What these dice give, or can at best once they are down to the number that is kept."""
    if len(faces) <= kept:
        return _in_words(faces)
    hands = list(combinations(faces, kept))
    place, most = place_for(max(hands, key=best_set)), max(map(shards_for, hands))
    return f"Can still reach {f'{place.name}, or ' if place else ''}{_shards_in_words(most)}"


def _changed(faces: Sequence[int], face: int, *new: int) -> list[int]:
    others = list(faces)
    others.remove(face)
    return [*others, *new]


def _drop(faces: list[int], kept: int) -> Procedure:
    while len(faces) > kept:
        options = tuple(
            Option(str(face), f"Drop a {face}", face, _prospect(_changed(faces, face), kept))
            for face in sorted(set(faces))
        )
        purpose = f"Drop a die, until {kept} are left"
        faces = _changed(
            faces, (yield Choice(key="drop", purpose=purpose, options=options, dice=_shown(faces)))
        )
    return faces


def _improve(scene: Scene, faces: list[int]) -> Procedure:
    """Offer the re-rolls and then the Ranger's nudge, until the player is content."""
    fresh, rerolls, nudges = list(faces), scene.facts["rerolls"], scene.facts["nudges"]
    while faces and (nudges or (rerolls and fresh)):
        options = (
            Option("keep", "Keep these dice", None, _in_words(faces)),
            *(_reroll(faces, face) for face in sorted(set(fresh)) if rerolls),
            *(_nudges(faces) if nudges else ()),
        )
        left = f"{rerolls} re-roll{'s' * (rerolls != 1)} left. " * bool(rerolls)
        hint = left + "The Ranger can turn one die by 1, last of all." * nudges
        change = yield Choice(
            key="improve",
            purpose="Change a die?",
            options=options,
            hint=hint.strip(),
            dice=_shown(faces),
        )
        if change is None:
            break
        face, turned_to = change
        if turned_to:
            return _changed(faces, face, turned_to)
        faces = _changed(faces, face, (yield from amount(D6, "reroll", f"Re-rolling a {face}")))
        fresh, rerolls = _changed(fresh, face), rerolls - 1
    return faces


def _reroll(faces: Sequence[int], face: int) -> Option:
    """The option of re-rolling a die, with what each new face would make."""
    hands = {new: _changed(faces, face, new) for new in FACES}
    leads_to: defaultdict[str, list[str]] = defaultdict(list)
    for new, hand in hands.items():
        if place := place_for(hand):
            leads_to[place.name].append(str(new))
    places = (
        f"{name} on {'any' if len(news) == len(FACES) else ', '.join(news)}"
        for name, news in leads_to.items()
    )
    shards = _shards_in_words(*map(shards_for, hands.values()))
    return Option(f"reroll-{face}", f"Re-roll a {face}", [face, 0], ". ".join([*places, shards]))


def _nudges(faces: Sequence[int]) -> Iterator[Option]:
    """An option for each nudge that changes what is found."""
    for face in sorted(set(faces)):
        for new in (face - 1, face + 1):
            if new in FACES and (finds := _in_words(_changed(faces, face, new))) != _in_words(
                faces
            ):
                yield Option(
                    f"turn-{face}-{new}", f"Turn a {face} into a {new}", [face, new], finds
                )
