"""The sentences and tables for classes that are grades."""

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import View
from reportgen.sections.metrics.view import explained_table
from reportgen.stats.metric import In

from . import GradedModel

_FARTHEST = 3  # the distances from here on share a row


def lead(view: View, model: GradedModel) -> str:
    metrics = model["metrics"]
    if not metrics["mae"]["value"]:
        return "Every grade is right."
    high, low = w.apart(metrics["over_rate"]["value"] or 0, metrics["under_rate"]["value"] or 0, w.percent)
    lean = {
        Side.ABOVE: f"It grades too high ({high}) more often than too low ({low}).",
        Side.BELOW: f"It grades too low ({low}) more often than too high ({high}).",
        Side.UNSURE: f"It shows no sure lean: {high} are graded too high, and {low} too low.",
    }[Side.of_difference(model["lean"], view.alpha)]
    return (
        f"{w.capital(view.subject)} is {w.value('mae', metrics['mae'])} grades off on average, and within "
        f"one grade on {w.value('within_one', metrics['within_one'])} of the {view.row_plural}. {lean}"
    )


def tables(view: View, models: list[GradedModel]) -> list[Table]:
    lowest, *_, highest = view.results["classes"]
    caption = f"The grades run from {view.name(lowest)} up to {view.name(highest)}"
    return [_distances(view, models), explained_table(view, caption, In.GRADES, models)]


def _distances(view: View, models: list[GradedModel]) -> Table:
    reach = min(len(view.names) - 1, _FARTHEST)
    rows = []
    for off in range(-reach, reach + 1):
        shares = [
            sum(d["share"] for d in m["distances"] if min(max(d["off"], -reach), reach) == off)
            for m in models
        ]
        more = " or more" if abs(off) == reach < len(view.names) - 1 else ""
        label = f"{abs(off)}{more} too {'high' if off > 0 else 'low'}" if off else "Right"
        bar = [] if view.several else [Cell("", style="bar", bar=t.along(shares[0], (0, 1)))]
        rows.append(Row([Cell(label), *(Cell(w.percent(share)) for share in shares), *bar]))
    columns = [Cell("Grades off"), *view.model_columns(models), *([] if view.several else [Cell("")])]
    return Table(f"The share of {view.row_plural} at each distance", columns, rows, "narrow compact")
