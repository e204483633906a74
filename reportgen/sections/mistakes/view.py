"""The listed rows: mistakes under the commonest confusions, and the first rows."""

from dataclasses import dataclass

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.sections.confusion_matrix import InvalidModel

from . import Confusion, Example, ListedModel

Groups = list[tuple[str, list[Example]]]  # each under its heading, if it has one


@dataclass(kw_only=True)
class Listings(Shown):
    wide: bool  # whether the tables hold columns of the data, and so cannot stand side by side


def show(view: View) -> Listings | None:
    if not (models := view.having(ListedModel)):
        return None
    tables = []
    for model in models:
        if groups := _groups(view, model):
            tables.append(_table(view, model, "Mistakes, by kind", groups))
        tables.append(_table(view, model, f"The first {view.row_plural}", [("", model["examples"]["first"])]))
    listed = [example for model in models for example in model["examples"]["mistakes"]]
    return Listings(
        lead=view.lead(_lead, models),
        tables=tables,
        notes=_notes(view, listed),
        wide="shown" in models[0]["examples"]["first"][0],
    )


def _lead(view: View, model: ListedModel) -> str:
    examples, subject = model["examples"], w.capital(view.subject)
    if not examples["wrong"]:
        return f"{subject} makes no mistake on these {view.row_plural}."
    sentences = [
        f"{subject} is wrong on {w.count(examples['wrong'])} of the {view.rows(view.results['rows'])}."
    ]
    invalid = [own for own in examples["confusions"] if own["actual"] is None and own["predicted"] is None]
    if first := next((own for own in examples["confusions"] if own not in invalid), None):
        free = view.as_kind(model, InvalidModel)
        sentences.append(
            f"{'Without weights, the' if view.weighted else 'The'} commonest "
            f"{'confusion' if free and any(free['invalid']) else 'mistake'} is {_kind(view, first)} "
            f"({view.rows(first['rows'])})."
        )
    sentences += [f"Its answer is invalid for {view.rows(own['rows'])}." for own in invalid]
    return " ".join(sentences)


def _kind(view: View, confusion: Confusion) -> str:
    actual, predicted = confusion["actual"], confusion["predicted"]
    if actual is None:
        return "Invalid answers" if predicted is None else f"{view.name(predicted)} wrongly added"
    if predicted is None:
        return f"{view.name(actual)} missed"
    return f"{view.name(actual)} taken for {view.name(predicted)}"


def _groups(view: View, model: ListedModel) -> Groups:
    """The most confident mistakes that no kind has room for come last."""
    examples = model["examples"]
    groups = [
        (f"{_kind(view, own)}: {view.rows(own['rows'])}", own["mistakes"]) for own in examples["confusions"]
    ]
    listed = {example["row"] for _, own in groups for example in own}
    kinds = [(own["actual"], own["predicted"]) for own in examples["confusions"]]
    others = [
        example
        for example in examples["mistakes"]
        if example["row"] not in listed
        and example["score"] is not None
        and ((None, None) if "invalid" in example else (example["actual"], example["predicted"])) not in kinds
    ]
    return [*groups, ("Other confident mistakes", others)] if others else groups


def _notes(view: View, mistakes: list[Example]) -> list[str]:
    notes = []
    if any(example["score"] is not None for example in mistakes):
        notes.append(
            "Within each kind the most confident come first. Those are the likeliest to have a wrong "
            "label, so check the label before blaming the model."
        )
        if view.multilabel:
            notes.append("The score is that of the label that is wrong.")
    return notes


def _table(view: View, model: ListedModel, caption: str, groups: Groups) -> Table:
    examples = [example for _, own in groups for example in own]
    first, scored = examples[0], any(example["score"] is not None for example in examples)
    thresholds = [entry["threshold"] or 0 for entry in model["thresholds"]]
    points = ["Its own label"] if model["own_labels"] else []
    points += [
        w.capital(view.threshold_name(entry)) if entry["threshold"] is None else f"At {w.threshold(at)}"
        for entry, at in zip(model["thresholds"], thresholds)
    ]
    columns = [Cell("Row" if first["id"] is None else "Id"), *map(t.typed, first.get("shown", ()))]
    columns += [t.words("Actual"), t.words("Predicted")]
    columns += t.headings(*(["Score"] if scored else []), *points[: len(first["outcomes"])])
    rows = []
    for heading, own in groups:
        rows += [Row([Cell(heading)], "group")] if heading else []
        rows += [_row(view, example, thresholds if scored else None) for example in own]
    return Table(view.titled(model, caption), columns, rows, "examples compact")


def _row(view: View, example: Example, thresholds: list[float] | None) -> Row:
    """`thresholds` is None in a table without scores."""
    cells = [t.typed(example["id"] or str(example["dataset_row"]))]
    cells += [*map(t.typed, example.get("shown", {}).values()), _answer(view, example["actual"])]
    if "invalid" in example:
        cells.append(
            Cell(str(example["predicted"]).strip() or "(empty)", flag="invalid", style="text", typed=True)
        )
    else:
        cells.append(_answer(view, example["predicted"]))
    if thresholds is not None:
        score = example["score"]
        cells.append(Cell("–" if score is None else w.decimal(score, 3, [0, 1, *thresholds])))
    cells += [Cell(code, style="" if code in ("TN", "TP") else "mistake") for code in example["outcomes"]]
    return Row(cells)


def _answer(view: View, labels: str | list[str]) -> Cell:
    return t.typed(
        ", ".join(view.names[k] for k in ([labels] if isinstance(labels, str) else labels)) or "(none)"
    )
