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
    import pyarrow.compute as pc

    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(_unique_keys, (ours, theirs)))
    (our_codes, our_ids), (their_codes, their_ids) = both
    matches = as_numpy(pc.index_in(our_ids, their_ids), -1)[our_codes]
    _refuse_unmatched(ours, matches < 0, theirs)
    _refuse_unmatched(theirs, np.bincount(matches, minlength=len(their_ids))[their_codes] == 0, ours)
    row_of = np.empty(len(their_ids), np.intp)
    row_of[their_codes] = np.arange(len(their_codes))
    return np.asarray(row_of[matches])


def _refuse_unmatched(column: Column, unmatched: Array, other: Column) -> None:
    if len(alone := np.flatnonzero(unmatched)):
        which = _ids(map(column.cell, alone.tolist()), len(alone))
        advice = "Both files must hold the same ids, written the same way."
        raise column.error(alone[0], f"{other.file} has no row for {which}. {advice}")


def _unique_keys(column: Column) -> tuple[Array, pa.Array]:
    codes, ids = column.keys()
    column.refuse_missing(codes < 0, "id", "Every row needs one to be joined.")
    repeated = np.flatnonzero(np.bincount(codes) > 1)
    if len(repeated):
        names = (ids[int(code)].as_py() for code in repeated)
        raise column.error(
            np.flatnonzero(codes == repeated[0])[1],
            f"there is more than one row for {_ids(names, len(repeated))}. Keep one row for each id.",
        )
    return codes, ids


def _ids(names: Iterable[str], count: int) -> str:
    return f"the id {listed(names)}" if count == 1 else f"{count:,} ids ({listed(names, 5)})"
