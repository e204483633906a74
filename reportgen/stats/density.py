"""Where points lie in a plane, without the points."""

import numpy as np

from .arrays import Array


def enclosed_share(points: Array, x: Array, y: Array) -> Array:
    """At each node of the grid (y, x), the share of a kernel density that lies where it is denser.

    So the contour at 0.5 is the smallest region that holds half of it. Bandwidths follow Scott's rule.
    """
    kernels = []
    for values, grid in zip(points, (x, y)):
        width = max(values.std() * len(values) ** (-1 / 6), np.ptp(grid) / 40)
        kernels.append(np.exp(-(((grid[:, None] - values) / width) ** 2) / 2))
    density = np.einsum("yn,xn->yx", kernels[1], kernels[0])
    order = np.argsort(-density, axis=None, kind="stable")
    shares = np.empty(density.size)
    shares[order] = np.cumsum(density.ravel()[order]) / density.sum()
    return shares.reshape(density.shape)
