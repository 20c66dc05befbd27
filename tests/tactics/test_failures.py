"""What a script is told when it fails."""

import pytest
from sympy import Abs, Rational, Sum, Symbol, exp, log

from proofs import E, Integrable, P, Proof, ProofError, library, prover, theorem
from proofs.library import BestArm
from proofs.library.symbols import X, Y, a, f, i, j, k, m, n, x
from tests.tactics.searching import step

GIVEN = [a > 0, Integrable(X), Integrable(Abs(X)), BestArm()]


def message(script, given=GIVEN, claim=a >= 0):
    with pytest.raises(ProofError) as raised:
        theorem(given=given, claim=claim)(script).axioms  # noqa: B018
    return str(raised.value)


def forgets_with(proof):
    proof.assume(a > 1)
    proof.have(a**2 > 1)


def leaves_its_block(proof):
    with proof.assume(a >= 1):
        proof.have(a**2 >= 1)
    proof.have(a**2 >= 1)


SLIPS = {
    "markov needs Always(X ≥ 0), which is not": lambda proof: proof.have(P(X >= a) <= E(X) / a, by=library.markov),
    "markov gives P(|X| ≥ a) ≤ E[|X|]/a": lambda proof: proof.calc(P(Abs(X) >= a)).le(0, by=library.markov),
    "union_bound matches nothing": lambda proof: proof.have(E(X) >= 0, by=library.union_bound),
    "give them with chernoff.at(lam=…)": lambda proof: proof.have(P(X >= a) <= 0, by=library.chernoff),
    "integrable_linear needs Integrable(Y)": lambda proof: proof.have(Integrable(X + Y)),
    "log(x) needs x > 0": lambda proof: proof.have(log(x) <= x),
    "It is false at a = 1/2.": leaves_its_block,
    "It is false at X = −1": lambda proof: proof.have(E(X) >= 0),
    "k is not the hypotheses' k": lambda proof: proof.have(Symbol("k") >= 1, by=BestArm),
    "write `with proof.assume(…):`": forgets_with,
    "a is not arbitrary": lambda proof: proof.fix(a),
    "induction is on one integer variable": lambda proof: proof.induction(a),
    "unfold takes the names of definitions": lambda proof: proof.unfold(BestArm()),
    "a chain goes one way": lambda proof: proof.calc(a).le(a + 1).ge(0),
    "the links of a chain are": lambda proof: proof.calc(a).leq(a + 1),
    "Python cannot chain comparisons": lambda proof: proof.have(0 < a < 2 * a),
    "by= takes theorems and definitions": lambda proof: proof.conclude(by="markov"),
    "a theorem is cited by its name alone": lambda proof: proof.conclude(by=library.markov(X)),
    "markov has no variable X; it has Y, a": lambda proof: proof.conclude(by=library.markov.at(X=X)),
}


@pytest.mark.parametrize("advice", SLIPS)
def test_a_slip_is_named_with_its_line(advice):
    said = message(SLIPS[advice])
    assert advice in said
    assert said.startswith("test_failures.py:")


def test_steps_that_stop_short():
    assert "do not reach its claim\n    a ≥ 1\n" in message(lambda proof: proof.have(a >= 0), claim=a >= 1)


@pytest.mark.parametrize(("bound", "case"), [(1 - 1 / n, "n = 1"), (Rational(3, 2) - 1 / (2 * n), "n ≥ 2")])
def test_a_failed_induction_names_its_case(bound, case):
    def script(proof):
        proof.induction(n)
        proof.conclude(by=[library.sum_last, library.sum_empty])

    assert f"does not follow when {case}\n" in message(script, [n >= 1], Sum(1 / j**2, (j, 1, n)) <= bound)


def test_a_counterexample_spares_the_deep_search(monkeypatch):
    monkeypatch.setattr(Proof, "_check_consistent", lambda *_: None)  # That is a search for another goal.
    levels, prove = set(), prover.prove
    monkeypatch.setattr(prover, "prove", lambda *args, **known: levels.add(args[2]) or prove(*args, **known))
    assert "It is false at a = 1." in message(lambda proof: proof.conclude(), [a > 0], log(1 + a) >= a)
    assert levels == {prover.QUICK}


@pytest.mark.parametrize("claim", [E(a) >= 1, Integrable(a) & (a >= 1), Sum(a / i, (i, 1, 10**12)) <= 1])
def test_a_step_that_numbers_cannot_decide_still_gets_its_message(claim):
    assert "does not follow" in message(lambda proof: proof.conclude(), [a > 0], claim)


def test_a_false_step_does_not_wait_for_the_proofs_that_it_cites():
    cited, runs = library.exp_above_tangent, []

    @theorem(given=cited.given, claim=cited.claim)
    def lemma(proof):
        runs.append(proof)

    assert "lemma gives" in message(lambda p: p.conclude(by=lemma), cited.given, cited.claim.reversed.negated)
    assert not runs


def test_a_cited_lemma_must_be_proved_even_if_the_claim_can_do_without_it():
    @theorem(claim=f(i) >= 0)
    def wrong(proof): ...

    assert "it rests on wrong, which is not proved" in message(lambda proof: proof.have(f(1) >= 0, by=wrong))


def said_of(given, claim, *by):
    with pytest.raises(ProofError) as raised:
        step(given, claim, *by)
    return str(raised.value).split("\n", 2)[2]


ETC = [BestArm(), library.ETC(m), m >= 1, m * k <= n]
COUNTEREXAMPLES = {
    "It is false at x = 100.": ([x >= 1], x**2 <= 50 * x + 60 * log(x) + 1000),
    "It is false at X = 1 on heads and −1 on tails, a = 1. Heads and tails are equally likely.": (
        [a > 0, Integrable(X)],
        P(X >= a) <= E(X) / a,
    ),
    "It is false at best = 2, i = 1, μ(1) = 1, μ(2) = 3.": ([BestArm(), i >= 1, i <= k], library.gap(i) <= 1),
    "If ETC(m) rules that out, show so in an earlier step.": (ETC, m * k < n),
}


@pytest.mark.parametrize("expected", COUNTEREXAMPLES)
def test_a_false_step_gets_its_counterexample(expected):
    said = said_of(*COUNTEREXAMPLES[expected])
    assert said.startswith("It is false at")
    assert said.endswith(expected)


TAIL, NOISE = P(X >= a) <= exp(-(a**2) / 2), library.Subgaussian(X, 1)
CLOSEST = {
    "subgaussian_tail proves it: add it to by=.": ([a > 0, NOISE], TAIL),
    "subgaussian_tail needs a ≥ 0, which is not among the hypotheses.": ([NOISE], TAIL),
    "jensen_exp needs Integrable(exp(X)), which is not among the hypotheses.": (
        [Integrable(X)],
        exp(E(X)) <= E(exp(X)),
    ),
}


@pytest.mark.parametrize("expected", CLOSEST)
def test_a_search_that_gives_up_names_the_closest_lemma_and_no_other(expected):
    heading = "The search gave up, and found no counterexample. These lemmas come closest:"
    assert said_of(*CLOSEST[expected]) == f"{heading}\n    {expected}"


def test_a_true_step_is_not_called_false_where_no_small_case_decides_a_hypothesis():
    assert said_of([NOISE], E(X) <= 0).startswith("The search gave up")


def test_variables_that_are_given_are_not_asked_for():
    assert ".at(" not in said_of([NOISE], E(X) <= 0, library.union_bound.at(n=2))
