"""Claims with sums, products, series, factorials and kl. Direct summation in mpmath is the judge."""

import math
import operator
import subprocess
import sys
import time
from fractions import Fraction
from random import Random

import pytest
import sympy

from proofs import check
from proofs.claims.search import schedule, targets
from proofs.claims.trusted.certify import Gate
from proofs.claims.trusted.points import Witness
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import Number
from proofs.language.parsing import parse_claim
from proofs.language.ranges import INFINITY
from tests.cases import load
from tests.claims import oracle

mp = oracle.mp.clone()
mp.dps = 60
QUICK = ("harmonic-upper", "squares", "survival-product", "harmonic-no-one", "stirling-as-upper", "kl-symmetric")


def labelled(name):
    marks = {True: (), False: pytest.mark.exhaustive}
    return [pytest.param(case, id=case["id"], marks=marks[case["id"] in QUICK]) for case in load(name)]


@pytest.mark.parametrize("case", [*labelled("sums"), *labelled("more_sums")])
def test_a_labelled_claim_is_settled(case):
    verdict = check(case["claim"], case["given"], case["integers"], timeout=90)
    assert verdict.status == ("proved" if case["truth"] else "refuted")
    assert str(parse_claim(verdict.read_as)) == verdict.read_as


# Each claim's status, and its witness if it has one.
MEANINGS = {
    "sum(1, t=5..1) = 0": ("proved", None),
    "prod(0, t=1..0) = 1": ("proved", None),
    "sum(1/0, t=1..0) = 0": ("proved", None),
    "sum(1, t=1..n) = n given n in Z": ("refuted", {"n": "-1"}),
    "sum(t, t=-2..2) = 0": ("proved", None),
    "sum(t, t=1..3) = 3*t": ("refuted", {"t": "0"}),
    "sum(t, t=1..t) = t*(t + 1)/2 given t in N": ("proved", None),
    "sum(1/t, t=1..n) <= 3 given n in N": ("refuted", {"n": "11"}),
    "sum(1/t^2, t=1..oo) <= 3/2": ("refuted", {}),
    "0! = 1": ("proved", None),
    "binomial(3, 5) + binomial(3, -1) = 0": ("proved", None),
    "n! <= 10^n given n in N": ("refuted", {"n": "25"}),
    "kl(1, 1/2) = log(2)": ("proved", None),
    "kl(0, q) = 0 given 0 < q < 1": ("refuted", {"q": "1/2"}),
    "sum(1, t=1..5/2) <= 3": ("undefined", {}),
    "sum(1/t^2, t=0..oo) <= 9": ("undefined", {}),
    "(-1)! >= 0": ("undefined", {}),
    "(1/2)! >= 0": ("undefined", {}),
    "kl(1/2, 1) >= 0": ("undefined", {}),
    "kl(2, 1/2) >= 0": ("undefined", {}),
}
SLOWER = {
    "S <= 2 given S = sum(1/t^2, t=1..n) and n in N": ("proved", None),
    "sum(1/(t - 5)^2, t=1..n) >= 0 given n in N": ("undefined", {"n": "5"}),
    "sum(1, t=1..n/2) <= n given n in N": ("undefined", {"n": "1"}),
    "x! >= 1 given x >= 0": ("undefined", {"x": "1/2"}),
    "n <= 3 given sum(1/t, t=1..n) <= 3 and n in N": ("refuted", {"n": "4"}),
    "sum(1/t^2, t=1..10^100) <= 2": ("proved", None),
    "sum(1/t, t=1..10^100) <= 200": ("refuted", {}),
}


@pytest.mark.parametrize("text", [*MEANINGS, *(pytest.param(text, marks=pytest.mark.exhaustive) for text in SLOWER)])
def test_what_each_piece_means(text):
    verdict = check(text, timeout=60)
    assert (verdict.status, verdict.witness) == (MEANINGS | SLOWER)[text]


@pytest.mark.parametrize(
    "text",
    [
        "sum((-1)^t/t^2, t=0 + 2..oo) <= 1/5",  # True, although the first partial sum is 1/4.
        "sum(-1, t=1..oo) <= 0",  # It has no value, although no partial sum is above 0.
        "x*sum(1/2^t, t=1..oo) <= x/2 given x < 0",  # True, although the empty sum is above the bound.
    ],
)
def test_partial_sums_do_not_speak_for_a_series_that_may_fall(text):
    assert check(text, timeout=2).status == "unknown"


def test_the_gate_asks_for_the_signs_of_a_series(monkeypatch):
    claim = parse_claim("sum(3/2^t - 4/3^t - 1/t^2, t=2..oo) <= 1/20")
    with pytest.raises(KernelError, match="something other"):
        Gate(claim, targets.premises(claim)).refuted(claim.statement, Witness({INFINITY: Number(2)}))
    monkeypatch.setattr(schedule, "for_series", lambda claim: [])
    with pytest.warns(RuntimeWarning, match="KernelError"):
        for verdict in schedule.verdicts(parse_claim("sum(-1, t=1..oo) <= 0"), time.monotonic() + 2):
            assert verdict.status == "unknown"


