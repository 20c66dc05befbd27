"""What write-ups often get wrong, pinned to the theorems' own formulas."""

import pytest
import sympy

from proofs import library
from proofs.language.from_sympy import to_term
from proofs.language.notation import StatementError
from proofs.library.optimal_m import rounded_m, textbook_m
from proofs.library.tuning import WORST_CASE
from proofs.library.two_arms import loose_bound
from tests.axioms.model import Model, equal, mp


def value(formula, **values):
    """A formula's value, whether or not any hypothesis holds."""
    term = to_term(formula)
    return Model().value(term, {variable: values[variable.name] for variable in term.free})


def exact_regret(m, n, Delta):
    return Delta * (m + (n - 2 * m) * mp.ncdf(-Delta * mp.sqrt(m / 2)))


def test_the_hypothesis_is_m_at_most_n_over_k():
    values = {"k": 2, "n": 10, "m": 20, "best": 1}
    assert round(float(value(library.etc_regret.bound, mu=lambda i: (1 - i) / 10, **values)), 2) == -0.85
    with pytest.raises(StatementError, match="needs k·m ≤ n"):
        library.etc_regret.evaluate(mu=[0, "-0.1"], **values)


@pytest.mark.parametrize(
    ("n", "gap", "fits"),
    [(1, 0.1, False), (1, 5, False), (3, 1.573, True), (3, 1.575, False), (3, 2.458, False), (3, 2.460, True)],
)
def test_the_textbook_m_may_not_fit(n, gap, fits):
    assert (2 * value(rounded_m(1), n=n, Delta=gap) <= n) is fits


def test_the_branch_n_delta_does_not_follow_from_the_loosened_bound():
    assert value(textbook_m(1), n=10, Delta=0.1) == 1
    assert value(loose_bound(1), m=1, n=10, Delta=0.1) > 10 * 0.1


def test_the_worst_case_constant_is_attained():
    assert WORST_CASE == 4 / sympy.sqrt(sympy.E)
    hardest = {"n": 1000, "Delta": mp.sqrt(4 * mp.e / 1000)}
    assert equal(value(library.etc_tuned_regret.bound, **hardest), value(library.etc_worst_case.bound, **hardest))


def test_the_textbook_m_is_not_the_best():
    assert value(rounded_m(1), n=1000, Delta=0.1) == 367
    assert min(range(1, 501), key=lambda m: exact_regret(m, 1000, 0.1)) == 141
    assert [round(float(exact_regret(m, 1000, 0.1)), 2) for m in (367, 141)] == [39.03, 28.50]


@pytest.mark.parametrize(("name", "span"), [("etc_two_arm", (1.12, 2.35)), ("etc_tuned_regret", (1.16, 2.88))])
def test_how_loose_the_bounds_are(name, span):
    bound, choice, ratios = getattr(library, name).bound, textbook_m(1), []
    for gap in (step / 200 for step in range(1, 201)):
        values = {"m": value(choice, n=1000, Delta=gap), "n": 1000, "Delta": gap}
        ratios.append(value(bound, **values) / exact_regret(**values))
    assert (round(float(min(ratios)), 2), round(float(max(ratios)), 2)) == span
