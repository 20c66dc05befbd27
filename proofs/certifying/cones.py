"""Nonnegative weights under which some polynomials add up to zero."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from flint import fmpq, fmpq_mat

MAX_EXACT = 60  # Columns. Among more, floats choose first.

Column = dict[Any, fmpq]  # The coefficient of each monomial.


def cancelling(columns: Sequence[Column], wanted: Collection[int]) -> dict[int, fmpq] | None:
    """Positive weights by place, of which at least one is for a `wanted` column."""
    places = _cancellable(columns)
    if not any(place in wanted for place in places):
        return None
    if len(places) <= MAX_EXACT:
        return _exactly(columns, places, wanted)
    if not (support := _roughly(columns, places, wanted)):
        return None
    # A weight that is too small for floats to see is as a rule that of a simple column.
    return _exactly(columns, support, wanted) or _exactly(columns, sorted({*support, *places[:MAX_EXACT]}), wanted)


def _cancellable(columns: Sequence[Column]) -> list[int]:
    """The columns that are left once each monomial occurs with both signs."""
    signs = {place: {(monomial, value > 0) for monomial, value in c.items()} for place, c in enumerate(columns)}
    while True:
        opposed = {(monomial, not sign) for monomial, sign in set[tuple[Any, bool]]().union(*signs.values())}
        left = {place: found for place, found in signs.items() if found <= opposed}
        if len(left) == len(signs):
            return [*left]
        signs = left


def _rows(columns: Sequence[Column], places: Sequence[int]) -> list[dict[int, fmpq]]:
    rows: dict[Any, dict[int, fmpq]] = defaultdict(dict)
    for position, place in enumerate(places):
        for monomial, value in columns[place].items():
            rows[monomial][position] = value
    return [*rows.values()]


def _exactly(columns: Sequence[Column], places: Sequence[int], wanted: Collection[int]) -> dict[int, fmpq] | None:
    """The simplex method on a cone, with Bland's rule. It ends at a ray along which the wanted weights grow."""
    rows, width = _rows(columns, places), len(places) + 1
    table = fmpq_mat(len(rows) + 1, width, [1, *(-(place in wanted) for place in places), *[0] * (len(rows) * width)])
    for index, row in enumerate(rows, 1):
        for position, value in row.items():
            table[index, position + 1] = value
    table, rank = table.rref()
    basis = [0]
    for index in range(1, rank):
        basis.append(next(j for j in range(basis[-1] + 1, width) if table[index, j]))
    while entering := next((j for j in range(1, width) if table[0, j] < 0), 0):
        column = [table[index, entering] for index in range(len(rows) + 1)]
        if not (leaving := min((i for i in range(1, rank) if column[i] > 0), key=basis.__getitem__, default=0)):
            ray = {entering: fmpq(1)} | {basis[i]: -column[i] for i in range(1, rank) if column[i]}
            return {places[j - 1]: weight for j, weight in sorted(ray.items())}
        pivot = fmpq_mat(1, width, [table[leaving, j] for j in range(width)]) / column[leaving]
        column[leaving] -= 1
        table -= fmpq_mat(len(column), 1, column) * pivot
        basis[leaving] = entering
    return None


def _roughly(columns: Sequence[Column], places: Sequence[int], wanted: Collection[int]) -> list[int]:
    """The columns that a solution in floats uses. Earlier ones cost less."""
    import highspy

    program, count = highspy.Highs(), len(places)
    program.silent()
    program.setOptionValue("threads", 1)
    program.setOptionValue("solver", "simplex")
    costs = [1 + position / count for position in range(count)]
    program.addCols(count, costs, [0] * count, [highspy.kHighsInf] * count, 0, [], [], [])
    scales = [max(map(abs, columns[place].values()), default=1) for place in places]
    for row in _rows(columns, places):
        program.addRow(0, 0, len(row), [*row], [float(value / scales[position]) for position, value in row.items()])
    positions = [position for position, place in enumerate(places) if place in wanted]
    program.addRow(1, 1, len(positions), positions, [1] * len(positions))
    program.run()
    if program.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [place for place, weight in zip(places, program.getSolution().col_value, strict=True) if weight > 1e-13]
