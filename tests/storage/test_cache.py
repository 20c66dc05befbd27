"""Users' steps are searched for once, and nothing in the cache can change a verdict."""

import gzip
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import Abs, Eq, Implies, exp, log

from proofs import E, ForAll, Integrable, P, Proof, ProofError, conjecture, theorem, verify
from proofs.certifying import facts
from proofs.kernel.rules import assume
from proofs.kernel.terms import LE, Var
from proofs.library import Subgaussian, markov, subgaussian_tail
from proofs.library.symbols import X, a, sigma, x
from proofs.storage import files
from proofs.storage.modes import Mode
from proofs.storage.tables import Entry
from tests.commands import run
from tests.kernel.test_certificates import spoiled


@pytest.fixture
def searches(monkeypatch):
    """The goals that have been searched for since the last look."""
    goals, found = [], Proof._found
    monkeypatch.setattr(Proof, "_found", lambda proof, goal, *rest: goals.append(goal) or found(proof, goal, *rest))

    def count():
        number, goals[:] = len(goals), []
        return number

    return count


def chebyshev(*, aside=x**2 >= 0):
    @theorem(given=[a > 0, Integrable(X**2)], claim=P(Abs(X) >= a) <= E(X**2) / a**2)
    def chebyshev(proof):
        proof.have(aside)
        proof.calc(P(Abs(X) >= a)).le(P(X**2 >= a**2)).le(E(X**2) / a**2, by=markov)

    return chebyshev


def outcome(stated, mode=Mode()):  # noqa: B008
    try:
        derivation = stated._derivation(mode)
    except ProofError as error:
        return str(error)
    return derivation.axioms, derivation.accepted.oracles, derivation.uses, derivation.steps


def entries(folder):
    return sorted(folder.rglob("*.json.gz"))


@pytest.mark.parametrize("mode", [Mode(), Mode(certify=True)])
def test_a_second_run_searches_for_nothing_and_finds_the_same(mode, searches):
    first = outcome(chebyshev(), mode)
    assert searches() >= 3
    assert first[1] == (() if mode.certify else ("z3",))
    assert outcome(chebyshev(), mode) == first
    assert searches() == 0


def test_only_an_edited_step_is_searched_again(searches):
    outcome(chebyshev())
    searches()
    assert chebyshev(aside=x**2 + 1 > 0).axioms
    assert searches() == 1


def test_a_new_block_does_not_displace_the_steps_of_the_others(searches):
    def stated(*limits):
        @theorem(given=[x > 0], claim=x > 0)
        def cases(proof):
            for limit in limits:
                with proof.assume(x > limit):
                    proof.have(x * x > 1)

        return cases

    outcome(stated(2, 3))
    searches()
    assert stated(1, 2, 3).axioms == ()
    assert searches() == 1


def test_fresh_neither_reads_nor_writes(searches, step_cache):
    stated = theorem(given=[x > 1], claim=x > 0)
    outcome(stated(lambda proof: None), Mode(fresh=True))
    assert not entries(step_cache)
    outcome(stated(lambda proof: None))
    outcome(stated(lambda proof: None), Mode(fresh=True))
    assert searches() == 3


TAIL = P(X >= a) <= exp(-(a**2) / (2 * sigma**2))
loose_tail = theorem(given=[sigma > 0, a > 0, Subgaussian(X, sigma)], claim=TAIL.lhs <= 2 * TAIL.rhs)


def test_a_step_fails_once_its_citation_is_gone():
    assert loose_tail(lambda proof: proof.have(TAIL, by=subgaussian_tail)).axioms
    assert "does not follow" in outcome(loose_tail(lambda proof: proof.have(TAIL)))


@pytest.mark.parametrize("mode", [Mode(), Mode(certify=True)])
def test_a_step_fails_once_an_earlier_one_that_it_needs_is_gone(mode):
    assert loose_tail(lambda proof: proof.have(TAIL, by=subgaussian_tail))._derivation(mode)
    assert "do not reach its claim" in outcome(loose_tail(lambda proof: None), mode)


def test_a_new_step_may_use_what_a_recalled_one_proved_on_the_way(searches):
    tails = ForAll(x, Implies(x > 0, P(X >= x) <= exp(-(x**2) / 2)))
    at_two = theorem(given=[tails], claim=P(X >= 2) <= exp(-2))(lambda proof: None)
    stated = theorem(given=[Subgaussian(X, 1)], claim=2 * P(X >= 2) <= 2 * exp(-2))

    def longer(proof):
        proof.conclude(by=[at_two, subgaussian_tail])
        proof.have(tails)

    assert "does not follow" in outcome(stated(lambda proof: proof.have(tails)))
    assert stated(lambda proof: proof.conclude(by=[at_two, subgaussian_tail])).axioms
    searches()
    assert stated(longer).axioms
    assert searches() == 1


def test_a_new_step_that_cites_a_failed_theorem_fails_although_the_rest_is_cached():
    wrong = theorem(given=[x > 0], claim=x > 1)(lambda proof: None)
    stated = theorem(given=[x > 0], claim=x > -1)
    assert stated(lambda proof: None).axioms == ()
    assert "which is not proved" in outcome(stated(lambda proof: proof.have(x > 1, by=wrong)))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("make", ["mkfifo", "mkdir"])
def test_something_else_in_the_place_of_a_file_is_passed_over(make, step_cache):
    stated = theorem(given=[x > 0], claim=x > -1)
    outcome(stated(lambda proof: None))
    [file] = entries(step_cache)
    file.unlink()
    getattr(os, make)(file)
    assert stated(lambda proof: None).axioms == ()
    assert [*file.parent.iterdir()] == [file]


