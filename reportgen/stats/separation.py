"""How well one column alone tells each class from the rest.

The column is cut into cells: its categories, or ranges of its numbers, and the empty cell. A row is scored by
its cell's rate among the *other* rows, so that many small cells earn nothing by remembering their own.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, inner, ratio
from .blocks import sums
from .design import Design
from .intervals import wilson
from .tally import Tally

_CLASSES = 100  # with more, the commonest
_RANGES = (20, 64)
_RANGE_ROWS = 8
_MOST_CELLS = 1_000  # the rarer categories share one
_TELLTALE_RECALL = 0.4


class Separation(NamedTuple):
    """Each array has an item for each of `Separator.classes`."""

    auc: Array
    accuracy: Array  # balanced, of flagging the cells in which the class is commoner than usual
    least_accuracy: Array  # which that surely passes
    # Of the purest cell, or all but one cell, among those that hold much of the class; 0 if there is none.
    purity: Array
    least_purity: Array
    caught: Array  # the share of the class that it holds


class Separator:
    def __init__(self, truth: Array, design: Design, critical: float) -> None:
        """`design` has no counts. `critical` is the number of standard errors in "surely"."""
        self._design, self._critical = design, critical
        label, row = (truth, np.arange(design.size)) if truth.ndim == 1 else np.nonzero(truth)
        rows = np.bincount(label, minlength=1)
        present = np.flatnonzero((rows > 0) & (rows < design.size))
        if truth.ndim == 1 and len(present) == 2:  # the other says the same
            present = present[[np.argmin(sums(label, len(rows), design.mass)[present])]]
        self.classes = np.sort(present[np.argsort(-rows[present], kind="stable")[:_CLASSES]])
        kept = np.isin(label, self.classes)
        self._label, self._row = np.searchsorted(self.classes, label[kept]), row[kept]
        self._members = design.take(self._row)
        self.shares = sums(self._label, len(self.classes), self._members.mass) / design.total
        self._sizes = (
            self._members.effective_sizes(self._label, len(self.classes)) if kept.any() else self.shares
        )
        self._other_sizes = np.array([self._size_without(k) for k in range(len(self.classes))])

    def of_numbers(self, values: Array) -> Separation:
        ordered = np.sort(values[~np.isnan(values)])
        # Repeats of a row would vouch for each other, so a range needs several different values too.
        most = np.clip(np.count_nonzero(ordered[1:] != ordered[:-1]) // 4, *_RANGES)
        count = min(len(ordered) // _RANGE_ROWS + 2, max(int(most), 4 * len(self.classes)))
        edges = ordered[np.arange(1, count) * len(ordered) // count] if len(ordered) else ordered
        common = edges[1:][edges[1:] == edges[:-1]]  # such a value gets a cell of its own
        edges = np.union1d(edges, np.nextafter(common, -np.inf))
        return self._of_cells(np.where(np.isnan(values), 0, np.searchsorted(edges, values) + 1))

    def of_categories(self, codes: Array) -> Separation:
        rows = np.bincount(codes + 1)
        place = np.argsort(np.argsort(-rows, kind="stable"))
        return self._of_cells(np.minimum(place, _MOST_CELLS)[codes + 1])

    def _size_without(self, k: int) -> float:
        if self._design.simple:
            return float(self._design.size - self._sizes[k])
        member = np.zeros(self._design.size, np.int8)
        member[self._row[self._label == k]] = 1
        return float(self._design.effective_sizes(member, 2)[0])

    def _of_cells(self, cell: Array) -> Separation:
        design, cells, classes = self._design, int(cell.max()) + 1, len(self.classes)
        index = self._label * cells + cell[self._row]
        inside = sums(index, classes * cells, self._members.mass).reshape(classes, cells)
        mass = sums(cell, cells, design.mass)
        outside = np.maximum(mass - inside, 0)
        units, own_units = mass, inside
        if not design.simple:
            units = design.effective_sizes(cell, cells)
            own_units = self._members.effective_sizes(index, classes * cells).reshape(classes, cells)
        # What is left out with a row is its unit: a typical row or group of its cell.
        own, other = inside / np.maximum(own_units, 1), np.minimum(mass / np.maximum(units, 1), outside)
        usual, prior = self.shares[:, None], design.total / design.size
        of_members = (inside - own + usual * prior) / (mass - own + prior)
        of_others = (inside + usual * prior) / (mass - other + prior)
        members, others = (a / np.maximum(a.sum(axis=1, keepdims=True), 1e-300) for a in (inside, outside))
        recall = inner(members, of_members > usual * (1 + 1e-9))
        specificity = inner(others, of_others <= usual * (1 + 1e-9))
        doubts = [
            share - wilson(np.minimum(share, 1), size, self._critical)[0]
            for share, size in ((recall, self._sizes), (specificity, self._other_sizes))
        ]
        accuracy = (recall + specificity) / 2
        return Separation(
            np.clip(_auc(of_members, members, of_others, others), 0.5, 1),
            accuracy,
            accuracy - np.hypot(*doubts) / 2,
            *self._purest(inside, mass),
        )

    def _purest(self, inside: Array, mass: Array) -> tuple[Array, Array, Array]:
        total = inside.sum(axis=1, keepdims=True)
        inside, mass = np.hstack([inside, total - inside]), np.append(mass, mass.sum() - mass)
        purity = np.where(inside >= _TELLTALE_RECALL * total, np.minimum(ratio(inside, mass), 1), 0)
        best = np.arange(len(inside)), purity.argmax(axis=1)
        caught = (inside / total)[best]
        return purity[best], wilson(purity[best], caught * self._sizes + 1e-9, self._critical)[0], caught


def _auc(of_members: Array, members: Array, of_others: Array, others: Array) -> Array:
    """From each cell's scores and shares (classes, cells). Two rows of one cell are a tie."""
    found = []
    for own, share, other, other_share in zip(of_members.round(12), members, of_others.round(12), others):
        order = np.argsort(other)
        reached = np.append(0, np.cumsum(other_share[order]))
        beaten = sum(reached[np.searchsorted(other[order], own, side)] for side in ("left", "right")) / 2
        found.append(inner(share, beaten - np.sign(own - other) * other_share / 2))
    return np.array(found)


