import numpy as np
import pytest

from etc_sim import InputError, audit_simulator


def simulator(*, extra=0, noise=1.0, shared=0.0, pick=np.argmax, rounds=0, realised=False, dtype=float):
    """A vectorised ETC, with a dial for each fault."""

    def simulate(experiment, runs, seed):
        rng, means, m, n = np.random.default_rng(seed), experiment.means, experiment.explore, experiment.horizon
        shape = (runs, m + extra, len(means))
        if experiment.bandit.rewards == "bernoulli":
            rewards = rng.random(shape) < means
        else:
            common = np.sqrt(shared) * rng.standard_normal((*shape[:2], 1))
            rewards = means + noise * (np.sqrt(1 - shared) * rng.standard_normal(shape) + common)
        chosen, rest = means[pick(rewards.sum(axis=1), axis=1)], n - m * len(means) + rounds
        if not realised:
            return (m * (means.max() - means).sum() + rest * (means.max() - chosen)).astype(dtype)
        bernoulli = experiment.bandit.rewards == "bernoulli"
        later = rng.binomial(rest, chosen) if bernoulli else rng.normal(rest * chosen, np.sqrt(rest))
        return n * means.max() - rewards[:, :m].sum(axis=(1, 2)) - later

    return simulate


def last_argmax(totals, axis):
    return totals.shape[axis] - 1 - np.flip(totals, axis).argmax(axis)


@pytest.mark.parametrize("rewards", ["gaussian", "bernoulli"])
@pytest.mark.parametrize("options", [{}, {"pick": last_argmax}, {"dtype": np.float32}, {"realised": True}])
def test_valid_simulators_pass(rewards, options):
    result = audit_simulator(simulator(**options), rewards=rewards)
    assert result.findings == ()
    assert ("counted in rewards" in result.notes[0]) == ("realised" in options)
    assert result.detectable_effect < (0.4 if "realised" in options else 0.08)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"extra": 1}, "wrong-frequencies"),
        ({"noise": 0}, "wrong-frequencies"),
        ({"noise": 2**0.5}, "wrong-frequencies"),
        ({"shared": 0.5}, "wrong-frequencies"),
        ({"pick": np.argmin}, "wrong-frequencies"),
        ({"rounds": 1}, "impossible-regret"),
        ({"rounds": 1, "realised": True}, "wrong-regret"),
        ({"noise": 0, "realised": True}, "wrong-regret"),
    ],
)
def test_faulty_simulators_are_found(options, kind):
    [finding] = audit_simulator(simulator(**options)).findings
    assert finding.kind == kind


@pytest.mark.parametrize(("rewards", "arms"), [("gaussian", 2), ("bernoulli", 5)])
def test_only_the_declared_number_of_arms_is_tried(rewards, arms):
    def fixed(simulate):
        return lambda experiment, runs, seed: {arms: simulate}[len(experiment.means)](experiment, runs, seed)

    assert audit_simulator(fixed(simulator()), rewards=rewards, arms=arms).ok
    [finding] = audit_simulator(fixed(simulator(rounds=1)), rewards=rewards, arms=arms).findings
    assert finding.kind == "impossible-regret"


def test_a_declared_tie_rule_is_enforced():
    assert audit_simulator(simulator(), rewards="bernoulli", ties="first").ok
    assert not audit_simulator(simulator(), rewards="bernoulli", ties="random").ok


@pytest.mark.parametrize(
    ("broken", "kind"),
    [
        (lambda experiment, runs, seed: 1 / 0, "crashes"),
        (lambda experiment, runs, seed: [np.nan] * runs, "impossible-regret"),
        (lambda experiment, runs, seed: all(True for _ in iter(int, 1)), "never-returns"),
    ],
)
def test_broken_simulators(broken, kind):
    [finding] = audit_simulator(broken, timeout=0.5 if kind == "never-returns" else 60).findings
    assert finding.kind == kind


def test_a_mean_in_place_of_samples_is_refused():
    with pytest.raises(InputError, match="one regret for each"):
        audit_simulator(lambda experiment, runs, seed: 3.5)
