"""A fighter as pages show them."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from campaign.models import Fighter, Territory
from campaign.queries.roster_rows import Gained, Rosters
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.game import Characteristic
from rulesets.core.names import name_key
from rulesets.core.parts import ConditionKind


class Mark(NamedTuple):
    """A condition, with its words."""

    row: Gained
    kind: ConditionKind
    label: str
    text: str
    offset_by: str
    lapsed: bool
    """True if the condition is about someone who has died."""

    @property
    def reminder(self) -> str:
        if self.lapsed:
            return "Lapsed, as they are dead."
        return f"Offset by {self.offset_by}." if self.offset_by else self.text

    @property
    def look(self) -> str:
        """The mark's style on a card: skill, advance, injury or implant."""
        return "skill" if self.kind.asks else "implant" if self.kind.implant else self.kind.group

    @property
    def unnamed(self) -> bool:
        return bool(self.kind.asks and not self.row.condition.about and not self.row.lifted)


@dataclass(frozen=True)
class Card:
    row: Fighter
    fighter: values.Fighter
    stats: list[Characteristic]
    items: list[values.Item]
    history: list[Mark]
    type_name: str
    post: str
    absence: str
    tags: list[str]

    @property
    def marks(self) -> list[Mark]:
        """The injuries and skills that are worth a place on a small card."""
        return [
            mark
            for mark in self.history
            if not mark.row.lifted and (mark.kind.group == "injury" or mark.kind.asks)
        ]

    @property
    def lapsed(self) -> list[int]:
        return [mark.row.pk for mark in self.history if mark.lapsed]

    @property
    def lines(self) -> list["CardLine"]:
        """Skills, then injuries, each with its reminder, and then all the advances in one."""
        times = Counter(
            (mark.look, mark.label + (": not named yet" if mark.unnamed else ""), mark.reminder)
            for mark in sorted(self.marks, key=lambda mark: mark.look != "skill")
        )
        standing = (mark for mark in self.history if not mark.row.lifted)
        advances = Counter(mark.label for mark in standing if mark.look == "advance")
        lines = [
            CardLine(look, _times(label, count), text)
            for (look, label, text), count in times.items()
        ]
        if advances:
            labels = ", ".join(_times(label, count) for label, count in advances.items())
            lines.append(CardLine("advance", labels, ""))
        return lines


class CardLine(NamedTuple):
    look: str
    label: str
    text: str


def _times(text: str, count: int) -> str:
    return f"{text} ×{count}" if count > 1 else text


def card_for(rosters: Rosters, row: Fighter) -> Card:
    game, fighter, warband = rosters.game, rosters.fighter(row), row.warband
    standing = [gained.pk for gained in rosters.history[row.key] if not gained.lifted]
    made_good = game.restored(fighter) | game.offset(fighter)
    offset = {standing[position]: by for position, by in made_good.items()}
    posts = {warband.deputy_id: "Deputy", warband.leader_id: "Leader"}
    post, type_name = posts.get(row.pk, ""), rosters.rules.type_of(fighter).name
    return Card(
        row=row,
        fighter=fighter,
        stats=game.characteristics(fighter),
        items=rosters.items(row),
        history=[
            _mark(rosters, gained, offset.get(gained.pk, "")) for gained in rosters.history[row.key]
        ],
        type_name=type_name,
        post="" if post == type_name or fighter.gone else post,
        absence=f"Held by {row.captor}" if row.status == Status.CAPTURED else game.unfit(fighter),
        tags=[] if fighter.gone else game.tags(fighter),
    )


def _mark(rosters: Rosters, row: Gained, offset_by: str) -> Mark:
    game, condition = rosters.game, rosters.rules.current_skill(row.condition)
    lapsed = bool(condition.target and rosters.is_dead(condition.target))
    label, text = game.spoken(condition), game.text(condition)
    return Mark(row, game.kind_of(condition), label, text, offset_by, lapsed)


def territories_with_reminders(rosters: Rosters) -> list[tuple[Territory, str]]:
    lands = rosters.game.territories
    listed = lands.listed(rosters.rules) if lands else []
    reminders = {name_key(land.row_id): land.reminder for land in listed}
    found = []
    for land in rosters.territories:
        at_work = f" {land.labourers} at work." if land.labourers else ""
        found.append((land, reminders.get(name_key(land.row_id), "") + at_work))
    return found
