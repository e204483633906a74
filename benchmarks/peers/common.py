"""What the peer scripts share: reading the predictions and writing a page of figures."""

from __future__ import annotations

import base64
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SOURCE, PAGE = sys.argv[1:3]


def read_predictions() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """True classes (0 to k-1), predicted classes, and scores: a vector, or one column per class."""
    frame = pd.read_csv(SOURCE)
    truth = frame.pop("label").to_numpy()
    if "score" in frame:
        score = frame["score"].to_numpy()
        return truth, (score >= 0.5).astype(int), score
    scores = frame.to_numpy()
    return truth, scores.argmax(axis=1), scores


def write_page(figures: Iterable[Figure], tables: str = "") -> None:
    parts = ["<!doctype html><title>Report</title>", tables]
    for figure in figures:
        png = io.BytesIO()
        figure.savefig(png, format="png")
        parts.append(f'<img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">')
    Path(PAGE).write_text("\n".join(parts), encoding="utf-8")
