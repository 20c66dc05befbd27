from proofs.verifying.loading import load_library

TOPICS = load_library()
THEOREMS = {stated.name: stated for topic in TOPICS for stated in topic.theorems}

CORE = [
    "markov", "subgaussian_tail", "subgaussian_sum", "mean_upper_tail", "mean_lower_tail", "regret_decomposition",
    "etc_pull_count", "etc_misorder", "etc_regret", "etc_two_arm", "etc_optimal_m", "etc_optimal_m_lambert",
    "etc_m_feasible", "etc_tuned_regret", "etc_worst_case", "etc_unit_gap", "etc_exploration_cost",
]  # fmt: skip
FURTHER = [
    "confidence_interval", "hoeffding_lemma", "hoeffding_inequality", "expected_maximum", "etc_bounded_rewards",
    "etc_worst_case_sharp", "etc_gap_free", "etc_high_probability", "ucb_regret", "ucb_worst_case",
]  # fmt: skip
