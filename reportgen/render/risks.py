"""The columns that a band of scores and a slice, such as a grade, share."""

from collections.abc import Mapping
from typing import Any

from reportgen import wording as w

from .table import Cell, headings

SHARE_HEADINGS = headings("Share captured", "Lift")
SHARE_NOTE = "The share captured is of all events, and lift is the rate over the overall rate."
MARK_NOTE = "Risk is marked as understated where the observed rate is surely above the stated one."


def mark(risk: Mapping[str, Any]) -> str:
    return "understated" if risk.get("understated") else ""


def share_cells(risk: Mapping[str, Any]) -> list[Cell]:
    capture, lift = risk.get("capture"), risk.get("lift")
    return [
        Cell("–" if capture is None else w.percent(capture)),
        Cell("–" if lift is None else w.decimal(lift, 2, (0,))),
    ]
