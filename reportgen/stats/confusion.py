"""Decisions counted against the truth, with the variances that their metrics' intervals need."""

from abc import ABC, abstractmethod
from functools import partial, reduce

import numpy as np

from .arrays import Array, index_type, inner, ratio
from .bias import allowing_for_small_classes
from .blocks import BLOCK, Rowwise, lazy, spans, sums
from .design import Clustering, Design
from .distributions import quantile
from .intervals import ONE_CLASS, Estimates, group_critical
from .linearised import Linearised
from .metric import Metric

TN, FP, FN, TP = range(4)


class Outcomes(ABC):
    """Each class's TN, FP, FN and TP mass, in `counts` (4, K), and its squared mass."""

    design: Design
    counts: Array
    squares: Array

    @abstractmethod
    def cells_of(self, label: int) -> Array:
        """Each row's cell (TN, FP, FN or TP) for one class."""

    @abstractmethod
    def influence(self, slopes: Array) -> Rowwise:
        """Each row's influence on an overall formula with these derivatives (4, K)."""

    @abstractmethod
    def variances(self, slopes: Array) -> Array:
        """The variances of overall formulas (M, 4, K), if the rows were independent."""

    @abstractmethod
    def padding_variances(self, slopes: Array) -> Array:
        """What the half rows of `overall_padding` add to those variances."""

    @abstractmethod
    def overall_padding(self) -> Array:
        """The mass that the half rows add to `counts` for overall formulas."""

    @lazy
    def row_mass(self) -> Array:
        """The mass of a typical row in each cell (4, K): that of the rows with the same true class."""
        mass, square = (a.reshape(2, 2, -1).sum(axis=1) for a in (self.counts, self.squares))
        return np.repeat(np.where(mass > 0, ratio(square, mass), square.sum(0) / mass.sum(0)), 2, axis=0)

    @lazy
    def group_moments(self) -> Array:
        """Sums over groups of the products of two cells' mass, for each class (K, 4, 4)."""
        return np.array([self._group_moments_of(label) for label in range(self.counts.shape[1])])

    def _group_moments_of(self, label: int) -> Array:
        cells, mass = self.cells_of(label), self.design.mass

        def products(rows: slice, group: Array, groups: int) -> Array:
            index = cells[rows].astype(np.intp) * groups + group
            table = sums(index, 4 * groups, None if mass is None else mass[rows]).reshape(4, -1)
            return inner(table[:, None], table)

        return self.design.sum_over_groups(products)

    def clusterings(self, slopes: Array) -> Clustering:
        """What grouping does to overall formulas with these derivatives (M, 4, K)."""
        return Clustering(*np.array([self.design.clustering(self.influence(own)) for own in slopes]).T)

    def _grouping(self, slopes: Array) -> tuple[Array, Array]:
        """The factor on their variances, and their critical values."""
        design, unclustered = self.design, self.variances(slopes)
        clustered, groups = self.clusterings(slopes)
        # Among rows of one class, no row moves weighted precision. Each group then counts as one row.
        fixed = unclustered * design.effective_rows < 1e-20
        effect = np.where(fixed, design.effective_rows / design.effective_size, ratio(clustered, unclustered))
        return effect, group_critical(np.where(fixed, design.effective_size, groups), design.level)

    def _clusterings_by_cell(self, slopes: Array, labels: Array) -> Clustering:
        """The same where a row's influence is that of its cell in one class's table (M, 4, labels)."""
        square = partial(np.einsum, "mak,kab,mbk->mk")
        size, moments = np.abs(slopes), self.group_moments[labels]
        absolute_sum = (size * self.counts[:, labels]).sum(axis=1)
        return Clustering.of(square(slopes, moments, slopes), absolute_sum, square(size, moments, size))

    def per_class(self, metrics: list[Metric], only: int | None = None) -> list[Estimates]:
        """Metrics of each class against the rest, or of just one."""
        labels = np.arange(self.counts.shape[1]) if only is None else np.array([only])
        counts, squares, row_mass = (a[:, labels] for a in (self.counts, self.squares, self.row_mass))
        table = Linearised(metrics, counts, row_mass / 2)
        variance = (table.padded_slopes**2 * (squares + row_mass**2 / 2)).sum(axis=1)
        variance += table.extra_variance(squares, row_mass, 1)
        effect, critical = np.ones(()), quantile(self.design.level)
        if self.design.group is not None:
            slopes = table.slopes_for_groups(axis=1)
            clustering = self._clusterings_by_cell(slopes, labels)
            effect = ratio(clustering.variance, (slopes**2 * squares).sum(axis=1))
            critical = group_critical(clustering.groups, self.design.level)

        def influence(metric: int, column: int) -> Rowwise:
            return Rowwise(table.slopes[metric, :, column].take, self.cells_of(int(labels[column])))

        one_row_variance = table.one_row_variances(row_mass)
        return table.estimates(
            self.design, variance, effect, critical, table.unpadded_share(1), one_row_variance, influence
        )

    def overall(self, metrics: list[Metric]) -> Estimates:
        table = Linearised(metrics, self.counts, self.overall_padding())
        variance = self.variances(table.padded_slopes) + self.padding_variances(table.padded_slopes)
        variance += table.extra_variance(self.squares, self.row_mass, (1, 2))
        effect, critical = np.ones(1), quantile(self.design.level)[None]
        if self.design.group is not None:
            effect, critical = self._grouping(table.slopes_for_groups(axis=(1, 2), used=self.variances))
        columns = (
            variance,
            effect,
            critical,
            table.unpadded_share((1, 2)),
            table.one_row_variances(self.row_mass).mean(1),
        )
        variance, effect, critical, share, one_row_variance = (column[:, None] for column in columns)
        (found,) = table.estimates(
            self.design,
            variance,
            effect,
            critical,
            share,
            one_row_variance,
            lambda m, _: self.influence(table.slopes[m]),
        )
        if "kappa" in found and np.count_nonzero(self.counts[TP] + self.counts[FN]) < 2:
            found["kappa"] = found["kappa"].without_interval(ONE_CLASS)
        return allowing_for_small_classes(metrics, found, self.counts, self.squares, self.design.level)


