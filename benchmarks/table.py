"""The results, as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

MOST_QUERIES = 12


@dataclass(frozen=True)
class Row:
    what: str
    target: str
    measured: str
    met: bool
    floor: str = ""
    ratio: str = ""
    queries: str = ""


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def against_floor(
    what: str,
    seconds: Sequence[float],
    floor: Sequence[float],
    queries: Sequence[int],
    *,
    times: int,
    most_queries: int = MOST_QUERIES,
) -> Row:
    """Time is judged by its median, and queries by the most that any request took."""
    ratio, usual, most = median(seconds) / median(floor), median(queries), max(queries)
    return Row(
        what,
        f"{times} × floor, {most_queries} queries",
        milliseconds(median(seconds)),
        ratio <= times and most <= most_queries,
        milliseconds(median(floor)),
        f"{ratio:.2f}",
        f"{most}" if usual == most else f"{usual:g}, at most {most}",
    )


def markdown(rows: Sequence[Row]) -> Iterator[str]:
    yield "| What | Target | Measured | Floor | × floor | Queries | Met |"
    yield "| --- | --- | --- | --- | --- | --- | --- |"
    for row in rows:
        cells = (row.what, row.target, row.measured, row.floor, row.ratio, row.queries)
        yield f"| {' | '.join(cells)} | {'yes' if row.met else '**no**'} |"
