"""Lemmas are proved on first use, so a broken one would cost proofs without a word. Here all of them are proved."""

import pkgutil
from importlib import import_module
from inspect import getfullargspec
from itertools import product

import pytest

from proofs import prover
from proofs.axioms.grounds import grounds
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, LT, MUL, OR, Var
from proofs.language.constants import EXP, PRODUCT, SUM
from proofs.prover.calculus.textbook_bounds import MAX_DEGREE, phi_series
from proofs.prover.core import elementary
from proofs.prover.core.lazy_facts import Lemma
from proofs.prover.strategy import search

# The values of each keyword that chooses among a family of lemmas.
CHOICES = {
    "count": (0, 1, 2, 7),
    "degree": range(4),
    "direction": (1, -1),
    "fold": (SUM, PRODUCT),
    "is_finite": (True, False),
    "link": (AND, OR, IMPLIES, EQ),
    "operation": (ADD, MUL),
    "relation": (LE, LT, EQ),
    "search": [search],
    "side": (1, -1),
} | dict.fromkeys(["growth", "order", "start"], (LE, LT))


def lemmas_in(name, value):
    if isinstance(value, Lemma):
        yield value, name
    elif isinstance(value, dict | tuple):
        for position, part in enumerate(value.values() if isinstance(value, dict) else value):
            yield from lemmas_in(f"{name}-{position}", part)


MODULES = [import_module(found.name) for found in pkgutil.walk_packages(prover.__path__, f"{prover.__name__}.")]
LEMMAS = dict(pair for module in MODULES for item in vars(module).items() for pair in lemmas_in(*item))


def test_the_lemmas_are_found():
    assert len(LEMMAS) > 80


@pytest.mark.xdist_group("lemmas")
@pytest.mark.parametrize("lemma", LEMMAS, ids=LEMMAS.values())
def test_every_lemma_is_proved(lemma):
    keywords = {name: None for part in (lemma.statement, lemma.reasons) for name in getfullargspec(part).kwonlyargs}
    for values in product(*map(CHOICES.get, keywords)):
        fact = lemma.general(**dict(zip(keywords, values, strict=True)))
        assert not fact.hypotheses
        grounds(fact)


@pytest.mark.exhaustive
def test_the_longest_series_on_offer_is_proved():
    assert not phi_series.general(degree=MAX_DEGREE - 1, search=search).hypotheses


def test_a_broken_lemma_gives_no_fact_and_is_noticed(monkeypatch):
    monkeypatch.setattr(elementary, "exp_above_line", Lemma(lambda x: LE(2 + x, EXP(x))))
    x = Var("x")
    with pytest.raises(RuntimeWarning, match="the kernel refused a step"):
        prover.prove(LE(x, EXP(x)), [], prover.ELEMENTARY)
    with pytest.warns(RuntimeWarning):
        assert prover.prove(LE(x, EXP(x)), [], prover.ELEMENTARY) is None
