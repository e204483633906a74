"""The confusion matrix: as a table of two classes or of many, by label, or as a picture."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.chart import Chart
from reportgen.render.matrix import Shaded, TwoByTwo, shaded, two_by_two
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import TABLE_CLASSES, Shown, View
from reportgen.results import ModelResults
from reportgen.sections.classes import GradedModel
from reportgen.sections.thresholds.probability_map import maps

from . import ConfusedModel, InvalidModel
from .picture import matrix_chart

_WORST_CLASSES = 12
_WIDE = 110  # characters of class names, past which columns are numbered


class GridRow(NamedTuple):
    number: int  # its place among all classes, from 1, as in the picture
    name: Cell
    cells: list[Shaded]
    total: str
    right: str


class Grid(NamedTuple):
    caption: str
    rows: list[GridRow]
    further: list[str]  # the headings of columns that are not a listed class
    numbered: bool
    cut: str


@dataclass(kw_only=True)
class Matrices(Shown):
    binary: list[TwoByTwo] = field(default_factory=list)
    sentences: dict[str, str] = field(default_factory=dict)  # by cell
    grids: list[Grid] = field(default_factory=list)


def show(view: View) -> Matrices:
    models = view.having(ConfusedModel)
    shown = Matrices(lead=view.lead(_lead, models), charts=maps(view, with_thresholds=False))
    if view.multilabel:
        shown.tables = [_by_label(view, model) for model in models]
    elif not view.binary or view.having(InvalidModel):
        shown.grids = [_grid(view, model) for model in models]
        if len(view.names) > TABLE_CLASSES:
            shown.charts += [matrix_chart(view, model) for model in models]
    elif view.several:
        shown.binary = [two_by_two(view, m["confusion"], m["name"], brief=len(models) > 2) for m in models]
    else:
        shown.binary = [two_by_two(view, models[0]["confusion"], "Counts, with each one’s share of its row")]
        (tn, fp), (fn, tp) = models[0]["confusion"]
        shown.sentences = {
            "TN": f"It rightly clears {view.mass(tn, view.neg)}.",
            "FP": f"It wrongly flags {view.mass(fp, view.neg)} as {view.pos}: the false alarms.",
            "FN": f"It wrongly clears {view.mass(fn, view.pos)} as {view.neg}: the misses.",
            "TP": f"It rightly flags {view.mass(tp, view.pos)}.",
        }
    return shown


def exported(view: View) -> list[Chart]:
    in_table = not view.multilabel and len(view.names) <= TABLE_CLASSES
    return [matrix_chart(view, model) for model in view.models] if in_table else []


def _lead(view: View, model: ConfusedModel) -> str:
    invalid = sum(own["invalid"]) if (own := view.as_kind(model, InvalidModel)) else 0
    if not invalid:
        return _mistakes(view, model, "mistake")
    return (
        f"{_mistakes(view, model, 'confusion')} Its answer is invalid for {view.mass(invalid)}, which counts "
        "as wrong."
    )


def _mistakes(view: View, model: ConfusedModel, noun: str) -> str:
    """`noun` is what one class taken for another is called."""
    start = w.capital(view.at_operating_point(model) + view.subject)
    if model["metrics"]["error_rate"]["value"] == 0:
        return f"{start} makes no mistake on these {view.row_plural}."
    cells = [own["confusion"] for own in model["per_class"].values()]
    if view.binary:
        (tn, fp), (fn, tp) = cells[1]
        parts = [f"misses {w.count(fn)} of {view.mass(fn + tp, view.pos)}"] if fn + tp else []
        parts += [f"wrongly flags {w.count(fp)} of {view.mass(tn + fp, view.neg)}"] if tn + fp else []
        return f"{start} {' and '.join(parts)}."
    added, missed = (sum(own[row][1 - row] for own in cells) for row in (0, 1))
    if view.multilabel:
        unit = "weighted true label" if view.weighted else "true label"
        return f"{start} misses {w.plural(missed, unit)} and wrongly adds {w.count(added)}."
    wrong = f"{start} gets {view.mass(missed)} wrong."
    if not model["top_confusions"]:
        return wrong
    top, *others = model["top_confusions"]
    which = f"Its commonest {noun}" if others else "Its only confusion"
    if others and others[0]["count"] == top["count"]:
        which = f"One of its commonest {noun}s"
    return (
        f"{wrong} {which} is taking {view.name(top['actual'])} for {view.name(top['predicted'])}, in "
        f"{view.mass(top['count'])}."
    )


def _by_label(view: View, model: ModelResults) -> Table:
    rows = []
    for label in view.listed_classes:
        (tn, fp), (fn, tp) = model["per_class"][label]["confusion"]
        rows.append(Row([t.typed(view.names[label]), *map(t.count, (tp, fn, fp, tn))]))
    columns = t.headings("Label", "Found (TP)", "Missed (FN)", "Wrongly added (FP)", "Rightly absent (TN)")
    return Table(
        view.titled(model, "Each label’s counts"), columns, rows, "sortable compact", view.classes_cut
    )


def _grid(view: View, model: ConfusedModel) -> Grid:
    """The whole matrix or, with many classes, those in its worst mistakes."""
    classes = shown = view.results["classes"]
    if len(classes) > TABLE_CLASSES:
        confused = [
            label for pair in model["top_confusions"] for label in (pair["actual"], pair["predicted"])
        ]
        shown = list(dict.fromkeys(confused + view.worst_classes(model)))[:_WORST_CLASSES]
    positions, partial, rows = sorted(map(classes.index, shown)), len(shown) < len(classes), []
    graded = view.as_kind(model, GradedModel) is not None
    invalid = view.as_kind(model, InvalidModel)
    for k in positions:
        own, counts = model["per_class"][classes[k]], model["confusion"][k]
        cells = [
            shaded(counts[j], own["support"], j == k)._replace(far=graded and abs(j - k) > 1)
            for j in positions
        ]
        if partial:
            others = sum(count for j, count in enumerate(counts) if j not in positions)
            cells.append(shaded(others, own["support"], False))
        if invalid:
            cells.append(shaded(invalid["invalid"][k], own["support"], False))
        right = w.percent(own["metrics"]["recall"]["value"]) if own["support"] else "–"
        rows.append(GridRow(k + 1, t.typed(view.names[classes[k]]), cells, w.count(own["support"]), right))
    return Grid(
        view.titled(
            model,
            "Counts, shaded by their share of the row"
            + ("; those two or more grades off are framed" if graded else ""),
        ),
        rows,
        [title for title, shown in (("Other", partial), ("Invalid", invalid)) if shown],
        numbered=partial
        or len(shown) > _WORST_CLASSES
        or len(shown) * max(len(view.names[k]) for k in shown) > _WIDE,
        cut=f"These are the {len(shown)} of {len(classes):,} classes in the worst mistakes."
        if partial
        else "",
    )
