"""The integral over a probability space."""

from proofs.kernel.rules import axiom
from proofs.kernel.sorts import OUTCOME, REAL
from proofs.kernel.terms import ADD, AND, EQ, IMPLIES, LE, MUL, Lambda, Var, forall
from proofs.language.constants import EXPECTATION as E
from proofs.language.constants import INTEGRABLE

c, omega = Var("c"), Var("omega", OUTCOME)
X, Y = Var("X", REAL.of(OUTCOME)), Var("Y", REAL.of(OUTCOME))

_constant = Lambda(omega, c)
expectation_constant = axiom("expectation_constant", forall([c], AND(INTEGRABLE(_constant), EQ(E(_constant), c))))

_combination = Lambda(omega, ADD(MUL(c, X(omega)), Y(omega)))
expectation_linear = axiom(
    "expectation_linear",
    forall(
        [c, X, Y],
        IMPLIES(
            AND(INTEGRABLE(X), INTEGRABLE(Y)),
            AND(INTEGRABLE(_combination), EQ(E(_combination), ADD(MUL(c, E(X)), E(Y)))),
        ),
    ),
)

_between = forall([omega], AND(LE(0, X(omega)), LE(X(omega), Y(omega))))
expectation_dominated = axiom(
    "expectation_dominated", forall([X, Y], IMPLIES(AND(INTEGRABLE(Y), _between), AND(INTEGRABLE(X), LE(0, E(X)))))
)

AXIOMS = (expectation_constant, expectation_linear, expectation_dominated)
