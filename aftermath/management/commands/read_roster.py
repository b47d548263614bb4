"""`aftermath read_roster`: what the import preview would show of a file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

import rosters
from rosters import cells
from rosters.factions import type_to_keep
from rosters.spelling import counter_label
from rosters.type_names import has_groups
from rulesets import RULESETS
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Condition
from rulesets.core.ruleset import Ruleset


class Command(BaseCommand):
    help = "Print the fighters in a roster file as JSON, with warnings on standard error."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, help="A spreadsheet, or a YakTribe, BattleScribe or New Recruit file"
        )
        parser.add_argument("--ruleset", required=True, choices=list(RULESETS))
        parser.add_argument("--tab", help="The tab of a workbook to read")

    def handle(self, *args: Any, file: Path, ruleset: str, tab: str | None, **options: Any) -> None:
        game = RULESETS[ruleset]
        try:
            with file.open("rb") as opened:
                data = opened.read(rosters.MOST_BYTES + 1)
            roster = rosters.read(data, game, rosters.Choices(tab=tab))
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.", returncode=2) from error
        except RuleError as error:
            raise CommandError(str(error), returncode=2) from error
        if tab is not None and tab not in roster.layout.tabs:
            raise CommandError(f"The file has no tab “{tab}” with anything in it.", returncode=2)
        for remark in remarks(roster, game):
            self.stderr.write(remark, self.style.WARNING)
        living = [describe(fighter, game) for fighter in roster.fighters if not fighter.dead]
        self.stdout.write(json.dumps(living, indent=2))


def is_advance(condition: Condition, game: Ruleset) -> bool:
    return game.kind_of(condition).group == "advance"


def describe(fighter: rosters.ListedFighter, game: Ruleset) -> dict[str, Any]:
    group = {
        "group": int(fighter.group) if fighter.group else None,
        "promoted": fighter.group is None,
    }
    return {
        "name": fighter.name,
        "type": type_to_keep(fighter, game),
        **(group if has_groups(game) else {}),
        "stats": fighter.stats,
        "experience": fighter.experience or 0,
        "cost": fighter.cost or 0,
        "equipment": [{"name": item.name, "cost": item.cost} for item in fighter.equipment],
        "conditions": [held.name for held in fighter.conditions if not is_advance(held, game)],
    }


def fighter_remarks(fighter: rosters.ListedFighter, game: Ruleset) -> Iterator[str]:
    yield from fighter.doubts
    if fighter.hint_of_death:
        yield f"are they dead? The file has “{fighter.hint_of_death}”."
    for name, text in fighter.unclear.items():
        label = game.stats[name].label if name in game.stats else name
        yield f"{label} is “{text}”, which needs mending."
    if fighter.type is None and type_to_keep(fighter, game):
        yield f"“{fighter.type_as_written}” is not a type that is listed, and is kept as it is."
    elif fighter.type is None:
        written = f"“{fighter.type_as_written}”" if fighter.type_as_written else "none"
        yield f"choose a type; the file has {written}."
    for entry in fighter.unsettled:
        if entry.may_be_equipment:
            yield f"is “{entry.text}” equipment, a skill, or neither?"
        else:
            guess = f" It may be: {', '.join(entry.candidates)}." if entry.candidates else ""
            yield f"the injury “{entry.text}” needs settling.{guess}"
    for item in fighter.equipment:
        if game.fittings and game.fittings.sides_for(item.name, item.offsets):
            question = game.fittings.question.format(f"“{item.name}”")
            yield question[0].lower() + question[1:]
    advances = [condition for condition in fighter.conditions if is_advance(condition, game)]
    if advances:
        yield f"already earned {', '.join(map(game.label, advances))}."


def remarks(roster: rosters.Roster, game: Ruleset) -> Iterator[str]:
    """The roster's warnings, and whatever else the preview shows that the JSON omits."""
    yield from roster.warnings
    for fighter in roster.fighters:
        if not fighter.dead:
            yield from (f"{fighter.name}: {remark}" for remark in fighter_remarks(fighter, game))
    if roster.stash:
        yield f"In the stash: {', '.join(item.name for item in roster.stash)}."
    if roster.unclear_stash:
        yield f"The stash has “{roster.unclear_stash}”, which needs mending."
    warband, words = roster.warband, game.words
    details = {
        words.warband: warband.name,
        words.faction: warband.faction,
        words.money: warband.credits,
        "leader": warband.leader,
        "territories": cells.of_territories(warband.territories),
        **{counter_label(game.counters[name]): held for name, held in warband.counters.items()},
    }
    for label, value in details.items():
        if value not in (None, ""):
            yield f"{label.capitalize()}: {value}."
