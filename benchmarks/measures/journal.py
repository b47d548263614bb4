"""The commands that read a whole journal, on two sites that have the same game rows."""

from benchmarks.bench import Benches
from benchmarks.sites import MEGABYTE, CommandResult, Site
from benchmarks.table import Row

SLACK = 1.25


async def compare(command: str, benches: Benches) -> list[Row]:
    sites = benches.tree.site("long"), benches.tree.site("huge")
    few, many = (site.cast["history"]["entries"] for site in sites)
    short, long = (_run(site, command) for site in sites)
    row = Row(
        f"`{command}`, {few:,} and {many:,} entries",
        f"time an entry, and memory, within {SLACK} ×",
        "; ".join(
            f"{run.seconds:.1f} s, {run.peak_bytes / MEGABYTE:.0f} MB" for run in (short, long)
        ),
        long.seconds / many <= SLACK * short.seconds / few
        and long.peak_bytes <= SLACK * short.peak_bytes,
    )
    return [row]


def _run(site: Site, command: str) -> CommandResult:
    file = site.database.folder / "saved"
    arguments: dict[str, list[object]] = {
        "export_campaign": [site.cast["history"]["campaign"], file],
        "backup": [file],
    }
    try:
        return site.aftermath(command, *arguments.get(command, ()))
    finally:
        file.unlink(missing_ok=True)
