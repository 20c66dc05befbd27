"""The policies as a textbook states them, sharing no code and no short cut with the product's."""

from contextlib import contextmanager
from math import log, sqrt
from unittest.mock import patch

from etc_sim.policies import built_in


@contextmanager
def uncompiled():
    """The built-in generators run their rules as Python, which for a few rounds is quicker than compiling them."""
    with patch.object(built_in, "run_compiled", lambda loop, rule, *arguments: loop(rule)(*arguments)):
        yield


def kl(p, q):
    return sum(x * log(x / y) for x, y in [(p, q), (1 - p, 1 - q)] if x > 0)


def kl_upper(mean, level):
    low, high = mean, 1
    while high - low > 1e-13:
        middle = (low + high) / 2
        low, high = (middle, high) if kl(mean, middle) <= level else (low, middle)
    return low


def plainly(name, table, sigma, rng):
    """The arms that are played if each arm pays the entries of its row in turn."""
    k, n = len(table), len(table[0])
    pulls, totals, live = [0] * k, [0.0] * k, range(k)
    level = log(k * n**2 if name == "elimination" else n)

    def index(arm, t):
        s, total = pulls[arm], totals[arm]
        return {
            "ucb": lambda: total / s + sigma * sqrt(4 * log(n) / s),
            "ucb1": lambda: total / s + sigma * sqrt(8 * log(t - 1) / s),
            "moss": lambda: total / s + sigma * sqrt(4 * log(max(1, n / (k * s))) / s),
            "kl-ucb": lambda: kl_upper(total / s, log(1 + t * log(t) ** 2) / s),
            "thompson-gaussian": lambda: rng.normal(total / s, sigma / sqrt(s)),
            "thompson-beta": lambda: rng.beta(1 + total, 1 + s - total),
            "epsilon-greedy": lambda: total / s,
        }[name]()

    for t in range(1, n + 1):
        if t <= k and name != "thompson-beta":
            arm = t - 1
        elif name in ("elimination", "adaptive-etc"):
            if len({s := pulls[live[0]], *(pulls[i] for i in live)}) == 1:
                best = max(totals[i] / s for i in live)
                live = [i for i in live if best - totals[i] / s <= sigma * sqrt(4 * level / s)]
            arm = min(live, key=pulls.__getitem__)
        elif name == "epsilon-greedy" and rng.random() < 0.1:
            arm = int(k * rng.random())
        else:
            indices = [index(i, t) for i in range(k)]
            arm = indices.index(max(indices))
        totals[arm] += table[arm][pulls[arm]]
        pulls[arm] += 1
        yield arm
