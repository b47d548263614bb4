"""A fighter in full, for a reader who cannot tap through to the rules."""

from collections import Counter
from dataclasses import dataclass

from campaign.models import Warband
from campaign.queries.cards import Card, Mark, card_for
from campaign.queries.roster_rows import Rosters
from campaign.templatetags.ui import item_effects

LINE = 50
"""Characters in a line of a card half a page wide."""
MOST_LINES = 24


@dataclass(frozen=True)
class Paper:
    card: Card
    notes: list[str]
    equipment: list[str]
    advances: list[str]
    rules: list[tuple[str, str]]

    @property
    def long(self) -> bool:
        """Whether it needs the whole width of a page."""
        paragraphs = [self.notes, self.equipment, self.advances, *self.rules]
        return sum(len(", ".join(each)) // LINE + 1 for each in paragraphs) > MOST_LINES


def papers_of(rosters: Rosters, warband: Warband) -> list[Paper]:
    cards = (card_for(rosters, fighter) for fighter in rosters.fighters_of(warband))
    return [_paper(rosters, card) for card in cards if not card.fighter.gone]


def _paper(rosters: Rosters, card: Card) -> Paper:
    game = rosters.game
    duty = game.calendar.duty(card.fighter) if game.calendar else None
    notes = [card.post, card.absence, *card.tags, duty.fit_for if duty else ""]
    items = Counter(
        f"{item.name} ({effects})" if (effects := item_effects(item, game)) else item.name
        for item in card.items
    )
    advances = Counter(
        mark.label
        for mark in card.history
        if mark.kind.group == "advance" and not (mark.row.lifted or mark.kind.asks)
    )
    rules = Counter((mark.label, _rule(mark)) for mark in card.marks)
    return Paper(
        card,
        list(filter(None, notes)),
        [_times(*each) for each in items.items()],
        [_times(*each) for each in advances.items()],
        [(_times(label, count), text) for (label, text), count in rules.items()],
    )


def _rule(mark: Mark) -> str:
    return f"Offset by {mark.offset_by}." if mark.offset_by else mark.text


def _times(text: str, count: int) -> str:
    return f"{text} ×{count}" if count > 1 else text
