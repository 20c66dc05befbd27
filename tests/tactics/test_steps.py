"""Each kind of step, and proofs as a newcomer would write them."""

import runpy

import pytest
from sympy import Abs, Eq, Implies, Ne, Rational, Sum, exp, log

from proofs import E, Exists, ForAll, Integrable, P, library, theorem
from proofs.library import BestArm, Subgaussian
from proofs.library.symbols import Bs, X, a, b, best, c, eps, f, i, j, k, lam, n, p, sigma, x
from tests.sharing import PROVES_THE_LIBRARY


def steps(given, claim):
    """Prove the claim by the decorated script. The result has a line for each step, with its depth and citations."""

    def prove(script):
        derivation = theorem(given=given, claim=claim)(script)._derivation()
        return [" ".join(["." * step.depth + step.verb, *step.cites]) for step in derivation.steps]

    return prove


def test_a_chain_is_strict_if_one_link_is():
    @steps([x >= 1], [x < 2 * x + 1, x**2 > 0])
    def shown(proof):
        proof.calc(x).le(2 * x).lt(2 * x + 1)
        proof.calc(x**2).eq(x * (x - 1) + x).ge(x).gt(0)

    assert shown == ["≤", "<", "=", "≥", ">", "have"]


def test_two_blocks_make_a_split_into_cases():
    @steps([], Abs(x) >= x)
    def shown(proof):
        with proof.assume(x >= 0):
            proof.have(Eq(Abs(x), x))
        with proof.assume(x < 0):
            proof.conclude()

    assert shown == ["assume", ".have", "assume", ".have"]


def test_what_holds_for_a_fixed_index_bounds_the_sum():
    @steps([n >= 0], Sum(f(j) - f(j) ** 2, (j, 1, n)) <= n / 4)
    def shown(proof):
        with proof.fix(j, 1, n):
            proof.have(f(j) - f(j) ** 2 <= Rational(1, 4))
        proof.conclude(by=library.sum_bounded)

    assert shown == ["fix", ".have", "have sum_bounded"]


def test_a_condition_needs_no_brackets_and_is_opened_by_unfold_or_by_citing():
    @steps([BestArm], best <= k)
    def unfolded(proof):
        proof.have(BestArm)
        proof.unfold(BestArm)

    @steps([BestArm], best <= k)
    def cited(proof):
        proof.conclude(by=BestArm)

    assert (unfolded, cited) == (["have", "have"], ["have BestArm"])


SUMS = {
    "telescoping": ([n >= 0], Eq(Sum(f(j + 1) - f(j), (j, 1, n)), f(n + 1) - f(1))),
    "geometric": ([n >= 0, p > 0, Ne(p, 1)], Eq(Sum(p**j, (j, 0, n - 1)), (1 - p**n) / (1 - p))),
    "squares": ([n >= 1], Sum(1 / j**2, (j, 1, n)) <= 2 - 1 / n),
    "harmonic": ([n >= 1], Sum(1 / j, (j, 1, n)) <= 1 + log(n)),
}


@pytest.mark.parametrize("name", SUMS)
def test_induction_takes_its_first_cases_apart(name):
    @steps(*SUMS[name])
    def shown(proof):
        proof.induction(n)
        proof.conclude(by=[library.sum_last, library.sum_empty])

    assert shown == ["induction", "have sum_last sum_empty"]


def test_cantelli_multiplies_out_a_square():
    @steps([a > 0, c > 0, Integrable(X**2), Eq(E(X), 0), Eq(E(X**2), c)], P(X >= a) <= c / (c + a**2))
    def shown(proof):
        shift = c / a
        proof.have(Integrable(X), by=library.integrable_of_square)
        (
            proof.calc(P(X >= a))
            .le(E((X + shift) ** 2) / (a + shift) ** 2, by=library.markov)
            .eq(c / (c + a**2), by=library.linearity)
        )

    assert shown == ["have integrable_of_square", "≤ markov", "= linearity"]


def test_a_lemma_may_be_about_a_wider_event():
    @steps([sigma > 0, eps >= 0, Subgaussian(X, sigma)], P(Abs(X) >= eps) <= 2 * library.subgaussian_tail.bound)
    def shown(proof):
        proof.have(P(Abs(X) >= eps) <= P(X >= eps) + P(X <= -eps), by=library.union_of_two)
        proof.conclude(by=[library.subgaussian_tail, library.subgaussian_lower_tail])

    assert shown == ["have union_of_two", "have subgaussian_tail subgaussian_lower_tail"]


def test_the_good_event_is_the_complement_of_a_union():
    @steps([k >= 1, ForAll((i, 1, k), P(Bs(i)) <= p / k)], P(ForAll((i, 1, k), ~Bs(i))) >= 1 - p)
    def shown(proof):
        union = proof.calc(P(Exists((i, 1, k), Bs(i))))
        union.le(Sum(P(Bs(i)), (i, 1, k)), by=library.union_bound).le(p, by=library.sum_bounded)
        proof.conclude(by=library.complement)

    assert shown == ["≤ union_bound", "≤ sum_bounded", "have complement"]


def test_bernstein_needs_only_the_rate():
    mgf = Integrable(exp(lam * X)) & (E(exp(lam * X)) <= exp(lam**2 * c / (2 * (1 - b * lam))))
    given = [b > 0, c > 0, eps >= 0, ForAll(lam, Implies((lam >= 0) & (lam * b < 1), mgf))]

    @steps(given, P(X >= eps) <= exp(-(eps**2) / (2 * (c + b * eps))))
    def shown(proof):
        proof.conclude(by=library.chernoff.at(lam=eps / (c + b * eps)))

    assert shown == ["have chernoff"]


@PROVES_THE_LIBRARY
def test_etc_with_unequal_noise(pytestconfig):
    regret = runpy.run_path(str(pytestconfig.rootpath / "examples" / "unequal_noise.py"))["unequal_regret"]
    assert "unequal_misorder" in regret._derivation().uses
    values = {"k": 2, "m": 100, "n": 1000, "best": 1, "mu": [0.5, 0]}
    assert regret.evaluate(sigma=[1, 7], **values) == library.etc_regret_sigma.evaluate(sigma=5, **values)
