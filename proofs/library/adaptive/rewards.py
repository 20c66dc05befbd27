"""Rewards as they arrive: policies that cannot see the future, and each arm's rewards as a sequence of steps."""

from typing import Any

from sympy import And, Implies, Lambda, Sum

from proofs import Always, E, ForAll, Indicator, Integrable, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Policy,
    Regret,
    SubgaussianRewards,
    expectation_sum,
    linearity,
    pulls,
    pulls_bounded,
    pulls_last,
    sum_single,
)
from proofs.library.adaptive.letters import chi, q
from proofs.library.adaptive.maximal import Fresh, SubgaussianSteps, fresh_mapped, fresh_steps, steps_negated
from proofs.library.adaptive.past import Known
from proofs.library.symbols import A, R, W, Zs, best, h, i, j, k, m, mus, n, s, sigma, t, x
from proofs.tactics.transcript import print_derivations

reward = define("reward", [t], R(A(t), pulls(A(t), t)), context=[A, R], doc="What round t pays.")
HasMeans = define(
    "HasMeans",
    [],
    ForAll((i, 1, k), j, Implies(j >= 1, Integrable(R(i, j)) & Eq(E(R(i, j)), mus(i)))),
    context=[k, mus, R],
    doc="Each reward of arm i is integrable, with mean μ(i).",
)
_draws = Indicator(Eq(A(t), i) & Eq(pulls(i, t), j))  # Round t draws the cell (i, j) of the table.
_usable = [Known(W, t - 1), Integrable(W * _draws), Integrable(chi(R(i, j)))]
_drawn = W * _draws * chi(R(i, j))
_unforeseen = Integrable(_drawn) & Eq(E(_drawn), E(W * _draws) * E(chi(R(i, j))))
NonAnticipating = define(
    "NonAnticipating",
    [n],
    Policy(n)
    & ForAll((t, 1, n), Known(A(t), t - 1) & Known(reward(t), t))
    & ForAll((t, 1, n), (i, 1, k), (j, 1, t), W, chi, Implies(And(*_usable), _unforeseen)),
    context=[k, A, R, Zs],
    doc="Each arm is chosen from the past, and the cell that it draws is independent of that past.",
)


def row(arm: Any) -> Any:
    """The past of one who sees an arm's rewards in order, and nothing else."""
    return Lambda(q, Indicator(q >= 1) * R(arm, q))


FreshRows = define(
    "FreshRows",
    [],
    ForAll((i, 1, k), m, Fresh(Lambda(j, R(i, j)), m, Z=row(i))),
    context=[k, R],
    doc="Each reward of an arm is independent of that arm's earlier rewards, taken together.",
)


@theorem(given=[NonAnticipating(n), s >= 1, s <= n, s - 1 <= t], claim=Known(A(s), t), automatic=True)
def arm_known(proof: Proof) -> None:
    """An arm is known before it is played."""
    proof.have(Known(A(s), s - 1), by=NonAnticipating)


@theorem(given=[NonAnticipating(n), s >= 1, s <= n, s <= t], claim=Known(reward(s), t), automatic=True)
def reward_known(proof: Proof) -> None:
    """A reward is known once it is paid."""
    proof.have(Known(reward(s), s), by=NonAnticipating)


@theorem(given=[NonAnticipating(n), t >= 1, t <= n, i >= 1, i <= k, j >= 1, j <= t, *_usable], claim=_unforeseen)
def cell_unforeseen(proof: Proof) -> None:
    """The definition, at one round, one cell, one weight and one function."""
    proof.unfold(NonAnticipating)


_cells = (j, 1, t), (i, 1, k)


@theorem(given=[Policy(n), t >= 1, t <= n], claim=Always(Eq(Sum(_draws * h(i, j), *_cells), h(A(t), pulls(A(t), t)))))
def one_cell(proof: Proof) -> None:
    """Each round draws exactly one cell."""
    proof.have((A(t) >= 1) & (A(t) <= k), by=Policy)
    with proof.fix(i, 1, k):
        count, played = pulls(i, t), Indicator(Eq(A(t), i))
        proof.have(Implies(Eq(A(t), i), (count >= 1) & (count <= t)), by=[pulls_last, pulls_bounded])
        (
            proof.calc(Sum(_draws * h(i, j), (j, 1, t)))
            .eq(Sum(Indicator(Eq(j, count)) * played * h(i, j), (j, 1, t)))
            .eq(Indicator(Eq(i, A(t))) * h(i, count), by=sum_single.at(f=Lambda(j, played * h(i, j)), i=count, n=t))
        )
    (
        proof.calc(Sum(_draws * h(i, j), *_cells))
        .eq(Sum(Indicator(Eq(i, A(t))) * h(i, pulls(i, t)), (i, 1, k)))
        .eq(h(A(t), pulls(A(t), t)), by=sum_single)
    )


