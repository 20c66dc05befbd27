"""Audits of a policy that is played round by round."""

import inspect
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from etc_sim.auditing.episodes import reward_tables
from etc_sim.auditing.episodes.indices import INDICES
from etc_sim.auditing.episodes.runner import Factory, Runner
from etc_sim.auditing.episodes.scenarios import Episode, Scenario, Size, Support, roomy
from etc_sim.auditing.inspections.etc import EtcInspection, Plan
from etc_sim.auditing.inspections.index import IndexInspection
from etc_sim.auditing.inspections.thompson import ThompsonInspection
from etc_sim.auditing.options import MAX_TUNED_ARMS, check_signature, checked_options, checked_sigma, checked_support
from etc_sim.auditing.results import NAMES, Audit
from etc_sim.auditing.stages import table_search
from etc_sim.support.inputs import InputError, Number, one_of, whole_number

# (gap, horizon) for two arms. In the first group the textbook m explores for at most about a quarter of the horizon.
ROOMY_TUNINGS = [(1.0, 100), (0.75, 240), (0.5, 500)]
OTHER_TUNINGS = [(1.0, 4), (1.0, 12), (0.1, 100), (0.5, 50), (0.3, 334), (0.1, 1000), (0.2, 4000), (0.25, 120_000)]


def audit(
    factory: Factory,
    *,
    reward_range: Sequence[Number] | None = None,
    binary: bool = False,
    runs: int = 2000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
    timeout: float = 10,
    policy: str = "etc",
    sigma: Number | None = None,
    arms: int | None = None,
) -> Audit:
    """Look for ways in which the policies that `factory(k, m, n, seed)` makes are not Explore-then-Commit.

    The factory returns `(choose, observe)` or `(choose, observe, reset)`: `choose()` gives an arm counted from 0, and
    `observe(arm, reward)` reports its reward. Rewards are any real numbers, unless they are declared to lie in
    `reward_range=(low, high)` or to be `binary`. The statistical stage plays `runs` episodes on each of its bandits.
    A round that takes `timeout` seconds is a finding, and a stage that takes that long leaves the audit undecided.

    With `policy` "ucb1", "ucb", "moss" or "thompson" it is `factory(k, n, seed)`. An index policy has rewards in [0, 1]
    and `sigma` 1/2 unless they are declared, and Thompson sampling has binary ones. `arms` is the only k to try.
    """
    policy = one_of(policy, "policy", tuple(NAMES))
    if sigma is not None and policy not in INDICES:
        raise InputError(f"sigma scales the bonus of the policies {', '.join(INDICES)}, and {NAMES[policy]} has none")
    if reward_range is None and policy != "etc":
        reward_range = 0, 1
    if policy == "thompson" and checked_support(reward_range, False) != Support(0, 1):
        raise InputError("Thompson sampling is audited on rewards of 0 and 1, so it takes no other reward range")
    support = checked_support(reward_range, binary or policy == "thompson")
    options = checked_options(policy, arms, support, runs, seed, false_alarm_rate, timeout)
    if policy == "etc":
        check_signature(factory, "factory(k, m, n, seed)", ". That form is ETC's; others need --policy or --simulator")
    else:
        check_signature(factory, "factory(k, n, seed)")
    if policy in INDICES:
        return IndexInspection(factory, options, 0.5 if sigma is None else checked_sigma(sigma)).run()
    if policy == "thompson":
        return ThompsonInspection(factory, options).run()
    result = EtcInspection(factory, options, _plan).run()
    if result.findings and _takes_a_gap(factory):
        advice = "The factory was given m for its gap. If it picks its own m, use --tuned, or audit_tuned in Python."
        return replace(result, notes=(*result.notes, advice))
    return result


def audit_tuned(
    factory: Factory,
    *,
    explore: Callable[[float, int], int] | None = None,
    arms: int = 2,
    reward_range: Sequence[Number] | None = None,
    binary: bool = False,
    runs: int = 2000,
    seed: int = 0,
    false_alarm_rate: float = 1e-9,
    timeout: float = 10,
) -> Audit:
    """Audit a policy that picks its own m, made by `factory(k, gap, n, seed)`. The other options are those of `audit`.

    If `explore(gap, n)` is given, the policy must use that m. Otherwise any m will do, and it is read from the play.
    """
    check_signature(factory, "factory(k, gap, n, seed)")
    if explore is not None:
        check_signature(explore, "explore(gap, n)")
    arms = whole_number(arms, "arms", least=2, most=MAX_TUNED_ARMS)
    options = checked_options("etc", arms, checked_support(reward_range, binary), runs, seed, false_alarm_rate, timeout)
    return EtcInspection(factory, options, lambda inspection: _tuned_plan(inspection, arms, explore)).run()


def _takes_a_gap(factory: Factory) -> bool:
    with suppress(ValueError, IndexError):  # Compiled functions may have no signature.
        return list(inspect.signature(factory).parameters)[1].lower() in ("gap", "delta", "δ")
    return False


def _plan(inspection: EtcInspection) -> Plan:
    shapes = [(2, 1), (2, 2), (3, 1), (2, 3), (3, 2), (2, 4), (4, 1), (3, 3), (2, 5), (3, 4), (4, 3), (5, 3)]
    races = [(2, 2), (3, 1), (2, 3)]
    if arms := inspection.options.arms:
        shapes = [(arms, explore) for explore in range(1, 6 if arms <= 10 else 4)]
        races = [(arms, explore) for _, explore in races]
    searches = {
        "random tables": table_search.random_tables(inspection.rng),
        "long horizons": table_search.long_horizons(inspection.rng),
        "large k and m": table_search.large_sizes(inspection.rng),
    }
    searches = {title: table_search.with_arms(trials, arms) for title, trials in searches.items()}
    return Plan([roomy(*shape) for shape in shapes], searches, [roomy(*shape) for shape in races])


def _tuned_plan(inspection: EtcInspection, arms: int, explore: Callable[[float, int], int] | None) -> Plan:
    def sizes(tunings: Iterable[tuple[float, int]]) -> Iterator[Size]:
        for gap, two_arm_horizon in tunings:
            horizon = two_arm_horizon * arms // 2
            pulls = explore(gap, horizon) if explore else _apparent_m(inspection.runner, Size(arms, 1, horizon, gap))
            m = whole_number(pulls, f"explore({gap}, {horizon})", least=1, most=horizon // arms)
            yield Size(arms, m, horizon, gap)

    scripted = list(sizes(ROOMY_TUNINGS))
    chosen = "; ".join(f"m={size.explore} at gap={size.gap:g}, n={size.horizon}" for size in scripted)
    inspection.notes.append(f"Its m, as {'declared' if explore else 'read from its play'}: {chosen}.")
    # With more arms, a formula that is meant for two asks for more rounds than a short horizon has.
    others = sizes((gap, horizon) for gap, horizon in OTHER_TUNINGS if arms == 2 or horizon * gap**2 > 100)
    trials = table_search.given_sizes(chain(scripted, others), inspection.rng)
    return Plan(scripted, {"random tables": trials}, [scripted[0]] * 2)


def _apparent_m(runner: Runner[Episode], size: Size) -> int:
    """The usual number of pulls of an arm that the policy tries and does not end on."""
    tables = list(reward_tables.steady_winners(size, runner.support))
    seeds = range(4 if size.horizon < 1000 else 1)
    traces = [runner.play(Scenario(size, table, seed), judged=False).played for seed in seeds for table in tables]
    pulls = [count for trace in traces for arm, count in Counter(trace).items() if arm != trace[-1]]
    return min(statistics.median_low(pulls or [1]), size.horizon // size.arms)
