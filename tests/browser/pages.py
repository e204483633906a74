"""Reports that stretch the page in different ways."""

import numpy as np

from tests.review.samples import LABELS, SCORES, many_classes, many_labels
from tests.support import calibrated, report

LONG = "gradient_boosted_trees_with_all_features_and_no_tuning_v0042"
CHINESE, ARABIC = "糖尿病筛查模型", "نموذج الكشف عن السكري"
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", 'say "a", b']


def binary():
    return report(
        calibrated(600) | {"region": np.resize([*FORMULAS, *FORMULAS[:2]], 600), "fold": np.arange(600) % 5},
        {"name": "=model()", "score": "s"},
        {"names": {0: "healthy", 1: "$ill$ <b>"}},
        title="Screening",
        description="A model that is checked before its release.",
        thresholds=[0.5, 0.3, {"maximize": "f1"}],
        costs={"false_positive": 1, "false_negative": 5},
        slices=["region"],
        cross_validation={"fold": "fold"},
        gates=[{"metric": "roc_auc", "min": 0.6}, {"metric": "recall", "min": 0.9, "slice": "region"}],
        card={"owner": "Risk team", "version": "2", "intended_use": "Triage.", "limitations": "Adults only."},
        examples=10,
    )


def multiclass():
    names = {"c0": LONG, "c1": CHINESE, "c2": ARABIC}
    return report(many_classes(3000, [40, *range(1, 12)], spread=2), SCORES, {"names": names}, examples=5)


def multilabel():
    return report(many_labels(500, (0, -1, -2, -3, -4)), SCORES, LABELS, thresholds=[0.5, 0.3], examples=5)


def six_models():
    columns, random = calibrated(900), np.random.default_rng(1)
    names = [LONG, CHINESE, ARABIC, "A model with a long name, made of several ordinary words too", "_a", "b"]
    columns |= {f"s{n}": np.clip(columns["s"] + random.normal(0, n / 12, 900), 0.01, 0.99) for n in range(6)}
    return report(
        columns | {LONG: np.resize([LONG, CHINESE, ARABIC], 900)},
        dataset={"names": {0: ARABIC, 1: LONG}},
        title=f"{CHINESE}: six candidates",
        models=[{"name": name, "score": f"s{n}"} for n, name in enumerate(names)],
        thresholds=[0.5, 0.3],
        slices=[LONG],
        gates=[{"metric": "recall", "min": 0.8, "slice": LONG}],
    )


def two_models():
    columns, random = calibrated(1500), np.random.default_rng(2)
    columns |= {
        "old": np.clip(columns["s"] + random.normal(0, 0.15, 1500), 0.01, 0.99),
        "age": random.integers(18, 110, 1500),
        "change": np.resize([10, -2, 2.5, 2.25, 100, -11], 1500),
        "channel": np.resize(["branch", "intermediary", "web", "web"], 1500),
    }
    age = {"column": "age", "bins": [30, 50, 100]}
    return report(
        columns,
        dataset={"names": {0: "benign", 1: "malignant"}},
        models=[{"name": "candidate", "score": "s"}, {"name": "incumbent", "score": "old"}],
        thresholds=[0.2, {"minimize": "expected_cost"}],
        costs={"false_positive": 1, "false_negative": 4},
        slices=[age, "change", ["channel", age]],
        gates=[
            {"metric": "roc_auc", "min": 0.9, "bound": True},
            {"metric": "recall", "min": 0.99, "slice": "age"},
        ],
    )


def rare_event():
    """About one positive in a million, from counted rows."""
    scores = np.geomspace(1e-8, 0.3, 120)
    rows = np.ceil(0.6 / scores)
    columns = {
        "y": np.repeat([0, 1], 120),
        "s": np.tile(scores, 2),
        "n": np.append(rows, np.random.default_rng(0).poisson(3 * rows * scores) + 1).astype(int),
        "region": np.resize(["north", "south"], 240),
    }
    headline = ["roc_auc", "accuracy", "specificity", "npv", "precision", "brier", "fpr", "log_loss"]
    return report(
        columns, dataset={"count": "n"}, thresholds=[1e-5, 0.01], slices="region", headline=headline
    )


def full_review():
    """Its scores miss the risk of one channel, and grow worse in the last months."""
    rows, random = 6000, np.random.default_rng(3)
    columns, day = calibrated(rows), np.arange(rows) // 12
    channel, later = random.choice(["branch", "broker", "web"], rows), day >= 250
    columns["s"] = np.where(later & (channel == "broker"), columns["s"] / 4, columns["s"])
    columns["s"] = np.where(day >= 440, random.permutation(columns["s"]), columns["s"])
    columns |= {
        "granted": np.datetime_as_string(np.datetime64("2025-01-01") + day),
        "sample": np.where(later, "recent", "development"),
        "channel": channel,
        "income": random.lognormal(10 + later / 2, 0.5).round(),
        "origin": random.choice(["African-American", "Caucasian", "Hispanic"], rows),
    }
    return report(
        columns,
        dataset={"time": "granted", "unit": "application", "names": {0: "repaid", 1: "default"}},
        title="Yearly review of the application scorecard",
        description="Does the model still hold, a year after it was built?",
        split={"column": "sample", "test": "recent"},
        reference={"value": "development"},
        thresholds=[{"recall": 0.7}],
        prevalence=0.05,
        slices=[{"column": "income", "bins": [15000, 20000, 25000, 30000, 40000, 50000, 75000, 100000]}],
        inspect=["channel", "income"],
        fairness={"column": "origin", "favourable": 0},
        gates=[{"metric": "gini", "min": 0.8}, {"metric": "recall", "min": 0.7, "period": "*"}],
        examples={"rows": 5, "show": ["channel"]},
    )


def twenty_classes():
    names = {f"c{k}": f"{word} carcinoma" for k, word in enumerate(["squamous", "basal", "hepatocellular"])}
    return report(
        many_classes(30_000, [20, *[1] * 19], spread=4), SCORES, {"names": names}, accept={"accuracy": 0.9}
    )


def classes(count, rows):
    return report(many_classes(rows, [1] * count, spread=4), SCORES)


PAGES = {
    "binary": binary,
    "multiclass": multiclass,
    "multilabel": multilabel,
    "six-models": six_models,
    "two-models": two_models,
    "rare-event": rare_event,
    "full-review": full_review,
    "20-classes": twenty_classes,
    "1000-classes": lambda: classes(1000, 3000),
}
