"""Deciding a typed inequality: a kernel proof, or a certified point at which it fails. Private."""

from proofs.claims.checking import check
from proofs.claims.trusted.verdict import Verdict

__all__ = ["Verdict", "check"]
