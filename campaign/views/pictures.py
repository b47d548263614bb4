"""Giving a fighter or a warband its picture and words, and sending a picture."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaign.forms.fields import EditForm
from campaign.forms.pictures import BiographyForm, ColoursForm, PictureForm
from campaign.journal import Actor
from campaign.models import Campaign, Fighter, Warband
from campaign.queries.pictures import QUOTA, pictures_of, room_used
from campaign.schema.values import SPAN
from campaign.services import pictures
from campaign.services.pictures import Depicted
from campaign.views.visit import ACT, Visit, page_and_form, posted, visit_campaign, visit_row

A_DAY = 24 * 60 * 60


@page_and_form
def of_fighter(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband", to=ACT)
    words = BiographyForm(posted(request), initial={"biography": fighter.biography})
    return _page(visit, fighter, words, "biography", "Photo and biography")


@page_and_form
def of_warband(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    words = ColoursForm(posted(request), initial={"colour": warband.hue, "story": warband.story})
    return _page(visit, warband, words, "story", "Emblem, colour and story")


def _page(visit: Visit, subject: Depicted, words: EditForm, noun: str, title: str) -> HttpResponse:
    # The form's token would not tell one file from another, and doing this twice does no harm.
    request, actor = visit.request, Actor(visit.member)
    if "remove" in request.POST:
        return visit.do(
            lambda: pictures.set_picture(actor=actor, subject=subject, picture=None), request.path
        )
    if "erase" in request.POST:
        return visit.do(
            lambda: pictures.describe(actor=actor, subject=subject, **{noun: ""}), request.path
        )
    upload = PictureForm(posted(request), request.FILES or None)

    @transaction.atomic
    def action() -> None:
        pictures.describe(actor=actor, subject=subject, **words.changes)
        if picture := upload.cleaned_data["picture"]:
            pictures.set_picture(actor=actor, subject=subject, picture=picture)

    return visit.form_page(
        words if upload.is_valid() else upload,
        action,
        title=title,
        button="Save",
        back=subject,
        template="campaign/picture.html",
        subject=subject,
        upload=upload,
        own_words=words,
        noun=noun,
        used=room_used(visit.campaign),
        quota=QUOTA,
    )


@require_safe
def picture(request: HttpRequest, pk: int, size: str, digest: str) -> HttpResponse:
    return send_picture(visit_campaign(request, pk // SPAN).campaign, pk, size, digest)


def send_picture(campaign: Campaign, pk: int, size: str, digest: str) -> HttpResponse:
    column = "small" if size == "small" else "large"
    data = get_object_or_404(
        pictures_of(campaign).values_list(column, flat=True), pk=pk, digest=digest
    )
    headers = {"Cache-Control": f"private, max-age={A_DAY}, immutable", "X-Robots-Tag": "noindex"}
    return HttpResponse(data, content_type="image/webp", headers=headers)
