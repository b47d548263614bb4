"""The dice fairness pages: every player at a glance, or one player in full."""

from dataclasses import dataclass
from math import ceil

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaign.forms.fields import number_in
from campaign.journal.reading import Progress
from campaign.models import Campaign, Job, Member
from campaign.views.visit import visit_campaign
from campaign.views.waiting import run_job_and_show
from recovery.history.evidence import OutcomeCount, Series
from recovery.history.fairness import Player, count_dice

WIDTH, HEIGHT = 320, 100
MOST_LABELS = 20


@dataclass(frozen=True)
class Bar:
    outcome: OutcomeCount
    x: float
    height: float
    labelled: bool

    @property
    def top(self) -> float:
        return HEIGHT - self.height


@dataclass(frozen=True)
class DieChart:
    series: Series
    bars: list[Bar]
    bar_width: float
    expected: float
    expected_y: float


def counted_dice(job: Job, progress: Progress) -> dict[int, Player]:
    return count_dice(Campaign.objects.get(pk=job.campaign_id or 0), progress)


@require_safe
def fairness(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    members = Member.objects.filter(campaign=pk).order_by("name")
    one = "player" in request.GET
    who = get_object_or_404(members, pk=number_in(request.GET, "player")) if one else None

    def show(job: Job) -> HttpResponse:
        counted = msgspec.json.decode(job.result, type=dict[int, Player])
        if who is None:
            players = [(member, counted[member.pk]) for member in members if member.pk in counted]
            return visit.render("recovery/history/fairness.html", players=players)
        player = counted.get(who.moved_to_id or who.pk, Player())
        sources = [
            (name, source, [_chart(series) for _, series in sorted(source.faces.items())])
            for name, source in (("App dice", player.app), ("Table dice", player.table))
        ]
        return visit.render("recovery/history/dice.html", who=who, player=player, sources=sources)

    return run_job_and_show(visit, counted_dice, show, title="Counting the dice")


def _chart(series: Series) -> DieChart:
    faces = list(series.outcomes.values())
    scale, slot = HEIGHT / max(face.seen for face in faces), WIDTH / len(faces)
    every = 1 if len(faces) <= MOST_LABELS else ceil(len(faces) / 10)
    bars = [
        Bar(face, (index + 0.5) * slot, face.seen * scale, labelled=(index + 1) % every == 0)
        for index, face in enumerate(faces)
    ]
    expected = faces[0].expected
    return DieChart(series, bars, slot * 0.75, expected, HEIGHT - expected * scale)
