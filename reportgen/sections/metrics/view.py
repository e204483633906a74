"""Each metric with its formula, its figures and its baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.chart import (
    GREY,
    Axis,
    Chart,
    Series,
)
from reportgen.render.dot_charts import add_dots, dot_plot
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.results import (
    ModelResults,
)
from reportgen.stats.catalogue import METRICS
from reportgen.stats.metric import In

from . import working

_LONG_WORKING = 45  # characters of a formula, past which it folds away


@dataclass(kw_only=True)
class MetricTables(Shown):
    workings: list[tuple[Cell, Cell]]  # those that the table has no room for
    workings_title: str


def show(view: View) -> MetricTables:
    names = view.metrics_in(In.METRICS)
    folded = [name for name in names if _folds(view, name)]
    columns = [
        Cell("Metric"),
        *([] if view.several else [t.words("Formula")]),
        *view.model_columns(view.models),
        Cell("Baseline"),
    ]
    rows = [_row(view, name) for name in names]
    style = "metrics" if view.several else "metrics stacked"
    shares = [name for name in view.results["headline"] if METRICS[name].range == (0, 1)]
    scored = any(model["scale"] for model in view.models)
    return MetricTables(
        lead=view.lead(_lead, view.models),
        charts=[_headline_chart(view, shares)] if shares and not scored else [],
        tables=[Table(f"Each metric, with its {view.level} interval", columns, rows, style)],
        workings=[(t.metric_heading(name), _worked(view, name)) for name in folded],
        workings_title="The formulas" if view.several else "The longer formulas, worked out",
    )


def explained_table(
    view: View, caption: str, table: In, models: Sequence[ModelResults], last: str = "Baseline"
) -> Table:
    """For other sections: each metric with its question, its figures and its baseline."""
    rows = []
    for name in view.metrics_in(table):
        figures = [t.estimate(name, model["metrics"].get(name), why=True) for model in models]
        title = Cell(METRICS[name].title, note=view.question(name), style="strong")
        rows.append(Row([title, *figures, Cell(view.baseline(name) or "–", style="quiet")]))
    return Table(caption, [Cell("Metric"), *view.model_columns(models), Cell(last)], rows, "metrics")


def _lead(view: View, model: ModelResults) -> str:
    found = model["metrics"]
    if not view.binary:
        second = "f1_macro" if view.multilabel else "balanced_accuracy"
        return (
            f"Accuracy is {w.with_interval('accuracy', found['accuracy'])}, and {w.lower(second)} is "
            f"{w.with_interval(second, found[second])}."
        )
    first = (
        f"{w.capital(view.subject)} finds {w.value('recall', found['recall'])} of the {view.pos} "
        f"{view.row_plural}"
    )
    if found["recall"]["value"] is None:
        first = f"No {view.row} is {view.pos}, so recall is undefined"
    if found["precision"]["value"] is None:
        return f"{first}. It never answers {view.pos}, so precision is undefined."
    return (
        f"{first}, and when it answers {view.pos} it is right {w.value('precision', found['precision'])} of "
        "the time."
    )


def _folds(view: View, name: str) -> bool:
    written = working.written(view, name)
    return bool(written if view.several else METRICS[name].formula and len(written) > _LONG_WORKING)


def _row(view: View, name: str) -> Row:
    metric, question = METRICS[name], view.question(name)
    if view.multilabel and metric.paired_test == "McNemar":
        question += " Every label must match."
    title = Cell(metric.title, aside=f"({metric.aliases})" if metric.aliases else "", style="strong")
    figures = [t.estimate(name, model["metrics"].get(name), why=True) for model in view.models]
    figures.append(Cell(view.baseline(name) or "–", style="quiet baseline"))
    if view.several:
        return Row([replace(title, note=question), *figures])
    worked = Cell("", note="worked out below") if _folds(view, name) else _worked(view, name)
    return Row([replace(title, note=question), replace(worked, style="text formula"), *figures])


def _worked(view: View, name: str) -> Cell:
    """With the numbers of one or two models."""
    parts = []
    for model in view.models if len(view.models) <= 2 else []:
        if name in model["metrics"] and (filled := working.filled(view, name, model)):
            own = model["metrics"][name]
            result = "" if own["value"] is None else f" =\xa0{w.value(name, own)}"
            parts.append(f"{filled} for {w.isolated(model['name'])}" if view.several else filled + result)
    return Cell("; ".join(parts), note=working.written(view, name))


def _headline_chart(view: View, names: list[str]) -> Chart:
    chart = dot_plot(
        "metrics",
        "The main figures beside guessing",
        [METRICS[name].title for name in names],
        Axis("", kind="percent"),
    )
    chart.height = 70 + len(names) * (26 + 9 * len(view.models))
    guesses = [view.results["baseline"]["best"].get(name, {"value": None})["value"] for name in names]
    chart.series.append(Series(guesses, range(len(names)), "Guessing", GREY, None, "X", size=9))
    for index, model in enumerate(view.models):
        label = model["name"] if view.several else f"The model, with {view.level} intervals"
        add_dots(
            chart,
            [model["metrics"][name] for name in names],
            label,
            index,
            0.7 * ((index + 0.5) / len(view.models) - 0.5),
        )
    chart.caption = f"A long line means that these {view.row_plural} leave the figure unsure."
    chart.alt = (
        "Dot plot. "
        + ", ".join(f"{w.lower(n)} {w.with_interval(n, view.models[0]['metrics'][n])}" for n in names)
        + "."
    )
    return chart
