"""Each player's dice, counted. The database does the adding up, so memory does not grow with it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.db.models import Count, Q, QuerySet

from campaign.journal.reading import BATCH, Progress, ignore_progress, within
from campaign.models import Campaign, Member, Roll, RulesVersion, Void
from campaign.services.rolls import odds_of
from recovery.history.evidence import OutcomeCount, Series, judge
from rulesets.core.questions import Odds


@dataclass
class Source:
    """One player's app dice, or their table dice."""

    rolls: int = 0
    faces: dict[int, Series] = field(default_factory=dict)
    results: dict[str, Series] = field(default_factory=dict)

    @property
    def series(self) -> list[Series]:
        return [*self.faces.values(), *self.results.values()]

    @property
    def unusual(self) -> bool:
        return any(series.oddity for series in self.series)

    @property
    def enough(self) -> bool:
        return any(series.enough for series in self.series)

    def add_faces(self, sides: int, faces: list[int], times: int) -> None:
        self.rolls += times
        if sides not in self.faces:
            every = {str(face): OutcomeCount(str(face)) for face in range(1, sides + 1)}
            self.faces[sides] = Series(f"D{sides}", every)
        outcomes = self.faces[sides].outcomes
        for face in faces:
            outcomes[str(face)].seen += times
        for outcome in outcomes.values():
            outcome.expected += len(faces) * times / sides

    def add_results(self, key: str, title: str, odds: list[Odds], result: str, times: int) -> None:
        """Count a result that came up `times` times, and what its odds led one to expect.

        Where one question has many titles, such as one for each fighter, its key names the series.
        """
        series = self.results.setdefault(key, Series(title))
        if series.title != title:
            series.title = key.replace("_", " ").capitalize()
        outcomes = series.outcomes
        for line in odds:
            outcome = outcomes.setdefault(line.result, OutcomeCount(line.label))
            outcome.expected += float(line.chance) * times
        outcomes[result].seen += times


@dataclass
class Player:
    app: Source = field(default_factory=Source)
    table: Source = field(default_factory=Source)
    voided: int = 0
    """Rolls that were voided, and whose dice were not kept."""

    def source(self, *, by_app: bool) -> Source:
        return self.app if by_app else self.table

    def judge(self) -> None:
        judge(
            [*self.app.faces.values(), *self.table.faces.values()],
            [*self.app.results.values(), *self.table.results.values()],
        )


def count_dice(campaign: Campaign, progress: Progress = ignore_progress) -> dict[int, Player]:
    """Count and judge the dice of each member, by id. Kept dice count once, as first rolled."""
    players: defaultdict[int, Player] = defaultdict(Player)
    members = Member.objects.filter(campaign=campaign)
    moved = {member.pk: member.moved_to_id for member in members if member.moved_to_id}
    players |= {earlier: players[seat] for earlier, seat in moved.items()}
    thrown = Roll.objects.filter(within(campaign.pk), kept_from=None)
    throws = thrown.values_list("actor", "by_app", "sides", "faces").annotate(times=Count("*"))
    for actor, by_app, sides, faces, times in throws.iterator(BATCH):
        players[actor].source(by_app=by_app).add_faces(sides, faces, times)
    added = Roll.objects.filter(within(campaign.pk), kept_from__isnull=False)
    parts = ("actor", "by_app", "sides", "faces", "kept_from__roll__faces")
    for actor, by_app, sides, faces, kept in added.values_list(*parts).iterator(BATCH):
        if more := faces[len(kept) :]:
            players[actor].source(by_app=by_app).add_faces(sides, more, 1)
    progress(0.4)
    _count_results(campaign, thrown, players)
    progress(0.9)
    for actor, times in _voided(campaign):
        players[actor].voided += times
    for earlier in moved:
        del players[earlier]
    for player in players.values():
        player.judge()
    return {seat: player for seat, player in players.items() if player != Player()}


def _count_results(
    campaign: Campaign, thrown: QuerySet[Roll], players: defaultdict[int, Player]
) -> None:
    """Add the results of the rolls that have known odds to their players' counts."""

    @lru_cache(maxsize=64)
    def table_odds(table: str, version_id: int) -> list[Odds]:
        version = RulesVersion.with_void.get(pk=version_id)
        return odds_of(Roll(table=table, rules_version=version), campaign.game)

    alike = ("actor", "by_app", "question", "purpose", "table", "rules_version", "odds", "result")
    groups = thrown.exclude(Q(table="") & Q(odds=[])).values(*alike)
    groups = groups.annotate(times=Count("*")).order_by("rules_version")
    for row in groups.iterator(BATCH):
        if row["table"]:
            odds, result = table_odds(row["table"], row["rules_version"]), row["result"]
        else:
            odds, result = _by_label(odds_of(Roll(odds=row["odds"]), campaign.game), row["result"])
        key = row["table"] or re.split("[:#]", row["question"])[0]
        source = players[row["actor"]].source(by_app=row["by_app"])
        source.add_results(key, row["purpose"], odds, result, row["times"])


def _by_label(odds: list[Odds], result: str) -> tuple[list[Odds], str]:
    """Name results by their labels. In a draw among names, an id is only a place in the list."""
    labels = {line.result: line.label for line in odds}
    return [replace(line, result=line.label) for line in odds], labels.get(result, result)


def _voided(campaign: Campaign) -> Iterator[tuple[int, int]]:
    """Yield members' ids with counts of voided rolls. Kept dice count for their first thrower."""
    lost = Void.objects.filter(within(campaign.pk), keeps_dice=False)
    rolls = Roll.objects.filter(within(campaign.pk), pk__in=lost.values("pk"))
    yield from rolls.filter(kept_from=None).values_list("actor").annotate(times=Count("*"))
    for roll in rolls.exclude(kept_from=None).iterator(BATCH):
        first = roll
        while first.kept_from_id:
            first = Roll.objects.get(pk=first.kept_from_id)
        yield first.actor_id, 1
