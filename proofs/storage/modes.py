"""How a run treats stored steps."""

from typing import NamedTuple


class Mode(NamedTuple):
    fresh: bool = False  # They are neither read nor written.
    certify: bool = False  # None will do that rests on an oracle.


USUAL = Mode()
