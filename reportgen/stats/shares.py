"""Setting a share of some rows against the same share of others."""

import math

from .distributions import fisher_p


def differ_p(share: float, size: float, other: float, other_size: float) -> float:
    """Fisher's test on effective sizes, doubled to be two-sided. Rounding never widens the gap."""
    (low, rows), (high, other_rows) = sorted([(share, round(size)), (other, round(other_size))])
    hits, other_hits = math.ceil(low * rows - 1e-6), math.floor(high * other_rows + 1e-6)
    return min(2 * fisher_p(hits, rows, other_hits, other_rows), 1.0)
