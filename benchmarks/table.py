"""The results, as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

VERDICTS = {True: "yes", False: "**no**", None: ""}


@dataclass(frozen=True)
class Row:
    what: str
    target: str
    measured: str
    """The working tree's figure."""
    met: bool | None
    before: str = ""
    """The commit's figure, if the row is a comparison."""
    ratio: str = ""
    queries: str = ""


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def compare_times(
    what: str, seconds: Sequence[float], queries: Sequence[float] = (), *, at_most: float = 0
) -> Row:
    """A row of the commit's time and the working tree's. `at_most` is the target ratio."""
    before, now = seconds
    return Row(
        what,
        f"ratio at most {at_most:.2g}" if at_most else "",
        milliseconds(now),
        now / before <= at_most if at_most else None,
        milliseconds(before),
        f"{now / before:.2f}",
        " → ".join(f"{count:.0f}" for count in queries),
    )


def markdown(rows: Sequence[Row], commit: str) -> Iterator[str]:
    yield f"| What | {commit} | Working tree | Ratio | Queries | Target | Met |"
    yield "| --- | --- | --- | --- | --- | --- | --- |"
    for row in rows:
        cells = (row.what, row.before, row.measured, row.ratio, row.queries, row.target)
        yield f"| {' | '.join(cells)} | {VERDICTS[row.met]} |"
