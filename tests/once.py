"""Costly folders that are made once in a run, however many workers need them."""

import fcntl
import shutil

import pytest

from tests.aftermath.server.server import aftermath


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """`made_once(name, fill)` is a folder that `fill` has filled. It is shared, so only read it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def folder_of(name, fill):
        folder, unfinished = shared / name, shared / f"{name}.unfinished"
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                fill(unfinished)
                unfinished.rename(folder)
        return folder

    return folder_of


@pytest.fixture(scope="session")
def static_files(made_once):
    """A site's collected static files. A data folder that has a copy does not collect its own."""

    def start_a_site(folder):
        upgrade = "from aftermath.server.upgrade import upgrade; upgrade(say=print)"
        aftermath("shell", "-c", upgrade, AFTERMATH_DATA=folder).check_returncode()

    return made_once("new-site", start_a_site) / "static"
