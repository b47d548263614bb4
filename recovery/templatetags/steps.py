"""The wizard's results and lists of steps. Every tap draws them, so they are made in Python."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.models import Warband
from campaign.templatetags.ui import handful, roll_link
from recovery.views.latest_results import StepResult
from recovery.wizard.planning import Task

register = template.Library()


@register.simple_tag
def progress(done: int, left: int, warband: Warband) -> SafeString:
    """A bar, in the warband's colour, of how many of its steps are done."""
    bar = '<progress class="hue-{}" value="{}" max="{}" aria-label="Rolled so far"></progress>'
    return format_html(bar, warband.hue, done, done + left or 1)


@register.simple_tag
def result_title(result: StepResult) -> SafeString:
    """Whose step a result is, which leads to its record."""
    title = '<p class="over"><i class="icon icon-{}"></i> <a href="{}">{}</a></p>'
    return format_html(title, result.icon, result.step.get_absolute_url(), result.task.name)


@register.simple_tag
def result_rolls(result: StepResult) -> SafeString:
    """A result's dice, and what they changed."""
    shown, working, handfuls = result.shown, result.working, result.handfuls
    parts: list[str] = [*map(roll_link, shown), '<ul class="changes">']
    if folded := result.folded:
        count = f"{len(folded)} {'earlier ' if shown else ''}rolls"
        fold = f'<details id="earlier-{folded[0].pk}"> <summary>{count}</summary>'
        parts[:0] = [fold, *map(roll_link, folded), "</details>"]
    for note in result.notes:
        opening = '<li class="working">' if note in working else "<li>"
        if note in handfuls:
            opening = f'<li class="place">{handful(handfuls[note])}'
        parts.append(f"{opening}{escape(note)}</li>")
    return mark_safe(" ".join([*parts, "</ul>"]))  # noqa: S308 - escaped parts


@register.simple_tag
def step_items(tasks: Iterable[Task], current: Task | None) -> SafeString:
    """A list item for each task, which leads to its record or its question."""
    items = (f"<li> {_step(task, current)} </li>" for task in tasks)
    return mark_safe("\n".join(items))  # noqa: S308 - escaped parts


def _step(task: Task, current: Task | None) -> str:
    name, step = escape(task.name), task.step
    if step and task.done:
        said = escape(". ".join(step.sentences))
        return f'<a href="{step.get_absolute_url()}"> {name} <small>{said}</small> </a>'
    if task.waits:
        return f'<div class="muted">{name}<small>{escape(task.waits)}</small></div>'
    mark = ' aria-current="step"' if task is current else ""
    begun = "<small>Under way</small> " if step else ""
    return f'<a href="?step={quote(task.slot, safe="")}"{mark}> <b>{name}</b> {begun}</a>'
