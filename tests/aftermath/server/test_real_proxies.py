"""The Caddy and nginx snippets of the hosting guide, in front of the real server."""

import html
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

import httpx
import pytest

from benchmarks.databases import free_port
from tests.aftermath.server.server import ROOT, serving, submit

pytestmark = pytest.mark.slow
GUIDE = (ROOT / "docs" / "hosting.md").read_text()


def snippet(title, app):
    found = re.search(rf"{title}:\n\n```\w*\n(.*?)```", GUIDE, re.DOTALL)[1]
    return found.replace("127.0.0.1:8000", f"127.0.0.1:{app}")


def caddy(folder, port, app):
    site = snippet("Caddy", app).replace(
        "aftermath.example.org {", f"localhost:{port} {{\nbind 127.0.0.1\ntls cert.pem key.pem"
    )
    (folder / "Caddyfile").write_text(f"{{\nadmin off\nauto_https off\n}}\n{site}")
    return ["caddy", "run"]


def nginx(folder, port, app):
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
            {snippet("nginx", app)}
        }} }}"""
    )
    return ["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


@contextmanager
def running(command, folder, port):
    if not shutil.which(command[0]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{command[0]} is not installed")
    with subprocess.Popen(command, cwd=folder, env={**os.environ, "HOME": folder}) as proxy:
        try:
            while proxy.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            proxy.kill()


@pytest.fixture(params=[caddy, nginx])
def phone_at(request, tmp_path):
    """Makes a signed-in browser, at one of the loopback's addresses."""
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    make += " -addext subjectAltName=DNS:localhost"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    trust, port = ssl.create_default_context(cafile=tmp_path / "cert.pem"), free_port()
    url = f"https://localhost:{port}"

    def browser(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=url, transport=transport, headers={"Origin": url}, timeout=30)

    with (
        serving(AFTERMATH_DATA=tmp_path / "site", AFTERMATH_URL=url) as server,
        running(request.param(tmp_path, port, server.port), tmp_path, port),
    ):
        browser.first_account_path = server.first_account_path
        yield browser


def see_a_change_pushed(phone, campaign):
    founded = submit(phone, f"{campaign}warbands/new/", name="Rats", credits=700)
    gang = re.match(r"/warbands/\d+/", founded.headers["Location"])[0]
    stream = re.search(r'data-stream="([^"]+)', phone.get(f"{gang}hire/").text)[1]
    # The wait is shorter than a heartbeat, which might flush a proxy's buffer.
    with phone.stream("GET", html.unescape(stream), timeout=5) as events:
        lines = events.iter_lines()
        assert events.headers["Content-Encoding"] == "gzip"
        assert next(lines) == "data: {}"
        submit(phone, f"{gang}purse/", amount=77, reason="Loot")
        assert "777" in next(line for line in lines if '"html":"' in line)


def test_the_site_works_behind_it(phone_at):
    with phone_at("127.0.0.1") as phone:
        submit(phone, phone_at.first_account_path, username="ada", password="a long way down")
        made = submit(phone, "/campaigns/new/", name="Sump", ruleset="necromunda")
        see_a_change_pushed(phone, made.headers["Location"])
        assert phone.get("/", headers={"X-Account": "1"}).headers["X-Account"] == "1"
        assert phone.get("/", headers={"X-Account": "2"}).status_code == 401
        token = {"csrfmiddlewaretoken": phone.cookies["csrftoken"]}
        upload = phone.post("/campaigns/import/", data=token, files={"file": bytes(5 * 2**20)})
        assert "not a campaign export" in upload.text

        # Posts that arrive just as a server with the usual five seconds would hang up.
        def post_after(seconds):
            time.sleep(seconds)
            return phone.post("/accounts/", data=token).status_code

        with ThreadPoolExecutor(40) as threads:
            assert set(threads.map(post_after, [0] * 40)) == {302}
            assert set(threads.map(post_after, [4.8 + n / 200 for n in range(40)])) == {302}


def test_players_on_a_private_network_are_told_apart_and_cannot_pose_as_others(phone_at):
    def guess(address, **headers):
        with phone_at(address) as phone:
            phone.headers.update(headers)
            return submit(phone, "/accounts/login/", username="bo", password="wrong").status_code

    assert [guess("127.0.0.2") for _ in range(5)][-1] == 429
    assert guess("127.0.0.2", **{"X-Forwarded-For": "203.0.113.9"}) == 429
    assert guess("127.0.0.3") == 200


def test_an_idle_connection_stays_open(tmp_path):
    with serving(AFTERMATH_DATA=tmp_path) as server:
        line = HTTPConnection("127.0.0.1", server.port, timeout=30)
        for pause in (0, 6):
            time.sleep(pause)
            line.request("GET", "/healthz")
            assert line.getresponse().read() == b"ok\n"
        line.close()
