"""The workers that the real `serve` starts."""

import os
import signal
import time
from pathlib import Path

import pytest

from tests.aftermath.server.server import serving, submit
from tests.smtp import mail_server

pytestmark = pytest.mark.slow


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def workers_of(server):
    tasks = Path(f"/proc/{server.process.pid}/task")
    return [int(pid) for file in tasks.glob("*/children") for pid in file.read_text().split()]


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and " Z " not in stat.read_text()


def test_verify_needs_no_other_command_even_with_a_relative_data_folder():
    with (
        serving(AFTERMATH_DATA="site") as server,
        server.browser(follow_redirects=True) as browser,
    ):
        submit(browser, server.first_account_path, username="ada", password="a long way down")
        campaign = submit(browser, "/campaigns/new/", name="Sump", ruleset="necromunda").url
        page = browser.get(f"{campaign}verify/?receipt=")

        until(lambda: "All sound" in browser.get(page.url).text)


def test_the_health_check_fails_for_as_long_as_the_worker_cannot_start(tmp_path):
    fault = tmp_path / "fault"
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"if 'aftermath.server.worker' in sys.orig_argv and os.path.exists({str(fault)!r}):\n"
        "    os._exit(1)\n"
    )
    settings = {"AFTERMATH_DATA": tmp_path / "site", "PYTHONPATH": tmp_path}
    with serving(**settings) as server, server.browser() as browser:
        [worker] = until(lambda: workers_of(server))
        until((tmp_path / "site/workers/default.started").exists)
        fault.touch()
        os.kill(worker, signal.SIGKILL)

        until(lambda: browser.get("/healthz").status_code == 503)
        assert browser.get("/healthz").text == "a background worker cannot start\n"

        fault.unlink()
        until(lambda: browser.get("/healthz").status_code == 200)


@pytest.mark.parametrize("ending", ["stopped", "killed", "worker killed"])
def test_mail_that_was_cut_off_is_sent_by_the_next_worker(tmp_path, ending):
    with mail_server("hangs") as smtp:
        settings = {
            "AFTERMATH_DATA": tmp_path,
            "AFTERMATH_URL": "http://localhost",
            "AFTERMATH_MAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
        }
        with serving(**settings) as server, server.browser() as browser:
            account = {"username": "ada", "password": "a long way down", "email": "a@example.org"}
            submit(browser, server.first_account_path, **account)
            submit(browser, "/accounts/reset/", email="a@example.org")
            until(lambda: smtp.calls)
            smtp.mood, workers = "takes", workers_of(server)
            assert len(workers) == 2
            if ending == "worker killed":
                for pid in workers:
                    os.kill(pid, signal.SIGKILL)
                until(lambda: smtp.letters)
            else:
                server.process.send_signal(
                    signal.SIGTERM if ending == "stopped" else signal.SIGKILL
                )
                until(lambda: not any(map(is_running, workers)))
                # It did not wait for the mail server to time out.
                assert "Could not send mail" not in server.output
        with serving(**settings):
            [letter] = until(lambda: smtp.letters)

    assert "http://localhost/accounts/reset/" in letter
