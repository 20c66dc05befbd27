"""A function is added by its records alone. They are appended to a copy of the source, and nothing else changes."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.commands import ROOT

RECORDS = ("proofs/language/functions.py", "proofs/prover/core/function_facts.py")

WITH_SOFTPLUS = r"""
from proofs import check
from proofs.language import evaluation, printing
from proofs.language.from_sympy import to_term
from proofs.language.parsing import parse_claim
from proofs.language.to_sympy import to_sympy

term = parse_claim(r"\softplus(2x) > 0").statement.term.args[1]
assert (printing.text(term), printing.plain(term)) == ("ζ(2·x)", "softplus(2*x)")
assert to_term(to_sympy(term)) is term
assert str(evaluation.decimal(term, dict.fromkeys(term.free, 1), digits=8)) == "2.1269280"

assert check("softplus(x) - softplus(-x) = x", timeout=60).status == "proved"
assert check("softplus(x) >= log(2) + x/2", timeout=60).status == "proved"
assert check("softplus(x) <= abs(x) + 0.69", timeout=60).status == "refuted"
assert check("softplus(log(x)) > 0", timeout=60).status == "undefined"
# Only the inverse can find this point.
assert check("x < 1", "softplus(x) = 2", timeout=60).witness == {"x": "log(exp(2) - 1)"}
"""

ARCTANGENT = {
    "proofs/language/functions.py": """
ATAN = Const("atan", EXP.sort)
FUNCTIONS[ATAN] = Function("atan arctan", sympy="atan", certified=rational_at(0, 0, arb.atan), estimated=arb.atan)
""",
    "proofs/axioms/calculus.py": """
from proofs.language.functions import ATAN

atan_sign = axiom("atan_sign", forall([x], AND(EQ(LT(0, x), LT(0, ATAN(x))), EQ(LT(x, 0), LT(ATAN(x), 0)))))
derivative_of_atan = axiom("derivative_of_atan", forall([x], D(ATAN, x, INV(1 + x * x))))
AXIOMS += (atan_sign, derivative_of_atan)
""",
    "proofs/prover/core/function_facts.py": """
from proofs.language.functions import ATAN
from proofs.prover.core.lazy_facts import axiom_at

FACTS[ATAN] = Facts(
    lambda x: axiom_at(calculus.atan_sign, x), calculus.derivative_of_atan, floats=np.arctan, image=(-2, 2)
)
""",
}

WITH_ARCTANGENT = """
import sympy
from proofs import check

x = sympy.Symbol("x")
assert check(sympy.atan(x) <= x, x >= 0, timeout=60).status == "proved"
assert check("arctan(x) >= x - x^3/3", "x >= 0", timeout=60).status == "proved"
assert check("arctan(x) <= 1.57", timeout=60).status == "refuted"
"""


def run_with(additions, script, folder):
    for package in ("proofs", "etc_sim"):
        shutil.copytree(ROOT / package, folder / package)
    for name, addition in additions.items():
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(addition)
    result = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_manuals_defined_function(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("## Adding a function")[1]
    records = re.findall(r"```py\n(.*?)```", page.split("\n## ")[0], re.DOTALL)
    run_with(dict(zip(RECORDS, records, strict=True)), WITH_SOFTPLUS, tmp_path)


@pytest.mark.exhaustive
def test_a_function_with_axioms(tmp_path):
    run_with(ARCTANGENT, WITH_ARCTANGENT, tmp_path)
