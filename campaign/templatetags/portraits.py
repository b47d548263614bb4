"""A fighter's photo or a warband's emblem, or else its initials on the warband's colour."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaign.models import Campaign, Fighter, Warband

register = template.Library()


@register.simple_tag(takes_context=True)
def portrait(context: template.Context, row: Fighter | Warband, size: str = "small") -> SafeString:
    """Draw a portrait from the context's `pictures`. A context with no `member` is public."""
    shape, warband = ("emblem", row) if isinstance(row, Warband) else ("face", row.warband)
    look = f"portrait {shape} {size} hue-{warband.hue}"
    if not (digest := context["pictures"].get(row.pk)):
        words = [word for word in row.name.split() if not word.islower()] or row.name.split()
        initials = "".join(word[0] for word in words[-2:])
        return format_html('<span class="{}" data-initials="{}"></span>', look, initials.upper())
    url = picture_url(context["campaign"], row.pk, size, digest, public="member" not in context)
    alt = row.name if size == "large" else ""
    return format_html('<img class="{}" src="{}" alt="{}" loading="lazy">', look, url, alt)


def picture_url(campaign: Campaign, pk: int, size: str, digest: str, *, public: bool) -> str:
    if public:
        return reverse("public_picture", args=[campaign.public_link, pk, size, digest])
    return reverse("picture", args=[pk, size, digest])
