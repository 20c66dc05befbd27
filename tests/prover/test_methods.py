"""Each method of the prover, on a claim that needs it. There is no deadline, so the machine's load does not matter."""

import pytest

from proofs.axioms import AXIOMS, calculus
from proofs.claims.search.targets import premises
from proofs.kernel.replay import replay
from proofs.kernel.rules import assume
from proofs.language.parsing import parse_claim
from proofs.language.printing import text
from proofs.oracle.solver import Effort
from proofs.prover import ELEMENTARY, FULL, QUICK, prove
from proofs.prover.core.budget import Budget
from proofs.prover.core.lazy_facts import supposed
from proofs.prover.numeric.floats import Sample
from proofs.prover.numeric.relevance import selections
from proofs.prover.strategy import FullContext, search
from tests.cases import load


def proof_of(claim, given, integers=(), levels=(QUICK, ELEMENTARY, FULL)):
    read = parse_claim(claim, given, integers)
    goal, known = read.statement.term, premises(read)
    for level in levels:
        if fact := prove(goal, [*map(assume, known)], level):
            assert fact.claim is goal
            assert fact.hypotheses <= set(known)
            return fact
    return None


def axioms_used(*args, **options):
    """The axioms of a replayed proof, or None if none is found."""
    fact = proof_of(*args, **options)
    return fact and replay(fact, [*AXIOMS.values(), Effort]) - {Effort}


WITHOUT_CALCULUS = {
    "logarithms split": ("log(4*x^2/y) = 2*log(2*x) - log(y)", "x > 0, y > 0"),
    "roots split": ("sqrt(2*x^2/y)*sqrt(y) = x*sqrt(2)", "x >= 0, y > 0"),
    "rational powers": ("x^(1/3)*x^(1/2) = x^(5/6)", "x > 0"),
    "related exponents": ("2^((x + 1)/2)*2^((x - 1)/2) = 2^x", "x > 0"),
    "a divisor of either sign": ("(x^2 - 1)/(x - 1) = x + 1", "x != 1"),
    "a tangent at another point": ("log(x) <= log(y) + x/y - 1", "x > 0, y > 0"),
    "a strict tangent": ("exp(x) > 1 + x", "x != 0"),
    "a rational tangent": ("log(x) <= 0.37*x", "x > 0"),
    "a constant": ("log(2)*log(3) <= 0.7616", "x > 0"),
    "a bound for a ceiling": ("ceil(x)*exp(-ceil(x)) <= (x + 1)*exp(-x)", "x > 0"),
    "a ceiling doubled under a power": ("sqrt(ceil(x)^d) <= sqrt(2^d*x^d)", "x >= 1, d > 0"),
    "a floor halved under a power": ("floor(x)^(-d) <= 2^d/x^d", "x >= 1, d > 0"),
    "cases": ("log(max(x, 1)) <= abs(x - 1)", "x > 0"),
    "a term that its own side condition needs": ("1/2 < sqrt(cosh(min(x, 2)))", "x > 0, x = 2*y"),
    "cases of a hypothesis": ("log(x^2) >= 2*log(abs(x))", "x > 1 or x < -1"),
    "a hypothesis exponentiated": ("x*exp(y) <= exp(z)", "x > 0, log(x) + y <= z"),
}
WITH_CALCULUS = {
    "an end of the range": ("(exp(x) - 1)/x <= (exp(y) - 1)/y", "0 < x <= y"),
    "both sides of a turning point": ("log(1 - p + p*exp(x)) <= p*x + x^2/8", "0 <= p <= 1"),
    "logarithms of a hypothesis": ("u^(1/(1 + a))/n^(a/(1 + a)) <= D", "u > 0, a > 0, D > 0, n >= u^(1/a)/D^(1 + 1/a)"),
    "W as the variable": ("LambertW(x) <= log(1 + x)", "x >= 0"),
    "a limit at infinity": ("x*Phi(-x) <= exp(-x^2/2)/sqrt(2*pi)", "x > 0"),
    "the series of Φ": ("Phi(1) >= 0.84", "x > 0"),
}


@pytest.mark.parametrize(("claim", "given"), WITHOUT_CALCULUS.values(), ids=WITHOUT_CALCULUS)
def test_elementary_methods_use_no_calculus(claim, given):
    assert axioms_used(claim, [given], levels=[ELEMENTARY]).isdisjoint(calculus.AXIOMS)


