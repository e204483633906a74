"""Dealing rows into folds, so that neither their order nor how they are counted makes a difference."""

import numpy as np

from .arrays import Array
from .blocks import gather
from .design import Design
from .sorting import order_by

FOLDS = 5
_PERIOD = 1 << 20  # a longer class repeats the pattern in which it is dealt


def deal(
    truth: Array, keys: list[Array], design: Design, seed: int
) -> tuple[Array | None, Array | None, Array]:
    """Seeded, stratified folds that keep groups together. `keys` tell rows apart, the weightiest first.

    A counted row is shared out as its repeats would be. So this returns the row of each part, its count
    and its fold; the first two are None where rows stay whole.
    """
    random = np.random.default_rng(seed)
    if design.group is not None:
        events = np.bincount(design.group, truth) > 0
        order = np.lexsort((random.permutation(design.groups), events))
        return None, None, (np.argsort(order) % FOLDS).astype(np.int8)[design.group]
    fold = np.zeros(design.size, np.int8)
    shares = np.zeros((design.size if design.count is not None else 0, FOLDS))
    for label in (0, 1):
        rows = np.flatnonzero(truth == label)
        rows = gather(rows, order_by([gather(key, rows) for key in keys]))
        size = len(rows) if design.count is None else int(design.count[rows].sum())
        pattern = (random.permutation(min(size, _PERIOD)) % FOLDS).astype(np.int8)
        if design.count is None:
            fold[rows] = np.resize(pattern, size)
        elif size:
            laps, into = np.divmod(np.append(0, np.cumsum(design.count[rows])).astype(np.int64), len(pattern))
            for f in range(FOLDS):
                dealt = np.append(0, np.cumsum(pattern == f))
                shares[rows, f] = np.diff(laps * dealt[-1] + dealt[into])
    if design.count is None:
        return None, None, fold
    rows, part = np.nonzero(shares)
    return rows, shares[rows, part], part
