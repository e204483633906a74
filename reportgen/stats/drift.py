"""Whether a column has surely moved between two samples, and by how much beyond chance.

Each way of moving is the share of some bins, so that one test serves all and the surest can be put in words.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, inner, ratio
from .blocks import sums
from .design import Design
from .distributions import quantile
from .shares import differ_p


class Binned(NamedTuple):
    """A sample's rows in bins that are numbered from 0."""

    bins: Array
    design: Design

    def shares(self, count: int) -> Array:
        return sums(self.bins, count, self.design.mass) / self.design.total


class Contrast(NamedTuple):
    chosen: Array  # a flag for each bin
    before: float
    after: float
    p: float  # adjusted for the other contrasts


def excess_psi(before: Array, earlier: Design, after: Array, later: Design) -> float:
    """The index of these shares, less what two samples of one population would give."""
    used = (before > 0) | (after > 0)
    a, b = np.maximum(before[used], 0.5 / earlier.rows), np.maximum(after[used], 0.5 / later.rows)
    chance = (np.count_nonzero(used) - 1) * (1 / earlier.effective_rows + 1 / later.effective_rows)
    return float(((a - b) * np.log(a / b)).sum() - chance)


def single_bins(count: int) -> Array:
    return np.eye(count, dtype=bool)


def ranges(count: int) -> Array:
    """For ordered bins and then an empty one: each bin, all above each edge, and each middle."""
    place, last = np.arange(count), count - 2
    spans = [(k, k) for k in range(count)] + [(k, last) for k in range(2, last)]
    spans += [(k, last - k) for k in range(1, (last + 1) // 2)]
    return np.array([(low <= place) & (place <= high) for low, high in spans])


def surest(then: Binned, now: Binned, contrasts: Array, alpha: float) -> Contrast:
    """Of these sets of bins (sets, bins), the one whose share has most surely changed."""
    before, after = (np.minimum(inner(contrasts, side.shares(contrasts.shape[1])), 1) for side in (then, now))
    used = (before + after > 0) & (before + after < 2 - 1e-12)
    if not used.any():
        return Contrast(contrasts[0], float(before[0]), float(after[0]), 1.0)
    contrasts, before, after = contrasts[used], before[used], after[used]
    tests = 1 if np.isclose(before.sum() + after.sum(), 2) and len(contrasts) == 2 else len(contrasts)
    sizes = _sizes(then, contrasts, before, alpha / tests), _sizes(now, contrasts, after, alpha / tests)
    p = np.array([differ_p(*sides) for sides in zip(before, sizes[0], after, sizes[1])])
    # Among those that are about as sure, a rise says more than the fall that it brings elsewhere.
    best = int(np.argmax(-np.log(p) * np.where(after > before, 1.0001, 1) + np.abs(after - before) * 1e-6))
    return Contrast(contrasts[best], float(before[best]), float(after[best]), min(float(p[best]) * tests, 1))


def _sizes(sample: Binned, contrasts: Array, shares: Array, alpha: float) -> Array:
    """For each share, the number of independent rows that would be as precise."""
    design, count = sample.design, contrasts.shape[1]
    if design.group is None:
        return np.full(len(shares), design.effective_rows)
    table = sums(design.group.astype(np.int64) * count + sample.bins, design.groups * count, design.mass)
    table = table.reshape(-1, count) / design.total
    groups, mass = design.effective_size, table.sum(axis=1)
    parts = np.array([table[:, chosen].sum(axis=1) for chosen in contrasts])
    residuals = parts - shares[:, None] * mass
    variance = inner(residuals, residuals) * groups / max(groups - 1, 1e-9)
    sizes = np.clip(
        np.nan_to_num(ratio(shares * (1 - shares), variance + 1e-300)), groups, design.effective_rows
    )
    # A spread that few groups show may be luck, as Student's t allows.
    seen = np.minimum(*(np.nan_to_num(ratio(a.sum(axis=1) ** 2, inner(a, a))) for a in (parts, mass - parts)))
    shrunk = sizes * (quantile(1 - alpha) / quantile(1 - alpha, np.maximum(seen - 1, 1))) ** 2
    return np.asarray(np.maximum(shrunk, groups))


def unseen(then: Binned, now: Binned, count: int) -> tuple[Contrast, float]:
    """Of the first `count` bins, those that only the later sample has, and the share that chance gives.

    That is Good and Turing's estimate: the share of the earlier sample in bins that it has only once. Where
    there are any, both shares vary more than a binomial one does, so the sizes are halved.
    """
    before, after = then.shares(count + 1)[:-1], now.shares(count + 1)[:-1]
    new = (before == 0) & (after > 0)
    if not new.any():
        return Contrast(new, 0.0, 0.0, 1.0), 0.0
    chance = min(float(before[then.design.effective_sizes(then.bins, count + 1)[:-1] < 1.5].sum()), 1.0)
    share = min(float(after[new].sum()), 1.0)
    sizes = [side.design.effective_size / (2 if chance else 1) for side in (then, now)]
    p = differ_p(chance, sizes[0], share, sizes[1])
    return Contrast(new, 0.0, share, p if share > chance else 1.0), chance
