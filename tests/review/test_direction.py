"""Scorecard points, of which a low one means positive."""

import numpy as np
import pytest
from pytest import approx

from reportgen import ReportgenError
from reportgen import wording as w
from tests.support import calibrated, evaluation, page_text, results

from .samples import LABELS, many_classes, many_labels

LOWER = {"score": "s", "scale": "raw", "direction": "lower"}


def points(rows=1500, digits=0):
    columns = calibrated(rows)
    return columns | {"s": (500 - 30 * np.log(columns["s"] / (1 - columns["s"]))).round(digits)}


def cells(columns, threshold):
    flagged = columns["s"] <= threshold
    return np.bincount(2 * columns["y"] + flagged, minlength=4).reshape(2, 2).tolist()


def test_the_figures_are_those_of_the_negated_points():
    columns, rules = points(), [{"maximize": "f1"}, {"recall": 0.8}]
    own = results(columns, LOWER, thresholds=[510, *rules])["models"][0]
    negated = columns | {"s": -columns["s"]}
    mirror = results(negated, {"score": "s", "scale": "raw"}, thresholds=[-510, *rules])["models"][0]
    assert (own["scale"], own["direction"]) == ("raw", "lower")
    assert own["metrics"] == mirror["metrics"] and own["curve"] == mirror["curve"]
    for ours, theirs in zip(own["thresholds"], mirror["thresholds"], strict=True):
        assert (ours["threshold"], ours["metrics"]) == (-theirs["threshold"], theirs["metrics"])


def test_every_threshold_is_in_points_and_flags_at_or_below():
    columns = points()
    model = results(columns, LOWER, thresholds=[510, {"recall": 0.8}])["models"][0]
    tuned = [model["thresholds"][1], *model["best_thresholds"].values()]
    for entry in [model["thresholds"][0], *tuned]:
        assert entry["confusion"] == cells(columns, entry["threshold"])
    assert all(entry["score"] == entry["threshold"] for entry in tuned)
    sweep = model["sweep"]
    assert sweep["tp"] == [cells(columns, threshold)[1][1] for threshold in sweep["thresholds"]]


@pytest.mark.parametrize("coarseness", [1, 40])
def test_the_histogram_is_in_points(coarseness):
    columns = points()
    columns["s"] = columns["s"] // coarseness
    bins = results(columns, LOWER)["models"][0]["histogram"]
    scores = columns["s"][columns["y"] == 1]
    counts = np.bincount(np.searchsorted(bins["edges"][1:-1], scores), minlength=len(bins["positives"]))
    assert bins["positives"] == approx((counts / len(scores)).tolist())


def test_bands_and_examples_start_with_the_fewest_points():
    columns = points()
    model = results(columns, LOWER, thresholds=[510], bands=[480, 540], examples=3)["models"][0]
    assert [band["edges"] for band in model["bands"]] == [[None, 480], [480, 540], [540, None]]
    assert model["bands"][0]["rows"] == (columns["s"] <= 480).sum()
    wrong = columns["s"][(columns["s"] <= 510) != columns["y"]]
    surest = sorted(np.abs(wrong - 510), reverse=True)[:3]
    assert [abs(example["score"] - 510) for example in model["examples"]["mistakes"]] == surest


def test_a_printed_threshold_still_flags_its_row():
    threshold = results(points(digits=9), LOWER)["models"][0]["threshold"]
    found = evaluation(points(digits=9), LOWER)
    printed = w.threshold(found.results["models"][0]["threshold"])
    assert threshold <= float(printed) < threshold + 0.1
    text = page_text(found)
    assert printed in text and "at or below the threshold" in text and "at or above" not in text


def test_beside_probabilities_the_page_gives_both_directions():
    columns = points() | {"p": calibrated(1500)["s"]}
    found = evaluation(columns, models=[{"name": "card", **LOWER}, {"name": "risk", "score": "p"}])
    assert "at or above the threshold, or for “card” at or below it" in page_text(found)
    assert abs(found.results["comparisons"][0]["metrics"]["roc_auc"]["difference"]) < 0.002


@pytest.mark.parametrize(
    "arguments",
    [
        (calibrated(50), {"score": "s", "direction": "lower"}),
        (calibrated(50), {"estimator": "logistic_regression", "direction": "lower"}),
        (many_classes(50), {"scores": "p_{class}", "scale": "raw", "direction": "lower"}),
        (many_labels(50), {"scores": "p_{class}", "scale": "raw", "direction": "lower"}, LABELS),
    ],
)
def test_it_is_refused_by_name_where_it_has_no_meaning(arguments):
    with pytest.raises(ReportgenError, match="direction"):
        results(*arguments)


def test_the_negated_scale_cannot_be_written():
    with pytest.raises(ReportgenError, match="'logit' or 'raw', not"):
        results(points(50), {"score": "s", "scale": "negated"})
