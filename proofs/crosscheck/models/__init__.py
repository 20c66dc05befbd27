"""Concrete probability spaces, in which a statement's random variables and defined names have values."""

from proofs.crosscheck.models.games import Game
from proofs.crosscheck.models.samples import Sample

MODELS = (Game, Sample)  # A statement is tried on the first that settles any of its variables.
