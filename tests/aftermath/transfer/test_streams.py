"""`backup -` and `restore -`, as Compose uses them."""

import subprocess
from pathlib import Path

import pytest

from tests.aftermath.server.server import AFTERMATH, environment
from tests.stored.state import V1

pytestmark = pytest.mark.slow


def run(command, site, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    settings = environment({"AFTERMATH_DATA": site})
    return subprocess.run([*AFTERMATH, command, "-"], env=settings, check=False, **streams)


def test_a_site_moves_through_pipes(tmp_path):
    first = run("restore", tmp_path / "a", input=(V1 / "demo.backup").read_bytes())
    saved = run("backup", tmp_path / "a")
    assert b"keep it private" in saved.stderr

    assert b"cut short" in run("restore", tmp_path / "b", input=saved.stdout[:-99]).stderr
    assert b"Campaigns: 3" in first.stdout
    assert b"Campaigns: 3" in run("restore", tmp_path / "b", input=saved.stdout).stdout

    with Path("/dev/full").open("wb") as full:
        failed = run("backup", tmp_path / "a", stdout=full)
    assert (failed.returncode, b"The disk is full" in failed.stderr) == (1, True)
