"""A policy is a generator function `policy(k, horizon, runs, rng)`.

Each round it yields an integer array with one arm a run, and is sent the array of their rewards.
"""

from collections.abc import Callable, Generator

import numpy as np

from etc_sim.model.arrays import Floats, Integers

Play = Generator[Integers, Floats, None]
Policy = Callable[[int, int, int, np.random.Generator], Play]
