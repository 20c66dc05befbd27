"""A new regret bound. Check it with `banditproof verify examples/my_bound.py`."""

from sympy import exp

from proofs import Proof, theorem
from proofs.library import Regret, etc_two_arm
from proofs.library.symbols import Delta, m, n


@theorem("A rational bound", given=etc_two_arm.given, claim=Regret(n) <= m * Delta + 4 * n * Delta / (4 + m * Delta**2))
def etc_rational(proof: Proof) -> None:
    """In (2.4), replace exp(−x) with 1/(1 + x)."""
    proof.have(exp(-m * Delta**2 / 4) <= 4 / (4 + m * Delta**2))
    (
        proof.calc(Regret(n))
        .le(m * Delta + n * Delta * exp(-m * Delta**2 / 4), by=etc_two_arm)
        .le(m * Delta + 4 * n * Delta / (4 + m * Delta**2))
    )
