"""The published experiment, 100 gaps with 10⁵ runs each, beside SMPyBandits' time extrapolated from a few runs.

pip install . SMPyBandits==0.9.7 "scipy<1.15"
python benchmarks/published.py [RUNS]
"""

import contextlib
import io
import math
import sys
import time

import numpy as np

from etc_sim import Bandit, exact, simulate

with contextlib.redirect_stdout(io.StringIO()):
    from SMPyBandits.Policies.ExploreThenCommit import ETC_FixedBudget

HORIZON, GAPS, THEIR_RUNS = 1000, [step / 100 for step in range(1, 101)], 3


def textbook_m(gap):
    return min(HORIZON // 2, max(1, math.ceil(4 / gap**2 * math.log(HORIZON * gap**2 / 4))))


def smpybandits_seconds():
    """For one run at every gap. The rewards are drawn beforehand and nothing is recorded, which favours it."""
    rng, seconds = np.random.default_rng(0), 0.0
    for gap in GAPS * THEIR_RUNS:
        rewards = rng.normal([0, -gap], 1, (HORIZON, 2)).tolist()
        with contextlib.redirect_stdout(io.StringIO()):
            policy = ETC_FixedBudget(2, horizon=HORIZON, gap=gap)
            start = time.perf_counter()
            policy.startGame()
            for offered in rewards:
                arm = policy.choice()
                policy.getReward(arm, offered[arm])
            seconds += time.perf_counter() - start
    return seconds / THEIR_RUNS


def main(runs):
    theirs = runs * smpybandits_seconds()
    print(f"SMPyBandits  {theirs:9.0f} s on one core, extrapolated from {THEIR_RUNS} runs at each gap")
    experiments = [(Bandit.gaussian([0, -gap]), HORIZON, textbook_m(gap)) for gap in GAPS]
    regrets = [exact(*experiment).regret for experiment in experiments]
    for engine in ("means", "rewards"):
        start = time.perf_counter()
        results = [simulate(*each, runs=runs, seed=seed, engine=engine) for seed, each in enumerate(experiments)]
        ours = time.perf_counter() - start
        held = sum(result.low <= regret <= result.high for result, regret in zip(results, regrets, strict=True))
        print(f"{engine:12} {ours:9.2f} s, {theirs / ours:,.0f} times as fast; {held} intervals hold the exact regret")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**5)
