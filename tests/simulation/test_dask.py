"""Against a real Dask cluster of processes on loopback."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from etc_sim import Bandit, InputError, simulate
from etc_sim.simulation.cluster import dask_executor
from tests.simulation.commands import command

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.dask, pytest.mark.xdist_group("dask")]

run = partial(simulate, Bandit.gaussian("0,-0.2,-0.1"), 1000, 50, runs=10_000_000, seed=3)


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


def test_a_worker_killed_in_mid_run_changes_nothing(cluster):
    with distributed.Client(cluster, set_as_default=False) as client:
        victims = list(client.run(os.getpid).values())[:1]
    killed_at = []

    def kill_once(done, runs):
        if victims:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
            killed_at.append(done / runs)

    with dask_executor(cluster.scheduler_address) as executor:
        assert run(executor=executor, progress=kill_once) == run(workers=1)
    assert killed_at[0] < 0.5


def test_the_command_gives_the_same_result_on_the_cluster(cluster, capsys):
    arguments = "regret --means 0,-0.2 --horizon 1000 --explore 50 --runs 3e6 --json"
    assert command(capsys, f"{arguments} --scheduler {cluster.scheduler_address}") == command(capsys, arguments)


def test_compare_gives_the_same_result_on_workers_that_lack_the_users_file(cluster, capsys, tmp_path):
    (file := tmp_path / "only_here.py").write_text(
        "def at_random(k, horizon, runs, rng):\n    while True:\n        yield rng.integers(k, size=runs)\n"
    )
    policies = f"--policy ucb --policy epsilon-greedy --policy {file}:at_random"
    arguments = f"compare --means 0,-0.2 --horizon 200 --runs 20000 {policies} --json"
    assert command(capsys, f"{arguments} --scheduler {cluster.scheduler_address}") == command(capsys, arguments)


def test_a_client_is_not_mistaken_for_an_executor(cluster):
    with distributed.Client(cluster, set_as_default=False) as client, pytest.raises(InputError, match="get_executor"):
        run(executor=client)


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1", "127.0.0.1:port"])
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(InputError, match="scheduler"):
        dask_executor(address).__enter__()


def test_a_tls_address_for_a_plain_scheduler_is_one_message(cluster):
    arguments = f"regret --means 0,1 --horizon 9 --explore 1 --scheduler {cluster.scheduler_address}"
    line = [sys.executable, "-m", "proofs", *arguments.replace("tcp://", "tls://").split()]
    result = subprocess.run(line, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert result.stderr.splitlines()[1:] == [
        "TLS needs certificates in Dask's configuration. A plain scheduler's address starts with tcp://."
    ]


def test_a_scheduler_of_another_version_is_one_message(cluster, capsys, monkeypatch):
    monkeypatch.setitem(cluster.scheduler.handlers, "broadcast", lambda argument_of_another_version: None)
    arguments = f"regret --means 0,1 --horizon 9 --explore 1 --scheduler {cluster.scheduler_address}"
    _, err = command(capsys, arguments, status=2)
    assert "need the same versions" in err
    assert "Traceback" not in err
