"""What a worker does with each claim."""

import sys
import warnings
from collections.abc import Iterator

from proofs.claims.search.schedule import verdicts, warn_of
from proofs.claims.trusted.verdict import Verdict
from proofs.language.parsing import Claim
from proofs.processes import send


def serve(claim: Claim, deadline: float) -> Iterator[Verdict | int]:
    """Each verdict and each warning of a fault, as it arises. Last comes the number of objects in memory."""
    sys.setrecursionlimit(5_000)
    warnings.simplefilter("ignore")
    warnings.simplefilter("always", RuntimeWarning)
    warnings.showwarning = lambda message, *where: send(message)
    try:
        yield from verdicts(claim, deadline)
    except Exception as error:  # A ValueError must not pass for bad input.
        warn_of(error)
    yield sys.getallocatedblocks()
