"""The columns that a band of scores and a slice by grade share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reportgen import wording as w

from . import table as t
from .table import Cell


def risk_headings(stated: bool) -> list[Cell]:
    return t.headings(*(["Stated rate"] if stated else []), "Observed rate", "Share captured", "Lift")


def risk_cells(part: Mapping[str, Any], stated: bool) -> list[Cell]:
    observed = t.estimate("alert_rate", part["observed"])
    cells = [
        replace(observed, flag="understated" if part.get("understated") else ""),
        Cell("–" if part["capture"] is None else w.percent(part["capture"])),
        Cell("–" if part["lift"] is None else w.decimal(part["lift"], 2, (0,))),
    ]
    if not stated:
        return cells
    if part.get("predicted") is None:
        return [Cell("–"), *cells]
    return [Cell(w.value("alert_rate", {**part["observed"], "value": part["predicted"]})), *cells]
