"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import Data, View


def stability(view: View, model: Data) -> str:
    name = view.auc if view.auc in model["metrics"] and view.binary else "accuracy"
    assert name
    parts = (
        [f"{w.value(name, model['training']['metrics'][name]['value'])} on the training rows"]
        if "training" in model
        else []
    )
    parts.append(
        f"{w.value(name, model['metrics'][name]['value'])} on the {'holdout' if parts else 'evaluated rows'}"
    )
    if folds := model.get("cross_validation"):
        values = [value for value in folds["metrics"][name]["values"] if value is not None]
        spread = (
            f" (from {w.value(name, min(values))} to {w.value(name, max(values))})"
            if len(set(values)) > 1
            else ""
        )
        parts.append(
            f"{w.value(name, folds['metrics'][name]['mean'])} on average over "
            f"{w.plural(folds['folds'], 'fold')}{spread}"
        )
    return f"{w.capital(w.lower(name))} is {w.joined(parts)}."


def applies(view: View) -> bool:
    return bool(view.having("training", "cross_validation"))


def charts(view: View) -> Iterator[Chart]:
    yield from ()
