"""What the application in front of Django does with bodies, headers and streams."""

import asyncio
import sys
import threading
from contextlib import ExitStack

import httpx
import pytest
from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from aftermath.server.front import LARGEST_REQUEST

ended = threading.Semaphore(0)


@csrf_exempt
@login_not_required
def echo(request):
    proto, interval = request.headers.get("X-Forwarded-Proto"), sys.getswitchinterval()
    return JsonResponse({"body": request.body.decode(), "proto": proto, "interval": interval})


@login_not_required
def endless(request):
    async def lines():
        try:
            yield "open\n"
            await asyncio.Event().wait()
        finally:
            ended.release()

    return StreamingHttpResponse(lines())


urlpatterns = [path("echo", echo), path("endless", endless)]
pytestmark = pytest.mark.urls(__name__)


@pytest.fixture
def browser(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=20) as browser:
        yield browser


def test_a_body_in_chunks_arrives_whole_unless_it_is_too_large(browser):
    assert browser.post("/echo", content=iter([b"a", b"b"])).json()["body"] == "ab"
    assert browser.post("/echo", content=iter([bytes(LARGEST_REQUEST + 1)])).status_code == 413


def test_underscores_cannot_pass_for_a_proxys_header(browser):
    assert browser.get("/echo", headers={"X_Forwarded_Proto": "https"}).json()["proto"] is None


def test_threads_swap_quickly_only_while_a_page_is_made(browser):
    assert browser.get("/echo").json()["interval"] < 0.001 < sys.getswitchinterval()


def test_a_stream_holds_no_thread_and_ends_when_its_browser_leaves(browser):
    threads = threading.active_count()
    with ExitStack() as stack:
        streams = [
            stack.enter_context(browser.stream("GET", "/endless")).iter_lines() for _ in range(20)
        ]
        assert {next(lines) for lines in streams} == {"open"}
        assert threading.active_count() < threads + 10
    assert all(ended.acquire(timeout=5) for _ in streams)
