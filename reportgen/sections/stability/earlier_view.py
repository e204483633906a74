"""The evaluated figures beside those of the reference and of the previous report."""

from collections.abc import Iterator
from typing import NamedTuple

from reportgen import wording as w
from reportgen.checks import Answer, Side
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import View
from reportgen.results import DifferenceData, EstimateData, Metrics, ModelResults
from reportgen.stats.catalogue import METRICS
from reportgen.stats.metric import In

from . import (
    WORSE_THAN_PREVIOUS,
    WORSE_THAN_REFERENCE,
    Fall,
    HasPrevious,
    HasReference,
    ReferencedModel,
    RepeatedModel,
)

_OTHER_ODDS = 1.5  # the ratio from which two positive rates are very different


class Earlier(NamedTuple):
    """One model's figures on the reference, or in the previous report."""

    kind: str  # for a figure, which holds no user's text
    title: str  # for a heading
    place: str  # for a sentence
    rows: float
    metrics: Metrics
    differences: dict[str, DifferenceData]
    answer: Answer[Fall]
    psi: float | None = None
    observed: EstimateData | None = None  # the rate of the positive class


def earlier_of(view: View, model: ModelResults) -> list[Earlier]:
    found = []
    reference, previous = view.recorded(HasReference), view.recorded(HasPrevious)
    for own in view.having(ReferencedModel):
        if own is model and reference:
            name, there = reference["reference"]["name"], own["reference"]
            place = "on the reference" if name == "reference" else f"on {w.named(name)}"
            answer = view.answer(WORSE_THAN_REFERENCE, model)
            figures = there["metrics"], there["differences"]
            found.append(
                Earlier(
                    "Reference",
                    w.capital(name),
                    place,
                    there["rows"],
                    *figures,
                    answer,
                    there["psi"],
                    there.get("observed"),
                )
            )
    for again in view.having(RepeatedModel):
        if again is model and previous:
            report, answer = previous["previous"], view.answer(WORSE_THAN_PREVIOUS, model)
            title = f"Version {report['version']}" if report["version"] else "Previous report"
            figures = again["previous"]["metrics"], again["previous"]["differences"]
            found.append(
                Earlier("Previous report", title, "in the previous report", report["rows"], *figures, answer)
            )
    return found


def sentence(view: View, model: ModelResults, earlier: Earlier) -> str:
    """What has changed, from the check's answer."""
    if earlier.answer.text:
        return earlier.answer.text
    if earlier.answer.evidence is None:
        return f"No figure can be tested against its value {earlier.place}."
    name, gap = earlier.answer.evidence
    title, change = METRICS[name].title, w.change_with_interval(name, gap)
    side = Side.of_interval(gap, 0).times(METRICS[name].sign)
    if side is Side.UNSURE:
        return (
            f"{title} shows no clear change from {w.value(name, earlier.metrics[name])} {earlier.place}: "
            f"{change}."
        )
    now, then = w.against(name, model["metrics"][name], earlier.metrics[name]["value"] or 0)
    return (
        f"{title} is {'better' if side is Side.ABOVE else 'worse'} than {earlier.place}: {now} against "
        f"{then}, a change of {change}."
    )


def unlike_previous(view: View, model: ModelResults) -> list[str]:
    """A sentence, if the previous report is unlike this one in more than its figures."""
    previous, again = view.recorded(HasPrevious), view.as_kind(model, RepeatedModel)
    if not (previous and again):
        return []
    report, stored, found = previous["previous"], again["previous"], []
    if report["title"] != view.results["title"]:
        found.append(f"another title ({w.named(report['title'])})")
    if stored["name"] != model["name"]:
        found.append(f"another model name ({w.named(stored['name'])}, now {w.named(model['name'])})")
    if stored["threshold"] is not None and model["threshold"] is not None:
        before, after = w.threshold(stored["threshold"]), w.threshold(model["threshold"])
        if before != after:
            found.append(f"another threshold ({before}, now {after})")
    if "positive_rate" in report:
        then, now = report["positive_rate"], view.results["data"]["class_shares"][view.results["classes"][1]]
        if max(then, now) * (1 - min(then, now)) > _OTHER_ODDS * min(then, now) * (1 - max(then, now)):
            found.append(f"a very different positive rate ({w.percent(then)}, now {w.percent(now)})")
    return [f"The previous report may not be comparable: it has {w.joined(found)}."] if found else []


