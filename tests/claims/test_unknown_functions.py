"""T_i(t − 1) is a value of some function, and h(u) = … may define one."""

import operator
import re
import time
from collections import Counter
from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import check
from proofs.claims.search.schedule import verdicts
from proofs.claims.trusted.certify import Gate
from proofs.claims.trusted.conditions import givens
from proofs.claims.trusted.points import Witness
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Number
from proofs.language.parsing import ReadingError, parse_claim
from tests.cases import load

READINGS = {
    r"\hat\mu_i(t-1) \le 1": "μ_hat_i(t − 1) ≤ 1",
    r"\mathrm{UCB}_i\left(t\right) \ge 0 \text{ for } \mathrm{UCB}_{i}(t) > 1": "UCB_i(t) ≥ 0 given UCB_i(t) > 1",
    "log(N[i]) <= N[i], N[i] > 0": "log(N(i)) ≤ N(i) given N(i) > 0",
    "N[i, t] <= N": "N(i, t) ≤ N",
    "T_i(t) <= T for T_i(t), T_j(t) in N": ("T_i(t) ≤ T given T_i(t) ≥ 0 and T_j(t) ≥ 0 and T_i(t) ∈ ℤ and T_j(t) ∈ ℤ"),
    "mu_i(t) <= mu_j(t+2)": "μ_i(t) ≤ μ_j(t + 2)",
    "x[i+1] > 0 for x[i+1] > 1": "x[i + 1] > 0 given x[i + 1] > 1",
    "a(x+y) > 0 for a((x+y)) > 1": "a((x + y)) > 0 given a((x + y)) > 1",
    "2^T(1/x)^2 > T(√x)(1 - p)": "2^(T(1/x)²) > T(√x)·(1 − p)",
    # Definitions
    "g(x) > 0 where f(u) := u^2, g(u) = f(u) + 1": "x² + 1 > 0",
    "d(y, x) > 0 where d(a, b) = a - b": "y − x > 0",
    "sum(f(t), t=1..5) < H(9) where f(t) = 1/t, H(n) = sum(2/s, s=1..n)": "sum(1/t, t=1..5) < sum(2/s, s=1..9)",
    "h(2u) > 0 where h(u) = u^2": "h(2·u) > 0 given h(u) = u²",
    "T(t) = 5 where T(s) = 5, N(s) = 3": "T(t) = 5 given T(s) = 5 and N(s) = 3",
    "g(s) > 0 where g(t) = x_t": "g(s) > 0 given g(t) = x_t",
    "f(1) > 0 where f(u) = g(u), g(v) = f(v)": "g(1) > 0 given g(v) = g(v)",
    # Products and variables
    r"\hat\mu_i(t) \le \mu_i(1 + x), \mu_i > 0": "μ_hat_i(t) ≤ μ_i·(1 + x) given μ_i > 0",
    "c(1 + x) > p(1-p)": "c·(1 + x) > p·(1 − p)",
    "C(1 + log n) > 0 for C > 1": "C·(1 + log(n)) > 0 given C > 1",
    "large + small > o(1 + x)": "large + small > o·(1 + x)",
}

