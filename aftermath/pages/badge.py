"""The tag behind the badge on every page."""

from django import template

from aftermath.pages.inbox import waiting_ids

register = template.Library()


@register.simple_tag
def waiting_count(user_id: int) -> int:
    return len(waiting_ids(user_id))
