"""The wizard's list of steps. It is long and is drawn at every tap, so it is made in Python."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from django import template
from django.utils.safestring import SafeString, mark_safe

from recovery.wizard.planning import Task

register = template.Library()
TICK = '<span class="good" role="img" aria-label="Done:">✓</span>'


@register.simple_tag
def step_items(tasks: Iterable[Task], current: Task | None) -> SafeString:
    """A list item for each task, which leads to its record or its question."""
    items = (f"<li> {_step(task, current)} </li>" for task in tasks)
    return mark_safe("\n".join(items))  # noqa: S308 - escaped parts


def _step(task: Task, current: Task | None) -> str:
    name, step = escape(task.name), task.step
    if step and task.done:
        said = escape(". ".join(step.sentences))
        return f'<a href="{step.get_absolute_url()}"> {TICK} {name} <small>{said}</small> </a>'
    if task.waits:
        return f'<div class="muted">{name}<small>{escape(task.waits)}</small></div>'
    mark = ' aria-current="step"' if task is current else ""
    begun = "<small>Under way</small> " if step else ""
    return f'<a href="?step={quote(task.slot, safe="")}"{mark}> <b>{name}</b> {begun}</a>'
