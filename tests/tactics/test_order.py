"""Neither the order of the givens nor needless ones decide whether something is proved."""

import re
from dataclasses import replace
from random import Random

import pytest
from sympy import Abs, Eq, Symbol, ceiling, log, sqrt

from proofs import Integrable, check, variables
from proofs.kernel.sorts import REAL
from proofs.language.from_sympy import to_statement
from proofs.language.sequents import Sequent
from proofs.language.to_sympy import to_sympy
from tests.cases import load
from tests.library.catalogue import THEOREMS
from tests.tactics.searching import search

spare, other = variables("spare other")
noise = variables("noise", random=True)

# The one that is left out is beyond the prover, and would only run to its time limit twice.
CLAIMS = [case for case in load("claims") if case["id"] != "gkl-fixed-design-minimax"]
QUICK = {"markov", "sum_swap", "subgaussian_tail", "etc_pulls", "enough_exploration", "exp-ge-one-plus-x"}


def sampled(cases, name):
    return [pytest.param(c, id=name(c), marks=() if name(c) in QUICK else pytest.mark.exhaustive) for c in cases]


def needless(chance, numbers):
    """Two givens about new variables, and one that ties these to an old one. Any old values can meet them."""
    tie = [spare * other >= Abs(chance.choice(numbers))] if numbers else []
    return [spare >= 2, Eq(other, ceiling(sqrt(spare) * log(spare))), *tie]


@pytest.mark.parametrize("stated", sampled(THEOREMS.values(), lambda stated: stated.name))
def test_a_theorem_of_the_library(stated):
    chance, old = Random(stated.name), stated._general
    # A given about an integer would become part of an induction hypothesis.
    reals = [to_sympy(variable) for variable in old.variables if variable.sort == REAL]
    givens = [*old.givens, *map(to_statement, [*needless(chance, reals), Integrable(noise)])]
    chance.shuffle(givens)
    search(replace(stated, _general=Sequent(tuple(givens), old.claim)))


@pytest.mark.parametrize("case", sampled(CLAIMS, lambda case: case["id"]))
def test_a_claim(case):
    chance = Random(case["id"])
    names = sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", case["claim"])) - {"e", "pi", "E"})
    padding = [f"{pad}" for pad in needless(chance, [*map(Symbol, names)])]
    givens = [*case["given"], *padding]
    chance.shuffle(givens)
    status = check(case["claim"], givens, case["integers"], timeout=60).status
    if status != ("proved" if case["truth"] else "refuted"):
        assert status == check(case["claim"], case["given"], case["integers"], timeout=60).status == "unknown"
