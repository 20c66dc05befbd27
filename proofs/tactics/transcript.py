"""A checked proof, as text."""

from collections.abc import Callable, Mapping
from typing import Any

from proofs.console import print_text
from proofs.kernel.terms import Term
from proofs.language.printing import text
from proofs.tactics.failures import ProofError
from proofs.tactics.proof import Step
from proofs.tactics.theorems import Theorem


def formula(step: Step, show: Callable[[Term], str] = text) -> str:
    """A step without its citations. The first link of a chain shows where the chain starts."""
    *start, last = map(show, step.terms)
    return " ".join([*start, step.verb, last])


def line(step: Step) -> str:
    cites = f"    by {', '.join(step.cites)}" if step.cites else ""
    continues = not step.verb.isalpha() and len(step.terms) == 1
    return "  " * (step.depth + continues) + formula(step) + cites


def transcript(theorem: Theorem) -> str:
    """The statement, the steps and the axioms. Raises ProofError if the proof fails."""
    derivation = theorem._derivation()
    steps = [f"{number:>4}. {line(step)}" for number, step in enumerate(derivation.steps, 1)]
    return "\n".join(
        [repr(theorem), f"  proof {theorem.doc}", *steps, f"  axioms {', '.join(derivation.axioms) or 'none'}"]
    )


def theorems_in(namespace: Mapping[str, Any]) -> list[Theorem]:
    """The theorems that a module states itself, in order."""
    found = (value for value in namespace.values() if isinstance(value, Theorem) and not value._chosen)
    return list(dict.fromkeys(t for t in found if t._script.function.__globals__ is namespace))


def print_derivations(namespace: Mapping[str, Any]) -> None:
    try:
        for theorem in theorems_in(namespace):
            print_text(f"{transcript(theorem)}\n")
    except (ProofError, ChildProcessError) as error:
        raise SystemExit(str(error)) from None
