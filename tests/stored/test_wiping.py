import sqlite3
from contextlib import closing

import pytest

from tests.stored.playing import unpacked
from tests.stored.test_sites import upgrade_and_compare

FAILED = """
INSERT INTO axes_accessattempt
    (user_agent, http_accept, path_info, attempt_time, get_data, post_data, failures_since_start)
VALUES ('', '', '/', '2026-01-01', '', ?, 1)
"""


@pytest.mark.slow
def test_an_upgrade_leaves_no_stored_password_in_any_file(tmp_path):
    with closing(sqlite3.connect(unpacked("v1/captives", tmp_path), isolation_level=None)) as old:
        old.execute("PRAGMA secure_delete=OFF")
        old.execute(FAILED, ["new_password=hunter2 " * 1000])
        old.execute("DELETE FROM axes_accessattempt")
        old.execute(FAILED, ["new_password=hunter2"])

    upgrade_and_compare("v1/captives", AFTERMATH_DATA=tmp_path)

    files = [*tmp_path.glob("aftermath.sqlite3*"), *tmp_path.glob("before-upgrade-*")]
    assert len(files) >= 2
    assert [file for file in files if b"hunter2" in file.read_bytes()] == []
