"""The table of bands, and that of each class's probabilities."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.risks import MARK_NOTE, SHARE_HEADINGS, SHARE_NOTE, mark, share_cells
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import TABLE_CLASSES, View
from reportgen.results import ModelResults

from . import MISCALIBRATED, Band, BandedModel, Fault
from .sentences import rate


def bands_table(view: View, model: BandedModel) -> Table:
    bands, stated, names = model["bands"], model["scale"] != "raw", _edge_names(model)
    columns = t.headings("Probability" if stated else "Score", w.capital(view.row_plural), "Events")
    columns += t.headings(*(["Stated rate"] if stated else []), "Observed rate", f"{view.level} interval")
    columns += SHARE_HEADINGS
    rows = []
    for band in bands:
        span, observed = _span(band, names, model["direction"] == "lower"), band["observed"]
        cells = [Cell(span), t.count(band["rows"]), t.count(band["events"])]
        if band["predicted"] is not None:
            cells.append(Cell(w.value("alert_rate", {**observed, "value": band["predicted"]})))
        cells.append(Cell(w.value("alert_rate", observed)))
        cells.append(Cell(w.interval("alert_rate", observed), style="quiet"))
        cells[0] = replace(cells[0], flag=mark(band))
        rows.append(Row(cells + share_cells(band)))
    cut = ""
    if withheld := view.results["rows"] - sum(band["rows"] for band in bands):
        cut = f"Bands that are too small to be measured hold {view.rows(withheld)}."
    return Table(view.titled(model, "Bands of scores, the riskiest first"), columns, rows, "compact", cut)


def bands_note(view: View, models: list[BandedModel]) -> str:
    sentences = [f"Events are the {view.pos} {view.row_plural}.", SHARE_NOTE, MARK_NOTE]
    if any(model["scale"] == "raw" for model in models):
        sentences.append("Raw scores state none, so there it must be surely above that of an earlier band.")
    if view.weighted:
        sentences.append("Rates, shares and lifts are weighted, and counts are not.")
    return " ".join(sentences)


def _edge_names(model: BandedModel) -> dict[float, str]:
    """As thresholds are written, or in full where two would then look alike."""
    edges = {edge for band in model["bands"] for edge in band["edges"] if edge is not None}
    names = {edge: w.threshold(edge) for edge in edges}
    return names if len(set(names.values())) == len(edges) else {edge: repr(edge) for edge in edges}


def _span(band: Band, names: dict[float, str], downward: bool) -> str:
    """As with a threshold, an edge belongs to the riskier side."""
    low, high = (None if edge is None else names[edge] for edge in band["edges"])
    if low and high:
        return f"Over {low} to {high}" if downward else f"{low} to under {high}"
    if low:
        return f"Over {low}" if downward else f"{low} and over"
    if high:
        return f"{high} and under" if downward else f"Under {high}"
    return "All"


def class_tables(view: View, model: ModelResults) -> Iterator[Table]:
    """Labels are all listed, those with a fault first. Of classes, only those with a fault are."""
    belief = view.evidence(MISCALIBRATED, model)
    faults = {fault.label: fault for fault in belief.faults if fault.label is not None} if belief else {}
    labels = list(dict.fromkeys([*faults, *(view.results["classes"] if belief and view.multilabel else [])]))
    if not (belief and labels):
        return
    rows = []
    for label in labels[:TABLE_CLASSES]:
        own = model["per_class"][label]
        outcome = f"Too few {view.row_plural} to tell" if label in belief.untold else "No clear fault"
        cells = [
            t.typed(view.names[label]),
            t.count(view.results["class_counts"][label]),
            Cell(rate(own["predicted"])),
            Cell(rate(view.results["data"]["class_shares"][label])),
            t.estimate("oe_ratio", own["metrics"]["oe_ratio"]),
            _fault(faults[label]) if label in faults else t.words(outcome, "quiet"),
        ]
        rows.append(Row(cells))
    columns = t.headings(w.capital(view.noun), w.capital(view.row_plural), "Stated rate", "Observed rate")
    caption = "Each label’s probabilities" if view.multilabel else "Classes whose probabilities are off"
    cut = (
        f"These are {len(rows)} of {len(labels):,}; the downloads have all."
        if len(labels) > len(rows)
        else ""
    )
    columns += [t.metric_heading("oe_ratio"), t.words("Outcome")]
    yield Table(view.titled(model, caption), columns, rows, "compact", cut)


def _fault(fault: Fault) -> Cell:
    if fault.kind in ("too high overall", "too low overall"):
        return t.words(w.capital(fault.kind))
    stated, observed = w.apart(fault.stated, fault.observed, rate)
    return t.words(f"In one range, {observed} observed where {stated} is stated")
