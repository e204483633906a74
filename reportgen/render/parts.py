"""The table of slices, periods, segments and samples: a row for each part, with dots and intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reportgen import wording as w
from reportgen.results import ModelResults, PartResults
from reportgen.stats.metric import In

from . import table as t
from .risks import mark, share_cells
from .table import Cell, Row, Table
from .view import View

_METRICS = 4  # that the page has room for beside the counts and rates


class PartRow(NamedTuple):
    label: Cell
    model: ModelResults
    part: PartResults
    flags: Mapping[str, str] = {}  # a word of warning, by metric or for "observed"


def parts_table(
    view: View, caption: str, heading: str, rows: Sequence[PartRow], names: Sequence[str] = ()
) -> Table:
    """The tick on each scale is the model's figure on all evaluated rows."""
    names = names or list(dict.fromkeys([view.primary, *view.metrics_in(In.PARTS)]))[:_METRICS]
    holders = [metrics for row in rows for metrics in (row.part["metrics"], row.model["metrics"])]
    scales = {name: t.scale_of(metrics.get(name) for metrics in holders) for name in names}
    events, stated = any("events" in row.part for row in rows), any("predicted" in row.part for row in rows)
    risks = any("capture" in row.part for row in rows)
    columns = [Cell(heading), Cell(w.capital(view.row_plural))]
    columns += [Cell("Events", detail="share, lift" if risks else "")] if events else []
    columns += [Cell("Observed rate", detail="against stated" if stated else "")] if stated or risks else []
    columns += [t.metric_heading(name, scale) for name, scale in scales.items()]
    found = []
    for label, model, part, flags in rows:
        cells = [view.tagged(label, model), t.count(part["rows"])]
        if events:
            cells.append(_events(part))
        if stated or risks:
            cells.append(replace(_rates(part), flag=flags.get("observed", mark(part))))
        for name, scale in scales.items():
            overall = model["metrics"].get(name)
            cell = t.dotted(name, part["metrics"].get(name), scale, overall["value"] if overall else None)
            cells.append(replace(cell, flag=flags.get(name, "")))
        found.append(Row(cells, colour=view.colour(model) if view.several else ""))
    return Table(caption, columns, found, "sortable parts")


def _events(part: PartResults) -> Cell:
    """A slice's share captured and lift stand beneath, since the table has no room for more columns."""
    if "events" not in part:
        return Cell("–")
    if "capture" not in part:
        return t.count(part["events"])
    capture, lift = share_cells(part)
    return Cell(w.count(part["events"]), detail=capture.text, note=f"lift\xa0{lift.text}")


def _rates(part: PartResults) -> Cell:
    if "observed" not in part:
        return Cell("–")
    cell = t.estimate("alert_rate", part["observed"])
    return (
        replace(
            cell, note=f"stated {w.value('alert_rate', {**part['observed'], 'value': part['predicted']})}"
        )
        if "predicted" in part
        else cell
    )
