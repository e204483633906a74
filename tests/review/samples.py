"""Tables with known answers, and projects on disk."""

import numpy as np
import pandas as pd
import yaml


def cells(tn, fp, fn, tp):
    """Rows whose score `s` gives this confusion matrix at 0.5, and whose prediction `p` does too."""
    counts = [tn, fp, fn, tp]
    return {
        "y": np.repeat([0, 0, 1, 1], counts),
        "s": np.repeat([0.1, 0.7, 0.4, 0.9], counts),
        "p": np.repeat([0, 1, 0, 1], counts),
    }


def stacked(**tables):
    """The tables' rows together, with each table's name in the column `region`."""
    return pd.concat([pd.DataFrame(table).assign(region=name) for name, table in tables.items()])


def many_classes(rows, shares=(1, 1, 1), seed=0, spread=1.5):
    """Labels `y`, drawn from the probabilities `p_c0`, `p_c1` and so on."""
    random = np.random.default_rng(seed)
    odds = np.array(shares) * np.exp(random.normal(0, spread, (rows, len(shares))))
    scores = odds / odds.sum(axis=1, keepdims=True)
    truth = (scores.cumsum(axis=1)[:, :-1] < random.random((rows, 1))).sum(axis=1)
    return {"y": [f"c{k}" for k in truth]} | {f"p_c{k}": column for k, column in enumerate(scores.T)}


def many_labels(rows, centres=(0, -1, -2), seed=0):
    """Labels `y_c0` and so on, each drawn from its probability `p_c0`."""
    random, columns = np.random.default_rng(seed), {}
    for k, centre in enumerate(centres):
        scores = 1 / (1 + np.exp(-random.normal(centre, 1.5, rows)))
        columns |= {f"y_c{k}": (random.random(rows) < scores).astype(int), f"p_c{k}": scores}
    return columns


SCORES = {"scores": "p_{class}"}
LABELS = {"target": "y_{class}"}


def project(config, columns=None, **keys):
    """Write a config and its data beside it. By default it is the cheapest to draw: labels alone."""
    config.parent.mkdir(parents=True, exist_ok=True)
    data = config.with_suffix(".csv")
    pd.DataFrame(cells(50, 10, 10, 30) if columns is None else columns).to_csv(data, index=False)
    values = {"dataset": {"path": data.name, "target": "y"}, **keys}
    values |= {} if {"model", "models"} & set(keys) else {"model": {"prediction": "p"}}
    config.write_text(yaml.safe_dump(values, allow_unicode=True), encoding="utf-8")
    return config
