"""The false-alarm budget of this folder: at most 3,000 statistical claims, each wrong with chance at most 1e-10."""

from itertools import count

from etc_sim.simulation import statistics

RATE, CLAIMS = 1e-10, 1500  # In each of the two processes that run the tests.
_made = count(1)


def rate():
    """The false-alarm rate for one more claim."""
    if next(_made) > CLAIMS:
        raise RuntimeError("the false-alarm budget is spent")
    return RATE


def counts_agree(counts, probabilities):
    runs = sum(counts)
    pairs = zip(counts, probabilities, strict=True)
    return all(statistics.agrees(count, runs, p, false_alarm_rate=rate()) for count, p in pairs)
