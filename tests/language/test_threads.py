"""Arb has one precision for the whole process, which both packages must take turns with."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from flint import arb

from etc_sim.support.balls import precision
from proofs.kernel.terms import Var
from proofs.language.evaluation import value


def test_an_evaluation_in_another_thread_leaves_the_precision_alone():
    evaluating, computed = Event(), Event()

    def slowly(term, evaluator):
        evaluating.set()
        computed.wait()
        return 1

    with ThreadPoolExecutor(1) as pool, precision(100):
        other = pool.submit(value, Var("x"), digits=5, supply=slowly)
        evaluating.wait(0.3)  # It never starts while this thread has its turn.
        bits = arb(2).sqrt().rel_accuracy_bits()
        computed.set()
    assert bits > 333
    assert other.result() == 1


def test_the_lock_brings_no_numpy_with_it():
    code = "import sys, proofs.claims, proofs.language.evaluation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
