"""Time and peak memory as the runs and m grow tenfold, each in a fresh process: python benchmarks/scaling.py [RUNS]"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from etc_sim import Bandit, simulate

MAXRSS_PER_MB = 10**6 if sys.platform == "darwin" else 1000


def measure(engine, runs, explore):
    start = time.perf_counter()
    simulate(Bandit.gaussian([0, -0.2]), 10**18, explore, runs=runs, engine=engine)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB


def main(most):
    series = [
        [("means", most // 10, 231), ("means", most, 231)],
        [("rewards", most // 10, 1), ("rewards", most, 1)],
        [("rewards", 2, most // 20), ("rewards", 2, most // 2)],
    ]
    print("engine      runs        m  seconds  ratio  peak MB")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for cases in series:
            results = [processes.submit(measure, *case).result() for case in cases]
            for (engine, runs, explore), (seconds, peak) in zip(cases, results, strict=True):
                print(
                    f"{engine:8} {runs:7.0e} {explore:8.3g} {seconds:8.2f} {seconds / results[0][0]:6.1f} {peak:8.0f}"
                )


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**9)
