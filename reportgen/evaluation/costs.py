"""What each answer costs: by the kind of mistake, by the row's amount, or by a matrix of classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from reportgen.config import Amount, Config
from reportgen.errors import ReportgenError
from reportgen.labels import match
from reportgen.predictions import Predictions, Sample
from reportgen.stats import counts
from reportgen.stats.arrays import Array, inner
from reportgen.stats.counts import Formula
from reportgen.stats.intervals import Estimate, Estimates, Linear, loss_interval
from reportgen.stats.means import share_of_amount
from reportgen.stats.tally import Tally

from .names import one_of

_NO_AMOUNT = "some of these rows have no amount"


@dataclass(frozen=True)
class Prices:
    """A mistake that `matrix` does not list costs `false_negative` on the second of two classes, and else
    `false_positive`. An invalid answer is such a mistake."""

    false_positive: float | Amount
    false_negative: float | Amount
    matrix: Mapping[tuple[int, int], float] = field(default_factory=dict)  # by actual and predicted class

    @classmethod
    def of(cls, config: Config, predictions: Predictions) -> "Prices | None":
        costs, task, where = config.costs, predictions.task, config.where("costs")
        if costs is None:
            return None
        if task == "multilabel":
            raise ReportgenError(f"{where}: costs apply to one label for each row. Remove them.")
        if costs.false_positive is not None and costs.false_negative is not None:
            if task != "binary":
                raise ReportgenError(
                    f"{where}: false_positive and false_negative apply to two classes. Give matrix instead."
                )
            return cls(costs.false_positive, costs.false_negative)
        position = partial(_position, predictions, config.where("costs", "matrix"))
        cells = {
            (position(a), position(b)): cost for a, row in costs.matrix.items() for b, cost in row.items()
        }
        if task != "binary":  # a cell is always listed, so that it is not `fixed`
            return cls(costs.default, costs.default, {(0, 0): 0.0} | cells)
        wrong = cells.pop((0, 1), costs.default), cells.pop((1, 0), costs.default)
        if any(cost > wrong[actual] for (actual, _), cost in cells.items()):
            raise ReportgenError(
                f"{where}: a right answer costs more than the mistake. Rows are actual classes."
            )
        return cls(*wrong, {cell: cost for cell, cost in cells.items() if cost})

    @property
    def fixed(self) -> tuple[float, float] | None:
        """The two prices, where they are all there is, so that the cost is a formula of the counts."""
        first, second = self.false_positive, self.false_negative
        return (
            None
            if self.matrix or isinstance(first, Amount) or isinstance(second, Amount)
            else (first, second)
        )

    def estimates(self, sample: Sample, predicted: Array) -> Estimates:
        """The mean of the rows' own costs and, where a miss costs an amount, the share of it caught."""
        costs, design = self._of_rows(sample, predicted), sample.design
        if np.isnan(costs).any():
            return {"expected_cost": Estimate(np.nan, reason=_NO_AMOUNT)}
        found = {"expected_cost": loss_interval(Linear.mean(costs, design), design, self._heavy(sample))}
        if isinstance(self.false_negative, Amount):
            at_stake = np.where(sample.truth == 1, self._price(self.false_negative, sample), 0)
            found["amount_recall"] = share_of_amount("amount_recall", predicted == 1, at_stake, design)
        return found

    def of_constants(self, sample: Sample, shares: Array) -> Array:
        """The mean cost of always answering each class."""
        if len(shares) == 2:
            answers = (np.full(sample.design.size, k, np.int8) for k in (0, 1))
            return np.array([sample.design.mean(self._of_rows(sample, answer)) for answer in answers])
        default = float(np.mean(self._price(self.false_positive, sample)))
        found = default * (1 - shares)
        for (actual, answer), cost in self.matrix.items():
            found[answer] += shares[actual] * (cost - default * (actual != answer))
        return np.asarray(found)

    def over_thresholds(self, sample: Sample, tally: Tally) -> tuple[Tally, Formula]:
        """A tally with the same places as this one, and the formula of its counts for the mean cost."""
        if fixed := self.fixed:
            return tally, partial(counts.expected_cost, false_positive=fixed[0], false_negative=fixed[1])
        design, right = sample.design, self._of_rows(sample, sample.truth)
        regret = self._of_rows(sample, 1 - sample.truth) - right
        if np.isnan(regret).any():
            raise ReportgenError(
                "costs: some rows on which the threshold is tuned have no amount. Give each one."
            )
        weighted = replace(
            design, weight=regret if design.weight is None else regret * design.weight, group=None
        )
        floor, total = design.mean(right), design.total
        return Tally(tally.row_scores, tally.truth, weighted), lambda c: floor + (c.fp + c.fn) / total

    def _of_rows(self, sample: Sample, predicted: Array) -> Array:
        truth = sample.truth
        costs = np.where(truth == predicted, 0.0, self._of_mistakes(sample))
        if self.matrix:
            width = max(max(map(max, self.matrix)), int(truth.max()), int(predicted.max())) + 2
            keys, listed = np.array(sorted((a * width + b, cost) for (a, b), cost in self.matrix.items())).T
            cells = truth.astype(np.int64) * width + predicted
            at = np.searchsorted(keys, cells).clip(max=len(keys) - 1)
            costs = np.where(keys[at] == cells, listed[at], costs)
        return costs

    def _of_mistakes(self, sample: Sample) -> Array:
        return np.where(
            sample.truth == 1, *(self._price(p, sample) for p in (self.false_negative, self.false_positive))
        )

    def _heavy(self, sample: Sample) -> float:
        """A costly mistake that these rows may lack: the mean of what is at stake, each by its size.

        Amounts have a long tail, which all rows show better than the few of one class.
        """
        found = list(self.matrix.values())
        for price in (self.false_positive, self.false_negative):
            stakes = np.nan_to_num(np.atleast_1d(self._price(price, sample)))
            found.append(float(inner(stakes, stakes)) / max(float(stakes.sum()), 1e-300))
        return max(found)

    @staticmethod
    def _price(price: float | Amount, sample: Sample) -> Array | float:
        if not isinstance(price, Amount):
            return price
        return sample.design.amounts[price.column] * price.times


def _position(predictions: Predictions, where: str, written: str) -> int:
    """A class goes by its label or by its display name."""
    names = [predictions.names[label] for label in predictions.classes]
    by_name = match(written, predictions.classes) is None and match(written, names) is not None
    spellings = names if by_name else predictions.classes
    return spellings.index(one_of(written, spellings, where, "class"))