def test_sympy_gives_the_same_claims():
    t, s = sympy.symbols("t s")
    n = sympy.Symbol("n", integer=True, positive=True)
    nested = check(sympy.Sum(s, (s, 0, t), (t, 2, n)) <= sympy.binomial(n, 2) * sympy.factorial(n))
    assert nested.read_as.startswith("sum(sum(s, s=0..t), t=2..n) ≤ ")
    assert nested.witness == {"n": "2"}
    assert check(sympy.Le(sympy.Sum(1 / t**2, (t, 1, sympy.oo)), 1, evaluate=False)).status == "refuted"


def test_a_claim_without_sums_does_not_load_their_methods():
    program = """
import sys, time
from proofs.claims.search.schedule import verdicts
from proofs.language.parsing import parse_claim
*_, verdict = verdicts(parse_claim("log(x) <= x - 1 given x > 0"), time.monotonic() + 60)
print(verdict.status, {"sympy", "proofs.prover.sums.strategy"} & {*sys.modules})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["proved", "set()"]


# Each formula in t and n, with its value.
TERMS = {
    "1/t": lambda t, n: 1 / t,
    "1/t^2": lambda t, n: 1 / t**2,
    "t": lambda t, n: t,
    "t - 3": lambda t, n: t - 3,
    "(-1)^t": lambda t, n: (-1) ** t,
    "2^(-t)": lambda t, n: 2**-t,
    "1/sqrt(t)": lambda t, n: 1 / mp.sqrt(t),
    "log(t)": lambda t, n: mp.log(t) if t > 0 else 1 / 0,
    "1 + 1/(t + 1)": lambda t, n: 1 + 1 / (t + 1),
    "t/(n + 2)": lambda t, n: t / (n + 2),
    "1/t!": lambda t, n: mp.one / math.factorial(int(t)),
    "binomial(n, t)": lambda t, n: math.comb(int(n), int(t)) if t >= 0 else 0 * math.factorial(int(n)),
    "sum(s, s=1..t)": lambda t, n: sum(range(1, int(t) + 1)),
}
LIMITS = {"n": lambda n: n, "n - 1": lambda n: n - 1, "2*n": lambda n: 2 * n, "4": lambda n: 4}
BOUNDS = {"1": lambda n: 1, "n": lambda n: n, "n^2": lambda n: n * n, "2^n": lambda n: mp.mpf(2) ** n}
RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "=": operator.eq}


def generated(random):
    """A claim whose sides meet, or nearly, at some n; the least n; and whether it holds at n, or None if undefined."""
    term, high, bound, relation = (random.choice([*table]) for table in (TERMS, LIMITS, BOUNDS, RELATIONS))
    word, low, least = random.choice(["sum", "sum", "prod"]), random.choice([-1, 0, 1, 1, 1, 2]), random.randint(-1, 3)

    def left(n):
        try:
            values = [TERMS[term](mp.mpf(t), mp.mpf(n)) for t in range(low, LIMITS[high](n) + 1)]
        except (ZeroDivisionError, ValueError):
            return None
        return None if any(map(mp.im, values)) else mp.fsum(values) if word == "sum" else mp.fprod(values)

    near = random.choice([max(least, 1), 3, 6, 30])
    ratio = float((left(near) or 1) / BOUNDS[bound](near))
    scale = Fraction(ratio).limit_denominator(12) * random.choice([1, 1, 2, Fraction(1, 2)])

    def holds(n):
        if (value := left(n)) is None:
            return None
        right = mp.mpf(scale.numerator) / scale.denominator * BOUNDS[bound](n)
        return RELATIONS[relation](0 if abs(value - right) <= 1e-50 * abs(right) else value - right, 0)

    return f"{word}({term}, t={low}..{high}) {relation} ({scale})*{bound} given n >= {least} and n in Z", least, holds


def judged(seed, timeout):
    text, least, holds = generated(Random(seed))
    verdict = check(text, timeout=timeout)
    assert verdict.status != "vacuous", text
    if verdict.status == "proved":
        assert all(map(holds, [*range(least, 40), 100])), text
    elif verdict.witness and (n := oracle.read(verdict.witness["n"])) < 5_000:
        assert n >= least
        assert holds(int(n)) is (False if verdict.status == "refuted" else None), text
    return verdict.status


def test_a_few_generated_claims_get_no_wrong_verdict():
    assert {judged(seed, 2) for seed in range(6)} - {"unknown"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("batch", range(1, 5))
def test_generated_claims_get_no_wrong_verdict(batch):
    assert {judged(1000 * batch + seed, 5) for seed in range(30)} >= {"proved", "refuted"}
