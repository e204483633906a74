"""Ids and groups that are whole numbers. Sorting them is many times as fast as hashing their text."""

import numpy as np
import pyarrow as pa

from reportgen.stats.arrays import Array, index_type
from reportgen.stats.blocks import gather

from .arrow import as_flags, as_numpy

_POWERS = 10 ** np.arange(19, dtype=np.uint64)
_DENSE = 4  # numbers that span at most this many times the rows can index a table


def exactly(cells: pa.Array) -> Array | None:
    """The cells as numbers, if each is the one plain spelling of a whole number, 0 or more: 007 is not."""
    if cells.null_count:
        return None
    if pa.types.is_dictionary(cells.type):
        distinct = exactly(cells.dictionary)
        return None if distinct is None else distinct[as_numpy(cells.indices)]
    if cells.type in (pa.string(), pa.large_string()):
        return _from_digits(cells)
    if not (pa.types.is_integer(cells.type) or cells.type == pa.float64()):
        return None
    values = as_numpy(cells)
    limit = 2**53 if values.dtype.kind == "f" else 2**63
    if not 0 <= values.min(initial=0) <= values.max(initial=0) < limit:
        return None
    whole = values.astype(np.int64, copy=False)
    return whole if values.dtype.kind != "f" or (whole == values).all() else None


def _from_digits(texts: pa.Array) -> Array | None:
    import pyarrow.compute as pc

    if not as_flags(pc.ascii_is_decimal(texts), False).all():
        return None
    try:
        values = as_numpy(texts.cast(pa.int64()))
    except pa.ArrowInvalid:  # too long
        return None
    lengths = as_numpy(pc.binary_length(texts))
    if lengths.max(initial=0) > len(_POWERS):
        return None
    padded = (values.view(np.uint64) < _POWERS[lengths - 1]) & (lengths > 1)
    return None if padded.any() else values


def numbered(values: Array) -> tuple[Array, Array]:
    """Each value's position among the different values, and those values in rising order."""
    high = int(values.max())
    low = 0 if high < _DENSE * len(values) else int(values.min())
    if (span := high - low + 1) <= _DENSE * len(values):
        offsets, present = values - low if low else values, np.zeros(span, bool)
        present[offsets] = True
        distinct = np.flatnonzero(present)
        distinct += low
        if len(distinct) == span:
            return offsets.astype(index_type(span)), distinct
        return gather(np.cumsum(present, dtype=index_type(len(distinct))) - 1, offsets), distinct
    order = np.argsort(values)
    ordered = values[order]
    first = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    distinct = ordered[first]
    codes = np.empty(len(values), index_type(len(distinct)))
    codes[order] = np.cumsum(first, dtype=codes.dtype) - 1
    return codes, distinct


def text_ranks(rising: Array) -> Array:
    """Each number's place if they were sorted as text, where 10 comes before 9."""
    numbers = rising.view(np.uint64)
    # With zeros added up to one length they sort as text; of 1 and 10, the shorter is first already.
    lengthened = numbers * _POWERS[len(_POWERS) - np.searchsorted(_POWERS, numbers, "right").clip(1)]
    ranks = np.empty(len(rising), np.intp)
    ranks[np.argsort(lengthened, kind="stable")] = np.arange(len(rising))
    return ranks
