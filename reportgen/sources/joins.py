"""Lining up a model's own file with the dataset, by id."""

import numpy as np
import pyarrow as pa

from ..errors import ReportgenError, listed
from ..stats.arrays import Array
from .column import Column, as_numpy


def rows_by_id(ours: Column, theirs: Column) -> Array:
    """For each row of the dataset, the row of the other file that has its id."""
    import pyarrow.compute as pc

    (our_codes, our_ids), (their_codes, their_ids) = (_unique_keys(column) for column in (ours, theirs))
    if not our_ids.equals(their_ids):  # both are sorted
        for column, codes, ids, other, other_ids in (
            (ours, our_codes, our_ids, theirs, their_ids),
            (theirs, their_codes, their_ids, ours, our_ids),
        ):
            alone = np.flatnonzero(as_numpy(pc.index_in(ids, other_ids), -1)[codes] < 0)
            if len(alone):
                raise ReportgenError(
                    f"{column.locate(alone[0])}: {len(alone):,} id(s) have no match in {other.file}: "
                    f"{listed(map(column.cell, alone[:6]), 5)}. Both files must hold the same ids."
                )
    row_of = np.empty(len(their_codes), np.intp)
    row_of[their_codes] = np.arange(len(their_codes))
    return np.asarray(row_of[our_codes])


def _unique_keys(column: Column) -> tuple[Array, pa.Array]:
    codes, ids = column.keys()
    column.refuse(codes < 0, "is empty. Every row needs an id to be joined.")
    repeated = np.flatnonzero(np.bincount(codes) > 1)
    if len(repeated):
        raise column.error(
            np.flatnonzero(codes == repeated[0])[1],
            f"{len(repeated):,} id(s) are repeated: "
            f"{listed((ids[int(code)].as_py() for code in repeated[:6]), 5)}. "
            "Keep one row for each id.",
        )
    return codes, ids
