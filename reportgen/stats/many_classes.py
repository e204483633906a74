"""Score metrics over several classes or labels: each against the rest, then averaged."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Array, in_threads, ratio, spans, sums
from .calibration import loss_estimates, surprise
from .catalogue import METRICS
from .confusion import Confusion
from .design import Design
from .intervals import Estimate, Estimates, Linear, effective_wilson
from .ranking import ranking_estimates
from .scales import Scale
from .tally import Tally


class ClassRankings(NamedTuple):
    averages: Estimates
    per_class: list[Estimates]


class _Average:
    """A weighted mean of statistics, gathered one class at a time so that memory stays flat."""

    def __init__(self) -> None:
        self.value = self.bias = self.weight = 0.0
        self.influence: Array = np.zeros(())

    def add(self, value: float, influence: Array, bias: float, weight: float) -> None:
        self.value += weight * value
        self.bias += weight * bias
        self.weight += weight
        self.influence = self.influence + (influence if weight == 1 else weight * influence)

    def estimate(self, name: str, design: Design, units: float) -> Estimate:
        if not self.weight:
            return Estimate.undefined(METRICS[name])
        influence = self.influence / self.weight
        linear = Linear.of_rows(self.value / self.weight, influence, design)
        linear = linear._replace(bias=self.bias / self.weight)
        pseudo_units = (
            0.125 if METRICS[name].family == "roc_auc" else 0.5
        )  # a row is seldom ranked wholly wrong
        return effective_wilson(linear, design, units, design.extra_variance(influence), pseudo_units)


def class_tally(scores: Array, truth: Array, k: int, design: Design, keep_rows: bool = False) -> Tally:
    return Tally(scores[k], truth == k if truth.ndim == 1 else truth[k], design, keep_rows)


def class_rankings(scores: Array, truth: Array, design: Design) -> ClassRankings:
    """`scores` is (K, rows). `truth` holds a class per row, or for multilabel is (K, rows) booleans."""
    classes, single = len(scores), truth.ndim == 1
    support = sums(truth, classes, design.mass) if single else np.zeros(0)
    balanced_mass = design.weighted(1 / support[truth]) if single else np.zeros(0)  # every class weighs 1

    def rank(k: int) -> tuple[Estimates, dict[str, tuple[float, Array, float]], float]:
        tally = class_tally(scores, truth, k, design, keep_rows=True)
        estimates, linear = ranking_estimates(tally)
        parts = {name: (part.value, part.influence(), part.bias) for name, part in linear.items()}
        if single and tally.both_classes:
            parts["pairs"] = *_against_each(tally, truth, support, balanced_mass), 0.0
        # Pairing a class's figures is rare, so its tally is rebuilt then rather than kept.
        rebuilt = {name: replace(e, influence=partial(influence, k, name)) for name, e in estimates.items()}
        return rebuilt, parts, float(tally.effective_rows[1])

    def influence(k: int, name: str) -> Array:
        return rank(k)[1][name][1]

    macro = "roc_auc_ovr" if single else "roc_auc_macro"
    sources = {macro: "roc_auc", "average_precision_macro": "average_precision"}
    sources |= {"roc_auc_ovo": "pairs", "roc_auc_ovr_weighted": "roc_auc"} if single else {}
    averages = {name: _Average() for name in sources}
    found = ClassRankings({}, [])
    sizes: list[float] = []
    for batch in spans(classes, 16):
        for estimates, parts, size in in_threads(rank, range(classes)[batch]):
            for name, source in sources.items():
                if source in parts:
                    weight = support[len(sizes)] if METRICS[name].average == "weighted" else 1.0
                    averages[name].add(*parts[source], weight)
            found.per_class.append(estimates)
            sizes.append(size)
    if single and (by_size := averages["roc_auc_ovr_weighted"]).weight:  # a row also moves its class's weight
        own = np.nan_to_num([estimates["roc_auc"].value for estimates in found.per_class])
        by_size.influence = by_size.influence + own[truth] - by_size.value / by_size.weight
    occurring = [size for size in sizes if size]
    units = len(occurring) ** 2 / sum(1 / size for size in occurring) if occurring else 0.0
    units = min(units, design.effective_rows)
    found.averages.update({name: average.estimate(name, design, units) for name, average in averages.items()})
    return found


def _against_each(tally: Tally, truth: Array, support: Array, balanced_mass: Array) -> tuple[float, Array]:
    """One class's mean AUC against each other class, and its influence values."""
    rivals = np.count_nonzero(support) - 1
    mass = sums(tally.cells, 2 * len(tally), balanced_mass).reshape(2, -1)
    below = np.cumsum(mass, axis=1) - mass / 2
    placements = np.concatenate([1 - below[1], below[0] / rivals])[tally.cells]
    means = sums(truth, len(support), placements * balanced_mass)
    own = int(truth[np.argmax(tally.truth)])
    scale = np.nan_to_num(ratio(1 / rivals, support))
    scale[own] *= rivals
    return float(means[own]), (placements - means[truth]) * scale[truth]


def class_losses(scores: Array, scale: Scale, truth: Array, design: Design) -> Estimates:
    of_truth = scale.probability(scores[truth, np.arange(design.size)])
    squares = np.asarray(sum(scale.probability(column) ** 2 for column in scores))
    brier = np.maximum(squares - of_truth**2, 0) + (1 - of_truth) ** 2
    return loss_estimates(Linear.mean(surprise(of_truth), design), Linear.mean(brier, design), design, 2)


def top_k(scores: Array, truth: Array, design: Design) -> Estimates:
    """Top-2 and top-5 accuracy, where there are more classes than that. Ties go to the first class."""
    of_truth = scores[truth, np.arange(design.size)]
    ahead = np.zeros(design.size, np.int32)
    for label, column in enumerate(scores):
        ahead += (column > of_truth) | ((column == of_truth) & (label < truth))
    return {f"top_{k}_accuracy": proportion(ahead < k, design) for k in (2, 5) if k < len(scores)}


def proportion(hits: Array, design: Design) -> Estimate:
    """The share of rows that are hits: the recall of a class that every row belongs to."""
    table = Confusion(np.ones(design.size, np.int8), hits, 2, design)
    return table.per_class([METRICS["recall"]], only=1)[0]["recall"]


def f1_samples(truth: Array, predicted: Array, design: Design) -> Estimate:
    """The mean of each row's own F1, over the rows that have a true or a predicted label."""
    per_row = ratio(2 * (truth & predicted).sum(axis=0), truth.sum(axis=0) + predicted.sum(axis=0))
    counted = ~np.isnan(per_row)
    if not (share := design.mean(counted)):
        return Estimate.undefined(METRICS["f1_samples"])
    value = design.mean(np.nan_to_num(per_row)) / share
    influence = np.nan_to_num(per_row - value) / (share * design.total)
    units = float(design.effective_sizes(counted.view(np.int8), 2)[1])
    return effective_wilson(Linear.of_rows(value, influence, design), design, units)
