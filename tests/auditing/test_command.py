import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from etc_sim import InputError
from etc_sim.support.loading import load_factory, load_file
from proofs.cli import audit_process
from tests import commands

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_policy.py"
UCB = EXAMPLE.with_name("my_adaptive_policy.py")


@pytest.fixture(autouse=True)
def private_imports(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", list(sys.argv))


@pytest.fixture
def run(capfd):
    return partial(commands.run, capfd, "audit")


def write_policy(body):
    Path("policy.py").write_text(f"import ctypes, itertools, os\ndef make(k, m, n, seed):\n    {body}\n")
    return "policy.py:make"


def test_json_holds_one_object_whatever_the_policy_prints(run):
    Path("chatty.py").write_text(
        "import atexit, os\n"
        "print('loading'); atexit.register(print, 'leaving')\n"
        "def make(k, m, n, seed):\n"
        "    os.write(1, b'below Python')\n"
        "    return (lambda: 0), print\n"
    )
    status, out, err = run("chatty:make", "--json", "--reward-range", "-1,1")
    report = json.loads(out)
    assert (status, err, report["ok"]) == (1, "", False)
    assert [finding["kind"] for finding in report["findings"]] == ["skips-an-arm"]
    assert report["findings"][0]["message"].startswith("skips an arm: with k=2, m=1, n=3")


@pytest.mark.parametrize(
    ("body", "timeout", "kind", "line"),
    [
        ("os._exit(7)", 60, "crashes", "status 7"),
        ("sum(itertools.repeat(0))", 0.5, "never-returns", "policy.py:3, in make: sum("),
    ],
)
def test_code_that_a_thread_cannot_survive(run, monkeypatch, body, timeout, kind, line):
    monkeypatch.setattr(audit_process, "GRACE_SECONDS", 0.5)
    status, out, _ = run(write_policy(body), "--json", "--timeout", timeout)
    [finding] = json.loads(out)["findings"]
    assert (status, finding["kind"]) == (1, kind)
    assert line in finding["message"]


def test_an_audit_that_is_cut_short_is_undecided(run):
    Path("slow.py").write_text(
        "import time\n"
        "def decides_again_every_100_rounds(k, m, n, seed):\n"
        "    seen = []\n"
        "    def choose():\n"
        "        time.sleep(0.005)\n"
        "        used = seen[: max(k * m, len(seen) // 100 * 100)]\n"
        "        rewards = [[reward for arm, reward in used if arm == each] for each in range(k)]\n"
        "        if len(seen) < k * m:\n"
        "            return len(seen) % k\n"
        "        return max(range(k), key=lambda arm: sum(rewards[arm]) / len(rewards[arm]))\n"
        "    return choose, lambda *pull: seen.append(pull)\n"
    )
    status, out, _ = run("slow.py:decides_again_every_100_rounds", "--json", "--timeout", 0.3, "--runs", 0)
    report = json.loads(out)
    assert (status, report["ok"], report["timed_out"], report["findings"]) == (3, False, True, [])


def test_an_index_policy_from_the_command(run):
    status, out, _ = run(f"{UCB}:ucb1", "--policy", "UCB1", "--sigma", "1", "--arms", "3", "--json")
    report = json.loads(out)
    [finding] = report["findings"]
    assert (status, report["policy"], finding["kind"], finding["arms"]) == (1, "ucb1", "wrong-constant", 3)
    assert "its bonus is √(2·log t/s), where UCB1 has 8" in finding["message"]


@pytest.mark.exhaustive
def test_a_tuned_policy_from_the_command(run):
    Path("tuned.py").write_text(
        f"import math, runpy\netc = runpy.run_path({str(EXAMPLE)!r})['etc']\n"
        "def make(k, gap, n, seed):\n    return etc(k, min(n // k, math.ceil(4 / gap**2)), n, seed)\n"
    )
    status, out, _ = run("tuned.py:make", "--tuned", "--binary", "--runs", 100, "--timeout", 600)
    assert status == 0
    assert "m=4 at gap=1" in out


@pytest.mark.exhaustive
@pytest.mark.parametrize(("flags", "status", "said"), [([], 0, "4,000 runs on 6"), (["--binary"], 1, "Bernoulli")])
def test_a_simulator_from_the_command(run, flags, status, said):
    Path("closed.py").write_text(
        "import numpy as np\n"
        "def gaussian(experiment, runs, seed):\n"
        "    means, m, gaps = experiment.means, experiment.explore, experiment.means.max() - experiment.means\n"
        "    chosen = np.random.normal(means, m**-0.5, (runs, len(means))).argmax(axis=1)\n"
        "    return m * gaps.sum() + (experiment.horizon - m * len(means)) * gaps[chosen]\n"
    )
    result = run("closed.py:gaussian", "--simulator", *flags)
    assert result[0] == status
    assert said in result[1]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("flags", "setting"),
    [("--policy moss", "k=2, n=12, seed=0"), ("--tuned", "k=2, gap=1, n=100, seed=0"), ("--simulator", "2 Gaussian")],
)
def test_the_call_that_ended_the_process_is_named(run, flags, setting):
    Path("exits.py").write_text("import os\ndef make(*arguments):\n    os._exit(7)\n")
    status, out, _ = run("exits.py:make", *flags.split())
    assert status == 1
    assert f"crashes: with {setting}" in out


