"""The proof scripts. Public are the names in `__all__`, and the variables in `proofs.library.symbols`."""

from importlib import import_module
from typing import Any

from proofs.language.authors import library_modules

# Each topic, in the order of its imports, with its public names.
_TOPICS = {
    "sums": "sum_last sum_empty sum_constant sum_monotone sum_congruent sum_linear sum_nonnegative term_le_sum "
    "sum_bounded sum_single sum_swap sum_split exp_sum "
    "product_last product_empty product_congruent product_nonnegative product_monotone",
    "expectation": "integrable_linear linearity dominated expectation_monotone expectation_nonnegative expectation_sum "
    "integrable_between integrable_of_square probability_at_most_one markov chernoff",
    "independence": "Independent IndependentTable independent_product independent_shifted independent_sum_mgf",
    "subgaussian": "Subgaussian sample_mean subgaussian_mgf subgaussian_tail subgaussian_lower_tail "
    "subgaussian_scaled subgaussian_sum mean_subgaussian mean_upper_tail mean_lower_tail",
    "bandit": "BestArm IndependentRewards SubgaussianRewards Policy gap pulls empirical_mean observed_total Regret "
    "pulls_last pulls_bounded observed_rewards total_pulls regret_decomposition",
    "series": "sum_first sum_from sum_reversed sum_telescoping sum_geometric sum_geometric_bound cauchy_schwarz "
    "cauchy_schwarz_roots sum_of_roots sum_of_pulls sum_of_root_pulls",
    "estimates": "weighted_errors two_errors arm_upper_tail arm_lower_tail etc_misorder_sigma etc_misorder",
    "etc": "ETC etc_is_policy etc_observed_mean etc_pulls etc_expected_pulls etc_pull_count "
    "etc_regret_sigma etc_regret",
    "two_arms": "TwoArms two_arm_gaps two_arm_sum two_arm_regret two_arm_trivial etc_exploration_cost "
    "etc_two_arm_sigma etc_two_arm",
    "exponential": "exp_above_tangent exp_below_chord log_below_line log_below_rational_line",
    "optimal_m": "etc_optimal_m_sigma etc_optimal_m etc_optimal_m_lambert etc_m_feasible",
    "tuning": "enough_exploration etc_tuned_regret_sigma etc_tuned_regret "
    "etc_worst_case_sigma etc_worst_case etc_unit_gap",
    "refinements": "etc_worst_case_sharp etc_gap_free etc_high_probability",
    "events": "complement union_of_two union_bound split_on_event bounded_expectation jensen_exp",
    "concentration": "independent_chernoff independent_chernoff_exp confidence_interval IsMaximum expected_maximum",
    "hoeffding": "hoeffding_lemma hoeffding_inequality BoundedRewards bounded_means bounded_gaps "
    "bounded_rewards_subgaussian etc_bounded_rewards",
    "ucb": "upper_bound UCB ucb_is_policy ucb_pull_count ucb_regret ucb_worst_case",
    "adaptive.partial_sums": "sometime_monotone",
    "adaptive.past": "Causal Known",
    "adaptive.martingales": "Supermartingale ville doob_maximal FairSteps wald",
    "adaptive.maximal": "Fresh SubgaussianSteps fresh_steps line_crossing maximal_subgaussian",
    "adaptive.azuma": "azuma_hoeffding",
    "adaptive.anytime": "anytime_confidence",
    "adaptive.rewards": "reward HasMeans NonAnticipating realised_regret FreshRows arm_steps",
    "adaptive.pull_counts": "regret_from_pulls",
    "adaptive.index_policies": "IndexPolicy index_policy_is_policy index_policy_pulls index_policy_pull_count "
    "optimism UCBSigma ucb_regret_sigma UCB1 ucb1_regret",
    "adaptive.moss": "MOSS moss_regret",
    "adaptive.elimination": "Elimination elimination_regret adaptive_etc_regret",
    "adaptive.coins": "kl chernoff_kl chernoff_kl_lower",
    "adaptive.divergence": "DivergenceAtMost pinsker bretagnolle_huber",
    "adaptive.normal": "StandardNormal normal_divergence",
    "adaptive.histories": "IsRule average Plays divergence_decomposition",
    "adaptive.minimax": "minimax_lower_bound",
    "adaptive.etc_limit": "etc_lower_bound",
}
_HOMES = {name: topic for topic, names in _TOPICS.items() for name in names.split()}
__all__ = [*_HOMES]
library_modules.update({name: f"{__name__}.{topic}" for name, topic in _HOMES.items()})


def __getattr__(name: str) -> Any:
    # Topics load on demand, so that each can also run as a script.
    if name not in _HOMES:
        raise AttributeError(f"the library has no theorem or definition {name!r}")
    return getattr(import_module(library_modules[name]), name)


def __dir__() -> list[str]:
    return __all__
