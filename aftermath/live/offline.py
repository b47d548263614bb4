"""The service worker, and the page that it shows in place of one that it has no copy of."""

import json
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from aftermath.server.middleware import CONTENT_SECURITY_POLICY


@login_not_required
@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """The worker's script, at an address that covers the whole site and outlasts upgrades."""
    script = Path(str(finders.find("worker.js"))).read_text("utf-8")
    policy = f"const POLICY = {json.dumps(CONTENT_SECURITY_POLICY)};\n"
    return HttpResponse(policy + script, content_type="text/javascript; charset=utf-8")


@require_safe
def no_connection(request: HttpRequest) -> HttpResponse:
    return render(request, "no_connection.html")
