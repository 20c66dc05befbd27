"""Supermartingales and fair games: the inequalities of Ville and Doob, and Wald's identity."""

from typing import Any

from sympy import Abs, Implies, Lambda, Sum

from proofs import Always, E, Exists, ForAll, Indicator, Integrable, P, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    bounded_expectation,
    dominated,
    expectation_sum,
    integrable_between,
    integrable_linear,
    linearity,
    sum_linear,
)
from proofs.library.adaptive.letters import y
from proofs.library.adaptive.partial_sums import sum_truncated
from proofs.library.adaptive.past import Known, known_combined
from proofs.library.symbols import B, M, N, W, Xs, Y, Zs, a, j, mu, n, s, t, x
from proofs.tactics.transcript import print_derivations

_stake = Known(W, t - 1) & Always((W >= 0) & (W <= 1))
Supermartingale = define(
    "Supermartingale",
    [M, n],
    ForAll((t, 0, n), Integrable(M(t)) & Known(M(t), t))
    & ForAll((t, 1, n), W, Implies(_stake, E(W * M(t)) <= E(W * M(t - 1)))),
    context=[Zs],
    doc="M(0), …, M(n) is a supermartingale: whatever the past, no step raises its mean.",
)
FairSteps = define(
    "FairSteps",
    [Xs, n],
    ForAll((t, 1, n), Known(Xs(t), t) & Integrable(Abs(Xs(t))))
    & ForAll((t, 1, n), W, Implies(Known(W, t - 1) & Integrable(W * Xs(t)), Eq(E(W * Xs(t)), 0))),
    context=[Zs],
    doc="X(1), …, X(n) are the steps of a martingale: whatever the past, each has mean 0.",
)


@theorem(given=[Supermartingale(M, n), s >= 0, s <= n, s <= t], claim=Known(M(s), t), automatic=True)
def supermartingale_known(proof: Proof) -> None:
    """Each value is known from its own time on."""
    proof.unfold(Supermartingale)


@theorem(given=[FairSteps(Xs, n), s >= 1, s <= n, s <= t], claim=Known(Xs(s), t), automatic=True)
def fair_step_known(proof: Proof) -> None:
    """So is each step."""
    proof.unfold(FairSteps)


@theorem(
    given=[Supermartingale(M, n), t >= 1, t <= n, Known(W, t - 1), Always((W >= 0) & (W <= 1))],
    claim=E(W * M(t)) <= E(W * M(t - 1)),
)
def supermartingale_step(proof: Proof) -> None:
    """The definition, at one time and one weight."""
    proof.unfold(Supermartingale)


@theorem(given=[FairSteps(Xs, n), t >= 1, t <= n, Known(W, t - 1), Integrable(W * Xs(t))], claim=Eq(E(W * Xs(t)), 0))
def fair_step(proof: Proof) -> None:
    """The definition, at one time and one weight."""
    proof.unfold(FairSteps)


@theorem(given=[Integrable(Y), Always(Y >= 0)], claim=[Integrable(Indicator(B) * Y), E(Indicator(B) * Y) >= 0])
def integrable_on(proof: Proof) -> None:
    """The part of a non-negative variable that lies on an event is dominated by the whole."""
    proof.conclude(by=dominated.at(X=Indicator(B) * Y, Y=Y))


def _reached(time: Any) -> Any:
    return Exists((s, 0, time), M(s) >= a)


def _stopped(time: Any) -> Any:
    return a * P(_reached(time)) + E(Indicator(~_reached(time)) * M(time))


_NONNEGATIVE = ForAll((j, 0, n), Always(M(j) >= 0))


@theorem(given=[Supermartingale(M, n), _NONNEGATIVE, t >= 0, t <= n], claim=_stopped(t) <= E(M(0)))
def stopped_mean(proof: Proof) -> None:
    """Stop the process when it first reaches a, and count only a for it. The mean of that never rises."""
    proof.induction(t)
    proof.have(ForAll((j, 0, n), Integrable(M(j))), by=Supermartingale)
    now = a * Indicator(_reached(t)) + Indicator(~_reached(t)) * M(t)
    proof.have(Eq(_stopped(t), E(now)), by=[linearity, integrable_on])
    proof.have(Integrable(now), by=integrable_on)
    with proof.assume(Eq(t, 0)):
        proof.have(now <= M(0))
        proof.have(E(now) <= E(M(0)))
    with proof.assume(t >= 1):
        going = Indicator(~_reached(t - 1))
        proof.have(Integrable(going * M(t)), by=integrable_on)
        proof.have(now <= a * Indicator(_reached(t - 1)) + going * M(t))
        (
            proof.calc(E(now))
            .le(E(a * Indicator(_reached(t - 1)) + going * M(t)))
            .eq(a * P(_reached(t - 1)) + E(going * M(t)), by=linearity)
            .le(_stopped(t - 1), by=supermartingale_step.at(M=M, W=going, t=t))
        )


