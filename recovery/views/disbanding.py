"""Disbanding, which first winds up a warband's battles and deals."""

from django.http import HttpRequest, HttpResponse

from campaign.forms.fields import ConfirmForm
from campaign.models import Warband
from campaign.views.visit import ACT, page_and_form, posted, visit_row
from recovery.battles.disbanding import disband as disband_warband


@page_and_form
def disband(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: disband_warband(actor=visit.actor, warband=warband),
        title=f"Disband {warband}?",
        intro="It leaves the lists and frees any captives. Its history stays.",
        button="Disband",
        danger=True,
        back=warband,
    )
