"""Deciding a typed inequality: a kernel proof, or a certified point at which it fails. Private."""

from proofs.claims.checking import check, check_file
from proofs.claims.files import CheckedFile
from proofs.claims.trusted.verdict import Verdict

__all__ = ["CheckedFile", "Verdict", "check", "check_file"]
