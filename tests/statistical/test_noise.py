import pytest

from etc_sim import Bandit, Experiment
from proofs import conjecture
from proofs.library import SubgaussianRewards, etc_bounded_rewards, etc_regret, etc_regret_sigma
from proofs.testing import assert_bounds_regret


@pytest.mark.parametrize(
    ("theorem", "most"), [(etc_bounded_rewards, 0.5), (etc_regret, 1), (etc_regret_sigma.at(sigma=0.25), 0.25)]
)
def test_a_true_theorem_is_not_held_to_more_noise_than_it_allows(theorem, most):
    assert_bounds_regret(theorem, Experiment(Bandit.gaussian([0, -1], most), 10**4, 10))
    with pytest.raises(ValueError, match="is for σ at most"):
        assert_bounds_regret(theorem, Experiment(Bandit.gaussian([0, -1], 2 * most), 10**4, 10))


def test_a_statement_for_more_noise_is_held_to_it():
    @conjecture(given=[SubgaussianRewards(2)], claim=etc_regret.claim)
    def forgets_the_noise(): ...

    with pytest.raises(AssertionError, match="is not a bound"):
        assert_bounds_regret(forgets_the_noise, Experiment(Bandit.gaussian([0, -1], 2), 10**4, 10))
