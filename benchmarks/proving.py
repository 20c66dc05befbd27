"""The cost of proving and of `verify`, each beside a baseline from the same run. CPU times include the solver's."""

import resource
import subprocess
import sys
import time

REPEATS = 3
PART_1 = """markov subgaussian_tail subgaussian_sum mean_upper_tail mean_lower_tail regret_decomposition etc_pull_count
etc_misorder etc_regret etc_two_arm etc_optimal_m etc_optimal_m_lambert etc_m_feasible etc_tuned_regret etc_worst_case
etc_unit_gap etc_exploration_cost"""

IMPORTS = ["-c", "import sympy, z3"]
LIBRARY = (
    "from proofs.verifying.loading import load_library as load; theorems = [t for s in load() for t in s.theorems]"
)
PROVE_PART_1 = ["-c", f"from proofs import library; [getattr(library, name).axioms for name in {PART_1.split()}]"]
PROVE_ALL = ["-c", f"{LIBRARY}; [theorem.axioms for theorem in theorems]"]
ONE_PROCESS = ["-c", "from proofs.verifying.jobs import of_library; [*of_library(False)]"]

# What is timed and on which clock, then its baseline.
ROWS = [
    ("part 1", "CPU", PROVE_PART_1, "importing sympy and z3", IMPORTS),
    ("the library", "CPU", PROVE_ALL, "importing sympy and z3", IMPORTS),
    ("verify", "wall", ["-m", "proofs", "verify"], "the same in one process", ONE_PROCESS),
    ("--help", "wall", ["-m", "proofs", "--help"], "importing sympy and z3", IMPORTS),
]


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(arguments, clock):
    now = {"CPU": cpu_of_children, "wall": time.perf_counter}[clock]
    start = now()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return now() - start


def main():
    for name, clock, arguments, baseline, other in ROWS:
        pairs = [(seconds(arguments, clock), seconds(other, clock)) for _ in range(REPEATS)]
        own, base = map(min, zip(*pairs, strict=True))
        print(f"{name:12} {own:5.2f} s {clock:4}  {own / base:5.2f} times {baseline} ({base:.2f} s)", flush=True)


if __name__ == "__main__":
    main()
