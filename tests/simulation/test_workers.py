import threading
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

from etc_sim import UCB, Bandit, LongRunWarning, Misorder, simulate, simulate_policy
from etc_sim.simulation import chunks

BANDIT = Bandit.bernoulli("0.5,0.6,0.55")
SIMULATIONS = {
    "means": partial(simulate, BANDIT, 100, 5, runs=700_001),
    "rewards": partial(simulate, Bandit.gaussian("0,0.1"), 1000, 100, runs=30_001, engine="rewards"),
    "tail": partial(Misorder(BANDIT, 3000, arm=0).simulate, runs=1_000_001),
    "policy": partial(simulate_policy, BANDIT, 20, UCB(), runs=20_001),
}


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        yield executor


@pytest.mark.parametrize("name", SIMULATIONS)
def test_the_seed_alone_decides_the_result(name, processes):
    run, reports = SIMULATIONS[name], []
    alone = run(seed=7, workers=1, progress=lambda *report: reports.append(report))
    assert len(reports) > 2 and reports == sorted(set(reports)) and reports[-1] == (alone.runs, alone.runs)
    assert run(seed=7, workers=3) == alone
    assert run(seed=7, executor=processes, workers=2) == alone


def first_draw(rng, runs):
    return [int(rng.integers(2**62))]


def test_chunks_and_seeds_have_streams_of_their_own():
    draws = [chunks.Job(first_draw, 3, seed, 1, 1).run_chunk(c)[1] for seed in range(3) for c in range(3)]
    assert len(set(draws)) == 9


class Interrupt(KeyboardInterrupt):
    pass


def interrupt(*_):
    raise Interrupt


@pytest.mark.filterwarnings("ignore::etc_sim.LongRunWarning")
def test_an_interrupt_leaves_no_work_behind():
    threads = threading.active_count()
    with pytest.raises(Interrupt):
        simulate(BANDIT, 100, 5, runs=10**15, workers=2, progress=interrupt)
    assert threading.active_count() == threads
    with ThreadPoolExecutor(1) as executor, pytest.raises(Interrupt):  # Leaving waits for whatever is still queued.
        simulate(Bandit.gaussian("0,1"), 100, 5, runs=10**15, executor=executor, progress=interrupt)


def test_a_failure_stops_the_other_threads_in_mid_chunk():
    """Each chunk would take days."""
    calls = iter(range(10**18))

    def sampler(rng, arm, size):
        return interrupt() if next(calls) == 10 else rng.random(size)

    with pytest.warns(LongRunWarning), pytest.raises(Interrupt):
        simulate(Bandit.custom([0.5], sampler), 10**14, 10**14, runs=4, workers=2)


def test_a_run_of_days_says_so_before_it_starts():
    with warnings.catch_warnings(), pytest.raises(LongRunWarning, match="roughly 278 days"):
        warnings.simplefilter("error")
        simulate(Bandit.gaussian("0,1"), 10**18, 10**9, runs=10**6, engine="rewards")
