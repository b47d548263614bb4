"""Help, which is open to anyone."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from aftermath.help.guides import CONTENTS, guide_files, picture_files, read_guide


@login_not_required
@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    return render(request, "help/contents.html", {"guide": read_guide(CONTENTS)})


@login_not_required
@require_safe
def guide(request: HttpRequest, name: str) -> HttpResponse:
    if name not in guide_files():
        raise Http404
    return render(request, "help/guide.html", {"guide": read_guide(name)})


@login_not_required
@require_safe
@cache_control(public=True, max_age=60 * 60)
def picture(request: HttpRequest, name: str) -> HttpResponse:
    """A guide's picture. As a static file, each would be copied and hashed at start-up."""
    if name not in picture_files():
        raise Http404
    return HttpResponse(picture_files()[name].read_bytes(), content_type="image/png")
