"""Seeded reports in which features meet at random."""

import numpy as np
from scipy.special import expit, softmax


def random_report(random):
    """Columns, and the keyword arguments of `tests.support.evaluation`."""

    def pick(*options):
        return options[random.integers(len(options))]

    def sometimes(keys, chance=0.3):
        return {key: value for key, value in keys.items() if random.random() < chance}

    rows, task = pick(12, 60, 400, 1500), pick("binary", "binary", "multiclass", "multilabel")
    columns = {
        "x": random.normal(size=rows),
        "z": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
        "site": random.choice(["north", "south", "islet"], rows, p=[0.6, 0.39, 0.01]),
        "w": random.lognormal(0, 1, rows),
        "g": random.integers(pick(3, 40), size=rows),
        "n": random.integers(1, 50, rows),
        "fold": np.arange(rows) % 3,
        "amount": random.lognormal(3, 1, rows).round(2),
        "day": np.datetime64("2026-01-01") + random.integers(pick(5, 300), size=rows),
    }
    evidence = pick(0, 1, 3) * (random.normal(size=(3, rows)) + columns["x"]) + np.array(
        [[pick(-3, 0)], [0], [1]]
    )
    dataset = sometimes({"weight": "w", "group": "g", "unit": "case"}) | sometimes({"count": "n"}, 0.15)
    dataset |= sometimes({"time": "day"})
    config = sometimes(
        {
            "inspect": ["x", "z", "site"],
            "slices": pick(["site"], ["x"], [["site", {"column": "x", "bins": [0]}]]),
            "examples": 3,
            "cross_validation": {"fold": "fold"},
            "confidence_level": 0.9,
            "gates": [{"metric": "accuracy", "min": 0, **sometimes({"versus": "baseline", "bound": True})}],
        }
    )
    if random.random() < 0.25:
        columns["part"] = random.choice(["then", "now"], rows)
        config |= {"split": {"column": "part", "test": "now"}, "reference": {"value": "then"}}
    if task == "binary":
        scores = expit(evidence[0])
        columns |= {
            "y": (random.random(rows) < scores).astype(int),
            "s": scores.round(pick(1, 6)),
            "l": evidence[1],
        }
        columns["q"] = (scores > 0.4).astype(int)
        models = [
            {"score": "s"},
            {"score": "l", "scale": "logit"},
            {"score": "s", "prediction": "q"},
            {"prediction": "q"},
        ]
        models += [{"score": "l", "scale": "raw", "thresholds": [0], "direction": pick("higher", "lower")}]
        models += [{"prediction": "a", "invalid": "wrong"}]
        columns["a"] = np.where(random.random(rows) < 0.1, "unsure", columns["q"].astype(str))
        budget = {"top": 3, "per": "week"} if "time" in dataset else {"top": 5}
        own = {
            "costs": {"false_positive": 1, "false_negative": pick(1, 8, {"column": "amount"})},
            "thresholds": pick([0.2, 0.6], [{"maximize": "f1"}], [{"recall": 0.9}, 0.5], [budget]),
            "fairness": [{"column": "site", "favourable": pick(0, 1)}],
        }
        config |= sometimes(own, 0.4) | sometimes({"prevalence": 0.02, "bands": 4}, 0.15)
    elif task == "multiclass":
        scores = softmax(evidence, axis=0)
        columns |= {f"p_{k}": scores[k] for k in range(3)} | {"q": scores.argmax(0), "c": scores.max(0)}
        columns["y"] = (scores.cumsum(0) < random.random(rows)).sum(0).clip(max=2)
        models = [{"scores": "p_{class}"}, {"prediction": "q"}, {"prediction": "q", "confidence": "c"}]
        dataset |= {"classes": [0, 1, 2]} | sometimes({"ordered": True})
        config |= sometimes({"costs": {"matrix": {0: {2: 5}}}, "accept": {"accuracy": 0.8}}, 0.2)
    else:
        for k, scores in enumerate(expit(evidence)):
            columns |= {f"p_{k}": scores, f"q_{k}": scores > 0.5, f"y_{k}": random.random(rows) < scores}
        models = [{"scores": "p_{class}"}, {"prediction": "q_{class}"}]
        models += [{"scores": "p_{class}", "thresholds": [{"maximize": "f1"}]}]
        dataset |= {"target": "y_{class}"}
    chosen = [pick(*models) for _ in range(pick(1, 1, 2, 4))]
    if task != "multilabel" and "count" not in dataset and random.random() < 0.15:
        chosen[0] = {"estimator": "logistic_regression"}
        dataset |= {"features": ["x", "z"]}
    return columns, {"dataset": dataset, "models": chosen, **config}
