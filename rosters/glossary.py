"""Finds the ruleset's condition in a player's words, whatever their order and punctuation."""

from functools import lru_cache
from itertools import combinations

from rosters.notation import last_bracket, read_modifier
from rosters.spelling import singular, words
from rulesets.core.fighters import Condition
from rulesets.core.ruleset import Ruleset

WordSet = frozenset[str]

SAME = {"l": "left", "r": "right", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
FILLER = {"a", "an", "the", "in", "of", "to", "on"}
SIDES = frozenset({"left", "right"})
STEM = 5
"""Words are compared by this many first letters, so that their endings may differ."""


def _word_set(text: str) -> WordSet:
    found = [singular(SAME.get(word, word)) for word in words(text)]
    # A first word is never filler: "A advance" is about Attacks.
    return frozenset(found[:1] + [word for word in found[1:] if word not in FILLER])


def _stems(spelling: WordSet) -> WordSet:
    return frozenset(word[:STEM] for word in spelling)


class Glossary:
    """An index of a game's conditions by the words in their names, labels and aliases."""

    def __init__(self, game: Ruleset) -> None:
        self.game = game
        self.spellings: dict[WordSet, str] = {}
        self.stems: dict[str, WordSet] = {}
        for name, kind in game.conditions.items():
            variant = name.removeprefix(name.partition(":")[0])
            aliases = (alias + variant for alias in kind.aliases)
            spellings = [_word_set(text) for text in (name, kind.label, *aliases)]
            self.spellings.update(dict.fromkeys(spellings, name))
            self.stems[name] = _stems(frozenset().union(*spellings))
        self.partials = {
            frozenset(some)
            for spelling in self.spellings
            for size in range(2, len(spelling))
            for some in combinations(spelling, size)
        }
        self.aliases = {
            _word_set(alias) for kind in game.conditions.values() for alias in kind.aliases
        }
        self.advances = {
            next(iter(kind.modifiers)): name
            for name, kind in game.conditions.items()
            if kind.group == "advance" and list(kind.modifiers.values()) == [1]
        }
        advances = (kind for kind in game.conditions.values() if kind.group == "advance")
        self.skill = next((kind.name for kind in advances if kind.asks), None)
        self._learnt = {
            _word_set(about) - FILLER: Condition(name, about=about)
            for about, name in game.learnt_as.items()
        }

    def learnt(self, text: str) -> Condition | None:
        """The skill or the spell that the text names, with or without a reminder in brackets."""
        return self._learnt.get(_word_set(last_bracket(text, "()")[0]) - FILLER)

    def named(self, text: str) -> str | None:
        """The condition that the text names beyond doubt."""
        return self.spellings.get(_word_set(text))

    def advance(self, text: str) -> tuple[str, int] | None:
        """The advance in `+2 BS`, and how often it was taken."""
        stat, change = read_modifier(text, self.game) or ("", 0)
        return (self.advances[stat], change) if stat in self.advances and change > 0 else None

    def may_be_a_skill(self, text: str) -> bool:
        """Tells whether the text could name a skill, and does not sound like an injury."""
        listed = set(map(_word_set, self.game.skills))
        hurts = (self.game.conditions[name].group != "advance" for name in self.candidates(text))
        return _word_set(text) in listed or not (self.mentions(text) or (listed and any(hurts)))

    def only_meaning(self, text: str) -> str | None:
        """The one injury that has every word of the text, as for "Blinded (Left)"."""
        said = _stems(_word_set(text))
        fitting = [name for name, stems in self.stems.items() if said - SIDES and said <= stems]
        is_injury = len(fitting) == 1 and self.game.conditions[fitting[0]].group != "advance"
        return fitting[0] if is_injury else None

    def candidates(self, text: str) -> tuple[str, ...]:
        """The conditions that have most in common with the text."""
        said = _stems(_word_set(text))
        shared = {
            name: len(stems & said)
            for name, stems in self.stems.items()
            if any(len(stem) > 1 for stem in (stems & said) - SIDES)
        }
        most = max(shared.values(), default=0)
        return tuple(name for name, count in shared.items() if count == most)

    def mentions(self, text: str) -> bool:
        """Tells whether the text names a condition, perhaps without its side or other details."""
        said = _word_set(text)
        return (
            said in self.spellings
            or said in self.partials
            or any(map(said.issuperset, self.aliases))
        )


glossary = lru_cache(maxsize=64)(Glossary)
