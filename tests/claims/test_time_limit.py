"""A stuck search is killed, and no process outlives its caller."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from proofs import check, processes
from proofs.claims import workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# False, but its one counterexample has no formula, so the search goes on for as long as it may.
ENDLESS = "x < 0 given x + exp(x) = 2"
SCRIPT = f"""
from proofs import check
from proofs.claims import workers
print(check("x^2 >= 0", timeout=60).status, workers._idle[0].process.pid, flush=True)
if input() == "on":
    while True:
        check({ENDLESS!r}, timeout=600)
"""
# A child that the worker has no record of, like a solver that the search starts while the worker is ending.
WORKER_WITH_A_STRAY = """
import subprocess, sys
from proofs.claims.serving import serve
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"]).pid, flush=True)
"""


def running_in(group):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group, *_ = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        found += [int(path.parent.name)] * (int(its_group) == group and state != "Z")
    return found


def ends(group):
    deadline = time.monotonic() + 60
    while running_in(group) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not running_in(group)


@pytest.mark.parametrize("stuck", ["worker", "solver"])
def test_a_stuck_process_is_killed_and_the_next_claim_is_decided(stuck):
    assert check("x^4 + y^4 >= 0", timeout=60)
    group = workers._idle[-1].process.pid
    [solver] = set(running_in(group)) - {group}
    os.kill(group if stuck == "worker" else solver, signal.SIGSTOP)
    verdict = check(f"{stuck}^6 + 1 >= {stuck}^3", timeout=0.5)
    assert verdict.status == "unknown"
    assert "stopped at the time limit" in verdict.explanation
    assert ends(group)
    assert check("x^2 >= 0", timeout=60)


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_a_script_with_no_main_guard_leaves_no_process(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    # A shell that runs the tests in the background has them ignore Ctrl-C, which the script would inherit.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, script], text=True, env=environment, **pipes) as process:
        signal.signal(signal.SIGINT, before)
        status, group = process.stdout.readline().split()
        assert (status, len(running_in(int(group)))) == ("proved", 2)
        print("on" if ending else "off", file=process.stdin, flush=True)
        if ending:
            time.sleep(0.3)
            process.send_signal(ending)
        assert process.wait(60) == (-ending if ending else 0)
    assert ends(int(group))


def test_a_worker_takes_every_child_with_it(tmp_path):
    (tmp_path / "stray.py").write_text(WORKER_WITH_A_STRAY)
    with processes.start("stray", [str(tmp_path), str(Path(__file__).parents[2])]) as worker:
        assert int(worker.stdout.readline()) in running_in(worker.pid)
    assert ends(worker.pid)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda n: check(f"x != {n}", timeout=60).witness, range(6))
    assert list(found) == [{"x": str(n)} for n in range(6)]