@pytest.mark.parametrize(
    "flags",
    [
        "--simulator --tuned",
        "--tuned --policy ucb1",
        "--simulator --policy thompson",
        "--tuned --sigma 1",
        "--simulator --reward-range 0,1",
    ],
)
def test_flags_that_do_not_go_together(run, flags):
    status, out, err = run("absent.py:make", *flags.split())
    first, second, *_ = flags.split()
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"error: {first} does not go with {second}")


def test_the_audit_loads_no_compiler():
    code = "import sys, etc_sim, proofs.cli.audit_process; etc_sim.audit; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_bad_input_is_one_message(run):
    status, out, err = run(write_policy("return 3"))
    assert (status, out) == (2, "")
    assert err.startswith("error: the factory must return")
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (str(EXAMPLE), "name the factory as FILE.py:FACTORY"),
        ("absent.py:make", "cannot read absent.py"),
        ("absent:make", "No module named 'absent'"),
        (f"{EXAMPLE}:gredy", "has no gredy: did you mean greedy?"),
        (f"{EXAMPLE}:np", "is not a function"),
    ],
)
def test_targets_that_name_no_factory(target, cause):
    with pytest.raises(InputError, match=cause):
        load_factory(target)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"x = 1\ndef f(:\n", r"mine.py:2: syntax error: .*\n    def f\(:$"),
        (b"x = 1\nx / 0\n", r"raised ZeroDivisionError: division by zero\n.*mine.py:2, in <module>: x / 0$"),
        (b"raise SystemExit(0)\n", "raised SystemExit: 0"),
        ("x = 1\n".encode("utf-16"), "syntax error"),
    ],
)
def test_a_file_that_does_not_load_names_its_line(source, cause):
    Path("mine.py").write_bytes(source)
    with pytest.raises(InputError, match=cause):
        load_file("mine.py")


def test_a_file_imports_its_neighbours_and_displaces_no_module():
    Path("a_package").mkdir()
    for name, source in {
        "__init__": "",
        "a_neighbour": "one = 1",
        "json": "\ufefffrom . import a_neighbour as a\r\nimport a_neighbour as b\r\nimport dataclasses\r\n"
        "@dataclasses.dataclass\r\nclass Two:\r\n    value: 'int' = a.one + b.one\r\n"
        "if __name__ == '__main__':\r\n    raise SystemExit\r\n",
    }.items():
        Path("a_package", f"{name}.py").write_bytes(source.encode())
    assert load_file("a_package/json.py").Two().value == 2
    assert sys.modules["json"] is json
