"""Kernel-checked bandit bounds. The names in `__all__` are public, here and in `library` and `testing`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs.claims import CheckedFile, Verdict, check, check_file
    from proofs.language.definitions import define
    from proofs.language.notation import Always, E, Exists, ForAll, Indicator, Integrable, P, Phi, variables
    from proofs.numerics.compare import compare
    from proofs.numerics.comparison import PolicyComparison, PolicyRegret
    from proofs.numerics.plan import MinimaxPlan, Plan, plan
    from proofs.numerics.regret import RegretComparison, regret
    from proofs.reporting.writing import Report, report
    from proofs.showing.request import show
    from proofs.showing.results import Contents, Explanation
    from proofs.tactics.failures import ProofError
    from proofs.tactics.proof import Proof
    from proofs.tactics.statements import Conjecture, conjecture
    from proofs.tactics.theorems import Theorem, theorem
    from proofs.verifying.results import Verification
    from proofs.verifying.verification import verify

__all__ = [
    "Always", "CheckedFile", "Conjecture", "Contents", "E", "Exists", "Explanation", "ForAll", "Indicator",
    "Integrable", "MinimaxPlan", "P", "Phi", "Plan", "PolicyComparison", "PolicyRegret", "Proof", "ProofError",
    "RegretComparison", "Report", "Theorem", "Verdict", "Verification", "check", "check_file", "compare", "conjecture",
    "define", "plan", "regret", "report", "show", "theorem", "variables", "verify",
]  # fmt: skip

# Names load on first use, so that `banditproof --help` waits for neither sympy nor numpy.
_HOMES = {
    "claims": "CheckedFile Verdict check check_file",
    "numerics.compare": "compare",
    "numerics.comparison": "PolicyComparison PolicyRegret",
    "numerics.plan": "MinimaxPlan Plan plan",
    "numerics.regret": "RegretComparison regret",
    "showing.results": "Contents Explanation",
    "verifying.results": "Verification",
    "showing.request": "show",
    "verifying.verification": "verify",
    "language.definitions": "define",
    "language.notation": "Always E Exists ForAll Indicator Integrable P Phi variables",
    "reporting.writing": "Report report",
    "tactics.failures": "ProofError",
    "tactics.proof": "Proof",
    "tactics.statements": "Conjecture conjecture",
    "tactics.theorems": "Theorem theorem",
}


def __getattr__(name: str) -> Any:
    if name == "theorem":
        import_module("proofs.library.bandit")  # It and its imports hold the lemmas that every proof may use uncited.
    if name in ("define", "conjecture"):
        import_module("proofs.library")  # It tells which names a user shares with it.
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"proofs.{home}"), name)
    raise AttributeError(f"module 'proofs' has no attribute {name!r}")
