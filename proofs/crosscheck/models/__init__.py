"""Concrete probability spaces, in which a statement's random variables and defined names have values."""

from proofs.crosscheck.models.coins import Coins
from proofs.crosscheck.models.games import Game
from proofs.crosscheck.models.histories import Histories
from proofs.crosscheck.models.normal_runs import NormalRuns
from proofs.crosscheck.models.samples import Sample
from proofs.crosscheck.models.tables import Table
from proofs.crosscheck.models.walks import Walk

# A statement is tried on the first that settles any of its variables.
MODELS = (NormalRuns, Histories, Table, Game, Walk, Coins, Sample)
