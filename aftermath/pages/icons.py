"""The site's home-screen icons, and each game's preview image for links in a chat."""

from functools import cache
from io import BytesIO

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image, ImageDraw

from rulesets import RULESETS
from rulesets.core.parts import Look

ICON_SIZES = (180, 192, 512)
CARD = (1200, 630)
PIPS = {
    1: [(0, 0)],
    5: [(0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}
for_a_week = cache_control(public=True, max_age=7 * 24 * 60 * 60)


@login_not_required
@require_safe
@for_a_week
def manifest(request: HttpRequest) -> HttpResponse:
    sources = {size: reverse("icon", args=[size]) for size in ICON_SIZES[1:]}
    icons = [
        {"src": src, "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
        for size, src in sources.items()
        for use in ("any", "maskable")
    ]
    described = {
        "name": "Aftermath",
        "start_url": "/",
        "display": "minimal-ui",
        "background_color": Look().dark,
        "theme_color": Look().dark,
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@login_not_required
@require_safe
@for_a_week
def icon(request: HttpRequest, size: int) -> HttpResponse:
    if size not in ICON_SIZES:
        raise Http404
    return HttpResponse(_icon(size), content_type="image/png")


@login_not_required
@require_safe
@for_a_week
def card(request: HttpRequest, game: str) -> HttpResponse:
    """Serve the image that a chat shows beside a link to a campaign of this game."""
    if game not in RULESETS:
        raise Http404
    return HttpResponse(_card(RULESETS[game].look), content_type="image/png")


@cache
def _icon(size: int) -> bytes:
    """The icon as a PNG. Its die keeps to the middle, since a phone may crop the rest."""
    look = Look()
    image = Image.new("RGB", (1024, 1024), look.dark)
    _draw_die(image, (512, 512), 5, look.bright, look.dark, side=540, turn=12)
    return _png(image.resize((size, size)))


@cache
def _card(look: Look) -> bytes:
    image = Image.new("RGB", CARD, look.dark)
    for top in (0, CARD[1] - 24):
        ImageDraw.Draw(image).rectangle((0, top, CARD[0], top + 24), look.bright)
    _draw_die(image, (410, 330), 6, "white", look.dark, side=300, turn=14)
    _draw_die(image, (800, 300), 1, look.bright, look.dark, side=300, turn=-11)
    return _png(image)


def _draw_die(
    onto: Image.Image, at: tuple[int, int], face: int, body: str, pip: str, *, side: int, turn: int
) -> None:
    die = Image.new("RGBA", (side * 2, side * 2))
    draw = ImageDraw.Draw(die)
    draw.rounded_rectangle((0, 0, side * 2 - 1, side * 2 - 1), side * 0.4, body)
    for x, y in PIPS[face]:
        draw.circle((side * (1 + x / 2), side * (1 + y / 2)), side * 0.18, pip)
    die = die.rotate(turn, Image.Resampling.BICUBIC, expand=True).reduce(2)
    onto.paste(die, (at[0] - die.width // 2, at[1] - die.height // 2), die)


def _png(image: Image.Image) -> bytes:
    image.quantize(32).save(file := BytesIO(), "PNG", optimize=True)
    return file.getvalue()
