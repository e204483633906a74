"""Sorting scores together with their labels or their rows.

A float's bits sort as it does. numpy sorts plain integers several times as fast as it finds an order, so the
label or the row rides in the low bits of one integer.
"""

import numpy as np

from .arrays import BLOCK, Array


def with_labels(scores: Array, truth: Array) -> tuple[Array, Array]:
    """The sorted scores, and their boolean labels in that order."""
    negative = scores < 0
    if not negative.any():
        return _by_size(scores, truth)
    lower, lower_truth = _by_size(scores[negative], truth[negative])
    upper, upper_truth = _by_size(scores[~negative], truth[~negative])
    ordered = np.concatenate([np.negative(lower, out=lower)[::-1], upper])
    return ordered, np.concatenate([lower_truth[::-1], upper_truth])


def _by_size(scores: Array, truth: Array) -> tuple[Array, Array]:
    """Sorts absolute scores. The label takes the bit that shifting out the sign frees."""
    keys = scores.view(f"u{scores.itemsize}") << 1
    keys |= truth
    keys.sort()
    truth = (keys.astype(np.uint8) & 1).view(bool)
    keys >>= 1
    return keys.view(scores.dtype), truth


def with_rows(scores: Array) -> tuple[Array, Array]:
    """The sorted scores, and the row that each came from."""
    if len(scores) < BLOCK // 16:
        order = np.argsort(scores)
        return scores[order], order
    row_bits = len(scores).bit_length()
    keys = scores.astype(float).view(np.int64)
    if keys.min() < 0:  # the bits of negative floats sort backwards
        keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys &= -1 << row_bits
    keys |= np.arange(len(scores))
    keys.sort()
    order = keys & ((1 << row_bits) - 1)
    ordered = scores.take(order)
    # The row took the place of the last digits, so scores that differ only there are sorted once more.
    if len(descents := np.flatnonzero(ordered[1:] < ordered[:-1])):
        runs = keys[descents] >> row_bits
        runs = runs[np.append(True, runs[1:] != runs[:-1])]
        starts, stops = np.searchsorted(keys, [runs << row_bits, (runs + 1) << row_bits])
        sizes = stops - starts
        places = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        sources = places[np.argsort(ordered[places])]
        order[places], ordered[places] = order[sources], ordered[sources]
    return ordered, order


def integers_with_rows(numbers: Array) -> tuple[Array, Array]:
    """The same for int64 numbers that are not negative."""
    row_bits = len(numbers).bit_length()
    if int(numbers.max()).bit_length() + row_bits > 63:
        order = np.argsort(numbers)
        return numbers[order], order
    keys = numbers << row_bits | np.arange(len(numbers))
    keys.sort()
    return keys >> row_bits, keys & ((1 << row_bits) - 1)
