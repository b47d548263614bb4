"""Error pages, headers and streams, through a few views that exist only here."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import OperationalError, connection
from django.http import StreamingHttpResponse
from django.test import Client
from django.urls import include, path

from accounts.models import User
from aftermath.server.front import Front


@login_not_required
def fail(request, error):
    raise error("a private detail" if error is RuntimeError else "")


@login_not_required
async def stream(request):
    async def lines():
        for _ in range(100):
            yield f"{before} {await User.objects.acount()}\n"

    before = await User.objects.acount()
    return StreamingHttpResponse(lines())


urlpatterns = [
    path("test/400", fail, {"error": BadRequest}),
    path("test/403", fail, {"error": PermissionDenied}),
    path("test/500", fail, {"error": RuntimeError}),
    path("test/stream", stream),
    path("", include("aftermath.urls")),
]
pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db]


@pytest.mark.parametrize(
    ("status", "heading"),
    [
        (400, "That request could not be read"),
        (403, "You cannot do that"),
        (404, "Page not found"),
        (500, "Something went wrong"),
    ],
)
def test_each_error_has_a_page(status, heading):
    response = Client(raise_request_exception=False).get(f"/test/{status}")

    assert response.status_code == status
    assert f"<h1>{heading}</h1>" in response.text


def test_a_fault_is_logged_and_not_shown(caplog):
    response = Client(raise_request_exception=False).get("/test/500")

    assert "a private detail" in caplog.text
    assert "a private detail" not in response.text


def test_an_expired_form_says_what_to_do():
    response = Client(enforce_csrf_checks=True).post("/accounts/login/")

    assert response.status_code == 403
    assert "reload the page" in response.text


def test_pages_allow_no_inline_script_or_style(client):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.skipif(connection.vendor != "sqlite", reason="test_postgres.py has its own")
def test_the_health_check_follows_the_database(client):
    def refuse(*_):
        raise OperationalError

    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(refuse):
        assert client.get("/healthz").status_code == 503


@pytest.mark.django_db(transaction=True)
def test_an_async_view_streams_from_the_database_uncompressed():
    async def fetch():
        transport = httpx.ASGITransport(Front())
        async with httpx.AsyncClient(transport=transport) as browser:
            return await browser.get("http://testserver/test/stream")

    User.objects.create_user("ada")

    # On a thread of its own, since Playwright may be running a loop on this one.
    with ThreadPoolExecutor() as thread:
        response = thread.submit(asyncio.run, fetch()).result()

    assert "gzip" in response.request.headers["Accept-Encoding"]
    assert "Content-Encoding" not in response.headers
    assert response.text == "1 1\n" * 100
