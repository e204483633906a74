"""The configs of docs/recipes.md, on simulated data with the columns that each describes."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

import reportgen
from tests.support import ROOT, calibrated

TEXT = (ROOT / "docs" / "recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## (\w+)\n.*?```yaml\n(.*?)```", TEXT, re.S | re.M))


def dates(rows, days):
    return np.datetime_as_string(np.datetime64("2025-01-06") + np.arange(rows) * days // rows)


def loans(random):
    drawn = calibrated(6000, centre=-2.2, spread=1.2)
    points = np.round(520 - 30 * np.log(drawn["s"] / (1 - drawn["s"])))
    return {
        "defaulted": drawn["y"],
        "points": points,
        "grade": np.array(list("EDCBA"))[np.digitize(points, [540, 570, 600, 630])],
        "granted": dates(6000, 720),
        "sample": np.repeat(["dev", "oot"], 3000),
    }


def patients(random):
    drawn = calibrated(1500, centre=-2)
    return {"outcome": drawn["y"], "risk": drawn["s"], "sex": random.choice(["female", "male"], 1500)}


def payments(random):
    drawn = calibrated(12_000, centre=-5.5, spread=2.2)
    amounts = random.lognormal(4.5, 0.8, 12_000).round(2)
    return {"fraud": drawn["y"], "score": drawn["s"], "amount": amounts, "day": dates(12_000, 42)}


def tickets(random):
    queues, confidence = np.array(["billing", "delivery", "login", "returns"]), random.beta(5, 1, 1200)
    truth = random.integers(0, 4, 1200)
    answer = np.where(random.random(1200) < confidence, truth, (truth + random.integers(1, 4, 1200)) % 4)
    return {
        "text": [
            f"Ticket {n}: I have written twice about this and have had no reply yet." for n in range(1200)
        ],
        "queue": queues[truth],
        "answer": np.where((answer != truth) & (random.random(1200) < 0.1), "Sorry!", queues[answer]),
        "confidence": confidence,
    }


DATA = {"Credit": loans, "Clinical": patients, "Fraud": payments, "Text": tickets}


@pytest.mark.parametrize("field", DATA | RECIPES)
def test_a_recipe_passes_its_gates_and_prints_on_eight_pages(visit, tmp_path, field):
    config, path = yaml.safe_load(RECIPES[field]), tmp_path / "review.yaml"
    path.write_text(RECIPES[field], "utf-8")
    table = pd.DataFrame(DATA[field](np.random.default_rng(0)))
    table.to_csv(tmp_path / config["dataset"]["path"], index=False)
    report = reportgen.evaluate(path)
    assert [gate["rule"] for gate in report.to_dict()["gates"] if not gate["passed"]] == []
    page = visit(report.save(tmp_path / "review.html").as_uri())
    assert page.locator("dl.headlines dt").count() == len(config["headline"])
    assert 1 < len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) <= 8
