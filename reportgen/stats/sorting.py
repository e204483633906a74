"""Sorting scores together with their labels or their rows.

A float's bits sort as it does. numpy sorts plain integers several times as fast as it finds an order, so the
label or the row rides in the low bits of one integer.
"""

import numpy as np

from .arrays import Array
from .blocks import BLOCK, blockwise, free_cores, gather, in_threads

_SHORT = 2048  # rows, below which packing gains nothing


def with_labels(scores: Array, truth: Array) -> tuple[Array, Array]:
    """The sorted scores, and their boolean labels in that order."""
    negative = scores < 0
    if not negative.any():
        return _by_size(scores, truth)
    lower, lower_truth = _by_size(scores.compress(negative), truth.compress(negative))
    upper, upper_truth = _by_size(scores.compress(~negative), truth.compress(~negative))
    ordered = np.concatenate([np.negative(lower, out=lower)[::-1], upper])
    return ordered, np.concatenate([lower_truth[::-1], upper_truth])


def _by_size(scores: Array, truth: Array) -> tuple[Array, Array]:
    """Sorts absolute scores. The label takes the bit that shifting out the sign frees."""
    bits = scores.view(f"u{scores.itemsize}")
    keys = blockwise(lambda span: bits[span] << 1 | truth[span], len(bits), bits.dtype)
    _sort(keys)
    truth = (keys.astype(np.uint8) & 1).view(bool)
    keys >>= 1
    return keys.view(scores.dtype), truth


def with_rows(scores: Array) -> tuple[Array, Array]:
    """The sorted scores, and the row that each came from. Tied rows keep their order."""
    if len(scores) < _SHORT:
        order = np.argsort(scores, kind="stable")
        return scores[order], order
    row_bits = len(scores).bit_length()

    def packed(span: slice) -> Array:
        bits = np.add(scores[span], 0, dtype=float).view(np.int64)  # adding makes -0 into 0
        if bits.min() < 0:  # the bits of negative floats sort backwards
            bits ^= (bits >> 63) & np.iinfo(np.int64).max
        bits &= -1 << row_bits
        bits |= np.arange(span.start, span.stop)
        return bits

    keys = blockwise(packed, len(scores), np.int64)
    _sort(keys)
    order = blockwise(lambda span: keys[span] & ((1 << row_bits) - 1), len(keys), np.intp)
    ordered = gather(scores, order)
    # The row took the place of the last digits, so scores that differ only there are sorted once more.
    if len(descents := np.flatnonzero(ordered[1:] < ordered[:-1])):
        runs = keys[descents] >> row_bits
        runs = runs[np.append(True, runs[1:] != runs[:-1])]
        starts, stops = np.searchsorted(keys, [runs << row_bits, (runs + 1) << row_bits])
        sizes = stops - starts
        places = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        sources = places[np.argsort(ordered[places], kind="stable")]
        order[places], ordered[places] = order[sources], ordered[sources]
    return ordered, order


def integers_with_rows(numbers: Array) -> tuple[Array, Array]:
    """The same, in fewer steps, for whole numbers that are not negative."""
    row_bits = len(numbers).bit_length()
    if int(numbers.max()).bit_length() + row_bits > 63:
        return with_rows(numbers)
    keys = np.left_shift(numbers, row_bits, dtype=np.int64)
    keys |= np.arange(len(numbers))
    _sort(keys)
    return keys >> row_bits, keys & ((1 << row_bits) - 1)


def order_by(keys: list[Array]) -> Array:
    """As `np.lexsort`, but the weightiest key comes first."""
    order = with_rows(keys[-1])[1]
    for key in keys[-2::-1]:
        order = gather(order, with_rows(gather(key, order))[1])
    return order


def _sort(keys: Array) -> None:
    """In place. Long keys are parted at their median until each core has a part."""
    parts = [keys]
    while len(parts) < free_cores() and len(parts[0]) > 8 * BLOCK:
        parts = [half for halves in in_threads(_halves, parts, len(parts[0])) for half in halves]
    list(in_threads(np.ndarray.sort, parts, len(parts[0])))


def _halves(keys: Array) -> list[Array]:
    keys.partition(len(keys) // 2)
    return np.split(keys, [len(keys) // 2])
