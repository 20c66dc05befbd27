"""numba and its cache."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import etc_sim
from etc_sim import UCB, Bandit, simulate_policy
from etc_sim.policies import compiling
from tests.commands import python

PLAY = "from etc_sim import *; print(simulate_policy(Bandit.gaussian('0,1'), 50, {}(), runs=9).pulls)"


def test_numba_is_not_loaded_until_a_policy_plays():
    script = "from etc_sim import *; import sys; MOSS(), simulate(Bandit.gaussian('0,1'), 9, 1); print(*sys.modules)"
    modules = python("-c", script).stdout.split()
    assert "etc_sim.policies.moss" in modules and "numba" not in modules


def test_without_numba_the_result_is_the_same(monkeypatch):
    run = partial(simulate_policy, Bandit.gaussian("0,1,0.5"), 50, UCB(), runs=9)
    expected = run()
    monkeypatch.setattr(compiling, "_compiled", {})
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.warns(UserWarning, match="without numba"):
        assert run() == expected


@pytest.fixture
def installation(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(etc_sim.__file__).parent, tmp_path / "etc_sim", ignore=ignored)


def played(installation, policy="UCB"):
    """The pulls, and whether the cache held the code."""
    variables = {"NUMBA_DEBUG_CACHE": 1, "NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": installation.parent / "cache"}
    script = f"import sys; sys.path.insert(0, {str(installation.parent)!r}); {PLAY.format(policy)}"
    run = python("-c", script, **variables)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.splitlines()[-1], "data loaded" in run.stdout


@pytest.mark.exhaustive
def test_the_cache_serves_each_rule_until_it_is_edited_or_damaged(installation):
    policies = ["UCB", "MOSS", "UCB"]
    with ThreadPoolExecutor(3) as pool:
        (ucb, _), (moss, _), (again, _) = pool.map(played, [installation] * 3, policies)
    assert again == ucb != moss
    assert [played(installation, name) for name in policies[:2]] == [(ucb, True), (moss, True)]
    for file in installation.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:99])
    assert played(installation) == (ucb, False)
    rules = installation / "policies" / "rules.py"
    rules.write_text(rules.read_text(encoding="utf-8").replace("run.k else arm", "run.k else 0"), encoding="utf-8")
    assert played(installation) == ("(49.0, 1.0)", False)


@pytest.mark.exhaustive
@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is elsewhere")
def test_a_read_only_installation_uses_the_users_cache_or_none(installation):
    (installation / "policies" / "__pycache__").touch()  # A file in the folder's place stops root too.
    pulls, _ = played(installation)
    assert played(installation) == (pulls, True)
    shutil.rmtree(installation.parent / "cache")
    (installation.parent / "cache").touch()
    assert played(installation) == (pulls, False)


@pytest.mark.exhaustive
@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_run_that_would_take_days(workers):
    script = f"""
import os, signal, threading
from proofs.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    main("compare --means 0,0 --horizon 9 --policy ucb".split())
finally:
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    main("compare --means 0,0 --horizon 1e13 --policy ucb --workers {workers}".split())
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert run.returncode == 128 + signal.SIGINT
    assert "days on one core" in run.stderr and "Traceback" not in run.stderr
