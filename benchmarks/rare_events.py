"""Importance sampling at probabilities near 1e-100, with the default runs: the time, the error and the interval."""

import time

from etc_sim import Bandit, MeanTail, Misorder

EVENTS = {
    "Corollary 5.5, Gaussian": MeanTail(Bandit.gaussian([0]), 100, "2.13"),
    "Corollary 5.5, Bernoulli": MeanTail(Bandit.bernoulli(["0.5"]), 1000, "0.324"),
    "(2.3), Gaussian": Misorder(Bandit.gaussian([0, -1]), 905, arm=1),
    "(2.3), Bernoulli": Misorder(Bandit.bernoulli(["0.7", "0.3"]), 1300, arm=1),
}


def main():
    print("event                         exact  seconds   error  99.9% interval")
    for name, event in EVENTS.items():
        truth, start = float(event.exact()), time.perf_counter()
        estimate = event.simulate()
        seconds = time.perf_counter() - start
        error, low, high = (value / truth - 1 for value in (estimate.mean, estimate.low, estimate.high))
        print(f"{name:25} {truth:9.2e} {seconds:8.2f} {error:+7.2%}  {low:+.2%} to {high:+.2%}")


if __name__ == "__main__":
    main()
