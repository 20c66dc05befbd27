"""Setting text out for a terminal."""

from collections.abc import Iterable
from textwrap import fill

from etc_sim.support.display import table

WIDTH = 100


def titled(titles: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    """A table, or nothing if it has no rows."""
    rows = list(rows)
    return table([titles, *rows]) if rows else ""


def wrapped(line: str, hanging: int = 6) -> str:
    """Broken only at spaces, so that a name or a term stays whole."""
    return fill(line, WIDTH, subsequent_indent=" " * hanging, break_long_words=False, break_on_hyphens=False)
