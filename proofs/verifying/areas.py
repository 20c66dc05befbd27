"""The library's topics, gathered under the titles that readers see."""

from typing import NamedTuple


class Area(NamedTuple):
    about: str
    topics: str


AREAS = {
    "Sums and series": Area(
        "Finite sums, closed forms, and bounds on exp and log", "sums series exponential adaptive.partial_sums"
    ),
    "Probability": Area("Expectation, independence, Markov, the union bound", "expectation independence events"),
    "Concentration": Area(
        "Subgaussian tails, Hoeffding, Chernoff with KL", "subgaussian concentration hoeffding adaptive.coins"
    ),
    "Martingales": Area(
        "Ville, Doob, Wald, Azuma–Hoeffding, anytime bounds",
        "adaptive.past adaptive.martingales adaptive.maximal adaptive.azuma adaptive.anytime",
    ),
    "Bandits": Area("The model, and the regret of any policy", "bandit adaptive.rewards adaptive.pull_counts"),
    "Explore-then-Commit": Area(
        "Regret at any m, the optimal m, the worst case", "estimates etc two_arms optimal_m tuning refinements"
    ),
    "Index policies": Area("The regret of UCB, UCB1 and MOSS", "ucb adaptive.index_policies adaptive.moss"),
    "Elimination": Area("Successive elimination, and ETC that stops by itself", "adaptive.elimination"),
    "Lower bounds": Area(
        "Pinsker, Bretagnolle–Huber, minimax, ETC's n^(2/3)",
        "adaptive.divergence adaptive.normal adaptive.histories adaptive.minimax adaptive.etc_limit",
    ),
}
AREA_OF = {topic: title for title, area in AREAS.items() for topic in area.topics.split()}