class Confusion(Outcomes):
    """One label per row. A prediction of -1 is invalid: a miss of its class, and a false positive of none.

    Only the occupied cells are kept, by true class and then by answer: `actual`, `answer` and `mass`.
    """

    def __init__(self, truth: Array, predicted: Array, classes: int, design: Design) -> None:
        self.design, self.truth, self.predicted, self.classes = design, truth, predicted, classes
        answers = classes + bool(predicted.min(initial=0) < 0)  # invalid ones get a column after the others
        self._is_two_by_two = classes == answers == 2
        self._cell = truth.astype(index_type(classes * answers)) * answers
        self._cell += predicted if answers == classes else predicted.astype(self._cell.dtype) % answers
        if classes * answers > max(design.size, BLOCK):
            cells, self._cell = np.unique(self._cell, return_inverse=True)
        else:
            cells = np.arange(classes * answers)
        mass, square = design.totals(self._cell, len(cells))
        self._occupied = mass > 0
        self.actual, self.answer = np.divmod(cells[self._occupied], answers)
        self.answer[self.answer == classes] = -1
        self.mass, self._square = mass[self._occupied], square[self._occupied]
        self.invalid = np.bincount(self.actual, self.mass * (self.answer < 0), classes)
        self.counts, self.squares = self._against_rest(self.mass), self._against_rest(self._square)

    @property
    def matrix(self) -> Array:
        """The mass by true class and valid answer."""
        matrix, valid = np.zeros((self.classes, self.classes)), self.answer >= 0
        matrix[self.actual[valid], self.answer[valid]] = self.mass[valid]
        return matrix

    def _against_rest(self, mass: Array) -> Array:
        right = self.actual == self.answer
        mistaken = ~right & (self.answer >= 0)
        tp, fn = (np.bincount(self.actual, mass * where, self.classes) for where in (right, ~right))
        fp = np.bincount(self.answer[mistaken], mass[mistaken], self.classes)
        if self.classes == 2:
            return np.array([np.bincount(1 - self.actual, mass * ~mistaken, 2), fp, fn, tp])
        # A sum of weights is inexact, so whether any true negative exists is settled by counting cells.
        touching = np.bincount(np.concatenate([self.actual, self.answer[mistaken]]), minlength=self.classes)
        return np.array([np.maximum(mass.sum() - tp - fn - fp, 0) * (touching < len(mass)), fp, fn, tp])

    def cells_of(self, label: int) -> Array:
        return np.asarray((self.truth == label) * np.int8(2) + (self.predicted == label))

    def _by_cell(self, slopes: Array) -> Array:
        wrong = slopes[..., FN, self.actual] + slopes[..., FP, self.answer] * (self.answer >= 0)
        return np.where(self.actual == self.answer, slopes[..., TP, self.actual], wrong)

    def influence(self, slopes: Array) -> Rowwise:
        by_cell = np.zeros(len(self._occupied))
        by_cell[self._occupied] = self._by_cell(slopes)
        return Rowwise(by_cell.take, self._cell)

    def clusterings(self, slopes: Array) -> Clustering:
        if not self._is_two_by_two:
            return super().clusterings(slopes)
        by_cell = np.zeros((len(slopes), 4, 1))
        by_cell[:, self._occupied, 0] = self._by_cell(slopes)
        return Clustering(*(column[:, 0] for column in self._clusterings_by_cell(by_cell, np.array([1]))))

    def variances(self, slopes: Array) -> Array:
        return inner(self._by_cell(slopes) ** 2, self._square)

    def overall_padding(self) -> Array:
        """Half a right and half a wrong row for each class that occurs."""
        half = self.row_mass[TP] / 2 * (self.counts[TP] + self.counts[FN] > 0)
        known = self.counts[1:].any(axis=0)  # padding must not bring a class into the averages
        return np.array([0 * half, half[::-1] * known if self.classes == 2 else half, half, half])

    def padding_variances(self, slopes: Array) -> Array:
        taken_for = slopes[:, FP, ::-1] if self.classes == 2 else slopes[:, FP]
        squares = slopes[:, TP] ** 2 + (slopes[:, FN] + taken_for) ** 2
        return inner(squares, self.overall_padding()[TP] * self.row_mass[TP])

    @lazy
    def group_moments(self) -> Array:
        """As for any outcomes, but sparse: a row touches at most two classes, however many there are."""
        if self._is_two_by_two:
            moments = self._group_moments_of(1)
            return np.array([moments[::-1, ::-1], moments])
        from scipy.sparse import csr_array

        design, right = self.design, self.truth == self.predicted
        assert design.group is not None
        mistaken = ~right & (self.predicted >= 0)
        mass, shape = design.weighted(np.ones(design.size)), (design.groups, self.classes)
        cells = [
            csr_array((mass[where], (design.group[where], label[where])), shape)
            for label, where in ((self.predicted, mistaken), (self.truth, ~right), (self.truth, right))
        ]
        whole = np.bincount(design.group, mass)
        moments = np.empty((self.classes, 4, 4))  # first with the group's whole mass in the place of TN
        moments[:, 0, 0] = inner(whole, whole)
        for i, cell in enumerate(cells, 1):
            moments[:, 0, i] = moments[:, i, 0] = cell.T @ whole
            moments[:, i, 1:] = np.transpose([cell.multiply(other).sum(axis=0) for other in cells])
        to_tn = np.eye(4)
        to_tn[0, 1:] = -1
        return np.asarray(to_tn @ moments @ to_tn.T)


