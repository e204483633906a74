"""The model beside answers that never change."""

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.stats.metric import In

from . import BEATS_BASELINE, TestedModel


def show(view: View) -> Shown:
    baseline = view.results["baseline"]
    guesses = {f"Always answering {view.guess}": baseline["metrics"]}
    if view.binary:
        guesses = {
            f"Always {view.neg}": baseline["always_negative"],
            f"Always {view.pos}": baseline["always_positive"],
        }
    rows = []
    for name in view.metrics_in(In.CONSTANTS):
        own = [Cell(w.value(name, model["metrics"][name]), style="strong") for model in view.models]
        rows.append(
            Row([t.metric_heading(name), *own, *(Cell(w.value(name, g[name])) for g in guesses.values())])
        )
    columns = [
        Cell("Metric"),
        *view.model_columns(view.models),
        *(Cell(title, typed=True) for title in guesses),
    ]
    table = Table(
        "Beside answers that never change", columns, rows, "compact" if view.several else "compact narrow"
    )
    return Shown(lead=view.lead(_lead, view.having(TestedModel)), tables=[table])


def _lead(view: View, model: TestedModel) -> str:
    accuracy, null, gap = model["metrics"]["accuracy"], view.results["null_accuracy"], model["versus_null"]
    own, guessed = w.against("accuracy", accuracy, null)
    if view.weighted:
        own = f"{own} of the weighted {view.row_plural}"
    else:
        total = view.results["rows"]
        own = f"{w.count(round((accuracy['value'] or 0) * total))} of {view.rows(total)} ({own})"
        guessed = f"{w.count(round(null * total))} ({guessed})"
    outcome = {
        Side.ABOVE: "so the model is ahead by more than chance",
        Side.BELOW: "so the model is behind by more than chance",
        Side.UNSURE: "and no test is possible"
        if gap["p"] is None
        else "and this test set cannot tell the two apart",
    }[view.evidence(BEATS_BASELINE, model).accuracy]
    guess = "The baseline" if view.several else f"Always answering {view.guess}"
    test = f"; {w.p_value(gap['p'])}, {gap['method']}" if gap["method"] else ""
    return (
        f"{w.capital(view.subject)} is {'exactly right' if view.multilabel else 'right'} on {own}. {guess} "
        f"is right on {guessed}, {outcome}. The gap is {w.change_with_interval('accuracy', gap)}{test}."
    )
