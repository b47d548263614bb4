"""Running the real `aftermath` command, and talking to it over HTTP."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

ROOT = Path(__file__).resolve().parents[3]
AFTERMATH = (sys.executable, str(ROOT / "manage.py"))


def environment(settings):
    ours = ("AFTERMATH_", "DATABASE_URL", "DJANGO_", "FORWARDED_", "PYTHONPATH")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    inherited["AFTERMATH_DISCORD_URL"] = "http://127.0.0.1:9"  # No test may reach the real one.
    return inherited | {name: str(value) for name, value in settings.items()}


def aftermath(*arguments, **settings):
    return subprocess.run(
        [*AFTERMATH, *arguments],
        env=environment(settings),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    port: int

    @property
    def output(self):
        return self.log.read_text()

    @property
    def first_account_path(self):
        return re.search(r"/accounts/first/\S+", self.output)[0]

    def browser(self, **options):
        return httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=30, **options
        )

    def wait_until_healthy(self):
        deadline = time.monotonic() + 120
        with self.browser() as browser:
            while self.process.poll() is None and time.monotonic() < deadline:
                try:
                    return browser.get("/healthz").raise_for_status()
                except httpx.ConnectError:
                    time.sleep(0.1)
        raise AssertionError(f"The server did not start:\n{self.output}")


@contextmanager
def serving(*options, command=AFTERMATH, **settings):
    """Run `aftermath serve` on a free port, from a folder outside the checkout."""
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        process = subprocess.Popen(
            [*command, "serve", "--port", str(port), *options],
            env=environment(settings),
            cwd=folder,
            stdout=output,
            stderr=output,
        )
        try:
            server = Server(process, log, port)
            server.wait_until_healthy()
            yield server
        finally:
            process.terminate()
            try:
                process.wait(timeout=20)
            finally:
                process.kill()


def submit(browser, path, **fields):
    """Open a page and send its form."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(path).text)[1]
    return browser.post(path, data={"csrfmiddlewaretoken": token, **fields})


def static_links(page):
    return re.findall(r'(?:href|src)="(/static/[^"#]+)', page.text)
