"""Each group against one, and the differences that are sure and sizeable."""

from collections.abc import Mapping

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, NOTICEABLE, Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.progress import tracked
from reportgen.results import EstimateData, metrics_data
from reportgen.stats.catalogue import METRICS
from reportgen.stats.design import Design
from reportgen.stats.intervals import Estimate, Estimates

from . import BASE_RATE, COMPARED, DISPARITY, RATIO, Disparity, Group, Grouped, Grouping, Groupings
from .gaps import Shares, compared, p_value, shares_of
from .groups import Groups, groups_of

_SIZEABLE_RATIO = 0.8
_TELLING = 0.2  # the width of a gap's interval, past which a sizeable gap would often be missed
_ITSELF = "the other groups are held to this one"

Fairness = dict[str, dict[str, Group]]


def measure(review: Review) -> None:
    entries = [groups_of(review, index) for index in range(len(review.config.fairness))]
    pairs = sum(max(len(groups.sizes) - 1, 0) for groups in entries)
    groupings: dict[str, Grouping] = {}
    for model in review.models:
        if not entries:
            review.answer(DISPARITY, model, not_checked("Name a column under fairness."))
            continue
        model.offered |= {name: {} for name in COMPARED}
        alpha = ALPHA / max(pairs, 1) / len(COMPARED) / len(review.models)
        found: Fairness = {}
        for groups in entries:
            parts = tracked(f"Comparing the groups of {model.name}", list(groups.partition.parts.items()))
            shares = {name: shares_of(model, rows, groups.favourable, groups.label) for name, rows in parts}
            found[groups.column] = {
                name: _group(review, model, groups, shares, name, alpha) for name in shares
            }
            groupings[groups.column] = _grouping(review, groups, shares)
        model.record(Grouped(fairness=found))
        if pairs:
            review.answer(DISPARITY, model, _answer(review, found, groupings))
        else:
            review.answer(
                DISPARITY, model, not_checked("Compare by a column with two or more common values.")
            )
    if groupings:
        review.record(Groupings(fairness=groupings))
        review.passed_over |= dict.fromkeys(COMPARED, _withheld(entries, review.predictions.design))


def _withheld(entries: list[Groups], design: Design) -> int:
    """The rows whose group, by some column, is too small to be measured."""
    small = [own.partition.index(design.size) == len(own.sizes) for own in entries if own.partition.withheld]
    return design.take(np.flatnonzero(np.any(small, axis=0))).rows if small else 0


def _grouping(review: Review, groups: Groups, shares: dict[str, Shares]) -> Grouping:
    design, classes = review.predictions.design, review.predictions.classes
    tests = [
        p_value(own, shares[groups.against], BASE_RATE, design) for own in shares.values() if groups.against
    ]
    return Grouping(
        against=groups.against,
        favourable=classes[groups.favourable],
        label=classes[groups.label],
        withheld=groups.partition.withheld,
        base_rates_differ=min(tests, default=1) * max(len(tests) - 1, 1) <= review.alpha,
    )


def _group(
    review: Review, model: ReviewedModel, groups: Groups, shares: dict[str, Shares], name: str, alpha: float
) -> Group:
    """Also offers its metrics to the gates."""
    assert groups.against is not None
    own, other, design = shares[name], shares[groups.against], review.predictions.design
    estimates: Estimates = compared(own, other, design)
    if own is other:
        estimates = {metric: e.without_interval(_ITSELF) for metric, e in estimates.items()}
    else:
        part = f"{groups.column}: {name}" if len(review.config.fairness) > 1 else name
        for metric, estimate in estimates.items():
            model.offered[metric][part] = estimate
    return Group(
        rows=groups.sizes[name],
        metrics=metrics_data(estimates),
        rates=metrics_data(own.rates),
        disparities=[
            metric
            for metric, rate in COMPARED.items()
            if _sizeable(metric, own.rates[rate], other.rates[rate])
            and p_value(own, other, rate, design) <= alpha
        ],
    )


def _sizeable(metric: str, own: Estimate, other: Estimate) -> bool:
    low, high = sorted([own.value, other.value])
    return low < _SIZEABLE_RATIO * high if metric == RATIO else high - low >= NOTICEABLE


def _answer(review: Review, found: Fairness, groupings: dict[str, Grouping]) -> Answer[list[Disparity]]:
    def rate(column: str, group: str | None, metric: str) -> float:
        return found[column][group or ""]["rates"][COMPARED[metric]]["value"] or 0

    def follows_base_rates(item: Disparity) -> bool:
        """Even a model that errs alike in both groups then differs in what depends on the class mix."""
        by_truth = item.metric != RATIO and METRICS[COMPARED[item.metric]].trivial
        return groupings[item.column]["base_rates_differ"] and not by_truth

    disparities = [
        Disparity(
            column,
            name,
            metric,
            rate(column, name, metric) - rate(column, groupings[column]["against"], metric),
        )
        for column, groups in found.items()
        for name, group in groups.items()
        for metric in group["disparities"]
    ]
    if not disparities:
        return clear([]) if _telling(found, groupings) else unsure([])
    disparities.sort(key=lambda item: (follows_base_rates(item), -abs(item.size)))
    text = _worded(review, found, groupings[disparities[0].column], disparities[0])
    if more := len({(item.column, item.group) for item in disparities}) - 1:
        text += f" {w.plural(more, 'other group differs', 'other groups differ')} too."
    columns = list(dict.fromkeys(item.column for item in disparities))
    if follows_base_rates(disparities[0]):
        action = (
            "The groups’ base rates differ too, which may account for it; decide whether it is acceptable."
        )
        return raised(disparities, "note", text, action, columns)
    action = "Find the cause, and decide which kind of equality matters here."
    return raised(disparities, "caution", text, action, columns)


def _telling(found: Fairness, groupings: Mapping[str, Grouping]) -> bool:
    """Whether every group is large enough for each of its gaps to be narrowly bounded."""
    gaps = [
        group["metrics"][name]
        for column, groups in found.items()
        for label, group in groups.items()
        for name in COMPARED
        if name != RATIO and label != groupings[column]["against"]
    ]
    return bool(gaps) and max(map(_width, gaps)) <= _TELLING


def _width(gap: EstimateData) -> float:
    low, high = gap.get("low"), gap.get("high")
    return 2 if low is None or high is None else high - low


def _worded(review: Review, found: Fairness, grouping: Grouping, item: Disparity) -> str:
    words, groups, against = review.words, found[item.column], grouping["against"] or ""
    own, other = (
        groups[name]["rates"][COMPARED[item.metric]]["value"] or 0 for name in (item.group, against)
    )
    figure, shares = groups[item.group]["metrics"][item.metric], w.apart(own, other, w.percent)
    place = f"Where {w.isolated(item.column)} is {w.named(item.group)}"
    if item.metric == RATIO:
        ratio = "" if figure["value"] is None else f", a ratio of {w.with_interval(RATIO, figure)}"
        return (
            f"{place}, {shares[0]} get the answer {words.name(grouping['favourable'])}, against {shares[1]} "
            f"for {w.named(against)}{ratio}."
        )
    of_class = "" if words.binary else f" for {words.name(grouping['label'])}"
    gap = w.change_with_interval(item.metric, {**figure, "difference": figure["value"]})
    return (
        f"{place}, {w.lower(COMPARED[item.metric])}{of_class} is {shares[0]}, against {shares[1]} for "
        f"{w.named(against)}, a gap of {gap}."
    )
