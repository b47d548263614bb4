"""Sending a page's forms as a browser would."""

import html
import re

from django.urls import reverse


def question_on(client, url, step=""):
    """The hidden fields of the wizard's question, or None when it asks nothing."""
    page = client.get(url, {"step": step}).text
    start = page.find('<form id="ask-')
    if start < 0:
        return None
    form = page[start : page.index("</form>", start)]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: html.unescape(value) for name, value in hidden}


def tap(client, url, data):
    return client.post(url, data, headers={"HX-Request": "true"})


def confirmed(client, url, data):
    """Send a form, and again if it first shows what it would change."""
    response = client.post(url, data)
    shown = dict(re.findall(r'name="(seen|previewed)" value="(\w+)"', response.text))
    is_preview = response.status_code == 422 and shown
    return client.post(url, {**data, **shown}) if is_preview else response


def mark_url(group, name):
    fighter = group[name]
    return reverse("mark", args=[group.side(fighter.warband).pk, fighter.pk])


def says(response):
    return html.unescape(response.text)
