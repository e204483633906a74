"""The segments in which each model does worse than its own scores promise."""

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, clear, not_checked, raised, unsure
from reportgen.evaluation.faults import fault_results, worded
from reportgen.evaluation.partitions import part_results
from reportgen.evaluation.review import Review, ReviewedModel
from reportgen.progress import announce
from reportgen.results import number
from reportgen.sections.columns import LEAK
from reportgen.sections.slices import WEAK_SLICE
from reportgen.stats import segments
from reportgen.stats.arrays import Array, ratio

from . import WEAK_SEGMENT, Searched, Segment, Segmented
from .rules import rule_text

_ALPHA = 0.01  # over all models and rules
_TELLING = 300  # the information at which odds that are off threefold in a tenth of the rows would be found
_SAME_ROWS = 0.7  # of the rows in a segment or a slice, the share in both at which they are one finding


def measure(review: Review) -> None:
    inspected = review.predictions.columns
    for model in review.models:
        if not inspected:
            review.answer(WEAK_SEGMENT, model, not_checked("Name columns under inspect."))
            continue
        announce(f"Searching for the weak segments of {model.name}")
        alpha = _ALPHA / len(review.models)
        leaks = (
            review.answers[LEAK, model.name].evidence or []
        )  # any model looks weak where the truth is known
        values = {name: column.values for name, column in inspected.items() if name not in leaks}
        search = segments.search(model.forecast, values, review.config.min_slice_rows, alpha)
        if not search.tests:
            review.answer(WEAK_SEGMENT, model, not_checked("Inspect columns whose values divide the data."))
            continue
        results = [_results(review, model, segment) for segment in search.segments]
        model.record(Segmented(segments=results))
        review.answer(WEAK_SEGMENT, model, _answer(review, model, search.segments, results, len(values)))


def _results(review: Review, model: ReviewedModel, segment: segments.Segment) -> Segment:
    mistakes = model.sample.design.weighted(~model.decisions().right)
    return {
        "rule": rule_text(segment.rule, review.predictions.columns),
        "columns": list(segment.rule),
        **part_results(model.take(segment.rows)),
        "share": segment.departure.share,
        "mistake_share": number(ratio(mistakes[segment.rows].sum(), mistakes.sum())),
        "fault": fault_results(segment.departure),
    }


def _answer(
    review: Review, model: ReviewedModel, found: list[segments.Segment], results: list[Segment], searched: int
) -> Answer[Searched]:
    words, output = review.words, model.sample.output
    said = [worded(words, model, part, segment.departure) for segment, part in zip(found, results)]
    sentences = [
        f"Where {part['rule']} ({words.rows(part['rows'])}), {what}."
        for part, (what, _) in zip(results, said)
    ]
    has_scores = output.scores is not None or output.confidence is not None
    evidence = Searched(searched, sentences, has_scores)
    if not found:
        return clear(evidence) if model.forecast.information >= _TELLING else unsure(evidence)
    new = [at for at, segment in enumerate(found) if not _repeats_a_slice(review, model, segment.rows)]
    if not new:
        return Answer("raised", evidence)
    text = sentences[new[0]]
    if more := len(new) - 1:
        text += f" {w.plural(more, 'other segment is', 'other segments are')} at fault too."
    columns = list(dict.fromkeys(column for at in new for column in found[at].rule))
    # Without scores, rows that are merely hard cannot be told from a fault.
    return raised(evidence, "alarm" if has_scores else "caution", text, said[new[0]].action, columns)


def _repeats_a_slice(review: Review, model: ReviewedModel, rows: Array) -> bool:
    """Whether these are the rows of a slice that is at fault, or of several such slices of one entry."""
    inside = np.zeros(model.sample.design.size, bool)
    inside[rows] = True
    covered: dict[str, Array] = {}
    for entry, label in review.answers[WEAK_SLICE, model.name].evidence or []:
        sliced = review.slicings[entry].parts[label]
        if (shared := np.count_nonzero(inside[sliced])) > len(sliced) / 2:
            covered[entry] = covered.get(entry, 0) + np.array([shared, len(sliced)])
    return any(both >= _SAME_ROWS * (len(rows) + size - both) for both, size in covered.values())
