"""What a model scores that gives every row the classes' shares as its probabilities."""

import numpy as np

from .arrays import Array
from .scales import clipped


def prevalence(shares: Array) -> float:
    return float(shares[1])


def mean_prevalence(shares: Array) -> float:
    return float(shares[shares > 0].mean()) if shares.any() else np.nan


def top_k(shares: Array, k: int) -> float | None:
    return min(float(np.sort(shares)[-k:].sum()), 1) if k < len(shares) else None


def log_loss(shares: Array) -> float:
    return float(shares @ -np.log(clipped(shares)))


def brier(shares: Array) -> float:
    """With two classes only the positive one's error counts."""
    return float(shares @ (1 - shares)) / (2 if len(shares) == 2 else 1)
