"""The chance that Thompson sampling plays each arm: that its draw from a Beta law is the greatest."""

import math

import numpy as np
from numpy.polynomial import legendre

from etc_sim.model.arrays import Floats

ERROR = 1e-7
"""More than the error of any chance."""

BLOCK = 512
NODES, WEIGHTS = legendre.leggauss(16)
# From a polynomial's values at the nodes to its integrals from −1 up to each node.
INTEGRALS = legendre.legval(NODES, legendre.legint(np.linalg.inv(legendre.legvander(NODES, 15)), lbnd=-1))


def chances(alphas: Floats, betas: Floats) -> Floats:
    """For Beta(α, β) laws, with a row for each round and a column for each arm. All are multiples of 1/2."""
    # As complex numbers the pairs sort by their sum, so that a block has laws of like width.
    laws, places = np.unique(alphas + betas + 1j * alphas, axis=0, return_inverse=True)
    order = np.argsort(laws.real.sum(axis=1), kind="stable")
    found = np.empty(laws.shape)
    with np.errstate(under="ignore"):
        for block in np.array_split(order, -(-laws.size // BLOCK)):
            found[block] = _integrated(laws[block])
    if not abs(found.sum(axis=1) - 1).max() < ERROR / 10:
        raise ArithmeticError("the chances of Thompson sampling do not add up to 1")
    return found[places.ravel()].clip(0, 1)


def _integrated(laws: Floats) -> Floats:
    """∫ density·Π(the others' distribution functions), by Gauss's rule on panels, in the angle θ with x = sin²θ.

    There each density is smooth, and a bell about 1/(2√(α + β)) wide wherever it stands.
    """
    distinct, places = np.unique(laws, return_inverse=True)
    sums, alphas = distinct.real, distinct.imag
    betas = sums - alphas
    centres, reaches = np.arcsin(np.sqrt(alphas / sums)), 6 / np.sqrt(sums)
    start, end = max(0, (centres - reaches).min()), min(math.pi / 2, (centres + reaches).max())
    panels = math.ceil((end - start) * math.sqrt(max(sums.max(), laws.real.sum(axis=1).max() / 3)) / 1.5)
    half = (end - start) / panels / 2
    angles = start + half * (2 * np.arange(panels)[:, None] + 1 + NODES)

    scales = [
        math.log(2 * half) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
        for a, b in zip(alphas, betas, strict=True)
    ]
    logs = np.multiply.outer(2 * alphas - 1, np.log(np.sin(angles)))
    logs += np.multiply.outer(2 * betas - 1, np.log(np.cos(angles))) + np.reshape(scales, (-1, 1, 1))
    densities = np.exp(logs.clip(min=-200))
    masses = densities @ WEIGHTS
    below = ((masses.cumsum(axis=1) - masses)[..., None] + densities @ INTEGRALS).clip(min=1e-30)

    places = places.reshape(laws.shape)
    ratios = (densities * WEIGHTS / below)[places]
    return np.asarray(np.einsum("rapn,rpn->ra", ratios, below[places].prod(axis=1)))
