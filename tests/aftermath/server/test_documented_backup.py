"""The Compose backup of docs/moving.md, run by a shell with a stand-in for Docker."""

import subprocess

import pytest

from tests.aftermath.server.server import ROOT


@pytest.mark.parametrize(("status", "kept"), [(0, "new"), (1, "old")])
def test_the_last_backup_is_replaced_only_by_a_whole_one(tmp_path, status, kept):
    lines = (ROOT / "docs/moving.md").read_text().splitlines()
    [command] = [line for line in lines if "docker compose exec" in line]
    (tmp_path / "site.backup").write_text("old")

    docker = f"docker() {{ printf new; return {status}; }}"
    done = subprocess.run(["sh", "-c", f"{docker}; {command}"], cwd=tmp_path, check=False)

    assert (done.returncode, (tmp_path / "site.backup").read_text()) == (status, kept)
