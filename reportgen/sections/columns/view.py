"""The columns in one table, small figures of what has moved, and what a search chose."""

import json
from dataclasses import dataclass

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Lead, Shown, View
from reportgen.stats.catalogue import METRICS

from . import (
    DRIFT,
    LEAK,
    OVERLAP,
    ColumnResults,
    ImportanceModel,
    InspectedColumns,
    Move,
    SearchedModel,
    Unshuffled,
)

_ROWS = 20
_FIGURES = 4
_KEYS = {"id": "id", "group": "group", "row": "{row}"}


@dataclass(kw_only=True)
class Columns(Shown):
    sentences: list[str]
    moves: list[Table]
    searches: list[Table]


def show(view: View) -> Columns | None:
    recorded, searched = view.recorded(InspectedColumns), view.having(SearchedModel)
    columns, drift = recorded["columns"] if recorded else {}, view.answer(DRIFT, None).evidence
    if not (columns or searched or drift):
        return None
    models = view.having(ImportanceModel)
    sentences = [*_leaks(view, columns), *_drift(view), *_overlap(view)]
    if view.answer(DRIFT, None).severity and not any(view.answer(LEAK, m).columns for m in view.models):
        sentences.sort(key=lambda sentence: sentence not in _drift(view))  # what is raised comes first
    if models:
        lead = view.lead(_rests_on, models)
    else:
        lead = Lead(sentences.pop(0) if sentences else "A search chose these parameters.")
    return Columns(
        lead=lead,
        sentences=sentences,
        tables=[_table(view, columns, models)] if columns else [],
        moves=[_figure(move) for move in drift.moves[:_FIGURES] if move.bins] if drift else [],
        searches=[_parameters(view, model) for model in searched],
        notes=_notes(view, columns, models),
    )


def _rests_on(view: View, model: ImportanceModel) -> str:
    name = model["importance_metric"]
    sure = [column for column, loss in model["importance"].items() if (loss.get("low") or 0) > 0]
    if not sure:
        return f"No one feature stands out: {w.lower(name)} is not surely worse with any of them shuffled."
    first, *others = sure
    loss = model["importance"][first]
    size = w.change_with_interval(name, {**loss, "difference": loss["value"]}).replace("+", "")
    text = (
        f"{w.capital(view.subject)} rests most on {w.named(first)}: shuffling it worsens {w.lower(name)} "
        f"by {size}."
    )
    if others:
        text += f" {w.joined(map(w.named, others))} also {'matters' if len(others) == 1 else 'matter'}."
    return text


def _leaks(view: View, columns: dict[str, ColumnResults]) -> list[str]:
    answers = [view.answer(LEAK, model) for model in view.models]
    if named := [answer.text for answer in answers if answer.columns]:
        return list(dict.fromkeys(named))
    powers = {name: column["auc"] for name, column in columns.items() if column["auc"] is not None}
    if not powers:
        return []
    best = max(powers, key=lambda name: powers[name])
    text = (
        f"Alone, {w.named(best)} tells the {view.nouns} apart best, with an AUC of "
        f"{w.decimal(powers[best], 3)}"
    )
    if any(answer.status != "clear" for answer in answers):
        return [f"{text}."]
    return [f"{text}; no column stands out as a leak."]


def _drift(view: View) -> list[str]:
    answer = view.answer(DRIFT, None)
    if not answer.evidence:
        return []
    compared, earlier, _, rate = answer.evidence
    if answer.status == "raised" or not compared:
        return [f"{answer.text} {rate}".strip()]
    text = (
        f"Compared with {earlier}, there is no sure and sizeable change in "
        f"{w.joined(compared).replace(' and ', ' or ')}"
    )
    doubt = (
        f", but with so few {view.row_plural} only a gross one would show"
        if answer.status == "unsure"
        else ""
    )
    return [f"{rate} {text}{doubt}.".strip()]


def _overlap(view: View) -> list[str]:
    answer = view.answer(OVERLAP, None)
    if answer.status == "unsure":
        return [f"The columns are too coarse to tell whether any {view.row} is in both samples; an id would."]
    if answer.status != "clear":
        return [answer.text] if answer.status == "raised" else []
    kinds = " or ".join(_KEYS[kind].format(row=view.row) for kind in answer.evidence or ())
    return [f"No {kinds} is in both samples{', beyond chance' if 'row' in (answer.evidence or ()) else ''}."]