@pytest.mark.parametrize(("claim", "given"), WITH_CALCULUS.values(), ids=WITH_CALCULUS)
def test_full_methods(claim, given):
    assert axioms_used(claim, [given]) is not None


def test_a_guard_that_plainly_holds_is_no_burden():
    """Its exponentials would enter every problem. The sign of x·exp(y) is news, and stays."""
    guards = ["k*(k/2)^k > 0", "sqrt(k)*exp(k) > 0"]
    read = parse_claim("k > 0", ["k >= 2", "x*exp(y) > 0", *guards])
    context = FullContext(
        [*map(supposed, (given.term for given in read.givens))], read.statement.term, Budget(ELEMENTARY, 150)
    )
    assert [text(claim) for claim, _ in context.known()] == ["k ≥ 2", "x·exp(y) > 0"]


@pytest.mark.parametrize("integers", [[], ["k"]])
def test_a_limit_keeps_the_hypotheses_that_define_its_terms(integers):
    claim = "log(k*e*sqrt(k-1)*((k-1)/e)^(k-1)) <= log(e*sqrt(k)*(k/e)^k)"
    assert axioms_used(claim, ["k >= 2"], integers, levels=[FULL]) is not None


@pytest.mark.parametrize(
    ("claim", "given", "needed"),
    [
        ("exp((x + y)/2) <= (exp(x) - exp(y))/(x - y)", ["x != y"], "x ≠ y"),
        ("sqrt(y/x) >= 1/D", ["x >= 2", "x <= y", "sqrt(x/y) <= D"], "x/y ≥ 0"),
    ],
)
def test_the_first_selection_keeps_what_a_sample_cannot_show_to_matter(claim, given, needed):
    read = parse_claim(claim, given)
    assert needed in map(text, next(selections(read.statement.term, premises(read))))


def test_a_sign_that_comes_to_light_late_does_not_send_the_rewriting_in_circles():
    read = parse_claim("sqrt(y/x) >= 0", ["x >= 2", "y != 0", "x/y >= 0", "sqrt(x/y) <= D"])
    assert search(read.statement.term, [*map(supposed, premises(read))], Budget(ELEMENTARY, 150))


@pytest.mark.parametrize("claim", ["exp(-400)*exp(-401) > 0", "exp(-400)^2 > 0"])
def test_an_underflow_refutes_nothing(claim):
    assert not Sample({}, 1).refutes(parse_claim(claim).statement.term)


def test_floats_see_through_the_rounding_of_a_whole_number():
    assert Sample({}, 1).refutes(parse_claim("ceil(log(8)/log(2)) >= 4").statement.term)


def test_integers_have_gaps():
    claim = "2*ceil(4/D^2*log(n*D^2/4)) <= n"
    assert axioms_used(claim, ["n >= 4, D > 0"], ["n"]) is not None
    assert axioms_used(claim, ["n >= 4, D > 0"], levels=[QUICK, ELEMENTARY]) is None


def test_the_least_integer_is_a_case_of_its_own():
    assert axioms_used("n*log(n) >= 2*log(2)*(n - 1)", ["n >= 1"], ["n"]) is not None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("exp(x) >= 1 + x + 1e-30", "x >= 0"),
        ("exp(1) <= 2.718281828459045235", "x > 0"),
        ("log(x*y) = log(x) + log(y)", "x*y > 0"),
        ("sqrt(x^2) = x", "x > -1e-30"),
    ],
)
def test_what_floats_cannot_see_to_be_false_is_not_proved(claim, given):
    assert axioms_used(claim, [given], levels=[QUICK, ELEMENTARY]) is None


def test_contradictory_hypotheses_do_not_send_the_rewriting_in_circles():
    assert axioms_used("sqrt(pi*x)*log(2*x) <= -1", ["x > 0, x < 0"], levels=[ELEMENTARY]) is not None


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["claims", "inequalities"])
def test_reach(name):
    """Floats steer the search, and differ a little between processors, so this leaves a margin."""
    beyond = {"gkl-fixed-design-minimax", "pinsker-fourth-order", "lil-sample-count-inversion"}
    beyond |= {"klucb-peeling-summable", "loglog-over-n-decreasing"}
    true = [case for case in load(name) if case["truth"]]
    tried = [case for case in true if case["id"] not in beyond]
    missed = [case["id"] for case in tried if axioms_used(case["claim"], case["given"], case["integers"]) is None]
    assert len(tried) - len(missed) >= 0.95 * len(true), missed
