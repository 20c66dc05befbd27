"""What a paper does without saying so needs no citation, and its false neighbours stay unproved."""

import pytest
from sympy import Abs, Eq, Product, Rational, Sum, exp, log, sqrt

from proofs import Always, E, ForAll, Integrable, P, ProofError, define, library, verify
from proofs.library import BestArm, BoundedRewards, Subgaussian, TwoArms, gap, pulls
from proofs.library.symbols import B, C, Delta, X, Xs, Y, a, b, c, eps, f, g, h, i, j, k, lam, m, mu, n, sigma, x
from tests.tactics.searching import CASES, search, stated_in, step


def total(term):
    return Sum(term, (j, 1, n))


def each(claim):
    return ForAll((j, 1, n), claim)


Positive = define("Positive", [f, n], each(f(j) > 0))
BOTH, UNIT = [Integrable(X), Integrable(Y)], [Always(X >= 0), Always(X <= 1)]
third = Rational(1, 3)

TRUE = {
    "splitting": ([], Eq(total(a * f(j) - g(j) / 2), a * total(f(j)) - total(g(j)) / 2)),
    "a constant term": ([n >= 0], Eq(total(f(j) + c), total(f(j)) + n * c)),
    "a double sum": ([], Eq(Sum(c * h(i, j), (j, 1, n), (i, 1, k)), c * Sum(h(i, j), (j, 1, n), (i, 1, k)))),
    "a sum from 0": ([], Eq(Sum(c * f(j), (j, 0, n)), c * Sum(f(j), (j, 0, n)))),
    "a sum inside exp": ([], Eq(exp(total(c * f(j))), exp(c * total(f(j))))),
    "a bound on each term": ([n >= 0, each(f(j) <= c)], total(f(j)) <= n * c),
    "a bound on the mean": ([n >= 1, each(f(j) >= c)], total(f(j)) / n >= c),
    "a factor and a bound": ([each(f(j) <= 2 * g(j))], total(f(j)) <= 2 * total(g(j))),
    "a sum of squares": ([], total(f(j) ** 2) >= 0),
    "a double sum of squares": ([], Sum(h(i, j) ** 2, (j, 1, n), (i, 1, k)) >= 0),
    "the root of a sum": ([], sqrt(total(f(j) ** 2)) >= 0),
    "the sign of a product": ([], Product(exp(f(j)), (j, 1, n)) >= 0),
    "linearity": (BOTH, Eq(E(2 * X - Y + c), 2 * E(X) - E(Y) + c)),
    "the mean of a sum": ([each(Integrable(Xs(j)))], Eq(E(total(Xs(j))), total(E(Xs(j))))),
    "the mean of a mean": ([n >= 1, each(Integrable(Xs(j)) & Eq(E(Xs(j)), mu))], Eq(E(total(Xs(j)) / n), mu)),
    "means that are bounded": ([n >= 0, each(Integrable(Xs(j)) & (E(Xs(j)) <= c))], E(total(Xs(j))) <= n * c),
    "a bound inside exp": ([n >= 0, each(f(j) <= c)], exp(total(f(j))) <= exp(n * c)),
    "a second moment": ([Integrable(X**2)], E(X**2) >= 0),
    "a mean from a second moment": ([Integrable(X**2)], Integrable(X - c)),
    "a probability": ([], (P(X > a) >= 0) & (P(X > a) <= 1)),
    "a complement": ([], Eq(P(X < a), 1 - P(X >= a))),
    "a union": ([], P(B | C) <= P(B) + P(C)),
    "two tails": ([], P(Abs(X) >= a) <= P(X >= a) + P(X <= -a)),
    "a bounded mean": (UNIT, E(X) <= 1),
    "a bounded function": ([Always(X >= a), Always(X <= b)], Integrable(exp(lam * X))),
    "expected pulls": ([n >= 0], E(pulls(i, n)) <= n),
    "a number inside E": ([Eq(mu, E(X))], Eq(E((X - mu) ** 2), E((X - E(X)) ** 2))),
    "a number inside P": ([Eq(a, 2 * b), P(X >= a) <= c], P(X >= 2 * b) <= c),
    "a variable inside Integrable": ([Always(Eq(X, 2 * Y)), Integrable(exp(X))], Integrable(exp(2 * Y))),
    "a variable inside exp": ([Always(Eq(X, Y + 1)), E(exp(lam * X)) <= c], E(exp(lam * (Y + 1))) <= c),
    "two equations": ([Eq(a, b), Always(Eq(Y, X)), P(X >= a) <= c], P(Y >= b) <= c),
    "terms inside exp": ([each(Eq(f(j), g(j)))], Eq(exp(total(f(j))), exp(total(g(j))))),
    "terms inside P": ([each(Always(Eq(Xs(j), f(j) * Y))), P(total(Xs(j)) > a) <= c], P(Y * total(f(j)) > a) <= c),
    "a limit of a sum": ([Eq(m, n), Sum(f(j), (j, 1, m)) <= c], total(f(j)) <= c),
    "inside a condition": ([Eq(mu, E(X)), Subgaussian(X - E(X), sigma)], Subgaussian(X - mu, sigma)),
    "an argument": ([Eq(m, 2 * k), E(exp(pulls(i, m))) <= c], E(exp(pulls(i, 2 * k))) <= c),
    "before a citation": (
        [sigma > 0, eps >= 0, Always(Eq(Y, X - mu)), Subgaussian(X - mu, sigma)],
        P(Y >= eps) <= library.subgaussian_tail.bound,
        library.subgaussian_tail,
    ),
    "a bound in a premise": (
        [lam >= 0, Integrable(exp(lam * X)), E(exp(lam * X)) <= exp(c)],
        P(X >= eps) <= exp(c - lam * eps),
        library.chernoff,
    ),
    "a guard two definitions deep": ([TwoArms(Delta), Eq(x, Delta / k)], x >= 0),
    "a guard under a quantifier": ([Positive(f, n), total(1 / f(j)) <= c], c >= 0),
    "a gap": ([BestArm(), BoundedRewards(), i >= 1, i <= k], gap(i) <= 1),
    "the gaps": ([BestArm(), BoundedRewards()], Sum(gap(i), (i, 1, k)) <= k),
    "telescoping down": ([n >= 0], Eq(total(f(j) - f(j + 1)), f(1) - f(n + 1)), library.sum_telescoping),
    "telescoping from 0": ([n >= 0], Eq(total(f(j) - f(j - 1)), f(n) - f(0)), library.sum_telescoping),
    "telescoping roots": ([n >= 0], Eq(total(sqrt(j + 1) - sqrt(j)), sqrt(n + 1) - 1), library.sum_telescoping),
    "halves": ([n >= 0], total(Rational(1, 2) ** j) <= 1, library.sum_geometric_bound),
    "doubling": ([n >= 0], Eq(Sum(2**j, (j, 0, n)), 2 ** (n + 1) - 1), library.sum_geometric),
    "a shifted index": ([], Eq(Sum(f(j + 1), (j, 0, n - 1)), total(f(j)))),
    "a later start": (
        [m >= 0, m <= n],
        Eq(total(f(j)), Sum(f(j), (j, 1, m)) + Sum(f(j), (j, m + 1, n))),
        library.sum_from,
    ),
    "a reversed sum": ([], Eq(total(f(n + 1 - j) ** 2), total(f(j) ** 2)), library.sum_reversed),
    "the square of a sum": ([n >= 0], total(f(j)) ** 2 <= n * total(f(j) ** 2), library.cauchy_schwarz),
    "roots": ([n >= 0, each(f(j) >= 0), total(f(j)) <= c], total(sqrt(f(j))) <= sqrt(n * c), library.sum_of_roots),
    "cube roots": ([n >= 1, k >= 1], Eq((n * k) ** third * (n / k) ** (2 * third) * k**third, n)),
    "mixed roots": ([n >= 1, k >= 1], Eq(sqrt(k * n) * (n / k) ** Rational(1, 6), n ** (2 * third) * k**third)),
    "the root of a power": (
        [n >= 2, k >= 1],
        Eq(n * sqrt(log(n) / ((n / k) ** (2 * third) * log(n) ** third)), n ** (2 * third) * (k * log(n)) ** third),
    ),
    "fifth roots": ([a > 0, b > 0], Eq((a * b) ** Rational(2, 5) * (a / b) ** Rational(3, 5), a / b ** Rational(1, 5))),
    "powers of what may be 0": ([n >= 1, k >= 1], Eq((k * log(n)) ** third, k**third * log(n) ** third)),
    "an order of powers": ([k >= 1, k <= n], sqrt(k * n) <= k**third * n ** (2 * third)),
    "fourth roots": ([a > 0, x >= a ** Rational(3, 4)], a / sqrt(x) <= a ** Rational(5, 8)),
}
FALSE = {
    "a factor that varies": ([], Eq(total(g(j) * f(j)), total(g(j)) * total(f(j)))),
    "a constant term, and no sign for n": ([], Eq(total(f(j) + c), total(f(j)) + n * c)),
    "linearity without integrability": ([], Eq(E(X + Y), E(X) + E(Y))),
    "an equation at one outcome": ([Eq(E(X), E(Y))], Eq(E(X**2), E(Y**2))),
    "terms beyond the range": (
        [each(Eq(f(j), g(j)))],
        Eq(exp(Sum(f(j), (j, 1, n + 1))), exp(Sum(g(j), (j, 1, n + 1)))),
    ),
    "a bound on one side": ([Always(X <= 1)], Integrable(X)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_routine_step_follows(name):
    step(*TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_its_false_neighbour_does_not(name):
    with pytest.raises(ProofError, match="does not follow"):
        step(*FALSE[name])


@pytest.mark.exhaustive
@pytest.mark.parametrize(("file", "count"), [("should_prove.py", 7), ("first_drafts.py", 15)])
def test_first_drafts_verify(file, count):
    results = verify(CASES / file, fresh=True).theorems
    assert [result.message for result in results if result.status != "proved"] == []
    assert len(results) == count


@pytest.mark.exhaustive
def test_the_search_for_a_certificate_ends_where_each_sign_calls_for_another():
    [result] = verify(CASES / "should_prove.py", only="order_of_givens", certify=True).theorems
    assert result.status == "proved" or "no certificate was found" in result.message


@pytest.mark.exhaustive
@pytest.mark.parametrize("file", sorted((CASES / "released").glob("*.py")), ids=lambda file: file.stem)
def test_a_script_that_cites_everything_still_goes_through(file):
    """These are copies from the first release."""
    theorems = stated_in(file)
    assert theorems
    for stated in theorems.values():
        search(stated)
