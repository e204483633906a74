"""The segments that were found, in words and in a table."""

from dataclasses import dataclass

from reportgen import wording as w
from reportgen.render.parts import PartRow, parts_table
from reportgen.render.table import Cell
from reportgen.render.view import Shown, View

from . import WEAK_SEGMENT, Segment, SegmentedModel


@dataclass(kw_only=True)
class Segments(Shown):
    items: list[tuple[Cell | None, str]]  # each segment's sentences, after its model where there are several


def show(view: View) -> Segments | None:
    if not (models := view.having(SegmentedModel)):
        return None
    items, rows = [], []
    for model in models:
        for segment, sentence in zip(model["segments"], view.evidence(WEAK_SEGMENT, model).sentences):
            items.append((view.tag(model) if view.several else None, f"{sentence} {_size(view, segment)}"))
            rows.append(PartRow(Cell(str(len(items))), model, segment))
    return Segments(
        lead=view.lead(_lead, models),
        items=items,
        tables=[parts_table(view, "The figures in each segment", "Segment", rows)] if rows else [],
        notes=_notes(view, models),
    )


def _lead(view: View, model: SegmentedModel) -> str:
    answer = view.answer(WEAK_SEGMENT, model)
    search = f"A search of {w.plural(view.evidence(WEAK_SEGMENT, model).columns, 'column')}"
    if answer.status == "unsure":
        return (
            f"{search} finds no weak segment, but with so few {view.row_plural} only a gross one would show."
        )
    if not model["segments"]:
        return f"{search} finds no segment in which {view.subject} is at fault."
    found = (
        f"{search} finds {w.plural(len(model['segments']), 'segment')} in which {view.subject} is at fault"
    )
    return f"{found}." if answer.severity else f"{found}, as the slices have shown."


def _size(view: View, segment: Segment) -> str:
    rows = f"{'weighted ' if view.weighted else ''}{view.row_plural}"
    size = f"These are {w.percent(segment['share'])} of the {rows}"
    if segment["mistake_share"] is None:
        return f"{size}."
    return f"{size}, and hold {w.percent(segment['mistake_share'])} of the mistakes."


def _notes(view: View, models: list[SegmentedModel]) -> list[str]:
    notes = [
        "The search tries ranges, categories, empty cells and lengths of text, alone and in pairs, and its "
        "test allows for every rule that it could have chosen."
    ]
    with_scores = [view.evidence(WEAK_SEGMENT, model).has_scores for model in models]
    if any(with_scores):
        notes.append(f"{w.capital(view.row_plural)} that are hard, and scored as hard, are no fault.")
    if not all(with_scores):
        notes.append(f"Without scores, {view.row_plural} that are merely hard cannot be told from a fault.")
    if any(model["segments"] for model in models):
        notes.append(f"A segment was picked for looking bad, so on new {view.row_plural} it may look milder.")
    return notes
