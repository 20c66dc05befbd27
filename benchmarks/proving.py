"""What stored steps save, each time beside a baseline from the same run. CPU times include the solver's.

Given the folder of another checkout, such as a release, it also compares the two on the theorems that both have.
"""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

REPEATS = 3
ROOT = Path(__file__).parents[1]

LOAD = "from proofs.verifying.loading import load_library as load; theorems = [t for s in load() for t in s.theorems]"
PROVE = """
import os, sys, time
{load}
start = time.process_time()
for theorem in (theorem for theorem in theorems if theorem.name in sys.argv[1:] or not sys.argv[1:]):
    {prove}
next(module for name, module in sys.modules.items() if name.endswith(".solver")).stop()
print(time.process_time() - start + sum(os.times()[2:4]))
"""
USUAL, FRESH = "theorem.axioms", "theorem._derivation(sys.modules['proofs.storage.modes'].Mode(fresh=True))"
CROSS_CHECK = "__import__('proofs.crosscheck.checks', fromlist=['']).library_checks(theorem)"
OF_POLICIES = ["ucb_worst_case", "ucb_regret_sigma"]
OF_POLICIES += [f"{policy}_regret" for policy in ("ucb", "ucb1", "moss", "elimination", "adaptive_etc")]
_edits = itertools.count(2)


def python(root, *arguments):
    environment = os.environ | {"PYTHONPATH": str(root)}
    return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=root, env=environment, text=True)


def proving(root, prove, *names):
    """CPU seconds, net of imports."""
    return float(python(root, "-c", PROVE.format(load=LOAD, prove=prove), *names))


def verify(root, *arguments):
    start = time.perf_counter()
    python(root, "-m", "proofs", "verify", *arguments)
    return time.perf_counter() - start


def edit_and_run(root, file):
    """Each time, the regret's proof begins with a step that no earlier run has seen. Both versions prove this copy."""
    text = (ROOT / "tests/cases/proofs/released/unequal_noise.py").read_text(encoding="utf-8")
    step = f"    proof.have({next(_edits)} * n >= m, by=BestArm)\n    most_pulls ="
    file.write_text(text.replace("    most_pulls =", step), encoding="utf-8")
    return verify(root, file)


def rows(other, file):
    yield "verify, wall", partial(verify, ROOT), "verify --fresh", partial(verify, ROOT, "--fresh")
    yield "the library, CPU", partial(proving, ROOT, USUAL), "searching", partial(proving, ROOT, FRESH)
    checking = partial(proving, ROOT, CROSS_CHECK, *OF_POLICIES)
    yield "policies' checks, CPU", checking, "the library", partial(proving, ROOT, USUAL)
    if other:
        names = python(other, "-c", f"{LOAD}; print(*(theorem.name for theorem in theorems))").split()
        yield "searching, CPU", partial(proving, ROOT, FRESH, *names), other.name, partial(proving, other, USUAL)
        edit_and_run(ROOT, file)
        yield "edit and run, wall", partial(edit_and_run, ROOT, file), other.name, partial(edit_and_run, other, file)


def main(other=None):
    os.environ["XDG_CACHE_HOME"] = folder = tempfile.mkdtemp()
    os.environ |= {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}  # An installed package has bytecode.
    for name, measure, baseline, measure_baseline in rows(other and Path(other).resolve(), Path(folder, "edited.py")):
        own, base = map(min, zip(*((measure(), measure_baseline()) for _ in range(REPEATS)), strict=True))
        print(f"{name:22} {own:6.2f} s  {own / base:5.2f} of {baseline} ({base:.2f} s)", flush=True)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
