"""Reading the pages of the record, as a member would."""

import html
import re

from asgiref.sync import async_to_sync
from django.urls import reverse

from tests.cast import client_for

WAITED_FOR = ("verify", "fairness", "export_campaign")


def visit(who, name, pk, **query):
    return client_for(who).get(reverse(name, args=[pk]), query, follow=name in WAITED_FOR)


def text_of(response):
    main = response.text.partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def rolls_on(response):
    return sorted(map(int, re.findall(r'class="roll[^"]*" href="/entries/(\d+)/"', response.text)))


@async_to_sync
async def streamed(response):
    return b"".join([chunk async for chunk in response.streaming_content])
