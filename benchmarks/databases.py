"""The two databases. The Postgres is a throwaway, with the settings that `initdb` gives it."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

HOST = "127.0.0.1"
NAMES = ("postgres", "sqlite")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as trial:
        return int(trial.getsockname()[1])


class Database:
    """SQLite, whose file lies in the site's data folder and is copied with it."""

    title = "SQLite"
    workers = 1
    processes = "one app process"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def url(self, site: str) -> str:
        return ""

    def create(self, site: str, template: str | None) -> None:
        pass


class Postgres(Database):
    title = "Postgres"
    workers = 2
    processes = "two app processes"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.port = free_port()
        self._cluster = folder / "cluster"
        found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        if not (initdb := max(found, key=lambda path: float(path.parts[-3]), default=None)):
            raise SystemExit("Install Debian's postgresql package, or use --database sqlite.")
        self._programs = initdb.parent

    def url(self, site: str) -> str:
        return f"postgres://aftermath@{HOST}:{self.port}/{site}"

    def create(self, site: str, template: str | None) -> None:
        self.execute(f"DROP DATABASE IF EXISTS {site} WITH (FORCE)")
        self.execute(f"CREATE DATABASE {site} TEMPLATE {template or 'template1'}")
        self.execute("CHECKPOINT")  # Writes the copy out now, not during a measurement.

    def execute(self, sql: str) -> Any:
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchone() if cursor.description else None

    def start(self) -> None:
        if not self._cluster.exists():
            self._cluster.mkdir()
            if os.geteuid() == 0:
                shutil.chown(self._cluster, "postgres")
            self._run("initdb", "-U", "aftermath", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        options = f"-p {self.port} -c listen_addresses={HOST} -c unix_socket_directories="
        self._run("pg_ctl", "start", "-t", "600", "-l", f"{self._cluster}/log", "-o", options)

    def stop(self, mode: str = "fast") -> None:
        if (self._cluster / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-t", "600", "-m", mode)

    def _run(self, program: str, *arguments: str) -> None:
        done = subprocess.run(
            [self._programs / program, "-D", self._cluster, *arguments],
            user="postgres" if os.geteuid() == 0 else None,  # Postgres will not run as root.
            cwd="/",
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise SystemExit(f"{program} failed in {self._cluster}:\n{done.stderr}")


@contextmanager
def running(name: str, parent: Path) -> Iterator[Database]:
    folder = parent.resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    if name == "sqlite":
        yield Database(folder)
        return
    for path in (parent, folder):
        path.chmod(path.stat().st_mode | 0o011)  # The user postgres has to pass through.
    postgres = Postgres(folder)
    postgres.start()
    try:
        yield postgres
    finally:
        postgres.stop()
