"""Rewards and arms as numpy holds them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Sums of rewards tie when they agree to rounding, as 0.1 + 0.2 and 0.3 do.
ROUNDING = 2.0**-44
