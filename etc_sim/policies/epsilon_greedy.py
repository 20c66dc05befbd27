"""ε-greedy, with a constant ε."""

from dataclasses import dataclass

from etc_sim.policies.built_in import BuiltIn
from etc_sim.policies.rules import Run, compilable, leader
from etc_sim.support.inputs import InputError, exact_number


@compilable
def epsilon_greedy(run: Run, epsilon: float) -> int:
    greedy = leader(run, run.means)
    if run.t > run.k and run.rng.random() < epsilon:
        return int(run.k * run.rng.random())
    return greedy


@dataclass(frozen=True)
class EpsilonGreedy(BuiltIn):
    """Each arm once. Then any arm at random with probability `epsilon`, and otherwise the first of greatest mean."""

    epsilon: float = 0.1

    _rule = epsilon_greedy

    def __post_init__(self) -> None:
        epsilon = exact_number(self.epsilon, "epsilon")
        if not 0 <= epsilon <= 1:
            raise InputError(f"epsilon is a probability in [0, 1], unlike {self.epsilon}")
        object.__setattr__(self, "epsilon", float(epsilon))

    def _settings(self, k: int, horizon: int) -> tuple[float, ...]:
        return (self.epsilon,)
