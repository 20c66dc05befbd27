"""A stuck search is killed, and no process outlives its caller."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from proofs import check, processes
from proofs.claims import workers
from tests.commands import ROOT, python, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# False, but its one counterexample has no formula, so the search goes on for as long as it may.
ENDLESS = "x < 0 given x + exp(x) = 2"
SCRIPT = f"""
import os
from proofs import check
from proofs.claims import workers
print(check("x^2 >= 0", timeout=60).status, workers._idle[os.getpid()][0].process.pid, flush=True)
if input() == "on":
    while True:
        check({ENDLESS!r}, timeout=600)
"""
# It starts a program and a fork, says which group they are in, and then does as it is told.
POLICY = """
import itertools, os, pathlib, subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"])
if not (fork := os.fork()):
    time.sleep(90)
    os._exit(0)
def make(k, m, n, seed):
    pathlib.Path(__file__).with_name("pids.new").write_text(f"{os.getpgrp()} {fork}")
    os.replace(pathlib.Path(__file__).with_name("pids.new"), pathlib.Path(__file__).with_name("pids"))
    %s
"""
# A search that is still writing to its solver when the time is up, and a solver that is slow to end.
BUSY_AT_THE_LIMIT = """
import os, time
from proofs.oracle import solver
run, stop = solver.run, solver.stop
def busy(*arguments, **options):
    run(*arguments, **options)
    pipe = solver._processes[os.getpid()].stdin
    while True:
        pipe.flush()
        time.sleep(0.01)
solver.run, solver.stop = busy, lambda: (stop(), time.sleep(0.2))
"""
GENERATORS = """
import itertools, os, sys
print("noise at the start", end="")
def surroundings():
    print("noise", end="")
    os.write(1, b"noise below Python")
    yield sys.argv[1:], sys.stdin.read()
def greedy(size):
    try:
        yield len(bytes(size))
    except MemoryError:
        yield "refused"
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
    group = workers._idle[os.getpid()][-1].process.pid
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
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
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


@pytest.mark.exhaustive
def test_stopping_a_search_is_no_fault_of_a_stage(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(BUSY_AT_THE_LIMIT)
    done = python("-m", "proofs", "check", "x^2 >= 0", "--timeout", 2, PYTHONPATH=tmp_path)
    assert "stopped at the time limit" in done.stdout
    assert "closed file" not in done.stdout + done.stderr


@pytest.mark.parametrize(("body", "said"), [("return (lambda: 0), print", "skips an arm"), ("os._exit(7)", "status 7")])
def test_what_an_audited_policy_starts_ends_with_the_audit(tmp_path, capfd, body, said):
    (tmp_path / "policy.py").write_text(POLICY % body)
    assert said in run(capfd, "audit", f"{tmp_path / 'policy.py'}:make", "--timeout", 60)[1]
    group, _ = map(int, (tmp_path / "pids").read_text().split())
    assert group != os.getpgrp()
    assert ends(group)


def test_a_child_in_native_code_ends_with_a_parent_that_is_killed(tmp_path):
    (tmp_path / "policy.py").write_text(POLICY % "sum(itertools.repeat(0))")
    command = [sys.executable, "-m", "proofs", "audit", f"{tmp_path / 'policy.py'}:make", "--timeout", "60"]
    with subprocess.Popen(command, cwd=ROOT) as parent:
        while parent.poll() is None and not (tmp_path / "pids").exists():
            time.sleep(0.02)
        group, fork = map(int, (tmp_path / "pids").read_text().split())
        assert fork in running_in(group)
        parent.kill()
    assert ends(group)


@pytest.mark.exhaustive
def test_a_suspended_audit_does_not_take_its_own_pause_for_a_hang(tmp_path):
    mark = f"lambda *call: (pathlib.Path({str(tmp_path / 'begun')!r}).touch(), etc(*call))[1]"
    (tmp_path / "policy.py").write_text(f"import pathlib\nfrom examples.my_policy import etc\nmake = {mark}")
    command = [sys.executable, "-m", "proofs", "audit", f"{tmp_path / 'policy.py'}:make", "--timeout", "1", "--json"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as parent:
        while parent.poll() is None and not (tmp_path / "begun").exists():
            time.sleep(0.02)
        parent.send_signal(signal.SIGSTOP)
        time.sleep(8)
        parent.send_signal(signal.SIGCONT)
        assert json.load(parent.stdout)["findings"] == []


@pytest.fixture
def child(tmp_path, monkeypatch):
    (tmp_path / "generators.py").write_text(GENERATORS)
    monkeypatch.syspath_prepend(tmp_path)
    with ExitStack() as stack:

        def started(name, **options):
            stack.callback((child := processes.Child(f"generators:{name}", **options)).close)
            return child

        yield started


def results(child, *arguments):
    child.call(arguments, inbox := processes.Inbox())
    return list(iter(lambda: processes.receive(inbox, time.monotonic() + 60), None))


@pytest.mark.parametrize(("quiet", "shown"), [(True, ""), (False, "noisenoise below Python")])
def test_a_child_keeps_what_it_prints_apart_from_what_it_yields(child, capfd, quiet, shown):
    assert results(child("surroundings", quiet=quiet)) == [([], "")]
    assert capfd.readouterr() == ("", shown)


def test_a_child_is_held_to_its_memory_and_can_be_called_again(child):
    greedy = child("greedy", memory=2**27)
    assert [results(greedy, size) for size in (2**28, 2**20)] == [["refused"], [2**20]]


def test_a_child_ends_when_its_input_closes_as_it_must_on_other_systems(child):
    results(greedy := child("greedy"), 1)
    greedy.process.stdin.close()
    assert ends(greedy.process.pid)


@pytest.mark.exhaustive
def test_a_fork_of_the_caller_has_workers_of_its_own():
    script = (
        "import os, sys; from proofs import check; check('x = 1', timeout=60)\n"
        "if pid := os.fork(): os.waitpid(pid, 0)\n"
        "print(check(f'x != {2 + bool(pid)}', timeout=60).witness['x'])"
    )
    assert python("-c", script).stdout.split() == ["2", "3"]


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda n: check(f"x != {n}", timeout=60).witness, range(6))
    assert list(found) == [{"x": str(n)} for n in range(6)]