class LabelSets(Outcomes):
    """Any number of labels per row: `truth` and `predicted` are (K, rows) booleans."""

    def __init__(self, truth: Array, predicted: Array, design: Design) -> None:
        self.design, self.truth, self.predicted = design, truth, predicted
        self._cells = truth * np.int8(2) + predicted
        self.counts, self.squares = np.transpose(
            [design.totals(cells, 4) for cells in self._cells], (1, 2, 0)
        )

    def cells_of(self, label: int) -> Array:
        return np.asarray(self._cells[label])

    def influence(self, slopes: Array) -> Rowwise:
        parts = [
            Rowwise(reduce(np.add.outer, slopes.T[labels]).take, packed) for labels, packed in self._packed
        ]
        return Rowwise(lambda *each: reduce(np.add, each), *parts)

    @lazy
    def _packed(self) -> list[tuple[slice, Array]]:
        """The cells of six labels at a time as one number in base 4, so that one look-up serves them all."""
        return [
            (
                labels,
                reduce(lambda packed, cells: packed * 4 + cells, self._cells[labels], np.zeros(1, np.int16)),
            )
            for labels in spans(len(self._cells), 6)
        ]

    def variances(self, slopes: Array) -> Array:
        return np.array([self.design.row_variance(self.influence(s)) for s in slopes])

    def overall_padding(self) -> Array:
        return np.asarray(self.row_mass / 2 * (self.counts[1:].sum(axis=0) > 0))

    def padding_variances(self, slopes: Array) -> Array:
        return np.asarray((slopes**2 * self.overall_padding() * self.row_mass).sum(axis=(1, 2)))
