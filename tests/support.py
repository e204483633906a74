"""What many tests share."""

import html
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen
from reportgen.page import Page

ROOT = Path(__file__).resolve().parent.parent
CONFIGS = ROOT / "configs"


def command(*arguments, cwd, **options):
    """Run the `reportgen` command."""
    line = [sys.executable, "-m", "reportgen", *map(str, arguments)]
    return subprocess.run(line, cwd=cwd, capture_output=True, text=True, timeout=300, **options)


def report(columns, model=None, dataset=None, **config):
    """Evaluate columns whose target is `y`; the model is the score `s` unless one is given."""
    if "models" not in config:
        config["model"] = model or {"score": "s"}
    return reportgen.evaluate(
        {"dataset": {"target": "y", **(dataset or {})}, **config}, pd.DataFrame(columns)
    )


def results(columns, model=None, dataset=None, **config):
    return report(columns, model, dataset, **config).to_dict()


def evaluation(columns, model=None, dataset=None, **config):
    return report(columns, model, dataset, **config)._evaluation


def answers(columns, model=None, dataset=None, **config):
    """Each check's answer by its code, for one model."""
    found = evaluation(columns, model, dataset, **config).answers
    return {check.code: answer for (check, _), answer in found.items()}


def page_text(found):
    """The words of an evaluation's page, with its figures left undrawn."""
    page = Page(found).html(lambda jobs: [b""] * len(jobs))
    page = re.sub(r"<(script|style|pre)\b.*?</\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def calibrated(rows, seed=0, centre=-0.5, spread=1.5):
    """Labels `y`, drawn from the probabilities `s`."""
    random = np.random.default_rng(seed)
    scores = 1 / (1 + np.exp(-random.normal(centre, spread, rows)))
    return {"y": (random.random(rows) < scores).astype(int), "s": scores}
