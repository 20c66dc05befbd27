"""One policy on two bandits: the divergence between its histories is at most that of the rewards it draws."""

from typing import Any

from sympy import Abs, Implies, Lambda, Piecewise, Sum, exp, log

from proofs import Always, E, ForAll, Integrable, Proof, define, theorem
from proofs.language.notation import Eq
from proofs.library import (
    Policy,
    bounded_expectation,
    expectation_sum,
    jensen_exp,
    linearity,
    pulls,
    sum_empty,
    sum_last,
    term_le_sum,
)
from proofs.library.adaptive.divergence import CHI_IS_BOUNDED, DivergenceAtMost, divergence_at
from proofs.library.adaptive.letters import G, chi, q, xs, ys, zs
from proofs.library.adaptive.past import Causal, agree, causal_at, causal_mapped
from proofs.library.bandit import sum_by_arm
from proofs.library.symbols import F, Ns, Ns_2, Zs, Zs_2, a, b, c, ds, i, j, k, n, rule, s, t, u, x
from proofs.tactics.transcript import print_derivations


def _with_entry(history: Any, value: Any) -> Any:
    return Lambda(q, Piecewise((value, Eq(q, t)), (history(q), True)))


def _between(low: Any, value: Any, high: Any) -> Any:
    return (value >= low) & (value <= high)


IsRule = define(
    "IsRule",
    [n],
    ForAll((t, 1, n), Causal(Lambda(xs, rule(t, xs)), t - 1) & ForAll(xs, _between(1, rule(t, xs), k))),
    context=[k, rule],
    doc="In each of the first n rounds, the rule picks one of the k arms, and reads only the history before it.",
)
with_entry = define(
    "with_entry", [F, t, xs, u], F(_with_entry(xs, u)), doc="F of the history x, with u as its entry t."
)
average = define(
    "average",
    [F, t, xs],
    E(with_entry(F, t, xs, Ns(rule(t, xs)))),
    context=[rule, Ns],
    doc="The mean of F when entry t of the history x is drawn anew from the arm that the rule picks.",
)
_BOUNDED = ForAll(ys, _between(-c, F(ys), c))
Plays = define(
    "Plays",
    [Ns, Zs, n],
    ForAll((t, 1, n), F, c, Implies(Causal(F, t) & _BOUNDED, Eq(E(F(Zs)), E(average(F, t, Zs))))),
    context=[rule],
    doc="Z is a history of the rule on arms with the laws of N: given the past, Z(t) has the law of the arm picked.",
)
_ROUND = [t >= 1, t <= n]


def arms_of(history: Any) -> Any:
    """The arms that the rule plays along a history."""
    return Lambda(s, rule(s, history))


@theorem(given=[IsRule(n)], claim=Policy(n, A=arms_of(Zs)))
def rule_is_policy(proof: Proof) -> None:
    """Along any history, the rule plays one of the k arms in every round."""
    proof.have(ForAll((t, 1, n), _between(1, rule(t, Zs), k)), by=IsRule)
    proof.unfold(Policy)


@theorem(given=[IsRule(n), *_ROUND, agree(t - 1)], claim=Eq(rule(t, xs), rule(t, ys)))
def rule_reads_past(proof: Proof) -> None:
    """Histories that agree before round t lead to the same arm."""
    picks = Lambda(zs, rule(t, zs))
    proof.have(Causal(picks, t - 1), by=IsRule)
    proof.conclude(by=causal_at.at(F=picks, t=t - 1, x=xs, y=ys))


@theorem(given=[Plays(Ns, Zs, n), *_ROUND, Causal(F, t), _BOUNDED], claim=Eq(E(F(Zs)), E(average(F, t, Zs))))
def plays_at(proof: Proof) -> None:
    """The definition, at one round and one bounded function."""
    proof.unfold(Plays)


