"""What came of a battle, in a few lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q

from campaign.models import Battle, Entry, Fighter, Member, Side, Warband, id_of, key_of
from campaign.queries.cache import cached
from recovery.wizard.board import Board
from recovery.wizard.report_lines import describe_line, describe_result

AFTERWARDS = ("swap", "release", "ransom", "territory")


@dataclass(frozen=True)
class SideSummary:
    side: Side
    lines: list[tuple[Fighter | None, list[str]]]


@dataclass(frozen=True)
class Summary:
    battle: Battle
    result: str
    outcomes: list[SideSummary]
    swaps: list[str]
    afterwards: list[str]
    """The swaps, and what the players have agreed. That is for members alone."""
    flags: list[str]
    receipt: str

    @property
    def text(self) -> str:
        """For the group's chat."""
        lines = [f"{self.battle}: {self.result}", self.battle.scenario]
        for outcome in self.outcomes:
            lines.append(
                f"\n{outcome.side.warband}{'' if outcome.side.finished else ' (not finished)'}"
            )
            lines += [
                f"- {f'{who}: ' if who else ''}{'; '.join(notes)}" for who, notes in outcome.lines
            ]
        lines += [f"\n{line}" for line in self.afterwards[:1]] + self.afterwards[1:]
        lines += [f"Note: {flag}" for flag in self.flags]
        return "\n".join(filter(None, [*lines, f"\nReceipt {self.receipt}"]))


def summarise(board: Board) -> Summary:
    battle = board.sides[0].battle
    entries = Entry.objects.filter(battle=battle)
    notable = list(
        entries.filter(Q(flagged=True) | Q(action__in=AFTERWARDS), void=None).order_by("pk")
    )
    return Summary(
        battle,
        describe_result(board.playing),
        [
            SideSummary(side, _lines(board, side.warband))
            for side in board.playing
            if not side.warband.outside
        ],
        [str(entry) for entry in notable if entry.action == "swap"],
        [str(entry) for entry in notable if entry.action in AFTERWARDS],
        [*_late_casualties(board), *_flags(board, [each for each in notable if each.flagged])],
        entries.order_by("-battle", "-pk")[0].receipt,
    )


def swaps_in(board: Board) -> list[str]:
    """For a board that is to be shown."""

    def work() -> list[str]:
        swaps = Entry.objects.filter(battle=board.battle, action="swap", void=None)
        return [str(entry) for entry in swaps.order_by("pk")]

    terms, rolled = board.game.captives, sum(side.fixed for side in board.sides)
    if not (board.battle and terms and terms.swap and rolled > 1):
        return []
    return cached(f"swaps:{board.battle.pk}", board.campaign.stamp, work)


def _lines(board: Board, warband: Warband) -> list[tuple[Fighter | None, list[str]]]:
    notes: defaultdict[Fighter | None, list[str]] = defaultdict(list)
    for step in board.steps_of(warband):
        notes[board.fighter_in(step)] += step.notes
    whole_warband_last = sorted(notes.items(), key=lambda line: line[0] is None)
    return [(fighter, said) for fighter, said in whole_warband_last if said]


def _late_casualties(board: Board) -> Iterator[str]:
    for side in board.playing:
        for line in board.lines_of(side):
            if line.late and line.casualty:
                fighter = board.rosters.fighters[key_of(line.fighter_id)]
                yield f"{fighter} was added late: {describe_line(board, side, line)}"


def _flags(board: Board, entries: list[Entry]) -> Iterator[str]:
    """Acting for another, modifiers and rulings, which the opponent should know about."""
    if not entries:
        return
    ids = {id_of(board.campaign.pk, entry.data.actor) for entry in entries}
    names = {member.key: member.name for member in Member.objects.filter(pk__in=ids)}
    players = {key_of(side.warband.owner_id) for side in board.playing}
    favours: Counter[tuple[int, int]] = Counter()
    for entry in entries:
        data, actor = entry.data, names[entry.data.actor]
        if "ruling" in data.flags:
            own = f", in a {board.game.words.battle} of their own" if data.actor in players else ""
            what = f"Voided {len(data.voids)} entries" if len(data.voids) > 1 else entry
            why = f" Reason: {data.reason}" if data.reason else ""
            yield f"Ruling by {actor}{own}: {what}.{why}"
        elif "behalf" in data.flags:
            favours[data.actor, data.warband or 0] += 1
        if "modifier" in data.flags and (roll := data.roll):
            yield f"{actor} took {roll.modifier:+} for “{roll.modifier_reason}”: {entry}"
        if {"skipped", "missed"} & set(data.flags):
            yield str(entry)
        if "amended" in data.flags and not data.roll:
            yield f"{actor}: {entry}"
    for (actor_key, warband), times in favours.items():
        count = f" {times} times" if times > 1 else ""
        whom = board.rosters.known.get(warband, "another player")
        yield f"{names[actor_key]} acted for {whom}{count}"
