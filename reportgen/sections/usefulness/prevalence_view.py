"""What happens to a thousand people where the model will be used."""

import math
from typing import NamedTuple

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import View
from reportgen.results import ModelResults

from . import TransportedModel

_FEWEST = 5  # of the rarer class in the crowd, which grows from a thousand by tens until it holds so many


class _Crowd(NamedTuple):
    size: int
    found: int
    missed: int
    false_alarms: int


def sentences(view: View, model: ModelResults) -> list[str]:
    """For the section's lead, about the first prevalence."""
    transported = [own for own in view.having(TransportedModel) if own is model]
    if not transported:
        return []
    prevalence = transported[0]["at_prevalence"][0]["prevalence"]
    if (crowd := _crowd(model, prevalence)) is None:
        return [f"With only one class here, nothing follows for a prevalence of {w.share(prevalence)}."]
    return [
        f"Of {view.rows(crowd.size)} where {w.share(prevalence)} are {view.pos}, it would flag about "
        f"{w.count(crowd.found + crowd.false_alarms)}, find {w.count(crowd.found)} of the "
        f"{w.count(crowd.found + crowd.missed)} and raise {w.plural(crowd.false_alarms, 'false alarm')}."
    ]


def tables(view: View) -> list[Table]:
    if not (models := view.having(TransportedModel)):
        return []
    names, rows = list(models[0]["at_prevalence"][0]["metrics"]), []
    for entries in zip(*(model["at_prevalence"] for model in models)):
        for model, entry in zip(models, entries):
            crowd = _crowd(model, entry["prevalence"])
            cells = [Cell(w.share(entry["prevalence"])), *view.model_cell(model)]
            cells += [t.estimate(name, entry["metrics"][name]) for name in names]
            rows.append(Row(cells + (list(map(t.count, crowd)) if crowd else [Cell("–")] * 4)))
    columns = [Cell("Prevalence"), *view.model_heading(), *map(t.metric_heading, names)]
    columns += t.headings(f"Of so many {view.row_plural}", "Found", "Missed", "False alarms")
    caption = "At another prevalence, if recall and specificity stay as they are here"
    return [Table(caption, columns, rows)]


def _crowd(model: ModelResults, prevalence: float) -> _Crowd | None:
    recall, fpr = (model["metrics"][name]["value"] for name in ("recall", "fpr"))
    if recall is None or fpr is None:
        return None
    size = 10 ** max(3, math.ceil(math.log10(_FEWEST / min(prevalence, 1 - prevalence)) - 1e-9))
    positives = round(size * prevalence)
    found = round(positives * recall)
    return _Crowd(size, found, positives - found, round((size - positives) * fpr))
