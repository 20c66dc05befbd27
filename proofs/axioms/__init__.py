"""Every assumed fact, as a statement of the logic. None is about bandits or subgaussians. Private."""

from proofs.axioms import algebra, calculus, expectation

AXIOMS = {str(fact.inputs[0]): fact for group in (algebra, expectation, calculus) for fact in group.AXIOMS}