def _table(view: View, columns: dict[str, ColumnResults], models: list[ImportanceModel]) -> Table:
    """The most important, or else the strongest, come first. A column that a finding names is never cut."""
    leaks = {name for model in view.models for name in view.answer(LEAK, model).columns}
    moved = set(view.answer(DRIFT, None).columns)
    by_power = sorted(columns, key=lambda name: -(columns[name]["auc"] or 0))
    names = list(dict.fromkeys([*(name for model in models for name in model["importance"]), *by_power]))
    kept = sorted(names, key=lambda name: name not in leaks | moved)[:_ROWS]
    cut = (
        f"These are {_ROWS} of the {len(names):,} columns; the results have all."
        if len(names) > _ROWS
        else ""
    )
    compared = any("psi" in column for column in columns.values())
    headings = [Cell("Column"), *(_importance_heading(view, model) for model in models)]
    headings += t.headings("AUC alone", "Empty", *(["PSI"] if compared else []))
    rows = []
    for name in (name for name in names if name in kept):
        column = columns.get(name)
        cells = [t.typed(name), *(_importance(model, name) for model in models)]
        cells.append(_number(column["auc"] if column else None, "leak?" if name in leaks else ""))
        cells.append(Cell(w.percent(column["missing"]) if column else "–"))
        if compared:
            cells.append(_number(column.get("psi") if column else None, "moved" if name in moved else ""))
        rows.append(Row(cells))
    return Table(
        "The columns", headings, rows, "sortable compact" + ("" if len(models) > 1 else " narrow"), cut
    )


def _number(value: float | None, flag: str) -> Cell:
    return Cell("–" if value is None else w.decimal(value, 3, (1,)), flag=flag)


def _importance_heading(view: View, model: ImportanceModel) -> Cell:
    name = model["importance_metric"]
    title = f"{'Fall' if METRICS[name].sign > 0 else 'Rise'} in {w.lower(name)} if shuffled"
    return Cell(view.titled(model, title + (", in points" if METRICS[name].percent else "")), style="text")


def _importance(model: ImportanceModel, column: str) -> Cell:
    """Every feature gets the digits that the most important one needs."""
    loss, losses = model["importance"].get(column), model["importance"].values()
    if loss is None or loss["value"] is None:
        return Cell("–", style="share")
    top = max(own["value"] or 0 for own in losses)
    scale, digits = (100, 1) if METRICS[model["importance_metric"]].percent else (1, 3)
    digits += top < 0.01

    def shown(number: float | None) -> str:
        return w.decimal(round(scale * (number or 0), digits), digits, ())

    ends = "" if loss.get("low") is None else f"({shown(loss['low'])} to {shown(loss['high'])})"
    if ends and shown(loss["low"]) == shown(loss["high"]):
        ends = f"(to within {shown(10**-digits / scale)})"
    bar = t.along(max(loss["value"], 0), (0, max(top, 0.01)))
    return Cell(shown(loss["value"]), aside=ends, style="share", bar=bar)


def _figure(move: Move) -> Table:
    scale = (0, max(max(bin.before, bin.after) for bin in move.bins))
    rows = [
        Row(
            [
                t.typed(bin.name),
                *(
                    Cell(w.percent(share), style=style, bar=t.along(share, scale))
                    for share, style in ((bin.before, "share earlier"), (bin.after, "share"))
                ),
            ]
        )
        for bin in move.bins
    ]
    return Table(
        w.capital(move.title), [Cell("Value"), *t.headings("Earlier", "Evaluated")], rows, "compact shares"
    )


def _parameters(view: View, model: SearchedModel) -> Table:
    rows = [
        Row(
            [
                t.typed(name),
                t.typed(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)),
            ]
        )
        for name, value in model["parameters"].items()
    ]
    return Table(
        view.titled(model, "What the search chose"),
        [Cell("Parameter"), t.words("Value")],
        rows,
        "compact narrow",
    )


def _notes(view: View, columns: dict[str, ColumnResults], models: list[ImportanceModel]) -> list[str]:
    notes = []
    if models:
        rows = min(model["importance_rows"] for model in models)
        sampled = f", on a sample of {view.rows(rows)}" if rows < view.results["rows"] else ""
        notes.append(
            f"A feature is shuffled by giving each {view.row} another’s value{sampled}. Features that say "
            "the same hide each other’s importance."
        )
    notes += [
        f"Of the {len(model['features']):,} features{f' of {w.named(name)}' if view.several else ''}, the "
        f"{len(model['importance'])} that are strongest alone were shuffled."
        for model in models
        if len(model["importance"]) < len(model["features"]) and (name := model["name"])
    ]
    notes += [
        f"{w.named(failed.model) if view.several else 'The model'} could not predict with its features "
        "shuffled, so their importance is not known."
        for failed in view.drawn(Unshuffled)
    ]
    if columns:
        notes.append("A column’s own AUC counts being empty as a value; 0.5 is chance.")
    if any("psi" in column for column in columns.values()):
        notes.append(
            "PSI measures how far a column has moved. Chance alone raises it where samples are small or "
            "categories many, so a column is marked only if a test agrees."
        )
    return notes