REFUSALS = {
    "not a known function": [
        "f(x) >= 0",
        "y <= 1 for y = sigmoid(x)",
        "Q(x) + Q(-x) = 1",
        "a(b*c) = a(b)*c",
        "T(t) <= T",
        "T(t) <= T|t|",
        "D_{KL}(p, q) >= 0 for D_{KL}(p, q) <= 1",
        r"x^N(1-x) \le x^N(2-x)",
    ],
    r"write \mu_i*(…)": [r"\hat\mu_i(t) \le \mu_i(1 + \epsilon)"],
    "expectation": ["E[X^2] >= E[X]^2 for E[X] >= 0"],
    "derivative": ["f'(x) = 2x where f(u) = u^2"],
    "lacks its limits": ["Σ_t(1/t^2) <= Σ_t(1/t)"],
    "write N(i, t)": ["N[i][t] >= 0", "N[i](t) >= 0"],
    "may or may not bound both": ["x > 0 for 0 < T(s), T(t) < 1"],
    "varies with the index": ["sum(T(t), t=1..3) > 0 for T(t) > 0", "sum(N_t(a), t=1..3) > 0"],
    "may be a definition": ["h(2, t) = 2t where h(u, t) = u t"],
    "make the subscript an argument": ["f_2(1) <= f_2(2) where f_k(x) = k x"],
    "at most 20 values": [" + ".join(f"T({t})" for t in range(21)) + " > 0"],
    "20,000 operations": ["h(" * 30 + "x" + ")" * 30 + " > 0 where h(u) = u + u + u"],
    "--best C": [
        "R <= O(sqrt(n))",
        "R <= 1 + o(1)",
        "R >= Ω(n)",
        "R = Õ(n)",
        r"R \le \tilde{\mathcal{O}}\left(\sqrt{n}\right)",
        r"\log n \lesssim \sqrt n",
        r"\log n \le \sqrt n \text{ for $n$ large enough}",
        "log n <= sqrt n for all sufficiently large n",
        "log n <= sqrt n for large n",
        "log n <= sqrt n as n -> oo",
        "log n <= C sqrt n for some constant C",
        "log n <= C sqrt n where C is a universal constant",
    ],
}

VERDICTS = {
    "T(a) <= T(b) for a <= b, b <= a": "proved",
    "T(a) <= T(b) for a <= b": "refuted",
    "f(f(x)) = x for f(x) = x": "proved",
    "T_i(t) = T_j(t) for i = j": "proved",
    "T_i(t) = T_j(t) for i <= j": "refuted",
    "T_i(t) = T_j(t)": "refuted",
    "T_1(t) = T_best(t) for best = 1": "proved",
    "N_{t-1}(a) = N_s(a) for s = t - 1": "proved",
    "N_{t+1}(a) = N_{1+t}(a)": "proved",
    "T_{ij}(t) = T_{i,k}(t) for j = k": "proved",
    "f(1/x) = f(1/x)": "undefined",
    "x != 0 for f(1/x) >= 1": "proved",
    "f(y) = f(z) for x = 0, (x = 0 or f(1/x) > 0)": "refuted",
}


@pytest.mark.parametrize("typed", READINGS, ids=ascii)
def test_text_is_read_as_meant_and_reads_back(typed):
    assert str(parse_claim(typed)) == READINGS[typed] == str(parse_claim(READINGS[typed]))


@pytest.mark.parametrize(
    ("typed", "cause"), [(t, c) for c in REFUSALS for t in REFUSALS[c]], ids=lambda t: ascii(t[:30])
)
def test_text_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ReadingError, match=re.escape(cause)):
        parse_claim(typed)


@pytest.mark.parametrize("claim", VERDICTS)
def test_equal_arguments_give_equal_values_and_nothing_more_is_assumed(claim):
    assert check(claim, timeout=60).status == VERDICTS[claim]


@pytest.mark.exhaustive
@pytest.mark.parametrize("case", load("notation"), ids=lambda case: ascii(case["claim"][:30]))
def test_the_notation_of_papers_gets_an_accepted_answer(case):
    try:
        status = check(case["claim"], case["given"], case["integers"], timeout=30).status
    except ValueError:
        status = "error"
    assert status in case["accept"]


@pytest.mark.parametrize("declared", ["N", "N[i]"])
def test_a_value_may_be_declared_an_integer(declared):
    assert check("N[i]^2 >= N[i]", integers=declared, timeout=60).read_as == "N(i)² ≥ N(i) given N(i) ∈ ℤ"


