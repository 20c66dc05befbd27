"""What a worker does with each claim."""

import sys
import warnings
from collections.abc import Iterator

from proofs.claims.search.schedule import verdicts
from proofs.claims.trusted.verdict import Verdict
from proofs.language.parsing import Claim
from proofs.processes import send


def serve(claim: Claim, deadline: float) -> Iterator[Verdict | int]:
    """Each verdict and each warning of a fault, as it arises. Last comes the number of objects in memory."""
    sys.setrecursionlimit(5_000)
    warnings.simplefilter("ignore")
    warnings.simplefilter("always", RuntimeWarning)
    warnings.showwarning = lambda message, *where: send(message)
    yield from verdicts(claim, deadline)
    yield sys.getallocatedblocks()