@theorem(
    "Ville's inequality",
    given=[Supermartingale(M, n), _NONNEGATIVE, a > 0, n >= 0],
    claim=P(_reached(n)) <= E(M(0)) / a,
)
def ville(proof: Proof) -> None:
    """Of the stopped process at time n, keep only the part that has reached a."""
    proof.have(Integrable(M(n)), by=Supermartingale)
    proof.have(E(Indicator(~_reached(n)) * M(n)) >= 0, by=integrable_on)
    proof.have(_stopped(n) <= E(M(0)), by=stopped_mean.at(t=n))


_falling = Lambda(s, -M(s))
_SUBMARTINGALE = [Supermartingale(_falling, n), _NONNEGATIVE]


@theorem(given=[Supermartingale(_falling, n), t >= 0, t <= n], claim=[Integrable(M(t)), Known(M(t), t)])
def submartingale_value(proof: Proof) -> None:
    """M(t) is the negative of −M(t)."""
    proof.have(Integrable(-M(t)) & Known(-M(t), t), by=Supermartingale)
    proof.have(Integrable(M(t)), by=integrable_linear.at(c=-1, X=-M(t), Y=0))
    proof.have(Known(M(t), t), by=known_combined.at(X=-M(t), Y=0, theta=Lambda((x, y), -x)))


@theorem(given=[*_SUBMARTINGALE, t >= 0, t <= n], claim=a * P(_reached(t)) <= E(Indicator(_reached(t)) * M(t)))
def mean_once_reached(proof: Proof) -> None:
    """Where a submartingale has reached a, its mean stays at least a."""
    proof.induction(t)
    proof.have(ForAll((j, 0, n), Integrable(M(j)) & Known(M(j), j)), by=submartingale_value)
    now, before = Indicator(_reached(t)), Indicator(_reached(t - 1))
    proof.have(Integrable(now * M(t)), by=integrable_on)
    with proof.assume(Eq(t, 0)):
        proof.have(a * now <= now * M(t))
        proof.calc(a * E(now)).eq(E(a * now), by=linearity).le(E(now * M(t)))
    with proof.assume(t >= 1):
        proof.have(Integrable(before * M(t)) & Integrable(before * M(t - 1)), by=integrable_on)
        proof.have(E(-before * M(t)) <= E(-before * M(t - 1)), by=supermartingale_step.at(M=_falling, W=before, t=t))
        proof.have(E(before * M(t - 1)) <= E(before * M(t)), by=linearity)
        proof.have(a * now - a * before + before * M(t) <= now * M(t))
        (
            proof.calc(a * P(_reached(t)))
            .le(a * P(_reached(t)) - a * P(_reached(t - 1)) + E(before * M(t)))
            .eq(E(a * now - a * before + before * M(t)), by=linearity)
            .le(E(now * M(t)))
        )


@theorem("Doob's maximal inequality", given=[*_SUBMARTINGALE, a > 0, n >= 0], claim=P(_reached(n)) <= E(M(n)) / a)
def doob_maximal(proof: Proof) -> None:
    """The mean on the event is at most the whole mean."""
    part = Indicator(_reached(n)) * M(n)
    proof.have(Integrable(M(n)), by=submartingale_value)
    proof.have(Integrable(part), by=integrable_on)
    proof.calc(a * P(_reached(n))).le(E(part), by=mean_once_reached.at(t=n)).le(E(M(n)))


@theorem(
    "Wald's identity",
    given=[
        FairSteps(Lambda(j, Xs(j) - mu), n),
        Always((N >= 0) & (N <= n)),
        ForAll((t, 1, n), Known(Indicator(N >= t), t - 1)),
    ],
    claim=Eq(E(Sum(Xs(j), (j, 1, N))), mu * E(N)),
)
def wald(proof: Proof) -> None:
    """Whether step t is taken is settled before it, so each step that is taken has mean μ."""
    steps = Lambda(j, Xs(j) - mu)
    taken = Indicator(t <= N) * steps(t)
    with proof.fix(t, 1, n):
        size = Abs(steps(t), evaluate=False)
        proof.have(Integrable(size), by=FairSteps)
        proof.have(Integrable(taken), by=integrable_between.at(X=taken, Y=-size, Z=size))
        proof.have(Eq(E(taken), 0), by=fair_step.at(X=steps, W=Indicator(t <= N), t=t))
    excess = Sum(taken, (t, 1, n))
    (
        proof.calc(excess)
        .eq(Sum(steps(t), (t, 1, N)), by=sum_truncated.at(f=steps, m=N, n=n))
        .eq(Sum(Xs(j), (j, 1, N)) - mu * N, by=sum_linear)
    )
    proof.have(Integrable(N), by=bounded_expectation.at(X=N, a=0, b=n))
    proof.calc(E(excess)).eq(Sum(E(taken), (t, 1, n)), by=expectation_sum).eq(Sum(0, (t, 1, n))).eq(0)
    proof.calc(E(Sum(Xs(j), (j, 1, N)))).eq(E(mu * N + excess)).eq(mu * E(N), by=linearity.at(c=mu, X=N, Y=excess))


if __name__ == "__main__":
    print_derivations(globals())