@theorem(given=[IsRule(n), *_ROUND, Causal(F, t)], claim=Causal(Lambda(xs, average(F, t, xs)), t - 1))
def average_causal(proof: Proof) -> None:
    """Once entry t is averaged out, only the earlier entries matter."""
    with proof.fix(xs), proof.fix(ys), proof.assume(agree(t - 1)):
        proof.have(Eq(rule(t, xs), rule(t, ys)), by=rule_reads_past.at(t=t, x=xs, y=ys))
        with proof.fix(u):
            same = causal_at.at(F=F, t=t, x=_with_entry(xs, u), y=_with_entry(ys, u))
            proof.have(Eq(with_entry(F, t, xs, u), with_entry(F, t, ys, u)), by=same)
        first, second = Ns(rule(t, xs)), Ns(rule(t, ys))
        proof.calc(with_entry(F, t, xs, first)).eq(with_entry(F, t, ys, first)).eq(with_entry(F, t, ys, second))
        proof.have(Eq(average(F, t, xs), average(F, t, ys)))
    proof.unfold(Causal)


_RANGE = ForAll(ys, _between(a, F(ys), b))


@theorem(given=[_RANGE], claim=_between(a, with_entry(F, t, xs, u), b))
def entry_bounded(proof: Proof) -> None:
    """Bounds on F hold whatever entry t is."""
    proof.have(_between(a, F(_with_entry(xs, u)), b))


@theorem(given=[_RANGE], claim=_between(a, average(F, t, xs), b))
def average_bounded(proof: Proof) -> None:
    """So they hold for the average."""
    drawn = Ns(rule(t, xs))
    proof.have(_between(a, with_entry(F, t, xs, drawn), b), by=entry_bounded.at(F=F, t=t, x=xs, u=drawn, a=a, b=b))
    proof.conclude(by=bounded_expectation.at(X=with_entry(F, t, xs, drawn), a=a, b=b))


@theorem(given=[_RANGE], claim=Integrable(F(Zs)))
def bounded_integrable(proof: Proof) -> None:
    """A bounded function of the history is integrable."""
    proof.have(_between(a, F(Zs), b))
    proof.conclude(by=bounded_expectation.at(X=F(Zs), a=a, b=b))


@theorem(given=[IsRule(n), *_ROUND], claim=Integrable(ds(rule(t, Zs))))
def cost_integrable(proof: Proof) -> None:
    """A number that depends only on the arm played takes finitely many values."""
    most, arm = Sum(Abs(ds(i)), (i, 1, k)), rule(t, Zs)
    proof.have(_between(1, arm, k), by=IsRule)
    proof.have(Abs(ds(arm)) <= most, by=term_le_sum.at(f=Lambda(i, Abs(ds(i))), i=arm, n=k))
    proof.conclude(by=bounded_expectation.at(X=ds(arm), a=-most, b=most))


_exp_F = Lambda(zs, exp(F(zs)))
_ARMS = ForAll((i, 1, k), DivergenceAtMost(Ns(i), Ns_2(i), ds(i)))


def _second_mean(history: Any) -> Any:
    """The mean of exp F when entry t is drawn from the second bandit."""
    return average(_exp_F, t, history, N=Ns_2)


@theorem(
    given=[IsRule(n), _ARMS, *_ROUND, _BOUNDED], claim=exp(average(F, t, xs) - ds(rule(t, xs))) <= _second_mean(xs)
)
def one_round(proof: Proof) -> None:
    """After any history the two bandits are asked for the same arm, so the bound on that arm's divergence applies."""
    arm, entry = rule(t, xs), Lambda(u, with_entry(F, t, xs, u))
    proof.have(_between(1, arm, k), by=IsRule)
    proof.have(DivergenceAtMost(Ns(arm), Ns_2(arm), ds(arm)))
    proof.have(ForAll(u, _between(-c, entry(u), c)), by=entry_bounded.at(a=-c, b=c))
    (
        proof.calc(exp(average(F, t, xs) - ds(arm)))
        .le(E(exp(entry(Ns_2(arm)))), by=divergence_at.at(chi=entry, X=Ns(arm), Y=Ns_2(arm), d=ds(arm), c=c))
        .eq(_second_mean(xs))
    )


_soft = Lambda(xs, log(_second_mean(xs)))


