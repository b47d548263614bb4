"""The tag behind the badge on every page."""

from django import template

from aftermath.pages.inbox import count_waiting

register = template.Library()


@register.simple_tag
def waiting_count(user_id: int) -> int:
    return count_waiting(user_id)
