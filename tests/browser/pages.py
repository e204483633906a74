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


def classes(count, rows):
    return report(many_classes(rows, [1] * count, spread=4), SCORES)


PAGES = {
    "binary": binary,
    "multiclass": multiclass,
    "multilabel": multilabel,
    "six-models": six_models,
    "300-classes": lambda: classes(300, 3000),
}
