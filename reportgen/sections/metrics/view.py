"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    GREY,
    Axis,
    Chart,
    Series,
)
from reportgen.render.dot_charts import add_dots, dot_plot
from reportgen.render.view import Data, View
from reportgen.stats.catalogue import METRICS


def metrics(view: View, model: Data) -> str:
    found = model["metrics"]
    if not view.binary:
        second = "f1_macro" if view.multilabel else "balanced_accuracy"
        return (
            f"Accuracy is {w.with_interval('accuracy', found['accuracy'])}, and {w.lower(second)} is "
            f"{w.with_interval(second, found[second])}."
        )
    recall, precision = (w.value(name, found[name]) for name in ("recall", "precision"))
    first = (
        f"No row is {view.pos}, so recall is undefined"
        if found["recall"]["value"] is None
        else f"{w.capital(view.subject)} finds {recall} of the {view.pos} rows"
    )
    if found["precision"]["value"] is None:
        return f"{first}. It never answers {view.pos}, so precision is undefined."
    return f"{first}, and when it answers {view.pos} it is right {precision} of the time."


def headline_chart(view: View) -> Chart:
    names = [name for name in view.headlines if METRICS[name].range == (0, 1)]
    chart = dot_plot(
        "metrics",
        "The main figures beside guessing",
        [METRICS[name].title for name in names],
        Axis("", kind="percent"),
    )
    chart.height = 70 + len(names) * (26 + 9 * len(view.models))
    guesses = [view.results["baseline"]["metrics"][name]["value"] for name in names]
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
    chart.caption = "A long line means that these rows leave the figure unsure."
    chart.alt = (
        "Dot plot. "
        + ", ".join(f"{w.lower(n)} {w.with_interval(n, view.models[0]['metrics'][n])}" for n in names)
        + "."
    )
    return chart


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    if not view.having("scale"):
        yield headline_chart(view)
