"""What a model's output promises about each row, and what came true, in one form for every task.

Rows fall into *levels*: runs of scores within which the outcome has one overall rate. Isotonic regression
chooses them, so only the order of the scores counts, and a distortion that all rows share changes nothing.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from .arrays import Array, index_type, logit, ratio, sigmoid
from .blocks import bins_of, gather, sums
from .design import Design
from .scales import Scale
from .subsample import scattered

_SAMPLE = 1 << 17  # scores from which the edges of the cells are taken
_RANKS = np.union1d(np.linspace(0, 1, 257)[1:-1], sigmoid(np.linspace(-11, 11, 111)))  # finer in the tails


class Levels(NamedTuple):
    of_row: Array
    mass: Array
    rate: Array  # the outcome's, over all rows of the level

    @property
    def variance(self) -> Array:
        return np.asarray(self.rate * (1 - self.rate))

    @property
    def log_odds(self) -> Array:
        """A level in which all rows or none had the outcome says nothing of any part, and gets 0."""
        return np.nan_to_num(logit(self.rate), posinf=0, neginf=0)


@dataclass(frozen=True, eq=False)
class Forecast:
    """An outcome for each row, and the cell of rows that the model takes to be alike.

    With scores for two classes the outcome is `risk`: being positive. Otherwise it is `mistakes`: being
    wrong, or with several labels the share of them that are wrong.
    """

    about: Literal["risk", "mistakes"]
    outcome: Array
    cell: Array  # in rising order of promised outcome, unless `by_class`
    design: Design
    stated: Array | None = None  # the outcome's probability, where the model gives one
    by_class: bool = False  # the cells are the two true classes, since the model gives labels only
    fitting_effect: float = 1.0  # how much the luck of the training rows adds to every variance

    def fitted_on(self, rows: int) -> "Forecast":
        """The forecast of a model that learned from this many rows, whose noise is no fault of its own."""
        return replace(self, fitting_effect=1 + self.design.rows / rows)

    def take(self, rows: Array) -> "Forecast":
        stated = None if self.stated is None else self.stated[rows]
        design = self.design.take(rows)
        return replace(self, outcome=self.outcome[rows], cell=self.cell[rows], design=design, stated=stated)

    def tables(self, index: Array, size: int) -> tuple[Array, Array]:
        """The mass, and the mass that had the outcome, at each index."""
        return sums(index, size, self.design.mass), sums(index, size, self.design.weighted(self.outcome))

    @cached_property
    def levels(self) -> Levels:
        mass, events = self.tables(self.cell, int(self.cell.max()) + 1)
        level = np.arange(len(mass)) if self.by_class else _monotone_runs(mass, events)
        mass, events = np.bincount(level, mass), np.bincount(level, events)
        rate = np.clip(np.nan_to_num(ratio(events, mass)), 0, 1)
        return Levels(gather(level.astype(index_type(len(mass))), self.cell), mass, rate)

    @cached_property
    def slack(self) -> float:
        """Half the step of probabilities that were rounded to 0 or 1, which may hide as much of a rate."""
        if self.stated is None or (self.stated.min() > 0 and self.stated.max() < 1):
            return 0.0
        some = self.stated[scattered(len(self.stated), _SAMPLE)]
        return next((0.5 / 10**d for d in (1, 2, 3) if np.allclose(some, some.round(d), 0, 1e-7)), 0.0)

    @property
    def information(self) -> float:
        """About how much the rows can say of an offset. Rare mistakes count as 5%, which would be noticed."""
        rate = float(self.levels.mass @ self.levels.rate) / self.design.total
        rate = max(rate, 0.05) if self.about == "mistakes" else rate
        return self.design.effective_rows * rate * (1 - rate) / self.fitting_effect

    @property
    def expected(self) -> Array:
        """Each row's probability of the outcome, after recalibration."""
        return gather(self.levels.rate, self.levels.of_row)


def forecast(
    truth: Array,
    predicted: Array,
    design: Design,
    scores: Array | None = None,
    confidence: Array | None = None,
    scale: Scale = Scale.PROBABILITY,
) -> Forecast:
    """The forecast of any task. Arrays are shaped as in a model's output, with rows along the last axis."""
    if truth.ndim == 2:
        return _of_label_sets(truth, predicted, design, scores, scale)
    if scores is not None and scores.ndim == 1 and _more_than_two_values(scores):
        stated = scale.probability(scores) if scale.calibrated else None
        return Forecast("risk", truth == 1, _cells(scores), design, stated)
    wrong = truth != predicted
    if confidence is not None and _more_than_two_values(confidence):
        stated = 1 - scale.probability(confidence) if scale.calibrated else None
        return Forecast("mistakes", wrong, _cells(-confidence), design, stated)
    if scores is not None and scores.ndim == 2 and not scale.calibrated:
        second, first = np.partition(scores, -2, axis=0)[-2:]
        return Forecast("mistakes", wrong, _cells(second - first), design)
    if truth.max() <= 1:
        return Forecast("mistakes", wrong, truth.astype(np.int8), design, by_class=True)
    classes = int(truth.max()) + 1
    error_rates = ratio(sums(truth, classes, design.weighted(wrong)), sums(truth, classes, design.mass))
    return Forecast("mistakes", wrong, _cells(error_rates[truth]), design)


def _of_label_sets(
    truth: Array, predicted: Array, design: Design, scores: Array | None, scale: Scale
) -> Forecast:
    """Each label is recalibrated alone, and a row promises the mean of its labels' chances of a mistake."""
    wrong, promised = np.zeros((2, design.size))
    stated = np.zeros(design.size) if scores is not None and scale.calibrated else None
    for label, (actual, answer) in enumerate(zip(truth, predicted)):
        own = forecast(actual, answer, design, None if scores is None else scores[label], scale=Scale.RAW)
        wrong += actual != answer
        promised += np.abs(answer - own.expected) if own.about == "risk" else own.expected
        if stated is not None and scores is not None:
            stated += np.abs(answer - scale.probability(scores[label])) / len(truth)
    return Forecast("mistakes", wrong / len(truth), _cells(promised), design, stated)


def _more_than_two_values(scores: Array) -> bool:
    """Scores with only two values are labels by another name."""
    return any(((some > some.min()) & (some < some.max())).any() for some in (scores[:100], scores))


def _cells(scores: Array) -> Array:
    """Each score's place among a few hundred quantiles. Tied scores share a cell."""
    sample = np.sort(scores[scattered(len(scores), _SAMPLE)])
    edges = np.unique(sample[(_RANKS * len(sample)).astype(np.intp)])
    return bins_of(scores, edges)


def _monotone_runs(mass: Array, events: Array) -> Array:
    """Each cell's run under isotonic regression, which falls if the scores run backwards."""
    middle_rank = np.cumsum(mass) - mass / 2
    if (middle_rank - mass.sum() / 2) @ events < 0:
        events = mass - events
    runs: list[tuple[int, float, float]] = []  # the first cell, the mass and the events of each
    for cell in np.flatnonzero(mass):
        first, run_mass, run_events = int(cell), float(mass[cell]), float(events[cell])
        while runs and runs[-1][2] * run_mass >= run_events * runs[-1][1]:
            first, earlier_mass, earlier_events = runs.pop()
            run_mass, run_events = run_mass + earlier_mass, run_events + earlier_events
        runs.append((first, run_mass, run_events))
    return np.asarray(np.searchsorted([first for first, *_ in runs[1:]], np.arange(len(mass)), side="right"))
