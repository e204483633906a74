"""Telling a column of ids from one that describes its rows."""

import re

import numpy as np

from reportgen.stats.arrays import Array

FEWEST_IDS = 20  # with fewer different values, a column is not suspected
ID_VALUES = 100  # a column that is named like an id and has more different values than this is one

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|key|index))$|[a-z](Id|ID)$")


def named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def are_ids(name: str, values: Array) -> bool:
    """Whole numbers that are named like an id, or that count the rows."""
    if len(values) <= FEWEST_IDS or (values != np.floor(values)).any():
        return False
    with np.errstate(over="ignore"):
        steps = np.diff(np.sort(values))
    different = np.count_nonzero(steps) + 1
    unique = 2 * different >= len(values)
    if named_as_id(name):
        return bool(unique or different > ID_VALUES)
    return bool(unique and different > FEWEST_IDS and np.count_nonzero(steps == 1) > 0.95 * (different - 1))
