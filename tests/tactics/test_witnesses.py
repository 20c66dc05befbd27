"""Giving and taking a witness for ∃."""

import pytest
from sympy import Eq, Lambda

from proofs import Always, Exists, Indicator, ProofError, define, theorem, variables
from proofs.library.symbols import Bs, a, b, f, i, j, m, n, x

F = variables("F", sequence_arguments=1)
IsSquare = define("IsSquare", [a], Exists(x, Eq(x**2, a)))


def proves(given, claim, script):
    return theorem(given=given, claim=claim)(script).axioms is not None


@pytest.mark.parametrize(
    ("given", "claim", "values"),
    [
        ([], Exists(x, x > a), [a + 1]),
        ([n >= 2], Exists((j, 1, n), j > 1), [n]),
        ([n >= 2], Exists((j, 1, n), x, (i, 1, j), i + x > j), [2, n, 1]),
        ([], Exists(f, f(1) < f(2)), [Lambda(j, 2 * j)]),
        ([], Exists(F, Eq(F(f), f(1) + 1)), [Lambda(f, f(1) + 1)]),
        ([], IsSquare(4 * b**2), [2 * b]),
    ],
)
def test_a_witness_proves_existence(given, claim, values):
    assert proves(given, claim, lambda proof: proof.witness(claim, *values))


@pytest.mark.parametrize(
    ("claim", "values", "message"),
    [
        (Exists(x, x > a), [a - 1], "does not follow"),
        (Exists((j, 1, n), j > n), [n + 1], "does not follow"),
        (Exists((j, 1, n), j > a), [a], "must be integer"),
        (Exists(x, x > a), [], "give one for each"),
        (Exists(x, x > a), [a + 1, a], "give one for each"),
        (Exists(x, b, x > b), [1], "give one for each"),
        (a**2 >= 0, [1], "is no Exists"),
    ],
)
def test_a_wrong_witness_is_refused(claim, values, message):
    with pytest.raises(ProofError, match=message):
        proves([], claim, lambda proof: proof.witness(claim, *values))


def obtaining(statement, *names, shows):
    def script(proof):
        with proof.obtain(statement, *names):
            proof.have(shows)

    return script


@pytest.mark.parametrize(
    ("exists", "names", "claim"),
    [
        (IsSquare(a), [b], a >= 0),
        (Exists((j, 1, n), (i, 1, j - 1), f(i) < f(j)), [j, i], n >= 2),
        (Exists(x, (a < x) & (x < b)), [x], a < b),
    ],
)
def test_what_follows_from_any_witness_holds(exists, names, claim):
    assert proves([exists], claim, obtaining(exists, *names, shows=claim))


def test_a_witness_may_depend_on_the_outcome():
    early, late = Exists((j, 1, n), Bs(j)), Exists((j, 2, n + 1), Bs(j - 1))

    def script(proof):
        with proof.assume(Eq(Indicator(early), 1)), proof.obtain(early, m):
            proof.witness(late, m + 1)
            proof.have(Eq(Indicator(late), 1))

    assert proves([], Always(Indicator(early) <= Indicator(late)), script)


def test_nothing_about_the_witness_outlives_its_block():
    def script(proof):
        obtaining(IsSquare(a), b, shows=b**2 <= a)(proof)
        proof.have(b**2 <= a)

    with pytest.raises(ProofError, match=r"step 4 of script does not follow"):
        proves([IsSquare(a)], a >= 0, script)


@pytest.mark.parametrize(
    ("given", "script", "message"),
    [
        ([], obtaining(IsSquare(a), x, shows=a >= 0), "step 1 of script does not follow"),
        ([IsSquare(a)], obtaining(IsSquare(a), a, shows=a >= 0), "use a new variable"),
        ([IsSquare(a), b > 0], obtaining(IsSquare(a), b, shows=a > 0), "use a new variable"),
        ([IsSquare(a)], obtaining(IsSquare(a), n, shows=a >= 0), "of sort real"),
        ([Exists(x, b, x > b)], obtaining(Exists(x, b, x > b), x, x, shows=a > 0), "use a new variable"),
        ([IsSquare(a)], lambda proof: proof.obtain(IsSquare(a), x), "obtain opens a block"),
    ],
)
def test_a_wrong_use_of_obtain_is_refused(given, script, message):
    with pytest.raises(ProofError, match=message):
        proves(given, a > 0, script)
