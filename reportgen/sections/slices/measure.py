"""The figures within each slice, and the slices in which the scores do not mean what they do elsewhere."""

from statistics import median
from typing import NamedTuple, cast

import numpy as np

from reportgen import wording as w
from reportgen.checks import NOTICEABLE, Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.faults import fault_results, worded
from reportgen.evaluation.partitions import POOL, Partition
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.stats.arrays import Array
from reportgen.stats.catalogue import METRICS
from reportgen.stats.departures import Departure, faulty_parts

from . import WEAK_SLICE, BinnedColumns, Slice, Sliced
from .risks import risks
from .shortfalls import tested_shares, weaknesses

_ALPHA = 0.007  # over all models and slices
_TELLING = 10  # the information at which odds that are off threefold would usually be found
_MANY_SCORES = 20  # distinct ones overall, and rows of each class in a slice that has just one

Slices = dict[str, dict[str, Slice]]


class _Faulty(NamedTuple):
    entry: str
    label: str
    departure: Departure


def measure(review: Review) -> None:
    sliced = {column for partition in review.slicings.values() for column in partition.columns}
    if binned := [column for column in review.predictions.binned if column in sliced]:
        review.record(BinnedColumns(binned_columns=binned))
    for model in review.models:
        if not review.slicings:
            review.answer(WEAK_SLICE, model, not_checked("Name columns under slices."))
            continue
        slices, faults = _slices(model, review.slicings), _faults(review, model)
        for entry, label, departure in faults:
            slices[entry][label]["fault"] = fault_results(departure)
        for entry, partition in review.slicings.items() if review.words.binary else ():
            for label, risk in zip(partition.parts, risks(model, partition, review.alpha)):
                slices[entry][label].update(risk)  # type: ignore[typeddict-item]
        model.record(Sliced(slices=slices))
        answer = _stuck(review, model, slices) or (
            _alarm(review, model, slices, faults) if faults else _no_fault(review, model, slices)
        )
        review.answer(WEAK_SLICE, model, answer)


def _slices(model: ReviewedModel, slicings: dict[str, Partition]) -> Slices:
    found: Slices = {}
    entries: list[Slice] = []
    parts = []
    for name, partition in slicings.items():
        found[name] = {
            label: cast(Slice, {**part, "weak": []}) for label, part in model.parts(partition).items()
        }
        if len(partition.parts) > 1:
            entries += found[name].values()
            parts += [tested_shares(model.take(rows).decisions()) for rows in partition.parts.values()]
        if partition.withheld:
            found[name].setdefault(POOL, Slice(rows=partition.withheld, metrics={}, weak=[]))
    for index, weakness in weaknesses(parts, tested_shares(model.decisions()), model.sample.design):
        entries[index]["weak"].append(weakness)
    return found


def _compared(review: Review) -> dict[str, Partition]:
    return {entry: partition for entry, partition in review.slicings.items() if len(partition.parts) > 1}


def _faults(review: Review, model: ReviewedModel) -> list[_Faulty]:
    found, compared = [], _compared(review)
    for entry, partition in compared.items():
        labels = list(partition.parts)
        parts = len(labels) + (partition.withheld > 0)
        part = partition.index(model.sample.design.size)
        alpha = _ALPHA / len(review.models) / len(compared)
        faulty = faulty_parts(model.forecast, part, parts, alpha, eligible=np.arange(parts) < len(labels))
        found += [_Faulty(entry, labels[number], departure) for number, departure in faulty.items()]
    return sorted(found, key=lambda fault: -fault.departure.deviance)


def _place(entry: str, label: str) -> str:
    return f"{w.isolated(entry)} is {w.named(label)}"


def _stuck(review: Review, model: ReviewedModel, slices: Slices) -> Answer[list[tuple[str, str]]] | None:
    """One score for a whole slice may be its true rate, and so pass the test. It is an outage all the same,
    unless most slices are like that, as when a rating is sliced by its grades."""
    scores, words = model.sample.output.scores, review.words
    if scores is None or not words.binary or len(model.scores.tally or ()) < _MANY_SCORES:
        return None
    for entry, partition in _compared(review).items():
        flat = [label for label, rows in partition.parts.items() if _constant(scores, rows)]
        for label in flat if 2 * len(flat) <= len(partition.parts) else ():
            part = slices[entry][label]
            score = scores[partition.parts[label][0]]
            if score in (scores.min(), scores.max()) and (scores == score).sum() > len(
                partition.parts[label]
            ):
                continue  # a floor or a ceiling, which other rows reach too
            if min(part["events"], part["rows"] - part["events"]) >= _MANY_SCORES:
                text = (
                    f"Where {_place(entry, label)} ({words.rows(part['rows'])}), every score is the same, so "
                    f"AUC is 0.500, against {w.value('roc_auc', model.results['metrics']['roc_auc'])} "
                    "overall."
                )
                action = f"Check whether these {words.row_plural} were scored, or given a default."
                return raised([(entry, label)], "alarm", text, action, partition.columns)
    return None


def _constant(scores: Array, rows: Array) -> bool:
    return not (np.ptp(scores[rows[:100]]) or np.ptp(scores[rows]))


def _alarm(
    review: Review, model: ReviewedModel, slices: Slices, faults: list[_Faulty]
) -> Answer[list[tuple[str, str]]]:
    entry, label, departure = faults[0]
    what, action = worded(review.words, model, slices[entry][label], departure)
    text = f"Where {_place(entry, label)} ({review.words.rows(slices[entry][label]['rows'])}), {what}."
    if more := len(faults) - 1:
        text += f" {w.plural(more, 'other slice is', 'other slices are')} at fault too."
    columns = dict.fromkeys(column for fault in faults for column in review.slicings[fault.entry].columns)
    return raised([(fault.entry, fault.label) for fault in faults], "alarm", text, action, list(columns))


def _no_fault(review: Review, model: ReviewedModel, slices: Slices) -> Answer[list[tuple[str, str]]]:
    """The widest gap in a figure is still worth a note, since people in that slice are served less well."""
    if not (compared := _compared(review)):
        return not_checked("Slice by a column with two or more common values.", [])
    gaps = [
        (rest - (part["metrics"][name]["value"] or 0), entry, label, name, rest, whose)
        for entry in compared
        for label, part in slices[entry].items()
        for name, rest, whose in _lower_figures(review, model, part)
    ]
    if gaps:
        _, entry, label, name, rest, whose = max(gaps)
        own, other = w.against(name, slices[entry][label]["metrics"][name], rest)
        text = f"{METRICS[name].title} is {own} where {_place(entry, label)}, against {other} {whose}."
        action = "A sound model can show such a gap where slices differ; decide whether it is acceptable."
        return raised([], "note", text, action, compared[entry].columns)
    size = model.sample.design.size
    share = median(len(rows) / size for partition in compared.values() for rows in partition.parts.values())
    return clear([]) if model.forecast.information * share * (1 - share) >= _TELLING else unsure([])


def _lower_figures(review: Review, model: ReviewedModel, part: Slice) -> list[tuple[str, float, str]]:
    """Each metric that is surely lower in a slice, the figure that it falls short of, and whose that is."""
    found = [(weakness["metric"], weakness["rest"], "in the rest") for weakness in part["weak"]]
    auc = review.words.auc
    own, overall = part["metrics"].get(auc), model.results["metrics"].get(auc)
    if own and overall and (high := own.get("high")) and high + NOTICEABLE < (overall.get("low") or 0):
        found.append((auc, overall["value"] or 0, f"on all {review.words.row_plural}"))
    return found
