"""Score metrics over several classes or labels: each against the rest, then averaged."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Array, index_type, ratio
from .bias import RARE, allowing_for_rare_classes, unseen_classes
from .blocks import PerRow, Rowwise, blockwise, gather, in_threads, spans, sums
from .calibration import loss_estimates, surprise
from .catalogue import METRICS
from .confusion import Confusion
from .curves import outline
from .design import Design
from .intervals import Estimate, Estimates, Linear, effective_wilson
from .ranking import ranking_estimates
from .scales import Scale
from .tally import Tally


class ClassRankings(NamedTuple):
    averages: Estimates
    per_class: list[Estimates]
    outlines: list[Array]  # from which each class's curves are drawn


class _Part(NamedTuple):
    """One class's statistic, as an average takes it."""

    value: float
    influence: PerRow
    bias: float = 0.0
    unseen_loss: float = 0.0


class _Average:
    """A weighted mean of statistics, gathered one class at a time so that memory stays flat."""

    def __init__(self, classes: int, design: Design, ranks_pairs: bool) -> None:
        self.design, self.ranks_pairs = design, ranks_pairs
        self.weights, self.influence = np.zeros(classes), np.zeros(design.size)
        self.value = self.bias = self.unseen_loss = 0.0

    def add(self, label: int, part: _Part, weight: float) -> None:
        self.weights[label] = weight
        self.value += weight * part.value
        self.bias += weight * part.bias
        self.unseen_loss += weight * part.unseen_loss

        def add(rows: slice) -> None:
            self.influence[rows] += part.influence[rows] if weight == 1 else weight * part.influence[rows]

        list(in_threads(add, spans(self.design.size)))

    def estimate(self, rows: Array, unseen: float) -> Estimate:
        """`rows` is each class's effective number."""
        design, weight = self.design, float(self.weights.sum())
        influence = Rowwise(lambda total: total / weight, self.influence)
        variance, extra = design.spread(influence)
        linear = Linear(
            self.value / weight, variance, lambda: influence, self.bias / weight, self.unseen_loss / weight
        )
        units = min(np.count_nonzero(rows) ** 2 / float((1 / rows[rows > 0]).sum()), design.effective_rows)
        # A row is seldom ranked wholly wrong, so an AUC varies less than a share does.
        pseudo_units, spread = (0.125, 1 / 12) if self.ranks_pairs else (0.5, 0.25)
        found = effective_wilson(linear, design, units, units, extra, pseudo_units)
        return allowing_for_rare_classes(found, self.weights, rows, rows < RARE, unseen, design.level, spread)


def class_tally(scores: Array, truth: Array, k: int, design: Design, for_ranking: bool = False) -> Tally:
    """One class against the rest. A tally `for_ranking` also keeps its rows."""
    own = truth == k if truth.ndim == 1 else truth[k]
    return Tally(scores[k], own, design, keep_rows=for_ranking, for_ranking=for_ranking)


def class_rankings(scores: Array, truth: Array, design: Design) -> ClassRankings:
    """`scores` is (K, rows). `truth` holds a class per row, or for multilabel is (K, rows) booleans."""
    classes, single = len(scores), truth.ndim == 1
    support = sums(truth, classes, design.mass) if single else np.zeros(0)
    balanced_mass = design.weighted(1 / support[truth]) if single else np.zeros(0)  # every class weighs 1

    def rank(k: int) -> tuple[Estimates, dict[str, _Part], float, Array]:
        tally = class_tally(scores, truth, k, design, for_ranking=True)
        estimates, linear = ranking_estimates(tally)
        parts = {
            name: _Part(own.value, own.influence(), own.bias, own.unseen_loss) for name, own in linear.items()
        }
        if single and tally.both_classes:
            parts["pairs"] = _Part(*_against_each(tally, truth, support, balanced_mass))
        # Pairing a class's figures is rare, so its tally is rebuilt then rather than kept.
        rebuilt = {name: replace(e, influence=partial(influence, k, name)) for name, e in estimates.items()}
        return rebuilt, parts, float(tally.effective_rows[1]), outline(tally)

    def influence(k: int, name: str) -> PerRow:
        return rank(k)[1][name].influence

    macro = "roc_auc_ovr" if single else "roc_auc_macro"
    sources = {macro: "roc_auc", "average_precision_macro": "average_precision"}
    sources |= {"roc_auc_ovo": "pairs", "roc_auc_ovr_weighted": "roc_auc"} if single else {}
    averages = {
        name: _Average(classes, design, source != "average_precision") for name, source in sources.items()
    }
    by_size = averages.get("roc_auc_ovr_weighted")
    found, rows = ClassRankings({}, [], []), np.zeros(classes)
    for batch in spans(classes, 16):
        for k, (estimates, parts, rows[k], drawn) in enumerate(
            in_threads(rank, range(classes)[batch], design.size), batch.start
        ):
            for name, average in averages.items():
                if sources[name] in parts:
                    average.add(k, parts[sources[name]], support[k] if average is by_size else 1.0)
            found.per_class.append(estimates)
            found.outlines.append(drawn)
    if by_size and by_size.weights.any():  # a row also moves its class's weight
        own = np.nan_to_num([estimates["roc_auc"].value for estimates in found.per_class])
        by_size.influence += own[truth] - by_size.value / by_size.weights.sum()
    for name, average in averages.items():
        unseen = 0 if average is by_size else unseen_classes(rows)
        defined = average.weights.any()
        found.averages[name] = (
            average.estimate(rows, unseen) if defined else Estimate.undefined(METRICS[name])
        )
    return found


def _against_each(tally: Tally, truth: Array, support: Array, balanced_mass: Array) -> tuple[float, Array]:
    """One class's mean AUC against each other class, and its influence values."""
    rivals = np.count_nonzero(support) - 1
    mass = sums(tally.cells, 2 * len(tally), balanced_mass).reshape(2, -1)
    below = np.cumsum(mass, axis=1) - mass / 2
    placements = gather(np.concatenate([1 - below[1], below[0] / rivals]), tally.cells)
    means = sums(truth, len(support), placements * balanced_mass)
    own = int(truth[np.argmax(tally.truth)])
    scale = np.nan_to_num(ratio(1 / rivals, support))
    scale[own] *= rivals
    return float(means[own]), (placements - gather(means, truth)) * gather(scale, truth)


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
    kind = index_type(2 * len(truth))
    both, actual, flagged = (a.sum(axis=0, dtype=kind) for a in (truth & predicted, truth, predicted))
    either = actual + flagged
    counted = (either > 0).view(np.int8)
    (_, mass), (_, square) = design.totals(counted, 2)
    if not mass:
        return Estimate.undefined(METRICS["f1_samples"])
    per_row = blockwise(lambda rows: 2 * both[rows] / np.maximum(either[rows], 1), design.size)
    value = design.mean(per_row) * design.total / mass
    influence = Rowwise(lambda own, counts: (own - value) * counts / mass, per_row, counted)
    units = float(design.effective_sizes(counted, 2)[1])
    return effective_wilson(Linear.of_rows(value, influence, design), design, mass**2 / square, units)
