"""Typed or pasted mathematics, read straight into kernel terms. Nothing is run as code or simplified away."""

from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.reading import parse_claim
from proofs.language.parsing.statements import Chain, Claim, Compound, Statement

__all__ = ["Chain", "Claim", "Compound", "ReadingError", "Statement", "parse_claim"]
