"""The sentences, tables and charts of this section."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
    Series,
    dots,
    reference,
)
from reportgen.render.view import Data, View
from reportgen.sections.curves.view import PRECISION, RECALL

_NAMED = 10  # classes that can each have a colour


def classes(view: View, model: Data) -> str:
    scores = {
        k: model["per_class"][k]["metrics"]["f1"]
        for k in view.worst_classes(model)
        if model["per_class"][k]["support"]
    }
    if not scores:
        return f"No {view.noun} occurs in these rows."
    (worst, low), (best, high) = next(iter(scores.items())), next(reversed(scores.items()))
    if low["value"] == high["value"]:
        return f"F1 is {w.value('f1', low['value'])} for every {view.noun} that occurs."
    return (
        f"F1 runs from {w.value('f1', low)} for {view.name(worst)} to {w.value('f1', high)} for "
        f"{view.name(best)}."
    )


def averages(view: View, model: Data) -> str:
    as_zero = [
        view.name(label)
        for label, entry in model["per_class"].items()
        if [entry["metrics"][name]["value"] for name in ("precision", "recall")].count(None) == 1
    ]
    note = (
        f" Precision or recall is undefined for {w.joined(as_zero)}, and counts as 0 in the macro and "
        "weighted averages."
    )
    return _why_averages_differ(view, model) + note * bool(as_zero)


def _why_averages_differ(view: View, model: Data) -> str:
    macro, weighted = (model["metrics"][f"f1_{how}"]["value"] for how in ("macro", "weighted"))
    if macro is None or weighted is None:
        return f"The averages are undefined, since no {view.noun} occurs."
    if sum(bool(entry["support"]) for entry in model["per_class"].values()) == 1:
        return f"Only one {view.noun} occurs, so the averages add little."
    shown = (
        f"Macro F1 ({w.value('f1', macro)}) is {{}} weighted F1 ({w.value('f1', weighted)}), because {{}}."
    )
    if w.value("f1", macro) == w.value("f1", weighted):
        shown = f"Macro and weighted F1 are both {w.value('f1', macro)}, because {{1}}."
    sizes = [entry["support"] for entry in model["per_class"].values()]
    if abs(macro - weighted) >= 0.005:
        side, size = ("below", "smaller") if macro < weighted else ("above", "larger")
        return shown.format(side, f"the {size} {'class does' if view.binary else view.nouns + ' do'} worse")
    alike = min(sizes) >= 0.8 * max(sizes)
    return shown.format(
        "close to",
        f"the {view.nouns} are of about one size"
        if alike
        else f"large and small {view.nouns} do about as well",
    )


def _class_scatter(view: View) -> Chart:
    def point(entry: Data) -> tuple[float | None, float | None]:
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
        section="classes",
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


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    if not view.binary:
        yield _class_scatter(view)
