"""A real disk, which is small enough to fill. Only root can mount one."""

import subprocess
from contextlib import suppress

import pytest

from tests.aftermath.server.server import aftermath, serving, submit

pytestmark = pytest.mark.slow


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("cannot mount a disk here")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, *, leaving=0):
    with (disk / "filling").open("ab", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(4096))
        file.truncate(file.tell() - leaving)


def assert_says(result, trouble):
    assert result.returncode == 1
    assert trouble in result.stderr.lower()
    assert "Traceback" not in result.stderr


def test_a_full_disk_is_named_by_pages_and_the_health_check_until_there_is_room(disk):
    with serving(AFTERMATH_DATA=disk) as server, server.browser() as browser:
        submit(browser, server.first_account_path, username="ada", password="a long way down")
        fill(disk)

        health = browser.get("/healthz")
        assert (health.status_code, health.text) == (503, "the disk is full\n")
        # SQLite's log has some room left in it.
        tries = (
            submit(browser, "/campaigns/new/", name="Sump", ruleset="necromunda")
            for _ in range(200)
        )
        page = next(tried for tried in tries if tried.status_code != 302)
        assert (page.status_code, "The disk is full" in page.text) == (507, True)
        assert_says(aftermath("backup", disk / "saved", AFTERMATH_DATA=disk), "the disk is full")
        assert not list(disk.glob("saved*"))

        (disk / "filling").unlink()
        assert browser.get("/healthz").status_code == 200
        assert submit(browser, "/campaigns/new/", name="S", ruleset="necromunda").status_code == 302


@pytest.mark.parametrize("room", [0, 100_000])
def test_an_upgrade_on_a_full_disk_leaves_no_copy_and_changes_nothing(disk, room):
    aftermath("migrate", "campaign", "0001", AFTERMATH_DATA=disk).check_returncode()
    before = (disk / "aftermath.sqlite3").read_bytes()
    fill(disk, leaving=room)

    assert_says(aftermath("serve", "--port", "0", AFTERMATH_DATA=disk), "the disk is full")

    left = {path.name.partition("-")[0] for path in disk.iterdir()}
    assert left == {"aftermath.sqlite3", "filling", "secret"}
    assert (disk / "aftermath.sqlite3").read_bytes() == before


@pytest.mark.parametrize("has_a_site", [False, True])
@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("demo",)])
def test_a_read_only_disk_is_named(disk, command, has_a_site):
    if has_a_site:
        aftermath("migrate", AFTERMATH_DATA=disk).check_returncode()
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)

    assert_says(aftermath(*command, AFTERMATH_DATA=disk), "the disk is read-only")