DAMAGE = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "not compressed": gzip.decompress,
    "not JSON": lambda content: gzip.compress(b"\xff\x00"),
    "other JSON": lambda content: gzip.compress(b'{"steps": 1, "rows": null}'),
    "deep": lambda content: gzip.compress(b"[" * 100_000),
    "vast": lambda content: gzip.compress(b" " * 30_000_000 + gzip.decompress(content), 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(damage, step_cache, searches):
    def stated():
        return theorem(given=[x > 1], claim=log(x) > 0)(lambda proof: None)

    first, count = outcome(stated()), searches()
    for file in entries(step_cache):
        file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert (outcome(stated()), searches()) == (first, count)
    assert (outcome(stated()), searches()) == (first, 0)


def test_a_cache_that_cannot_be_written_costs_only_time(step_cache):
    step_cache.write_text("a file, where the folder should be")
    assert chebyshev().axioms


@pytest.mark.parametrize("mode", [Mode(), Mode(certify=True)])
@pytest.mark.parametrize("rounds", [15, pytest.param(300, marks=pytest.mark.exhaustive)])
def test_no_spoiled_or_foreign_step_proves_a_false_claim_or_loses_a_true_one(mode, rounds, step_cache, monkeypatch):
    """The false claim's step is given the true one's record, spoiled in any part, under its own key."""
    chance, keys, cached = random.Random(rounds), [], files.cached
    monkeypatch.setattr(files, "cached", lambda key: keys.append(key) or cached(key))

    def stated(factor):
        return theorem(given=[x > 1], claim=factor * x * x >= 2 * x)(lambda proof: None)

    outcome(stated(2), mode), outcome(stated(1), mode)
    [file] = entries(step_cache)
    content = json.loads(gzip.decompress(file.read_bytes()))
    for _ in range(rounds):
        step, rows = *content["steps"].values(), content["rows"]
        step, rows = (spoiled(step, chance), rows) if chance.random() < 0.2 else (step, spoiled(rows, chance))
        for key in keys[:2]:
            (path := files._cache_file(key)).parent.mkdir(exist_ok=True)
            path.write_bytes(gzip.compress(json.dumps({"steps": {key: step}, "rows": rows}).encode()))
        assert outcome(stated(2), mode)[0] == ()
        assert "do not reach its claim" in outcome(stated(1), mode)


def test_a_step_that_assumes_its_goal_is_not_taken(monkeypatch):
    keys, cached = [], files.cached
    monkeypatch.setattr(files, "cached", lambda key: keys.append(key) or cached(key))
    stated = theorem(given=[x > 0], claim=x >= 1)
    outcome(stated(lambda proof: None))
    files.remember(keys[0], Entry(assume(LE(1, Var("x"))), ()))
    assert "do not reach its claim" in outcome(stated(lambda proof: None))


def test_the_cache_drops_what_has_gone_unused_for_longest(step_cache, monkeypatch):
    monkeypatch.setattr(files, "MAX_CACHE", 16 * 3 * 4096)
    entry = Entry(assume(LE(1, Var("x"))), ())
    for age, key in enumerate(["a1", "a2", "a3"]):
        files.remember(key, entry)
        os.utime(files._cache_file(key), (age, age))
    assert files.cached("a1").steps
    files.remember("a4", entry)
    assert [file.name[:2] for file in entries(step_cache)] == ["a1", "a3", "a4"]


def test_a_reader_never_sees_half_of_what_others_are_writing():
    entry = Entry(assume(LE(1, Var("x"))), ())
    files.remember("a", entry)
    with ThreadPoolExecutor(4) as pool:
        seen = pool.map(lambda _: files.remember("a", entry) or [*files.cached("a").steps], range(200))
        assert [*seen] == [["a"]] * 200


def test_verify_says_what_rests_on_z3_and_is_undecided_without_a_certificate(monkeypatch):
    stated = theorem(given=[x > 3], claim=x * x > 7)
    plain, certified = (verify(stated(lambda proof: None), certify=flag) for flag in (False, True))
    assert (plain.ok, plain.theorems[0].oracles, "z3's word" in str(plain)) == (True, ("z3",), True)
    assert (certified.ok, certified.theorems[0].oracles, "z3" in str(certified)) == (True, (), False)

    monkeypatch.setattr(facts, "_find", lambda *_: None)
    found = verify(theorem(given=[x > 3], claim=x * x > 8)(lambda proof: None), certify=True)
    assert (found.ok, found._has_failed, found.theorems[0].status) == (False, False, "unknown")
    assert "no certificate was found for\n    x² > 8" in str(found).replace("8 < x²", "x² > 8")


def test_a_theorem_and_a_refuted_conjecture_say_when_they_rest_on_z3():
    stated = theorem(given=[x > 3], claim=x * x > 6)(lambda proof: None)
    assert stated.axioms == ()
    assert "z3's word" in str(stated)
    guess = conjecture(given=[x > 0, Eq(x**2, 2)], claim=x**4 < 4)(lambda: None)
    plain, certified = (verify(guess, certify=flag).conjectures[0] for flag in (False, True))
    assert (plain.status, "z3" in plain.message) == ("refuted", True)
    assert (certified.status, "z3" in certified.message) == ("refuted", False)


def test_the_command_takes_both_flags(tmp_path, capfd):
    file = tmp_path / "own.py"
    file.write_text(
        "from proofs import *\nx = variables('x')\n@theorem(given=[x > 1], claim=x * x > x)\ndef grows(proof): ..."
    )
    status, output, _ = run(capfd, "verify", file, "--fresh", "--certify", "--json")
    assert (status, json.loads(output)["theorems"][0]["oracles"]) == (0, [])
