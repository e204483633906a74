"""Groups held to one another."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import precision_score, recall_score

from reportgen import ReportgenError
from tests.support import answers, calibrated, evaluation, page_text, report, results

ENTRY = {"column": "g", "favourable": 0}


def people(rows=3000, lowered=0.0):
    """The scores of group b are too low by a share of themselves."""
    frame = pd.DataFrame(calibrated(rows))
    frame["g"] = np.random.default_rng(1).choice(["a", "b", "c"], rows, p=[0.5, 0.3, 0.2])
    return frame.assign(s=frame.s * (1 - lowered * (frame.g == "b")), w=1 + np.arange(rows) % 4)


def oracle(part, flagged, truth, favoured, weighted):
    weight = part.w if weighted else None
    return np.array(
        [
            np.average(favoured, weights=weight),
            recall_score(truth, flagged, sample_weight=weight),
            1 - recall_score(~truth, ~flagged, sample_weight=weight),
            precision_score(truth, flagged, sample_weight=weight),
        ]
    )


def values(group):
    return [
        group["metrics"][name]["value"]
        for name in ("favourable_ratio", "recall_gap", "fpr_gap", "precision_gap")
    ]


@pytest.mark.parametrize("role", [None, "weight", "count"])
def test_against_scikit_learn(role):
    frame = people(lowered=0.3)
    found = results(frame, dataset={role: "w"} if role else None, fairness=ENTRY)
    a, b = (oracle(p, p.s >= 0.5, p.y == 1, p.s < 0.5, role) for p in (frame[frame.g == g] for g in "ab"))
    assert values(found["models"][0]["fairness"]["g"]["b"]) == approx([b[0] / a[0], *(b - a)[1:]])
    assert found["fairness"]["g"]["against"] == "a"


def test_several_classes_compare_the_favourable_one():
    frame = people().assign(
        y=lambda f: np.digitize(f.s, [0.3, 0.6]), p=lambda f: np.digitize(f.s * f.w / 2, [0.3, 0.6])
    )
    found = results(frame, {"prediction": "p"}, fairness={"column": "g", "favourable": 1, "against": "C"})
    c, b = (oracle(p, p.p == 1, p.y == 1, p.p == 1, False) for p in (frame[frame.g == g] for g in "cb"))
    assert values(found["models"][0]["fairness"]["g"]["b"]) == approx([b[0] / c[0], *(b - c)[1:]])


def test_counts_are_rows_and_groups_are_not():
    frame = people(600)
    repeated = frame.loc[frame.index.repeat(frame.w)].reset_index(names="person")
    counted, plain, grouped = (
        results(rows, dataset=dataset, fairness=ENTRY)["models"][0]["fairness"]["g"]["b"]["metrics"][
            "recall_gap"
        ]
        for rows, dataset in ((frame, {"count": "w"}), (repeated, None), (repeated, {"group": "person"}))
    )
    assert counted == approx(plain)
    assert grouped["high"] - grouped["low"] > 1.5 * (plain["high"] - plain["low"])


def test_disparity():
    assert answers(people(), fairness=ENTRY)["disparity"].status == "clear"
    assert answers(people(120), fairness=ENTRY)["disparity"].status == "unsure"
    with_a_small_group = people().assign(g=lambda frame: frame.g.where(frame.index > 14, "d"))
    assert answers(with_a_small_group, fairness=ENTRY)["disparity"].status == "unsure"
    answer = answers(people(lowered=0.3), fairness=ENTRY)["disparity"]
    assert (answer.severity, answer.columns) == ("caution", ["g"])
    assert {item.group for item in answer.evidence} == {"b"} and answer.evidence[0].metric == "recall_gap"


def test_a_gap_that_follows_the_base_rates_is_a_note():
    random, g = np.random.default_rng(0), np.arange(6000) % 2
    y = random.random(6000) < 0.2 + 0.4 * g
    found = evaluation(
        {"y": y, "p": y ^ (random.random(6000) < 0.1), "g": g},
        {"prediction": "p"},
        fairness=ENTRY | {"favourable": False},
    )
    assert [f["severity"] for f in found.results["findings"] if f["code"] == "disparity"] == ["note"]
    assert found.results["fairness"]["g"]["base_rates_differ"] and "Base rates differ" in page_text(found)


def test_a_gate_tests_every_group_and_passes_over_the_small():
    frame = people(lowered=0.3)
    frame.loc[:3, "g"] = "secret"
    found = report(frame, fairness=ENTRY, gates=[{"metric": "recall_gap", "min": -0.1, "max": 0.1}])
    (gate,) = found.to_dict()["gates"]
    assert {test["slice"]: test["passed"] for test in gate["checks"]} == {"b": False, "c": True}
    assert "4 rows" in gate["text"] and "secret" not in page_text(found._evaluation) + str(found.to_dict())
    assert {"base_rate", "recall_gap"} <= set(found.to_frame().query("slice == 'b'").metric)


def test_one_group_or_no_favourable_answer_leaves_things_undefined():
    found = evaluation(people(200).assign(g="a"), fairness=ENTRY)
    assert "nothing to compare" in page_text(found)
    found = evaluation(people(400).assign(s=lambda f: np.where(f.g == "a", 0.9, f.s)), fairness=ENTRY)
    assert found.results["models"][0]["fairness"]["g"]["b"]["metrics"]["favourable_ratio"]["value"] is None
    assert "Fairness" in page_text(found)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"fairness": ENTRY | {"favourable": "good"}}, "favourable.*no class 'good'"),
        ({"fairness": ENTRY | {"against": "d"}}, "against.*min_slice_rows"),
        ({"gates": [{"metric": "fpr_gap", "max": 0.1}]}, "Add the key fairness"),
        (
            {
                "fairness": ENTRY,
                "dataset": {"target": "y_{class}"},
                "model": {"scores": {"u": "s", "v": "t"}},
            },
            "fairness.*several labels",
        ),
    ],
)
def test_refusals(config, words):
    with pytest.raises(ReportgenError, match=words):
        report(people(200).assign(y_u=lambda f: f.y, y_v=lambda f: f.w % 2, t=0.4), **config)