def side_by_side(view: View, model: ModelResults, samples: list[Earlier]) -> Table:
    tabled = [*view.results["headline"], *view.metrics_in(In.PARTS), *view.metrics_in(In.CALIBRATION)]
    names = [name for name in dict.fromkeys(tabled) if name in model["metrics"] and not METRICS[name].biased]
    columns = [Cell("Metric"), Cell("Evaluated", view.rows(view.results["rows"]))]
    for sample in samples:
        columns += [Cell(sample.title, view.rows(sample.rows), typed=True), Cell("Change")]
    rows = list(_rate(view, samples))
    for name in names:
        cells = [Cell(METRICS[name].title), t.estimate(name, model["metrics"][name])]
        for sample in samples:
            cells += [t.estimate(name, sample.metrics.get(name)), _change(name, sample.differences.get(name))]
        rows.append(Row(cells))
    if any(sample.psi is not None for sample in samples):
        shifts = [Cell("–" if sample.psi is None else w.value("psi", sample.psi)) for sample in samples]
        rows.append(
            Row([Cell(METRICS["psi"].title), Cell(""), *(c for own in shifts for c in (Cell(""), own))])
        )
    caption = view.titled(model, f"The evaluated {view.row_plural} beside earlier ones")
    return Table(caption, columns, rows, "compact")


def _rate(view: View, samples: list[Earlier]) -> Iterator[Row]:
    """The share of positives, with which many of the metrics move."""
    if any(sample.observed for sample in samples):
        cells = t.headings(
            f"Share that is {view.pos}",
            w.percent(view.results["data"]["class_shares"][view.results["classes"][1]]),
        )
        for sample in samples:
            cells += t.headings(w.percent(sample.observed["value"]) if sample.observed else "–", "")
        yield Row(cells)


def _change(name: str, gap: DifferenceData | None) -> Cell:
    if gap is None or gap["difference"] is None:
        return Cell("–")
    ends = "" if gap["low"] is None else f"{w.change(name, gap, 'low')} to {w.change(name, gap, 'high')}"
    text = w.change(name, gap) + (" points" if METRICS[name].percent else "")
    return Cell(text, ends, style="" if Side.of_interval(gap, 0) is Side.UNSURE else "strong")


def earlier_notes(view: View) -> Iterator[str]:
    reference, previous = view.recorded(HasReference), view.recorded(HasPrevious)
    if reference or previous:
        yield (
            f"A change is the evaluated figure minus the earlier one, in bold where its {view.level} "
            "interval excludes 0."
        )
    if reference and reference["reference"]["trained_on"]:
        yield (
            "A fitted model learnt from the reference, so its figures there are from out-of-fold predictions."
        )
    if not previous:
        return
    models, report = view.having(RepeatedModel), previous["previous"]
    dated = f", dated {w.isolated(report['date'])}" if report["date"] else ""
    yield f"The previous report is {w.named(report['title'])}{dated}."
    if models[0]["previous"]["same_labels"]:
        yield (
            f"Its true labels are the same, in the same order, so its {view.row_plural} seem to be these. "
            "The test is unpaired all the same, since a report keeps no single prediction. For a paired "
            "test, which can detect a smaller change, list both models under models."
        )
    else:
        yield (
            "Its true labels differ from these, or are in another order, so a change may come from the data "
            "as well as the model. The test is unpaired."
        )
    if report["confidence_level"] != view.results["confidence_level"]:
        yield f"Its own intervals are at {100 * report['confidence_level']:g}%."
