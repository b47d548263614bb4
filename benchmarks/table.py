"""The results, as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

VERDICTS = {True: "yes", False: "**no**", None: ""}


@dataclass(frozen=True)
class Row:
    what: str
    target: str
    measured: str
    met: bool | None
    floor: str = ""
    ratio: str = ""
    queries: str = ""
    warm: str = ""


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def against_floor(
    what: str,
    seconds: Sequence[float],
    floor: Sequence[float],
    queries: Sequence[int],
    *,
    times: int,
    warm: Sequence[float] = (),
) -> Row:
    """A row that compares a page's median time with the floor's."""
    ratio, usual, most = median(seconds) / median(floor), median(queries), max(queries)
    return Row(
        what,
        f"{times} × floor",
        milliseconds(median(seconds)),
        ratio <= times,
        milliseconds(median(floor)),
        f"{ratio:.2f}",
        f"{most}" if usual == most else f"{usual:g}, at most {most}",
        milliseconds(median(warm)) if warm else "",
    )


def markdown(rows: Sequence[Row]) -> Iterator[str]:
    yield "| What | Target | Measured | Floor | × floor | Warm | Queries | Met |"
    yield "| --- | --- | --- | --- | --- | --- | --- | --- |"
    for row in rows:
        cells = (row.what, row.target, row.measured, row.floor, row.ratio, row.warm, row.queries)
        yield f"| {' | '.join(cells)} | {VERDICTS[row.met]} |"
