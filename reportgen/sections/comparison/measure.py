"""Paired differences between the models, on all rows and in each slice."""

from itertools import combinations

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, Answer, Side, clear, not_checked, raised
from reportgen.evaluation.assessment import Assessment, incomparable
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.progress import tracked
from reportgen.results import (
    Comparison,
    difference_data,
)
from reportgen.stats.blocks import sums
from reportgen.stats.catalogue import METRICS, in_table
from reportgen.stats.differences import paired, remembering
from reportgen.stats.distributions import holm
from reportgen.stats.metric import In, Metric

from . import WORSE_IN_SLICE, Compared, Leader, Setback

_SIZEABLE = 0.02  # of a share or an AUC; of any other metric, this part of the rival's figure


def measure(review: Review) -> None:
    if len(review.models) < 2:
        return
    review.results["comparisons"] = _comparisons(review)
    if leader := _leader(review):
        review.record(Compared(leader=leader))
        if len(leader["models"]) == 1:
            best = next(model for model in review.models if model.name in leader["models"])
            review.answer(WORSE_IN_SLICE, best, _worse_in_slice(review, best, METRICS[leader["metric"]]))


def _comparisons(review: Review) -> list[Comparison]:
    """Each metric's tests are adjusted over the pairs of models."""
    pairs, design = list(combinations(review.models, 2)), review.predictions.design
    found = [_disagreement(review, a, b) for a, b in pairs]
    names = [m.name for m in in_table(In.COMPARISON, review.setting.task)] + review.results["headline"]
    for name in tracked("Comparing the models", [name for name in METRICS if name in names]):
        each = {m.name: estimate for m in review.models if (estimate := m.estimate(name))}
        if len(pairs) > 1:
            each = {model: remembering(estimate) for model, estimate in each.items()}
        tested = []
        for entry, (a, b) in zip(found, pairs):
            if a.name in each and b.name in each:
                gap = incomparable(name, a.points[0], b.points[0])
                gap = gap or paired(METRICS[name], each[a.name], each[b.name], design)
                entry["metrics"][name] = data = difference_data(gap) | {"p_holm": None}
                tested += [(data, data["p"])] if data["p"] is not None else []
        for (data, _), adjusted in zip(tested, holm([p for _, p in tested])):
            data["p_holm"] = adjusted
    return found


def _disagreement(review: Review, a: Assessment, b: Assessment) -> Comparison:
    lead = a.decisions().right.view(np.int8) - b.decisions().right.view(np.int8)
    only_b, _, only_a = review.setting.amounts(sums(lead + np.int8(1), 3, a.sample.design.mass))
    return Comparison(a=a.name, b=b.name, metrics={}, only_a_right=only_a, only_b_right=only_b)


def _leader(review: Review) -> Leader | None:
    for name in (review.words.primary, "accuracy"):
        estimates = {m.name: m.results["metrics"].get(name) for m in review.models}
        values = {model: e["value"] for model, e in estimates.items() if e and e["value"] is not None}
        first, *others = (model.points[0] for model in review.models)
        if len(values) == len(review.models) and not any(incomparable(name, first, p) for p in others):
            break
    else:
        return None
    sign = METRICS[name].sign
    top = max(sign * value for value in values.values())
    best = [model for model, value in values.items() if sign * value == top]
    behind = []
    for pair in review.results["comparisons"]:
        side = Side.of_difference(pair["metrics"][name], review.alpha).times(sign)
        if side is Side.ABOVE and pair["a"] == best[0]:
            behind.append(pair["b"])
        elif side is Side.BELOW and pair["b"] == best[0]:
            behind.append(pair["a"])
    return Leader(metric=name, models=best, surely_ahead_of=behind)


def _worse_in_slice(review: Review, best: ReviewedModel, metric: Metric) -> Answer[list[Setback]]:
    if not review.slicings:
        return not_checked("Name columns under slices.", [])
    setbacks = _setbacks(review, best, metric)
    if not setbacks:
        return clear(setbacks)
    worst = setbacks[0]
    text = (
        f"It leads overall, but where {worst.slicing} is {w.named(worst.slice)} it is behind "
        f"{w.named(worst.rival)}: the difference in {w.lower(metric.name)} is "
        f"{w.change_with_interval(metric.name, worst.gap)}."
    )
    if others := len({setback[:2] for setback in setbacks}) - 1:
        text += f" It is behind in {w.plural(others, 'other slice')} too."
    columns = dict.fromkeys(column for s in setbacks for column in review.slicings[s.slicing].columns)
    action = f"Decide whether those {review.words.row_plural} can bear the change."
    return raised(setbacks, "caution", text, action, list(columns))


def _setbacks(review: Review, best: ReviewedModel, metric: Metric) -> list[Setback]:
    """The largest comes first. Only a sizeable gap is tested, but every slice and rival is allowed for."""
    rivals, found = [model for model in review.models if model is not best], []
    tests = len(rivals) * sum(len(partition.parts) for partition in review.slicings.values())
    for slicing, partition in review.slicings.items():
        for rival in rivals:
            for label, rows in partition.parts.items():
                ours, theirs = (
                    m.parts(partition)[label]["metrics"][metric.name]["value"] for m in (best, rival)
                )
                if ours is None or theirs is None:
                    continue
                if (theirs - ours) * metric.sign <= _SIZEABLE * (1 if metric.range[1] == 1 else abs(theirs)):
                    continue
                a, b = (model.take(rows, paired=True) for model in (best, rival))
                first, second = a.estimate(metric.name), b.estimate(metric.name)
                assert first and second
                gap = paired(metric, first, second, a.sample.design)
                if gap.p / 2 * tests <= ALPHA:  # one-sided
                    found.append(Setback(slicing, label, rival.name, difference_data(gap)))
    return sorted(found, key=lambda setback: -abs(setback.gap["difference"] or 0))