@theorem(
    given=[NonAnticipating(n), HasMeans(), t >= 1, t <= n],
    claim=[Integrable(reward(t)), Integrable(mus(A(t))), Eq(E(reward(t)), E(mus(A(t))))],
)
def reward_mean(proof: Proof) -> None:
    """Whether a cell is drawn is independent of what it holds, so on average it pays its arm's mean."""
    paid, due = _draws * R(i, j), _draws * mus(i)
    proof.have(Policy(n), by=NonAnticipating)
    with proof.fix(i, 1, k), proof.fix(j, 1, t):
        proof.have(Integrable(R(i, j)) & Eq(E(R(i, j)), mus(i)), by=HasMeans)
        proof.have(Integrable(_draws))
        unforeseen = cell_unforeseen.at(W=1, chi=Lambda(x, x), i=i, j=j, t=t)
        proof.have(Integrable(paid) & Eq(E(paid), E(_draws) * E(R(i, j))), by=unforeseen)
        proof.have(Eq(E(paid), E(due)), by=linearity)
    proof.have(Eq(Sum(paid, *_cells), reward(t)), by=one_cell)
    proof.have(Eq(Sum(due, *_cells), mus(A(t))), by=one_cell.at(h=Lambda((i, j), mus(i))))
    for amount in (paid, due):
        proof.have(Integrable(Sum(amount, *_cells)))
        (
            proof.calc(E(Sum(amount, *_cells)))
            .eq(Sum(E(Sum(amount, (j, 1, t))), (i, 1, k)), by=expectation_sum)
            .eq(Sum(E(amount), *_cells), by=expectation_sum)
        )
    proof.have(Eq(Sum(E(paid), *_cells), Sum(E(due), *_cells)))


_received = Sum(reward(t), (t, 1, n))


@theorem("LS Lemma 4.5", given=[NonAnticipating(n), HasMeans()], claim=Eq(n * mus(best) - E(_received), Regret(n)))
def realised_regret(proof: Proof) -> None:
    """Round by round, the reward received has the same expectation as the mean of the arm played."""
    proof.have(ForAll((t, 1, n), reward_mean.claim), by=reward_mean.at(t=t))
    (
        proof.calc(E(_received))
        .eq(Sum(E(reward(t)), (t, 1, n)), by=expectation_sum)
        .eq(Sum(E(mus(A(t))), (t, 1, n)))
        .eq(E(Sum(mus(A(t)), (t, 1, n))), by=expectation_sum)
    )


_noise = Lambda(j, R(i, j) - mus(i))


@theorem(
    given=[FreshRows(), SubgaussianRewards(sigma), i >= 1, i <= k],
    claim=SubgaussianSteps(_noise, Lambda(j, sigma), n, Z=row(i)),
)
def arm_steps(proof: Proof) -> None:
    """The noise of one arm's rewards, in the order of its pulls, makes subgaussian steps."""
    rewards = Lambda(j, R(i, j))
    proof.have(Fresh(rewards, n, Z=row(i)), by=FreshRows)
    proof.have(Fresh(_noise, n, Z=row(i)), by=fresh_mapped.at(X=rewards, eta=Lambda(x, x - mus(i)), Z=row(i)))
    proof.conclude(by=[fresh_steps.at(X=_noise, sigma=Lambda(j, sigma), Z=row(i)), SubgaussianRewards])


@theorem(
    given=[FreshRows(), SubgaussianRewards(sigma), i >= 1, i <= k],
    claim=SubgaussianSteps(Lambda(j, mus(i) - R(i, j)), Lambda(j, sigma), n, Z=row(i)),
)
def arm_shortfalls(proof: Proof) -> None:
    """So does its negative."""
    proof.have(arm_steps.claim, by=arm_steps)
    proof.conclude(by=steps_negated.at(X=_noise, sigma=Lambda(j, sigma), Z=row(i)))


if __name__ == "__main__":
    print_derivations(globals())
