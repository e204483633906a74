"""The figures in each slice."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.chart import Axis, Chart, reference
from reportgen.render.dot_charts import add_dots, dot_plot
from reportgen.render.parts import PartRow, parts_table
from reportgen.render.risks import MARK_NOTE, SHARE_NOTE, mark
from reportgen.render.table import Table
from reportgen.render.view import Shown, View
from reportgen.stats.catalogue import METRICS

from . import WEAK_SLICE, BinnedColumns, Slice, SlicedModel

_SLICE_ROWS = 40  # of one model in one table
_SLICES_DRAWN = 40


def show(view: View) -> Shown | None:
    if not (models := view.having(SlicedModel)):
        return None
    return Shown(
        lead=view.lead(_lead, models),
        tables=[_table(view, models, column) for column in models[0]["slices"]],
        notes=_notes(view),
    )


def _lead(view: View, model: SlicedModel) -> str:
    answer = view.answer(WEAK_SLICE, model)
    if answer.status == "not_checked":
        return f"The {view.row_plural} do not make two slices, so there is nothing to compare."
    if answer.evidence:
        return answer.text
    count = sum(bool(entry["metrics"]) for slices in model["slices"].values() for entry in slices.values())
    none = "Neither slice" if count == 2 else f"None of the {count:,} slices"
    if understated := _understated(model):
        start = f"{none} is far enough off to be called weak, but risk is understated where {understated}."
    elif answer.status == "unsure":
        start = f"{none} shows a fault, but with so few {view.row_plural} only a gross one would show."
    else:
        start = f"{none} shows a fault."
    advice = "" if view.several else answer.action  # which the notes then give once
    return " ".join(filter(None, [start, answer.text, advice]))


def _understated(model: SlicedModel) -> str:
    """The slices that the tables mark so."""
    return w.joined(
        f"{w.isolated(column)} is {w.named(label)}"
        for column, slices in model["slices"].items()
        for label, entry in slices.items()
        if mark(entry)
    )


def _notes(view: View) -> list[str]:
    answers = [view.answer(WEAK_SLICE, model) for model in view.models]
    notes = []
    if view.several and any(answer.severity == "note" for answer in answers):
        notes.append(
            "Where slices differ, a sound model’s figures can too; decide whether that is acceptable."
        )
    if binned := view.recorded(BinnedColumns):
        names = binned["binned_columns"]
        notes.append(
            f"Most values of {w.joined(map(w.named, names))} are too rare to be slices, so "
            f"{'it is' if len(names) == 1 else 'each is'} cut into bins of about equal size; bins sets "
            "other edges."
        )
    scored = any(model["scale"] for model in view.models)
    fault = "the same scores mean something else" if scored else "the same classes get more wrong answers"
    return [
        *notes,
        f"Each dot has its {view.level} interval, and the upright line is the figure for all "
        f"{view.row_plural}.",
        f"A slice is called weak where {fault} there than in the rest, surely and by much, so a small "
        "slice can be poor and not be marked.",
        *([SHARE_NOTE] if view.binary else []),
        *([MARK_NOTE] if any(map(_understated, view.having(SlicedModel))) else []),
        f"Slices of under {view.rows(view.results['data']['min_slice_rows'])} are pooled and not named.",
    ]


def _table(view: View, models: list[SlicedModel], column: str) -> Table:
    """One row for each slice and model, or of too many the faulty, the weak and the largest."""
    entries = {
        label: [model["slices"][column][label] for model in models] for label in models[0]["slices"][column]
    }
    labels, room = list(entries), max(_SLICE_ROWS // len(models), _SLICE_ROWS // 2)
    if hidden := max(len(labels) - room, 0):
        kept = set(sorted(labels, key=lambda label: _interest(entries[label]), reverse=True)[:room])
        labels = [label for label in labels if label in kept]
    rows = [
        PartRow(replace(t.typed(label), flag="weak" if "fault" in entry else ""), model, entry)
        for label in labels
        for model, entry in zip(models, entries[label])
    ]
    cut = f"{w.plural(hidden, 'more slice is', 'more slices are')} only in the downloads." if hidden else ""
    return replace(parts_table(view, f"By {column}", "Slice", rows), cut=cut)


def _interest(entries: list[Slice]) -> tuple[bool, bool, int]:
    return (
        any("fault" in entry for entry in entries),
        any(entry["weak"] or mark(entry) for entry in entries),
        entries[0]["rows"],
    )


def exported(view: View) -> Iterator[Chart]:
    for model in view.having(SlicedModel):
        for number, (column, slices) in enumerate(model["slices"].items(), 1):
            for metric in ("recall", "specificity") if view.binary else ("accuracy",):
                figures = {
                    label: entry["metrics"][metric] for label, entry in slices.items() if entry["metrics"]
                }
                shown = sorted(figures, key=lambda label: figures[label]["value"] or 0)[:_SLICES_DRAWN]
                name, title = view.own(
                    model, f"slices-{number}-{metric}", f"{METRICS[metric].title} by {column}"
                )
                chart = dot_plot(name, title, shown, Axis(METRICS[metric].title, kind="percent"))
                add_dots(chart, [figures[label] for label in shown], f"With its {view.level} interval", 0, 0)
                chart.series.append(
                    reference(
                        [model["metrics"][metric]["value"]] * 2, [-1, len(shown)], f"All {view.row_plural}"
                    )
                )
                yield chart
