"""The promises that the prover makes can be kept. A broken one would cost a proof without a word."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import prover
from proofs.kernel.sorts import KernelError
from proofs.kernel.terms import ADD, LE, LT, MUL, POW, Number, Var
from proofs.language.constants import EXP, INV, LOG, SQRT
from proofs.prover.calculus import exp_enclosures
from proofs.prover.core.budget import ELEMENTARY, Budget
from proofs.prover.core.lazy_facts import Promise, consequence, supposed
from proofs.prover.strategy import FullContext

x, y = Var("x"), Var("y")

positive_terms = st.recursive(
    st.sampled_from([x, y, Number(2), Number(Fraction(3, 4))]),
    lambda terms: (
        st.builds(lambda head, a, b: head(a, b), st.sampled_from([ADD, MUL]), terms, terms)
        | st.builds(lambda head, a: head(a), st.sampled_from([INV, SQRT, lambda a: POW(a, 2)]), terms)
        | st.builds(lambda a, b: EXP(LOG(a) * b), terms, st.sampled_from([y, Number(Fraction(-2, 3))]))
    ),
    max_leaves=5,
)


@settings(max_examples=25)
@given(positive_terms)
def test_the_kernel_accepts_each_normal_form(term):
    known = [LT(0, x), LT(0, y)]
    context = FullContext(map(supposed, known), LE(0, LOG(term)), Budget(ELEMENTARY, 10_000))
    assert context.simplest(LOG(term)).fact.hypotheses <= set(known)


@pytest.mark.parametrize("point", ["0.5", "-7.25", "31"])
@pytest.mark.parametrize("digits", [2, 12])
def test_enclosures_are_proved_and_close(point, digits):
    low = exp_enclosures.exp_at_least(Fraction(point), digits).fact.claim.args[0].value
    with mpmath.workdps(40):
        assert 0 < 1 - mpmath.mpf(low.numerator) / low.denominator / mpmath.exp(point) < 2 * 10.0 ** (1 - digits)


def test_a_broken_promise_gives_no_fact():
    for broken in (consequence(LT(0, x)), Promise(LT(0, x), lambda: consequence(LE(x, x)).fact)):
        with pytest.raises(KernelError):
            _ = broken.fact


@pytest.mark.filterwarnings("error")
def test_an_overflow_in_any_method_shows_the_user_no_warning(monkeypatch):
    monkeypatch.setattr(prover, "_from_all", lambda *_: np.exp([1000.0]).sum() - np.float64(np.inf) > 0)
    assert prover.prove(LE(0, x), [], prover.QUICK) is None