def ordered_auc(values: Array, positive: Array, design: Design) -> float:
    """The exact AUC of numbers in their better direction, with empty cells ranked where they do best."""
    empty = np.isnan(values)
    if design.mass is None and not empty.any():  # two plain sorts are thrice as fast as a tally
        fewer, more = sorted((np.sort(np.compress(side, values)) for side in (positive, ~positive)), key=len)
        below = np.searchsorted(more, fewer)
        tied = np.compress(more.take(below, mode="clip") == fewer, np.arange(len(fewer)))
        ties = (np.searchsorted(more, fewer[tied], "right") - below[tied]).sum()
        return 0.5 + abs(float(below.sum() + ties / 2) / len(fewer) / len(more) - 0.5)
    if empty.all():
        return 0.5
    known = np.flatnonzero(~empty)
    mass = None if design.mass is None else design.mass[known]
    above = Tally(values[known], positive[known], Design(len(known), count=mass)).above.astype(float)
    totals = sums(positive.view(np.int8), 2, design.mass)
    above /= totals[:, None]
    negatives, positives = above[:, 0]
    # Each lead is the share of pairs that are ordered rightly, less those that are ordered wrongly.
    lead = float(inner(above[0, :-1] - above[0, 1:], above[1, :-1] + above[1, 1:])) - negatives * positives
    of_empty = (1 - positives) * (negatives - 2 * above[0]) + (1 - negatives) * (2 * above[1] - positives)
    return min(0.5 + float(np.abs(lead + of_empty).max()) / 2, 1.0)


def follows(values: Array, scores: Array) -> bool:
    """Whether these numbers only rise, or only fall, with the scores. Either may have been rounded."""
    values, scores = values.astype(float), scores.astype(float)
    return bool(np.ptp(scores)) and any(
        bool((np.diff(scores[np.lexsort((scores, sign * values))]) >= -1e-9 * np.ptp(scores)).all())
        for sign in (1, -1)
    )
