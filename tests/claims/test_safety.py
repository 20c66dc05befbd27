"""No verdict on a generated claim is contradicted by mpmath, and no text breaks the parser."""

import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import Verdict, check
from proofs.claims.search.schedule import verdicts
from proofs.language.parsing import ReadingError, parse_claim
from proofs.language.parsing.spellings import SYMBOLS
from tests.cases import load
from tests.claims import oracle
from tests.claims.oracle import Undefined, Unsure, holds, spelled

HALF = Fraction(1, 2)
REALS = [Fraction(text) for text in ("-30", "-1", "-1/3", "0", "1e-9", "1/2", "1", "2", "17/5", "40")]
GRID = [{"x": x, "n": Fraction(n)} for x, n in product(REALS, (-2, 0, 1, 2, 7))]


def allowed(givens, point):
    with suppress(Undefined):
        return all(holds(condition, point) for condition in givens)
    return False


def confirmed(verdict, claim, givens):
    """Whether mpmath could test the verdict. Raises if it contradicts it."""
    if verdict.status == "unknown":
        return False
    tested = False
    for point in GRID if verdict.witness is None else [verdict.witness]:
        with suppress(Unsure):
            if verdict.witness is not None:
                point = {name: oracle.read(text) for name, text in point.items()}
                assert point.get("n", 0) % 1 == 0
            found = "vacuous"
            if allowed(givens, point):
                found = "undefined"
                with suppress(Undefined):
                    found = "proved" if holds(claim, point) else "refuted"
            assert found == verdict.status or (found, verdict.status) == ("vacuous", "proved"), (verdict, point)
            tested |= found == verdict.status
    return tested


def expressions(leaves):
    def grown(smaller):
        functions = [*oracle.SMOOTH, *oracle.GUARDED, *oracle.ROUNDING, "abs"]
        return st.one_of(
            st.tuples(st.sampled_from([*oracle.INFIX, "max", "min"]), smaller, smaller),
            st.tuples(st.sampled_from(functions), smaller),
        )

    return st.recursive(st.sampled_from(["x", "x", "n", 1, 2, 0, -1, HALF]), grown, max_leaves=leaves)


RELATIONS = st.sampled_from(list(oracle.RELATIONS))
CLAIMS = st.tuples(RELATIONS, expressions(4), expressions(3))
GIVENS = st.lists(st.tuples(RELATIONS, st.sampled_from("xn"), expressions(1)), max_size=2)


def test_mpmath_never_contradicts_a_verdict_on_a_random_claim():
    counts = Counter()

    @settings(max_examples=100)
    @given(CLAIMS, GIVENS)
    def agrees(claim, givens):
        read = parse_claim(spelled(claim), [spelled(condition) for condition in givens], ["n"])
        *_, verdict = islice(verdicts(read, time.monotonic() + 60), 3)  # The quick stages.
        counts[verdict.status] += confirmed(verdict, claim, givens)

    agrees()
    assert min(counts[status] for status in ("proved", "refuted", "undefined", "vacuous")) >= 2, counts


def square(tree):
    return ("^", tree, 2)


# True claims `left <= right` under their givens, whose sides touch or come as close as one likes.
TIGHT = [
    (("+", 1, "x"), ("exp", "x"), []),
    (("log", "x"), ("-", "x", 1), [(">", "x", 0)]),
    (("*", "x", ("exp", ("-", 1, "x"))), 1, []),
    (("*", 2, ("sqrt", ("*", "n", "x"))), ("+", "n", "x"), [(">=", "n", 1), (">=", "x", 0)]),
    (("ceiling", "x"), ("+", "x", 1), []),
    (1, ("cosh", "x"), []),
    (("tanh", "x"), 1, []),
    (("Phi", ("-", 0, "x")), HALF, [(">=", "x", 0)]),
    (("LambertW", "x"), "x", [(">=", "x", 0)]),
    ("n", square("n"), []),
    (("min", "x", ("/", 1, "x")), 1, [(">", "x", 0)]),
]


def test_a_true_claim_nudged_until_barely_false_is_refuted():
    counts = Counter()

    @settings(max_examples=40)
    @given(st.sampled_from(TIGHT), st.integers(1, 40), st.booleans())
    def agrees(case, digits, nudged):
        left, right, givens = case
        claim = ("<=", ("+", left, Fraction(1 if nudged else -1, 10**digits)), right)
        verdict = check(spelled(claim), [spelled(condition) for condition in givens], "n", timeout=60)
        assert verdict.status in (["refuted", "unknown"] if nudged else ["proved", "unknown"])
        counts[nudged, confirmed(verdict, claim, givens)] += 1

    agrees()
    assert counts[True, True] >= 10 * max(1, counts[True, False]), counts
    assert counts[False, True] >= 3, counts


@pytest.mark.parametrize(
    ("status", "witness"), [("proved", None), ("vacuous", None), ("refuted", {"x": "3"}), ("undefined", {"x": "2"})]
)
def test_the_oracle_catches_a_wrong_verdict(status, witness):
    with pytest.raises(AssertionError):
        confirmed(Verdict(status, "", witness, ""), (">", ("log", "x"), 0), [(">", "x", 0)])


PIECES = st.sampled_from(
    [*SYMBOLS, *"xyneEWπΔδℓ012.²₁⁻½'$ \n", "mk", "eps", "_1", "_{i}", "^*", "^+", r"\hat", r"\left", "integers", "Phi"]
)
TYPED = [case["claim"] for case in load("typed")]


@st.composite
def mistyped(draw):
    text = draw(st.sampled_from(TYPED) | CLAIMS.map(spelled))
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(PIECES) + text[start + draw(st.integers(0, 2)) :]


def test_any_text_is_refused_or_read_and_reads_back_the_same():
    counts = Counter()

    @settings(max_examples=700)
    @given(st.text() | st.lists(PIECES, max_size=12).map("".join) | mistyped() | CLAIMS.map(spelled))
    def reads_back(text):
        try:
            claim = parse_claim(text)
        except ReadingError:
            counts["refused"] += 1
            return
        again = parse_claim(str(claim))
        assert (again.statement, again.givens) == (claim.statement, claim.givens)
        counts["read"] += 1

    reads_back()
    assert min(counts["read"], counts["refused"]) >= 100, counts
