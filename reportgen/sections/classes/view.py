"""Each class against the rest, and the averages over them."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.chart import PRECISION, RECALL, Chart, Series, dots, reference
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import TABLE_CLASSES, Lead, Shown, View
from reportgen.results import ClassResults, ModelResults
from reportgen.sections.confusion_matrix import ConfusedModel
from reportgen.sections.metrics import working
from reportgen.stats.catalogue import in_table
from reportgen.stats.metric import In

from . import GradedModel, grades

_NAMED = 10  # classes that can each have a colour
_PAIRS = 10
_LONG = 25  # rows, past which a table scrolls
_CLOSE = 0.005  # two averages that differ by less


@dataclass(kw_only=True)
class Classes(Shown):
    grades_lead: Lead
    grades: list[Table]
    pairs: list[Table]
    averages_lead: Lead
    averages: Table


def show(view: View) -> Classes:
    graded = view.having(GradedModel)
    return Classes(
        grades_lead=view.lead(grades.lead, graded),
        grades=grades.tables(view, graded) if graded else [],
        title="Labels and averages" if view.multilabel else "",
        lead=view.lead(_lead, view.models),
        charts=[] if view.binary else [_scatter(view)],
        pairs=[
            _pairs(view, m) for m in view.having(ConfusedModel) if m["top_confusions"] and not view.binary
        ],
        tables=[_each_class(view)],
        averages_lead=view.lead(_averages_lead, view.models),
        averages=_averages(view),
    )


def _lead(view: View, model: ModelResults) -> str:
    scores = {
        k: model["per_class"][k]["metrics"]["f1"]
        for k in view.worst_classes(model)
        if model["per_class"][k]["support"]
    }
    if not scores:
        return f"No {view.noun} occurs in these {view.row_plural}."
    (worst, low), (best, high) = next(iter(scores.items())), next(reversed(scores.items()))
    if low["value"] == high["value"]:
        return f"F1 is {w.value('f1', low['value'])} for every {view.noun} that occurs."
    lowest, highest = w.against("f1", low, high["value"] or 0)
    span = f"F1 runs from {lowest} for {view.name(worst)} to {highest} for {view.name(best)}."
    if absent := [k for k in working.averaged_classes(model) if k not in scores]:
        return (
            f"Among the {view.nouns} that occur, {span} It is 0 for {w.joined(map(view.name, absent))}, "
            f"which {'is' if len(absent) == 1 else 'are'} predicted but never true."
        )
    return span


def _pairs(view: View, model: ConfusedModel) -> Table:
    """Half of the places go to the commonest mistakes, and the rest to those that take most of a class."""
    pairs = model["top_confusions"]
    shown = (
        pairs[: _PAIRS // 2] + sorted(pairs[_PAIRS // 2 :], key=lambda pair: -pair["share"])[: _PAIRS // 2]
    )
    rows = [
        Row(
            [
                t.typed(view.names[p["actual"]]),
                t.typed(view.names[p["predicted"]]),
                t.count(p["count"]),
                Cell(w.percent(p["share"])),
            ]
        )
        for p in pairs
        if p in shown
    ]
    columns = [Cell("Actual"), t.words("Taken for"), *t.headings(w.capital(view.row_plural), "Of the class")]
    cut = "These are the worst by count and by share; there are more." if len(pairs) > len(shown) else ""
    return Table(view.titled(model, "The most-confused pairs"), columns, rows, "compact", cut)


def _each_class(view: View) -> Table:
    measured = {
        name for model in view.models for name in model["per_class"][view.listed_classes[0]]["metrics"]
    }
    names = [metric.name for metric in in_table(In.CLASSES, view.results["task"]) if metric.name in measured]
    tuned = {
        m["name"]: e["by_label"]
        for m in view.models
        for e in m["thresholds"][:1]
        if "by_label" in e and not m["own_labels"]
    }
    rows = []
    for label in view.listed_classes:
        for model in view.models:
            own = model["per_class"][label]
            cells = [t.typed(view.names[label]), *view.model_cell(model), t.count(own["support"])]
            if tuned:
                cells.append(
                    Cell(w.threshold(tuned[model["name"]][label]) if model["name"] in tuned else "–")
                )
            rows.append(Row([*cells, *(t.estimate(name, own["metrics"].get(name)) for name in names)]))
    columns = [
        Cell(w.capital(view.noun)),
        *view.model_heading(),
        *t.headings("Support", *(["Threshold"] if tuned else [])),
    ]
    return Table(
        f"Each {view.noun} against the rest"
        + (", lowest F1 first" if len(view.names) > TABLE_CLASSES else ""),
        [*columns, *map(t.metric_heading, names)],
        rows,
        "sortable tall" if len(view.listed_classes) > _LONG else "sortable",
        view.classes_cut,
    )


def _averages(view: View) -> Table:
    worked, rows = len(view.models) <= 3, []
    for name in view.metrics_in(In.AVERAGES):
        formula = [t.words(working.average(view, name, view.models[0]))] if worked else []
        rows.append(
            Row(
                [
                    t.metric_heading(name),
                    *formula,
                    *(t.estimate(name, m["metrics"][name], why=True) for m in view.models),
                ]
            )
        )
    heading = [t.words(f"With {'the first model’s' if view.several else 'these'} numbers")] if worked else []
    return Table(
        "The averages, worked out" if worked else "The averages",
        [Cell("Average"), *heading, *view.model_columns(view.models)],
        rows,
        "metrics averages compact" if view.several else "metrics averages compact stacked",
    )


def _averages_lead(view: View, model: ModelResults) -> str:
    classes = working.averaged_classes(model)
    macro, weighted, micro = (
        model["metrics"][f"f1_{how}"]["value"] for how in ("macro", "weighted", "micro")
    )
    if macro is None or weighted is None or micro is None:
        return f"The averages are undefined, since no {view.noun} occurs."
    if sum(bool(own["support"]) for own in classes.values()) == 1:
        return f"Only one {view.noun} occurs, so the averages add little."
    sentences = [f"The averages are over {w.plural(len(classes), view.noun, view.nouns)}."]
    sentences += [_macro_and_weighted(view, classes, macro, weighted), _macro_and_micro(view, macro, micro)]
    undefined = [
        k
        for k, own in classes.items()
        if None in (own["metrics"]["precision"]["value"], own["metrics"]["recall"]["value"])
    ]
    if undefined:
        sentences.append(
            f"Precision or recall is undefined for {w.joined(map(view.name, undefined))}, and counts as 0 "
            "in the macro and weighted averages."
        )
    return " ".join(filter(None, sentences))


def _macro_and_weighted(view: View, classes: dict[str, ClassResults], macro: float, weighted: float) -> str:
    """Weighted minus macro is the covariance of the classes' sizes and their F1, over the mean size."""
    first, second = w.value("f1", macro), w.value("f1", weighted)
    if abs(macro - weighted) < _CLOSE:
        sizes = [own["support"] for own in classes.values()]
        why = (
            f"the {view.nouns} are of about one size"
            if min(sizes) >= 0.8 * max(sizes)
            else f"large and small {view.nouns} do about as well"
        )
        both = (
            f"Macro and weighted F1 are both {first}"
            if first == second
            else f"Macro F1 ({first}) is close to weighted F1 ({second})"
        )
        return f"{both}, because {why}."
    why = (
        f"the {'smaller' if macro < weighted else 'larger'} "
        f"{'class does' if view.binary else view.nouns + ' do'} worse"
    )
    if macro < weighted and (absent := sum(not own["support"] for own in classes.values())):
        why = f"it counts {w.plural(absent, 'answer that never occurs', 'answers that never occur')} as 0"
    return (
        f"Macro F1 ({first}) is {'below' if macro < weighted else 'above'} weighted F1 ({second}), "
        f"because {why}."
    )