def test_a_witness_shows_the_values_and_a_remark_explains_an_equation():
    verdict = check("h(2u) >= 0", "h(u) = u^2, u = 1", timeout=60)
    assert verdict.witness == {"h(2*u)": "-1", "h(u)": "1", "u": "1"}
    assert "h(u) = u² holds at that one point" in verdict.explanation


def test_the_gate_refuses_two_values_at_one_point():
    claim = parse_claim("T(a) <= T(b)")

    def refuted(premises, *values):
        point = dict(zip(claim.variables, map(Number, values), strict=True))
        return Gate(claim, tuple(premises)).refuted(claim.statement, Witness(point))

    assert refuted(givens(claim), 1, 0, 5, 6).witness == {"T(a)": "1", "T(b)": "0", "a": "5", "b": "6"}
    for premises in (givens(claim), []):
        with pytest.raises(KernelError):
            refuted(premises, 1, 0, 5, 5)


def test_the_lines_of_a_file_take_the_givens_about_their_functions():
    shared = ["h(u) = u^2", "i = j", "T_j(t) > 0"]
    assert str(parse_claim("h(x) > 0", shared, shared=True)) == "x² > 0"
    assert str(parse_claim("u > 0", shared, shared=True)) == "u > 0"
    assert str(parse_claim("T_i(s) > 0", shared, shared=True)) == "T_i(s) > 0 given i = j and T_j(t) > 0"


def test_a_best_constant_may_stand_beside_a_function_but_not_inside():
    assert check("T(t) <= C", "T(t)^2 <= 4", best="C").best.proved == "2"
    with pytest.raises(ValueError, match="depends on it"):
        check("T(C) <= 1", best="C")


RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
TERMS = st.recursive(
    st.sampled_from(["x", "y", "1"]),
    lambda smaller: smaller.map("T({})".format) | st.builds("({} + {})".format, smaller, smaller),
    max_leaves=3,
)
FUNCTIONS = [lambda x: x, lambda x: -x, lambda x: 1, lambda x: x * x - 1, lambda x: x % 2]


def holds(comparison, names):
    left, relation, right = comparison
    return RELATIONS[relation](eval(left, names), eval(right, names))


def tabulated(witness):
    """The names of a witness, with T as the one function that takes its values."""
    table = {}
    names = {name: Fraction(value) for name, value in witness.items() if name in "xy"} | {"T": table.__getitem__}
    for call in sorted((name for name in witness if name not in "xy"), key=len):
        assert table.setdefault(eval(call[1:], names), Fraction(witness[call])) == Fraction(witness[call])
    return names


@pytest.mark.exhaustive
def test_real_functions_never_contradict_a_verdict_on_a_random_claim():
    counts, relations = Counter(), st.sampled_from(list(RELATIONS))

    @settings(max_examples=40)
    @given(st.tuples(TERMS, relations, TERMS), st.lists(st.tuples(TERMS, relations, TERMS), max_size=1), st.booleans())
    def agrees(arguments, conditions, are_equal):
        left, relation, right = arguments
        claim, conditions = (f"T({left})", relation, f"T({right})"), conditions + [(left, "=", right)] * are_equal
        # The last given keeps x and y from being the parameters of a definition.
        read = parse_claim(" ".join(claim), [*map(" ".join, conditions), "x + y = y + x"])
        *_, verdict = islice(verdicts(read, time.monotonic() + 60), 4)  # The quick stages.
        counts[verdict.status] += 1
        if verdict.status == "refuted":
            names = tabulated(verdict.witness)
            assert all(holds(condition, names) for condition in conditions)
            assert not holds(claim, names)
        elif verdict.status != "unknown":
            for function, x, y in product(FUNCTIONS, range(-1, 3), range(-1, 3)):
                names = {"T": function, "x": x, "y": y}
                if all(holds(condition, names) for condition in conditions):
                    assert verdict.status == "proved"
                    assert holds(claim, names)

    agrees()
    assert min(counts["proved"], counts["refuted"]) >= 5, counts
