"""Lining up a model's own file with the dataset, by id."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from reportgen.errors import listed
from reportgen.stats.arrays import Array

from .arrow import as_numpy
from .column import Column


def rows_by_id(ours: Column, theirs: Column) -> Array:
    """For each row of the dataset, the row of the other file that has its id."""
    with ThreadPoolExecutor(2) as pool:
        (our_codes, our_ids), (their_codes, their_ids) = pool.map(_unique_keys, (ours, theirs))
    matches = our_codes if our_ids.equals(their_ids) else _matches(our_ids, their_ids)[our_codes]
    row_of = np.full(len(their_ids) + 1, -1, their_codes.dtype)  # the last is for an id that they lack
    row_of[their_codes] = np.arange(len(their_codes), dtype=row_of.dtype)
    rows = row_of[matches].astype(np.intp)
    _refuse_unmatched(ours, rows < 0, theirs)
    if len(their_codes) > len(rows):
        _refuse_unmatched(theirs, np.bincount(rows, minlength=len(their_codes)) == 0, ours)
    return rows


def _matches(ours: pa.Array, theirs: pa.Array) -> Array:
    import pyarrow.compute as pc

    if ours.type != theirs.type:
        ours, theirs = ours.cast(pa.large_string()), theirs.cast(pa.large_string())
    return as_numpy(pc.index_in(ours, theirs), -1)


def _refuse_unmatched(column: Column, unmatched: Array, other: Column) -> None:
    if len(alone := np.flatnonzero(unmatched)):
        which = _ids(map(column.cell, alone.tolist()), len(alone))
        advice = "Both files must hold the same ids, written the same way."
        raise column.error(alone[0], f"{other.file} has no row for {which}. {advice}")


def _unique_keys(column: Column) -> tuple[Array, pa.Array]:
    codes, ids = column.keys()
    column.refuse_missing(codes < 0, "id", "Every row needs one to be joined.")
    used = np.zeros(len(ids), bool)  # a category need not be
    used[codes] = True
    if np.count_nonzero(used) < len(codes):
        repeated = np.flatnonzero(np.bincount(codes) > 1)
        names = (ids[int(code)].as_py() for code in repeated)
        raise column.error(
            np.flatnonzero(codes == repeated[0])[1],
            f"there is more than one row for {_ids(names, len(repeated))}. Keep one row for each id.",
        )
    return codes, ids


def _ids(names: Iterable[object], count: int) -> str:
    return f"the id {listed(names)}" if count == 1 else f"{count:,} ids ({listed(names, 5)})"
