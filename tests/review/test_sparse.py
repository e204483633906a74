"""Very many classes are held sparsely, and written as every other matrix is."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import reportgen
from reportgen.sparse import DENSE_CLASSES
from reportgen.stored import read_results


@pytest.mark.parametrize("weighted", [False, True])
def test_the_json_and_the_page_hold_every_cell(weighted, tmp_path):
    random, classes = np.random.default_rng(0), DENSE_CLASSES + 1
    y = np.arange(1000) % (classes - 1)  # the last class is only ever predicted
    p = np.where(random.random(1000) < 0.6, y, random.integers(classes, size=1000))
    p[:2] = 0, classes - 1
    weight = random.integers(1, 9, 1000) / 4 if weighted else None
    table = {"y": y, "p": p, "q": p[::-1], "w": weight if weighted else y}
    dataset = {"target": "y", "weight": "w" if weighted else None}
    config = {"dataset": dataset, "models": [{"prediction": "p"}, {"prediction": "q"}]}
    report = reportgen.evaluate(config, pd.DataFrame(table))
    results = json.loads(report.save(tmp_path / "r.json").read_text())
    for model, answers in zip(results["models"], (p, p[::-1])):
        assert np.allclose(model["confusion"], confusion_matrix(y, answers, sample_weight=weight))
    assert read_results(report.save(tmp_path / "r.html")) == results == report.to_dict()
