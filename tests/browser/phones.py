"""The real server, in this process and on the test database, with Chromium phones to visit it."""

import os
import re
import shutil
import socket
import threading
import time

import pytest
import uvicorn
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from aftermath.server.front import Front
from tests.cast import client_for

expect.set_options(timeout=15_000)
PHONE = {"width": 390, "height": 844}
FAILED_REQUEST = re.compile(
    "Failed to load resource|EventSource's response|Response Status Error Code"
    "|htmx:(afterRequest|sendError|sendAbort)"
)
"""What Chromium and htmx log when a request fails, which many tests bring about."""


class Site:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as trial:
            self.port = trial.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        config = uvicorn.Config(
            Front(),
            port=self.port,
            lifespan="off",
            log_config=None,
            timeout_graceful_shutdown=0.1,
        )
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()
        while self.thread.is_alive() and not self.server.started:
            time.sleep(0.01)

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


@pytest.fixture
def site(transactional_db):
    site = Site()
    site.start()
    yield site
    site.stop()


class Chromium:
    """One browser for a run of tests, since starting it takes longer than many of them.

    Playwright keeps an event loop in this thread, which Django takes for async code. So the browser
    is stopped before any test that does not use it.
    """

    browser = None

    def start(self):
        if self.browser:
            return
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
        self.playwright = sync_playwright().start()
        self.browser = self.playwright.chromium.launch(
            executable_path=path, ignore_default_args=["--disable-back-forward-cache"]
        )

    def stop(self):
        if self.browser:
            connections.close_all()  # Beside that loop, this thread has a connection of its own.
            self.browser.close()
            self.playwright.stop()
            self.browser = None
            del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


CHROMIUM = Chromium()


@pytest.fixture
def phone(site):
    """`phone(actor, "/path/")` opens a 390 px page. A script error or a blocked resource fails."""
    CHROMIUM.start()
    errors = []

    def note_error(line):
        """htmx catches what is thrown while it swaps, and only logs it."""
        if line.type == "error" and not FAILED_REQUEST.match(line.text):
            errors.append(line.text)

    def open_phone(who=None, path="/", **options):
        options = {"viewport": PHONE, "base_url": site.url, **options}
        context = CHROMIUM.browser.new_context(**options)
        if who:
            session = client_for(who).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        context.on("weberror", lambda thrown: errors.append(thrown.error))
        context.on("console", note_error)
        page = context.new_page()
        page.goto(path)
        return page

    yield open_phone
    for context in CHROMIUM.browser.contexts:
        context.close()
    assert not errors, f"A script failed: {errors}"
