"""The commands that read a whole journal, on two sites that have the same game rows."""

from benchmarks.bench import Bench
from benchmarks.sites import MEGABYTE, Outcome, Site
from benchmarks.table import Row

SLACK = 1.25


async def export(bench: Bench) -> list[Row]:
    return [_compare(bench, "export_campaign")]


async def backup(bench: Bench) -> list[Row]:
    return [_compare(bench, "backup")]


async def verify(bench: Bench) -> list[Row]:
    return [_compare(bench, "verify")]


def _compare(bench: Bench, command: str) -> Row:
    sites = bench.site("long"), bench.site("huge")
    few, many = (site.cast["history"]["entries"] for site in sites)
    short, long = (_run(site, command) for site in sites)
    return Row(
        f"`{command}`, {few:,} and {many:,} entries",
        f"time an entry, and memory, within {SLACK} ×",
        "; ".join(
            f"{each.seconds:.1f} s, {each.peak_bytes / MEGABYTE:.0f} MB" for each in (short, long)
        ),
        long.seconds / many <= SLACK * short.seconds / few
        and long.peak_bytes <= SLACK * short.peak_bytes,
    )


def _run(site: Site, command: str) -> Outcome:
    file = site.database.folder / "saved"
    arguments: dict[str, list[object]] = {
        "export_campaign": [site.cast["history"]["campaign"], file],
        "backup": [file],
    }
    try:
        return site.aftermath(command, *arguments.get(command, ()))
    finally:
        file.unlink(missing_ok=True)
