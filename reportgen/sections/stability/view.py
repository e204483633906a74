"""The same figures on other rows."""

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.results import ModelResults
from reportgen.stats.catalogue import METRICS

from . import FoldedModel, TrainedModel
from .charts import samples_chart, score_charts
from .earlier_view import earlier_notes, earlier_of, sentence, side_by_side, unlike_previous


def show(view: View) -> Shown | None:
    trained = {model["name"]: model for model in view.having(TrainedModel)}
    folded = {model["name"]: model for model in view.having(FoldedModel)}
    if not (
        models := [
            model for model in view.models if model["name"] in trained | folded or earlier_of(view, model)
        ]
    ):
        return None

    def lead(view: View, model: ModelResults) -> str:
        sentences = unlike_previous(view, model)
        sentences += [sentence(view, model, sample) for sample in earlier_of(view, model)]
        if model["name"] in trained | folded:
            sentences.append(_lead(view, model, trained.get(model["name"]), folded.get(model["name"])))
        return " ".join(sentences)

    notes = list(earlier_notes(view))
    if trained:
        notes.append(
            "A training figure tends to flatter, because the model has already seen those answers; a small "
            "holdout can still come out higher by chance."
        )
    if folded:
        notes.append(
            f"The folds’ standard deviation (SD) shows how much a figure depends on which {view.row_plural} "
            "are tested; it is not an interval. Folds where a figure is undefined are left out of its mean."
        )
    tables = []
    for model in models:
        if samples := earlier_of(view, model):
            tables.append(side_by_side(view, model, samples))
        if model["name"] in trained | folded:
            tables.append(_table(view, model, trained.get(model["name"]), folded.get(model["name"])))
    charts = [samples_chart(view, models), *score_charts(view)]
    return Shown(lead=view.lead(lead, models), charts=charts, tables=tables, notes=notes)


def _lead(view: View, model: ModelResults, trained: TrainedModel | None, folded: FoldedModel | None) -> str:
    name = view.primary_for(model)
    parts = (
        [f"{w.value(name, trained['training']['metrics'][name]['value'])} on the training {view.row_plural}"]
        if trained
        else []
    )
    parts.append(
        f"{w.value(name, model['metrics'][name]['value'])} on the "
        f"{'holdout' if parts else 'evaluated ' + view.row_plural}"
    )
    if folded:
        spread, count = folded["cross_validation"]["metrics"][name], folded["cross_validation"]["folds"]
        values = {value for value in spread["values"] if value is not None}
        ends = (
            f" (from {w.value(name, min(values))} to {w.value(name, max(values))})" if len(values) > 1 else ""
        )
        parts.append(f"{w.value(name, spread['mean'])} on average over {w.plural(count, 'fold')}{ends}")
    return f"{METRICS[name].title} is {w.joined(parts)}."


def _table(
    view: View, model: ModelResults, trained: TrainedModel | None, folded: FoldedModel | None
) -> Table:
    names = [name for name in view.results["headline"] if name in model["metrics"]]
    samples = (
        [(f"Training {view.row_plural}", trained["training"]["rows"], trained["training"]["metrics"])]
        if trained
        else []
    )
    samples.append(
        ("Holdout" if trained else f"Evaluated {view.row_plural}", view.results["rows"], model["metrics"])
    )
    rows = [
        Row([Cell(title, view.rows(size)), *(t.estimate(n, metrics[n]) for n in names)])
        for title, size, metrics in samples
    ]
    if folded:
        folds = folded["cross_validation"]
        spreads = {name: folds["metrics"][name] for name in names}
        means = [Cell(w.value(n, s["mean"]), f"SD {w.value(n, s['std'])}") for n, s in spreads.items()]
        rows.append(Row([Cell("Mean of the folds", view.rows(folds["rows"])), *means]))
        for at, fold in enumerate(folds["names"]):
            values = [Cell(w.value(name, spread["values"][at])) for name, spread in spreads.items()]
            if all(spread["values"][at] is None for spread in spreads.values()):
                continue  # too small to be shown
            rows.append(Row([t.typed(f"Fold {fold}" if fold.isdigit() else fold), *values], "quiet"))
    return Table(
        view.titled(model, f"The same figures on other {view.row_plural}"),
        [Cell("Measured on"), *map(t.metric_heading, names)],
        rows,
        "compact",
    )
