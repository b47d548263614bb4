"""Roster files to download: a warband's own, and each game's template."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

import rosters
from campaign.models import Warband
from campaign.queries.roster_rows import Rosters
from campaign.views.visit import visit_campaign, visit_row
from rulesets.core import fighters as values
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

FORMATS = {
    "csv": (rosters.write_csv, "text/csv; charset=utf-8"),
    "xlsx": (
        rosters.write_xlsx,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
}


@require_safe
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk)
    return visit.render("campaign/rosters/export.html", warband=warband)


@require_safe
def download(request: HttpRequest, pk: int, kind: str, *, whole: bool = False) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk)
    try:
        return _attachment(
            Rosters(visit.campaign, [warband]).warband(warband),
            visit.campaign.game_with_own_types,
            kind,
            warband.credits if whole else None,
        )
    except RuleError as error:
        messages.error(request, str(error))
        return redirect("export_warband", pk)


@require_safe
def template(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    game = visit_campaign(request, pk).campaign.game_with_own_types
    return _attachment(rosters.example(game), game, kind)


def _attachment(
    warband: values.Warband, game: Ruleset, kind: str, credits: int | None = None
) -> HttpResponse:
    if kind not in FORMATS:
        raise Http404
    write, content_type = FORMATS[kind]
    name = slugify(warband.name, allow_unicode=True) or "roster"
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{kind}")}
    return HttpResponse(write(warband, game, credits), content_type, headers=headers)
