"""Lemmas are proved on first use, so a broken one would cost proofs without a word. Here all of them are proved."""

import inspect
import pkgutil
from importlib import import_module
from itertools import product

import pytest

from proofs import prover
from proofs.axioms import AXIOMS
from proofs.kernel.replay import replay
from proofs.kernel.terms import AND, EQ, IMPLIES, LE, LT, OR, Var
from proofs.language.constants import EXP
from proofs.prover.calculus.textbook_bounds import phi_series
from proofs.prover.core import elementary
from proofs.prover.core.lazy_facts import Lemma
from proofs.prover.methods.candidates import MAX_ORDER

ORDERS, DIRECTIONS = (LE, LT), (1, -1)
# The values of each parameter of the functions that make lemmas.
FAMILIES = {
    "_bounded": [DIRECTIONS],
    "_compared": [(LE, LT, EQ)],
    "_connection": [(AND, OR, IMPLIES, EQ)],
    "_exp_series": [range(4)],
    "_grown": [ORDERS, ORDERS, DIRECTIONS],
    "_moved": [ORDERS],
    "_positive_power": [(1, 2, 7)],
    "_power_as_product": [(0, 1, 2, 7)],
    "_scaled": [ORDERS],
    "_tighter": [ORDERS],
    "_vanishing": [DIRECTIONS],
    "phi_series": [range(4)],
}


def lemmas_in(name, value):
    if isinstance(value, Lemma):
        yield value, name
    elif isinstance(value, dict | tuple):
        for position, part in enumerate(value.values() if isinstance(value, dict) else value):
            yield from lemmas_in(f"{name}-{position}", part)
    elif hasattr(value, "cache_info") and inspect.signature(value).return_annotation in (Lemma, "Lemma"):
        yield from lemmas_in(name, tuple(value(*args) for args in product(*FAMILIES[value.__name__])))


MODULES = [import_module(found.name) for found in pkgutil.walk_packages(prover.__path__, f"{prover.__name__}.")]
LEMMAS = dict(pair for module in MODULES for item in vars(module).items() for pair in lemmas_in(*item))


def test_the_lemmas_are_found():
    assert len(LEMMAS) > 120


@pytest.mark.xdist_group("lemmas")
@pytest.mark.parametrize("lemma", LEMMAS, ids=LEMMAS.values())
def test_every_lemma_is_proved(lemma):
    assert not lemma.fact.hypotheses
    replay(lemma.fact, AXIOMS.values())


@pytest.mark.exhaustive
def test_the_longest_series_on_offer_is_proved():
    assert not phi_series(MAX_ORDER - 1).fact.hypotheses


def test_a_broken_lemma_gives_no_fact_and_is_noticed(monkeypatch):
    monkeypatch.setattr(elementary, "exp_above_line", Lemma(lambda x: LE(2 + x, EXP(x)), lambda x: []))
    x = Var("x")
    with pytest.raises(RuntimeWarning, match="the kernel refused a step"):
        prover.prove(LE(x, EXP(x)), [], prover.ELEMENTARY)
    with pytest.warns(RuntimeWarning):
        assert prover.prove(LE(x, EXP(x)), [], prover.ELEMENTARY) is None
