"""The two versions of the code that a run compares: a commit, and the working tree."""

import hashlib
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.sites import ROOT

RELEASE = "da139c9e83adcb894c0e9d8ed94725cad9155a6a"
"""Release 0.2.0, against which the targets are set."""


@dataclass(frozen=True)
class Checkout:
    title: str
    name: str
    """The start of its sites' names."""
    folder: Path
    version: str
    """A kept site is reused only while this stays the same."""


def working_tree() -> Checkout:
    migrations = b"".join(path.read_bytes() for path in sorted(ROOT.glob("*/migrations/*.py")))
    return Checkout("Working tree", "tree", ROOT, hashlib.sha256(migrations).hexdigest())


def unpack(commit: str, parent: Path) -> Checkout:
    found = _git("rev-parse", "--verify", "--end-of-options", f"{commit}^{{commit}}")
    version = found.decode().strip()
    name = f"commit_{version[:12]}"
    folder = parent.resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-xC", folder], input=_git("archive", version), check=True)
    return Checkout("0.2.0" if version == RELEASE else version[:7], name, folder, version)


def _git(*arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=False)
    if done.returncode:
        why = done.stderr.decode().strip()
        raise SystemExit(f"--against needs a commit in this clone's history. Git says: {why}")
    return done.stdout