@theorem(
    given=[IsRule(n), *_ROUND, Causal(F, t), _BOUNDED],
    claim=[
        Causal(_exp_F, t),
        ForAll(ys, _between(-exp(c), exp(F(ys)), exp(c))),
        ForAll(xs, (_second_mean(xs) > 0) & _between(-c, log(_second_mean(xs)), c)),
        Causal(_soft, t - 1),
    ],
)
def soft_average(proof: Proof) -> None:
    """The logarithm of that mean has the same bounds as F, and reads one round less."""
    mean = Lambda(xs, _second_mean(xs))
    proof.have(Causal(_exp_F, t), by=causal_mapped.at(F=F, chi=Lambda(x, exp(x))))
    proof.have(Causal(mean, t - 1), by=average_causal.at(F=_exp_F, N=Ns_2, t=t))
    proof.have(Causal(_soft, t - 1), by=causal_mapped.at(F=mean, chi=Lambda(x, log(x)), t=t - 1))
    with proof.fix(ys):
        proof.have(_between(-c, F(ys), c))
        proof.have(_between(exp(-c), exp(F(ys)), exp(c)) & (exp(F(ys)) >= -exp(c)))
    with proof.fix(xs):
        bounded = average_bounded.at(F=_exp_F, N=Ns_2, a=exp(-c), b=exp(c), x=xs, t=t)
        proof.have(_between(exp(-c), _second_mean(xs), exp(c)), by=bounded)
        proof.have((_second_mean(xs) > 0) & _between(-c, log(_second_mean(xs)), c))


def same_seeds(other: Any) -> Any:
    return Implies(j <= 0, Always(Eq(Zs(j), other)))


_RUNS = [IsRule(n), Plays(Ns, Zs, n), Plays(Ns_2, Zs_2, n), ForAll(j, same_seeds(Zs_2(j))), _ARMS]


def _spent(time: Any) -> Any:
    return Sum(E(ds(rule(s, Zs))), (s, 1, time))


def _compares(function: Any, time: Any) -> Any:
    return exp(E(function(Zs)) - _spent(time)) <= E(exp(function(Zs_2)))


def _all_compare(time: Any) -> Any:
    """The two histories up to this time have divergence at most what has been spent."""
    return ForAll(G, b, Implies(Causal(G, time) & ForAll(ys, _between(-b, G(ys), b)), _compares(G, time)))


@theorem(given=[_all_compare(t), Causal(F, t), _BOUNDED], claim=_compares(F, t))
def compare_at(proof: Proof) -> None:
    """What holds for all bounded functions holds for F."""


@theorem(given=[*_RUNS, *_ROUND, _all_compare(t - 1), Causal(F, t), _BOUNDED], claim=_compares(F, t))
def chain_step(proof: Proof) -> None:
    """Average out round t at the cost of the arm played, and compare the shorter histories."""
    soft, cost = log(_second_mean(Zs)), ds(rule(t, Zs))
    proof.have(soft_average.claim, by=soft_average.at(F=F, t=t, c=c))
    with proof.fix(xs):
        proof.have(_between(-c, average(F, t, xs), c), by=average_bounded.at(F=F, a=-c, b=c, x=xs, t=t))
        proof.have(one_round.claim, by=one_round.at(F=F, x=xs, t=t, c=c))
        proof.have(average(F, t, xs) <= log(_second_mean(xs)) + ds(rule(t, xs)))
    proof.have(Integrable(cost), by=cost_integrable)
    proof.have(Integrable(soft), by=bounded_integrable.at(F=_soft, a=-c, b=c))
    proof.have(Integrable(average(F, t, Zs)), by=bounded_integrable.at(F=Lambda(xs, average(F, t, xs)), a=-c, b=c))
    proof.have(average(F, t, Zs) <= soft + cost)
    (
        proof.calc(E(F(Zs)))
        .eq(E(average(F, t, Zs)), by=plays_at.at(F=F, t=t, c=c, N=Ns, Z=Zs))
        .le(E(soft + cost))
        .eq(E(soft) + E(cost), by=linearity)
    )
    proof.have(Eq(_spent(t), _spent(t - 1) + E(cost)), by=sum_last)
    restored = exp(log(_second_mean(Zs_2)), evaluate=False)
    proof.have(_second_mean(Zs_2) > 0)
    proof.have(Eq(restored, _second_mean(Zs_2)))
    (
        proof.calc(exp(E(F(Zs)) - _spent(t)))
        .le(exp(E(soft) - _spent(t - 1)))
        .le(E(restored), by=compare_at.at(F=_soft, t=t - 1, c=c))
        .eq(E(_second_mean(Zs_2)))
        .eq(E(exp(F(Zs_2))), by=plays_at.at(F=_exp_F, t=t, c=exp(c), N=Ns_2, Z=Zs_2))
    )


