from proofs.verifying.loading import load_library

TOPICS = load_library()
THEOREMS = {stated.name: stated for topic in TOPICS for stated in topic.theorems}

CORE = [
    "markov", "subgaussian_tail", "subgaussian_sum", "mean_upper_tail", "mean_lower_tail", "regret_decomposition",
    "etc_pull_count", "etc_misorder", "etc_regret", "etc_two_arm", "etc_optimal_m", "etc_optimal_m_lambert",
    "etc_m_feasible", "etc_tuned_regret", "etc_worst_case", "etc_unit_gap", "etc_exploration_cost",
]  # fmt: skip
ADAPTIVE = [
    "ville", "doob_maximal", "maximal_subgaussian", "azuma_hoeffding", "anytime_confidence", "wald", "realised_regret",
    "ucb_regret_sigma", "ucb1_regret", "elimination_regret", "adaptive_etc_regret", "moss_regret", "chernoff_kl",
    "chernoff_kl_lower", "pinsker", "bretagnolle_huber", "divergence_decomposition", "minimax_lower_bound",
    "etc_lower_bound",
]  # fmt: skip
FURTHER = [
    "confidence_interval", "hoeffding_lemma", "hoeffding_inequality", "expected_maximum", "etc_bounded_rewards",
    "etc_worst_case_sharp", "etc_gap_free", "etc_high_probability", "ucb_regret", "ucb_worst_case",
]  # fmt: skip
