"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import Data, View
from reportgen.results import honest
from reportgen.sections.null_accuracy import BEATS_BASELINE


def null_accuracy(view: View, model: Data) -> str:
    accuracy, null = honest(model)["accuracy"], view.results["null_accuracy"]
    subject, exactly = w.capital(view.subject), " exactly" * view.multilabel
    if accuracy["value"] is None:
        return (
            f"Always answering {view.guess} is right on {w.percent(null)} of the rows, which are too few "
            "to test the model against it."
        )
    if view.weighted or "cross_fitted" in model:
        rows = "of the weighted rows" if view.weighted else "of the rows"
        own = f"{w.value('accuracy', accuracy)} {rows}{' when cross-fitted' * ('cross_fitted' in model)}"
        guessed = view.baseline("accuracy")
    else:
        total = view.results["rows"]
        own = (
            f"{w.count(round(accuracy['value'] * total))} of {view.rows(total)} "
            f"({w.value('accuracy', accuracy)})"
        )
        guessed = f"{w.count(round(null * total))} ({view.baseline('accuracy')})"
    gap = model["versus_null"]
    outcome = {
        1: "so the model is ahead by more than chance",
        -1: "so the model is behind by more than chance",
        0: "and this test set cannot tell the two apart"
        if gap["p"] is not None
        else "and no test is possible",
    }[view.evidence(BEATS_BASELINE, model).accuracy.value]
    guess = "The baseline" if view.several else f"Always answering {view.guess}"
    test = f"; {w.p_value(gap['p'])}, {gap['method']}" if gap["method"] else ""
    return (
        f"{subject} is{exactly} right on {own}. {guess} is right on {guessed}, {outcome}. The gap is "
        f"{w.change_with_interval('accuracy', gap)}{test}."
    )


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    yield from ()