def _macro_and_micro(view: View, macro: float, micro: float) -> str:
    """Micro F1 is the mean of the classes' F1, each weighing as often as it is the truth or the answer."""
    if abs(macro - micro) < _CLOSE:
        return ""
    return (
        f"Micro F1 ({w.value('f1', micro)}) is {'above' if micro > macro else 'below'} macro F1 because it "
        f"weighs each {view.noun} by how often it is the truth or the answer, and the frequent ones do "
        f"{'better' if micro > macro else 'worse'}."
    )


def _scatter(view: View) -> Chart:
    def point(entry: ClassResults) -> tuple[float | None, float | None]:
        return entry["metrics"]["recall"]["value"], entry["metrics"]["precision"]["value"]

    series = []
    for index, model in enumerate(view.models):
        points = {view.names[label]: point(entry) for label, entry in model["per_class"].items()}
        if view.several or len(points) > _NAMED:
            label = model["name"] if view.several else f"One {view.noun}"
            recalls, precisions = zip(*points.values())
            series.append(
                Series(
                    recalls,
                    precisions,
                    label,
                    size=7 if len(points) < 50 else 4,
                    **dots(index),
                )
            )
        else:
            series += [
                Series([x], [y], label, size=10, **dots(k))
                for k, (label, (x, y)) in enumerate(points.items())
            ]
    lowest = np.fmin.reduce(np.concatenate([[1], *(np.array([*s.x, *s.y], float) for s in series)]))
    low = max(np.floor(lowest * 10 - 0.2) / 10, 0)
    model = view.models[0]
    return Chart(
        name="classes",
        title=f"Each {view.noun}’s precision and recall",
        x=replace(RECALL, label="Recall", low=low),
        y=replace(PRECISION, low=low),
        caption=f"A {view.noun} above the diagonal is predicted too seldom, one below it too often. "
        "The best are at the top right; one that is never predicted has no point.",
        alt=f"Scatter plot of {len(view.names):,} {view.nouns}. Macro recall is "
        f"{w.value('recall_macro', model['metrics']['recall_macro'])} "
        f"and macro precision {w.value('precision_macro', model['metrics']['precision_macro'])}.",
        series=[reference([0, 1], [0, 1]), *series],
    )
