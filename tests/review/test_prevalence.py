"""The figures at another share of positives."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from reportgen import ReportgenError
from tests.support import calibrated, evaluation, page_text, report, results

from .samples import SCORES, cells, many_classes, stacked


@pytest.mark.parametrize("weighted", [False, True])
def test_the_figures_are_those_of_reweighted_rows(weighted):
    columns = calibrated(500) | {"w": np.arange(500) % 4 * weighted + 1}
    found = results(columns, dataset={"weight": "w"}, prevalence=[0.02, 0.7])["models"][0]["at_prevalence"]
    assert [entry["prevalence"] for entry in found] == [0.02, 0.7]
    y, answer = columns["y"], (columns["s"] >= 0.5).astype(int)
    for entry in found:
        shares = np.array([1 - entry["prevalence"], entry["prevalence"]])
        weight = columns["w"] * (shares / np.bincount(y, columns["w"]))[y]
        assert {name: figure["value"] for name, figure in entry["metrics"].items()} == approx(
            {
                "precision": sk.precision_score(y, answer, sample_weight=weight),
                "npv": sk.precision_score(y, answer, pos_label=0, sample_weight=weight),
                "alert_rate": np.average(answer, weights=weight),
            }
        )


@pytest.mark.parametrize(
    ("prevalence", "words"),
    [
        (
            0.05,
            "Of 1,000 people where 5% are “1”, it would flag about 135, find 40 of the 50 and raise 95 false",
        ),
        (0.0001, "Of 100,000 people where 0.01% are “1”, it would flag about 10,007, find 8 of the 10"),
    ],
)
def test_what_happens_to_a_thousand_people(prevalence, words):
    unit = {"unit": ["person", "people"]}
    assert words in page_text(
        evaluation(cells(90, 10, 20, 80), {"prediction": "p"}, unit, prevalence=prevalence)
    )


def test_a_gate_tests_them_overall_in_slices_and_against_the_baseline():
    gate = {"metric": "precision", "min": 0.3, "prevalence": 0.05}
    gates = [
        gate,
        gate | {"slice": "region"},
        gate | {"versus": "baseline"},
        {"metric": "precision", "min": 0.3},
    ]
    rows = stacked(a=cells(95, 5, 20, 80), b=cells(85, 15, 20, 80))
    overall, sliced, versus, here = results(rows, slices=["region"], gates=gates)["gates"]
    assert overall["value"] == approx(40 / 135) and not overall["passed"] and here["passed"]
    assert "at a prevalence of 5%" in overall["rule"]
    assert [test["value"] for test in sliced["checks"]] == approx([40 / 87.5, 40 / 182.5])
    assert versus["value"] == approx(40 / 135 - 0.05)


def test_no_false_alarm_in_a_small_sample_vouches_for_no_high_precision():
    found = results(cells(200, 0, 50, 50), prevalence=0.01)["models"][0]["at_prevalence"][0]["metrics"]
    if_one_in_100_were = 0.01 * 0.5 / (0.01 * 0.5 + 0.99 * 0.01)  # which 200 rows miss one time in seven
    assert 0.1 < found["precision"]["low"] < if_one_in_100_were < found["precision"]["value"] == 1


def test_the_frame_names_each_prevalence():
    frame = report(calibrated(200), prevalence=[0.05, 0.2]).to_frame()
    assert set(frame[frame.scope == "at_prevalence"].slice) == {"0.05", "0.2"}


@pytest.mark.parametrize(
    ("arguments", "config"),
    [
        ((calibrated(50),), {"prevalence": 5}),
        ((calibrated(50),), {"gates": [{"metric": "recall", "min": 0.5, "prevalence": 0.1}]}),
        ((many_classes(50), SCORES), {"prevalence": 0.1}),
        ((many_classes(50), SCORES), {"gates": [{"metric": "precision", "min": 0.5, "prevalence": 0.1}]}),
    ],
)
def test_it_is_refused_by_name_where_it_has_no_meaning(arguments, config):
    with pytest.raises(ReportgenError, match="prevalence"):
        results(*arguments, **config)
