"""The league's tags for templates."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from league.standings import Standing

register = template.Library()


@register.simple_tag
def figures(standing: Standing) -> SafeString:
    """A warband's cells in the standings."""
    points, rating = f"<b>{standing.points:d}</b>", standing.rating or "–"
    cells = (standing.played, standing.won, standing.drawn, standing.lost, points, rating)
    return mark_safe("".join(f'<td class="number">{cell}</td>' for cell in cells))  # noqa: S308 - numbers
