"""The Gambling Den: a card, which pays or gives the battle's income away."""

from collections.abc import Iterator

from rulesets.core.dice import Dice
from rulesets.core.effects import Forfeit, Remember
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, one_of, roll_of
from rulesets.necromunda_2023.income import INCOME, MOST_AT_RISK, brings_in
from rulesets.necromunda_2023.territories import DEN, held

SAME_COLOUR = {"hearts": "diamonds", "diamonds": "hearts", "clubs": "spades", "spades": "clubs"}
CARDS = {
    **{value: str(value) for value in range(2, 11)},
    11: "Jack",
    12: "Queen",
    13: "King",
    14: "Ace",
}
JOKER = Result("joker", "A joker")


def deck(suit: str) -> Table:
    """The 54 cards, with those of the named suit first. A result's id is what the card pays."""
    cards = [
        Result(f"{times * value}:{name}", f"{card} of {name}")
        for name, times in ((suit, 10), (SAME_COLOUR[suit], 5))
        for value, card in CARDS.items()
    ]
    rows = [Row(place, place, card) for place, card in enumerate(cards, 1)]
    rows += [Row(27, 52, Result("0:", "A card of the other colour")), Row(53, 54, JOKER)]
    return Table("", "A card", Dice(1, 54), tuple(rows))


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for land in held(now.warband, DEN):
        rivals = [] if waits else list(now.rivals().items())[:MOST_AT_RISK]
        facts = {"income": sum(now.recall(INCOME)), "rivals": rivals}
        yield Plan("gamble", land.name, None, facts, land.key, waits=waits)


def gamble(scene: Scene) -> Procedure:
    options = tuple(Option(suit, suit.capitalize(), suit) for suit in SAME_COLOUR)
    hint = "That suit pays 10 times the card, and the other of its colour 5 times."
    suit = yield Choice(key="suit", purpose="Name a suit", options=options, hint=hint, final=True)
    card = (yield roll_of(deck(suit), "card")).result
    if card != JOKER.id:
        yield from brings_in(int(card.partition(":")[0]))
        return
    rivals, income = scene.facts["rivals"], scene.facts["income"]
    if not (rivals and income):
        yield Note("There is no income to lose, or nobody to lose it to")
        return
    table = one_of("Who gets the income", [name for _, name in rivals])
    key, name = rivals[int((yield roll_of(table, "winner")).result) if len(rivals) > 1 else 0]
    yield Remember({INCOME: -income})
    yield Forfeit(income, key, name)
