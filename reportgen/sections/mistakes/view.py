"""The listed rows."""

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View

from . import Example, ListedModel


def show(view: View) -> Shown | None:
    if not (models := view.having(ListedModel)):
        return None
    tables = []
    for model in models:
        lists = {
            "The most confident mistakes": model["examples"]["mistakes"],
            f"The first {view.row_plural}": model["examples"]["first"],
        }
        tables += [_table(view, model, caption, rows) for caption, rows in lists.items() if rows]
    return Shown(tables=tables)


def _table(view: View, model: ListedModel, caption: str, examples: list[Example]) -> Table:
    thresholds = [entry["threshold"] or 0 for entry in model["thresholds"]]
    points = [
        *(["Its own label"] if model["threshold"] is None else []),
        *(f"At {w.threshold(at)}" for at in thresholds),
    ]
    columns = [Cell("Row" if examples[0]["id"] is None else "Id"), t.words("Actual"), t.words("Predicted")]
    columns += t.headings(
        *([] if examples[0]["score"] is None else ["Score"]), *points[: len(examples[0]["outcomes"])]
    )
    rows = []
    for example in examples:
        cells = [
            t.typed(example["id"] or str(example["row"])),
            _answer(view, example["actual"]),
            _answer(view, example["predicted"]),
        ]
        cells += (
            [] if example["score"] is None else [Cell(w.decimal(example["score"], 3, [0, 1, *thresholds]))]
        )
        rows.append(
            Row(
                cells
                + [
                    Cell(code, style="mistake" if code in ("FP", "FN") else "")
                    for code in example["outcomes"]
                ]
            )
        )
    return Table(view.titled(model, caption), columns, rows, "examples compact")


def _answer(view: View, labels: str | list[str]) -> Cell:
    return t.typed(
        ", ".join(view.names[k] for k in ([labels] if isinstance(labels, str) else labels)) or "(none)"
    )
