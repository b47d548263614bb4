"""A site is a data folder and a database. Its commands and its server are the real ones."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.cast import FILE, Cast
from benchmarks.databases import HOST, Database, free_port

ROOT = Path(__file__).resolve().parents[1]
MEGABYTE = 10**6
DEMO_PASSWORD = "only for the benchmark"


class CommandError(Exception):
    pass


@dataclass(frozen=True)
class CommandResult:
    output: str
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Site:
    database: Database
    name: str
    checkout: Path = ROOT
    """The checkout whose code runs the site."""

    @property
    def folder(self) -> Path:
        return self.database.folder / self.name

    @property
    def cast(self) -> Cast:
        cast: Cast = json.loads((self.folder / FILE).read_text())
        return cast

    @property
    def environment(self) -> dict[str, str]:
        """The site's environment, without the caller's settings, which might name a real site."""
        settings = ("AFTERMATH_", "DATABASE_URL", "DJANGO_", "FORWARDED_")
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith(settings)},
            "AFTERMATH_DATA": str(self.folder),
            "AFTERMATH_DEMO_PASSWORD": DEMO_PASSWORD,
            "AFTERMATH_DISCORD_URL": f"http://{HOST}:9",  # A stand-in: never the real Discord.
            "DATABASE_URL": self.database.url(self.name),
            "DJANGO_SETTINGS_MODULE": "aftermath.settings",
            "PYTHONPATH": str(self.checkout),
        }

    def create(self, template: "Site | None" = None) -> "Site":
        """Start afresh, as an empty site or as a copy."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.database.create(self.name, template.name if template else None)
        if template:
            shutil.copytree(template.folder, self.folder)
        return self

    def aftermath(self, *arguments: object) -> CommandResult:
        return self.python("manage.py", *arguments)

    def python(self, *arguments: object) -> CommandResult:
        command, peak, began = list(map(str, arguments)), 0, time.perf_counter()
        with TemporaryFile("w+") as output:
            process = subprocess.Popen(
                [sys.executable, *command],
                cwd=self.checkout,
                env=self.environment,
                stdout=output,
                stderr=output,
            )
            try:
                # The figure that wait() gives would include this process's own memory.
                while process.poll() is None:
                    peak = peak_bytes(process.pid) or peak
                    time.sleep(0.02)
            finally:
                process.kill()
            output.seek(0)
            result = CommandResult(output.read(), time.perf_counter() - began, peak)
        if process.returncode:
            raise CommandError(f"{' '.join(command)} failed:\n{result.output}")
        return result

    @contextmanager
    def serving(self, workers: int = 1, *, counting: bool = False) -> Iterator["Server"]:
        server = Server(self, workers, counting=counting)
        try:
            server.start()
            yield server
        finally:
            server.stop()


class Server:
    """A running `aftermath serve`. A `counting` server reports each response's queries."""

    def __init__(self, site: Site, workers: int, *, counting: bool) -> None:
        self.site, self.port, self.log = site, free_port(), site.folder / "server.log"
        program = ["-m", "benchmarks.counting"] if counting else ["manage.py"]
        options = f"--port={self.port}", f"--workers={workers}"
        self._command = [sys.executable, *program, "serve", *options]
        self._workers = workers

    def start(self) -> None:
        began = time.perf_counter()
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                cwd=self.site.checkout,
                env=self.site.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while not self.answers("/accounts/login/"):
            if self.process.poll() is not None or time.perf_counter() - began > 120:
                raise CommandError(f"The server did not start:\n{self.log.read_text()}")
            time.sleep(0.02)
        self.start_seconds = time.perf_counter() - began

    async def wait_for_workers(self, without: int = 0) -> None:
        """Wait until every worker listens, since a late one would be left with no clients."""
        for _ in range(600):
            workers = set(self.workers) - {without}
            if len(workers) == self._workers and all(map(self._listens, workers)):
                return
            await asyncio.sleep(0.1)
        raise CommandError(f"Not all {self._workers} workers came up:\n{self.log.read_text()}")

    def _listens(self, pid: int) -> bool:
        """Whether a worker's event loop is watching the server's socket."""
        sockets = map(str.split, _read(Path("/proc/net/tcp")).splitlines())
        port = f":{self.port:04X}"
        inodes = [int(row[9]) for row in sockets if row[1].endswith(port) and row[3] == "0A"]
        watched = "".join(map(_read, Path(f"/proc/{pid}/fdinfo").glob("*")))
        return any(f" ino:{inode:x} " in watched for inode in inodes)

    def answers(self, path: str) -> bool:
        connection = HTTPConnection(HOST, self.port, timeout=30)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()

    @property
    def workers(self) -> list[int]:
        """The ids of the processes that answer requests."""
        if self._workers == 1:
            return [self.process.pid] if self.process.poll() is None else []
        return [
            int(folder.name)
            for folder in Path("/proc").glob("[0-9]*")
            if f"\nPPid:\t{self.process.pid}\n" in _read(folder / "status")
            and "spawn_main" in _read(folder / "cmdline")
        ]

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def peak_bytes(pid: int) -> int:
    """The most memory that a process has had resident, or 0 if it has ended."""
    found = re.search(r"VmHWM:\s*(\d+)", _read(Path(f"/proc/{pid}/status")))
    return int(found[1]) * 1024 if found else 0


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