@theorem(given=[ForAll(j, same_seeds(Zs_2(j))), Causal(F, 0), _BOUNDED], claim=exp(E(F(Zs))) <= E(exp(F(Zs_2))))
def chain_start(proof: Proof) -> None:
    """Before the first round the two histories are the same, which leaves Jensen's inequality."""
    proof.have(Eq(F(Zs), F(Zs_2)), by=causal_at.at(F=F, t=0, x=Zs, y=Zs_2))
    proof.have(_between(-c, F(Zs), c))
    proof.have(Integrable(F(Zs)), by=bounded_expectation.at(X=F(Zs), a=-c, b=c))
    proof.have(Integrable(exp(F(Zs))), by=bounded_expectation.at(X=exp(F(Zs)), a=0, b=exp(c)))
    proof.calc(exp(E(F(Zs)))).le(E(exp(F(Zs))), by=jensen_exp.at(X=F(Zs))).eq(E(exp(F(Zs_2))))


@theorem(given=[*_RUNS, t >= 0, t <= n], claim=_all_compare(t))
def histories_compare(proof: Proof) -> None:
    """The chain rule, by induction on the rounds."""
    proof.induction(t)
    with proof.fix(F), proof.fix(c), proof.assume(Causal(F, t) & _BOUNDED):
        with proof.assume(Eq(t, 0)):
            proof.have(Causal(F, 0) & Eq(_spent(t), 0), by=sum_empty)
            proof.have(_compares(F, t), by=chain_start.at(F=F, c=c))
        with proof.assume(t >= 1):
            proof.have(_all_compare(t - 1))
            proof.have(_compares(F, t), by=chain_step.at(F=F, t=t, c=c))
        proof.have(_compares(F, t))


_information = Sum(ds(i) * E(pulls(i, n, A=arms_of(Zs))), (i, 1, k))


@theorem("LS Lemma 15.1", given=[*_RUNS, n >= 0, Causal(F, n)], claim=DivergenceAtMost(F(Zs), F(Zs_2), _information))
def divergence_decomposition(proof: Proof) -> None:
    """Sort what the rounds spend by the arm that they play. A function of F is a function of the history."""
    proof.have(Policy(n, A=arms_of(Zs)), by=rule_is_policy)
    proof.have(ForAll((t, 1, n), Integrable(ds(rule(t, Zs)))), by=cost_integrable)
    (
        proof.calc(_spent(n))
        .eq(E(Sum(ds(rule(s, Zs)), (s, 1, n))), by=expectation_sum)
        .eq(_information, by=sum_by_arm.at(f=ds, A=arms_of(Zs)))
    )
    proof.have(_all_compare(n), by=histories_compare.at(t=n))
    with proof.fix(chi), proof.fix(c), proof.assume(CHI_IS_BOUNDED):
        composed = Lambda(xs, chi(F(xs)))
        proof.have(Causal(composed, n), by=causal_mapped.at(F=F, chi=chi, t=n))
        (
            proof.calc(exp(E(chi(F(Zs))) - _information))
            .eq(exp(E(chi(F(Zs))) - _spent(n)))
            .le(E(exp(chi(F(Zs_2)))), by=compare_at.at(F=composed, t=n, c=c))
        )
    proof.unfold(DivergenceAtMost)


if __name__ == "__main__":
    print_derivations(globals())
