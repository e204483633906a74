"""Rows that are in two samples, and telling copies from rows that are alike by chance."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .sorting import with_rows

_SURPRISING = 1e-3  # the matches that chance would give a row
_CONFLICTS = 0.2  # how often copies may differ in their label, as a part of how often any two rows do
_SURE = 4  # standard errors


class Matches(NamedTuple):
    later: Array  # rows of the later sample
    earlier: Array  # for each, a row of the earlier sample with the same key

    def take(self, chosen: Array) -> "Matches":
        return Matches(self.later[chosen], self.earlier[chosen])


def matches(then: Array, now: Array) -> Matches:
    """A key of -1 matches nothing."""
    ordered, sought = np.sort(then), np.sort(now)
    places = np.searchsorted(ordered, sought)
    if not (found := ordered.take(places, mode="clip") == sought).any():  # the quick way out
        return Matches(np.zeros(0, np.intp), np.zeros(0, np.intp))
    found &= sought != -1
    return Matches(with_rows(now)[1][found], with_rows(then)[1][places[found]])


def frequencies(then: Array, now: Array, rows: Array) -> Array:
    """The share of all other rows that have the value of each of these later rows."""
    ordered, values = np.sort(np.concatenate([then, now])), now[rows]
    alike = np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values)
    return np.asarray((alike - 1) / (len(ordered) - 1))


def surprising(columns: Iterable[Array], rows: int, earlier_rows: int) -> Array:
    """Which matches chance would hardly give, from the frequency of each one's value in each column.

    Columns go together, so only a row's two rarest values count in full, and the others by half.
    """
    total, rarest, second = np.zeros((3, rows))
    for frequency in columns:
        surprise = -np.log(frequency)
        total += surprise
        rarest, second = np.maximum(rarest, surprise), np.maximum(second, np.minimum(rarest, surprise))
    return np.asarray(earlier_rows * np.exp(-(total + rarest + second) / 2) < _SURPRISING)


def too_many_pairs(then: Array, now: Array) -> bool:
    """Whether keys come in twos more often than chance allows, however the columns go together.

    By chance the numbers of keys that occur once, twice and thrice are a mixture of Poisson's, for which
    2 times twice squared is at most 3 times once times thrice.
    """
    occurrences = np.unique(np.concatenate([then, now]), return_counts=True)[1]
    once, twice, thrice = np.bincount(np.minimum(occurrences, 4), minlength=4)[1:4]
    once, thrice = ((np.sqrt(count) + 2) ** 2 for count in (once, thrice))
    return bool(2 * max(twice - 3 * np.sqrt(twice), 0) ** 2 > 3 * once * thrice)


def labels_agree(found: Matches, then: Array, now: Array, random: np.random.Generator) -> bool:
    """Copies keep their label. Rows that are only alike differ in it nearly as often as any two."""
    strangers = random.integers(then.shape[-1], size=len(found.later))
    conflicts, usual = (
        np.atleast_2d(now[..., found.later] != then[..., rows]).any(axis=0).sum()
        for rows in (found.earlier, strangers)
    )
    return bool(conflicts <= _CONFLICTS * usual)


def refined(keys: Array, scores: Array) -> Array:
    """Keys that are equal only where the scores are too."""
    mixed = keys.view(np.uint64)
    for row in np.atleast_2d(scores):
        mixed = (mixed ^ row.astype(np.float64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(32)
    return mixed.view(np.int64)


def twins(then: Array, now: Array, then_truth: Array, now_truth: Array) -> Array:
    """Later rows that share a key and a label with just one earlier row, as many as chance cannot explain.

    However coarse the keys and however the samples differ, a key that occurs twice by chance is split between
    them at most half of the time. So the pairs within a sample bound the chance pairs across the two.
    """
    keys, order = with_rows(np.concatenate([then, now]))
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    first, second = order[starts[:-1][np.diff(starts) == 2] + np.arange(2)[:, None]]
    split = (first < len(then)) & (second >= len(then))
    earlier, later, within = first[split], second[split] - len(then), np.count_nonzero(~split)
    copies = later[np.atleast_2d(then_truth[..., earlier] == now_truth[..., later]).all(axis=0)]
    sure = len(copies) - within > _SURE * np.sqrt(len(copies) + within)
    # More conflicts than there are chance pairs mean that the keys match by design, as ranks do.
    return np.asarray(copies[within:] if sure and len(later) - len(copies) <= within else copies[:0])
