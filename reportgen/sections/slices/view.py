"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen.render.chart import (
    Axis,
    Chart,
    reference,
)
from reportgen.render.dot_charts import add_dots, dot_plot
from reportgen.render.table import span
from reportgen.render.view import Data, View
from reportgen.results import honest
from reportgen.stats.catalogue import METRICS

from . import WEAK_SLICE

_SLICE_ROWS = 40  # of one model in one table


_SLICES_DRAWN = 40


def slices(view: View, model: Data) -> str:
    if (answer := view.answers[WEAK_SLICE, model["name"]]).severity:
        return answer.text
    count = sum(map(len, model["slices"].values()))
    if count == len(model["slices"]):
        return "All rows fall into one slice, so there is nothing to compare."
    return (
        f"{'Neither slice' if count == 2 else f'None of the {count:,} slices'} falls below the rest by "
        "more than chance would explain."
    )


def slice_table(view: View, column: str) -> Data:
    """One row for each slice and model, the weak ones first if there are too many to show."""
    wanted = "recall specificity precision" if view.binary else "accuracy f1_macro"
    names = view.present(f"{wanted} {view.auc}")
    labels = list(view.models[0]["slices"][column])
    room = max(_SLICE_ROWS // len(view.models), _SLICE_ROWS // 2)
    if hidden := max(len(labels) - room, 0):
        entries = {label: [model["slices"][column][label] for model in view.models] for label in labels}
        labels = sorted(
            labels, key=lambda k: (not any(e["weak"] for e in entries[k]), -entries[k][0]["rows"])
        )[:room]
    rows = [(label, model, model["slices"][column][label]) for label in labels for model in view.models]
    spans = {
        name: span([honest(holder).get(name, {}) for _, model, entry in rows for holder in (model, entry)])
        for name in names
    }
    return {"metrics": names, "rows": rows, "spans": spans, "hidden": hidden}


def exported(view: View) -> Iterator[Chart]:
    """The page sets these as tables, which can hold any name."""
    for model in view.models:
        for number, (column, slices) in enumerate(model.get("slices", {}).items(), 1):
            for metric in ("recall", "specificity") if view.binary else ("accuracy",):
                figures = {label: honest(entry)[metric] for label, entry in slices.items()}
                shown = sorted(figures, key=lambda label: figures[label]["value"] or 0)[:_SLICES_DRAWN]
                name, title = view.own(
                    model, f"slices-{number}-{metric}", f"{METRICS[metric].title} by {column}"
                )
                chart = dot_plot(name, title, shown, Axis(METRICS[metric].title, kind="percent"))
                add_dots(chart, [figures[label] for label in shown], f"With its {view.level} interval", 0, 0)
                chart.series.append(
                    reference([honest(model)[metric]["value"]] * 2, [-1, len(shown)], "All rows")
                )
                yield chart


def applies(view: View) -> bool:
    return bool(view.having("slices"))


def charts(view: View) -> Iterator[Chart]:
    yield from ()
