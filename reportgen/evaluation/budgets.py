"""Alert budgets: the top-scored rows, in all or in each period. They use no label, so nothing is tuned."""

from typing import Any

import numpy as np

from reportgen.predictions import Sample
from reportgen.stats.arrays import Array


def within_budget(sample: Sample, budget: int, period: Array | None = None) -> Array:
    """Which rows are flagged. Those tied at the cut are left out, so that the budget is never passed."""
    scores, count = sample.output.scores, sample.design.count
    assert scores is not None
    rows = _candidates(scores, budget, period)
    part = np.zeros(len(rows), np.int8) if period is None else period[rows]
    order = np.lexsort((-scores[rows], part))
    rows, part = rows[order], part[order]
    spent = np.cumsum(np.ones(len(rows)) if count is None else count[rows])
    starts = np.searchsorted(part, part)
    spent -= np.append(0, spent)[starts]
    ends = np.append((part[1:] != part[:-1]) | (scores[rows][1:] != scores[rows][:-1]), True)  # of ties
    flags = np.zeros(len(scores), bool)
    flags[rows] = np.repeat(spent[ends], np.diff(np.flatnonzero(ends), prepend=-1)) <= budget
    return flags


def equivalent_cut(sample: Sample, flags: Array) -> Any:
    """The one score that flags as many rows as these, or fewer. Other samples are cut there."""
    scores, count = sample.output.scores, sample.design.count
    assert scores is not None
    flagged = scores[within_budget(sample, int(flags.sum() if count is None else count[flags].sum()))]
    return flagged.min() if len(flagged) else np.nextafter(scores.max(), np.inf)


def _candidates(scores: Array, budget: int, period: Array | None) -> Array:
    """Rows among which all flagged ones are, with their ties, so that few need sorting."""
    if period is None:
        lowest = np.partition(scores, -min(budget + 1, len(scores)))[-min(budget + 1, len(scores))]
        return np.flatnonzero(scores >= lowest)
    every = slice(None, None, 16)  # a period's cut is no lower than it would be among some of its rows
    order = np.lexsort((-scores[every], period[every]))
    part, ranked = period[every][order], scores[every][order]
    at_cut = np.arange(len(part)) - np.searchsorted(part, part) == budget
    lowest = np.full(int(period.max()) + 1, -np.inf)
    lowest[part[at_cut]] = ranked[at_cut]
    return np.flatnonzero(scores >= lowest[period])
