"""Kernel-checked bandit bounds. The names in `__all__` are public, here and in `library` and `testing`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs.claims import Verdict, check
    from proofs.crosscheck.explanations import Contents, Explanation
    from proofs.crosscheck.plan import Plan, plan
    from proofs.crosscheck.regret import RegretComparison, regret
    from proofs.crosscheck.results import Verification
    from proofs.crosscheck.showing import show
    from proofs.crosscheck.verification import verify
    from proofs.language.definitions import define
    from proofs.language.notation import Always, E, Exists, ForAll, Indicator, Integrable, P, Phi, variables
    from proofs.reporting.writing import Report, report
    from proofs.tactics.failures import ProofError
    from proofs.tactics.proof import Proof
    from proofs.tactics.statements import Conjecture, conjecture
    from proofs.tactics.theorems import Theorem, theorem

__all__ = [
    "Always", "Conjecture", "Contents", "E", "Exists", "Explanation", "ForAll", "Indicator", "Integrable", "P", "Phi",
    "Plan", "Proof", "ProofError", "RegretComparison", "Report", "Theorem", "Verdict", "Verification", "check",
    "conjecture", "define", "plan", "regret", "report", "show", "theorem", "variables", "verify",
]  # fmt: skip

# Names load on first use, so that `banditproof --help` waits for neither sympy nor numpy.
_HOMES = {
    "claims": "Verdict check",
    "crosscheck.plan": "Plan plan",
    "crosscheck.regret": "RegretComparison regret",
    "crosscheck.explanations": "Contents Explanation",
    "crosscheck.results": "Verification",
    "crosscheck.showing": "show",
    "crosscheck.verification": "verify",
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
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"proofs.{home}"), name)
    raise AttributeError(f"module 'proofs' has no attribute {name!r}")
