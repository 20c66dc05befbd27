"""Cells in a real Jupyter kernel."""

import re
import sys
from textwrap import dedent

import pytest

from tests.commands import ROOT

pytestmark = [pytest.mark.jupyter, pytest.mark.xdist_group("jupyter")]

START = """
from sympy import lambdify
import etc_sim, proofs.testing
from etc_sim import Bandit, exact, simulate, simulate_policy
from proofs import check, define, library, plan, regret, show, theorem, variables, verify
x = variables("x")
bandit = Bandit.gaussian([0, -1])
"""
RESULTS = [
    "verify(library.markov)",
    "verify('examples/my_bound.py', only='etc_rational')",
    "show('markov')",
    "show()",
    "show('etc_rational', file='examples/my_bound.py')",
    "check('exp(x) >= 1 + x')",
    "plan(bandit, horizon=100)",
    "regret(bandit, horizon=100, explore=5, runs=100)",
    "exact(bandit, horizon=100, explore=5)",
    "simulate(bandit, horizon=100, explore=5, runs=100)",
    "simulate_policy(bandit, 20, etc_sim.ETC(5), runs=10)",
    "proofs.Report(None, (), ('a <b>problem</b>',))",
    "bandit",
    "etc_sim.Experiment(bandit, horizon=100, explore=5)",
]


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    """Runs a cell, and gives what it displays in each format."""
    from jupyter_client import KernelManager
    from jupyter_client.kernelspec import KernelSpec

    folder = tmp_path_factory.mktemp("kernel")
    manager = KernelManager(connection_file=str(folder / "connection.json"))
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=ROOT, extra_arguments=[f"--ipython-dir={folder}"])
    client = manager.client()

    def run(code):
        shown = {}
        reply = client.execute_interactive(
            dedent(code), timeout=300, output_hook=lambda message: shown.update(message["content"].get("data", {}))
        )
        assert reply["content"]["status"] == "ok", "\n".join(reply["content"]["traceback"])
        return shown

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        run(START)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("call", RESULTS)
def test_a_result_displays_as_it_prints(cell, call):
    shown = cell(f"result = {call}\nresult")
    assert [*shown] == ["text/plain"]
    cell(f"assert str(result) == {shown['text/plain']!r} != repr(result)")


def test_no_public_result_is_left_to_display_its_fields(cell):
    cell("""
        import dataclasses
        public = [getattr(module, name) for module in (proofs, proofs.testing, etc_sim) for name in module.__all__]
        printing = [kind for kind in public if dataclasses.is_dataclass(kind) and kind.__str__ is not object.__str__]
        assert len(printing) > 15
        assert not [kind for kind in printing if "_repr_pretty_" not in vars(kind)]
    """)


def test_a_definition_is_edited_and_its_cell_run_again(cell):
    text = """
        gap = define("gap", [x], {})
        @theorem("<b>Growth</b>", given=[x > 0], claim=gap(x) > x, automatic=True)
        def grows(proof): ...
        grows
    """

    def displays(shown, words):
        return all(words in shown[kind] for kind in ("text/plain", "text/markdown"))

    shown = cell(text.format("x / 2"))
    assert displays(shown, "not yet run")
    assert r"\operatorname{my.gap}" in shown["text/markdown"]
    assert "<b>" not in shown["text/markdown"]
    assert displays(cell("grows"), "not yet run")
    assert displays(shown := cell("assert not verify(grows)\ngrows"), "failed")
    assert re.search(r"^In\[\d+\]:\d: ", shown["text/plain"], re.MULTILINE)
    cell(text.format("2 * x"))
    assert displays(cell("assert verify(grows)\nold = grows\nold"), "proved")
    cell(text.format("x - 1"))
    assert displays(cell("assert not verify(grows)\nold"), "my.gap#2(x) := 2·x, an earlier definition")
    assert cell("[lambdify(x, each.bound)(3) for each in (old, grows)]") == {"text/plain": "[6, 2]"}
    assert "library.gap(i)" in cell("library.etc_regret")["text/plain"]
    assert r"\operatorname{library.gap}" in cell("library.etc_regret.bound")["text/latex"]
