"""The page's words, with its figures left undrawn."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen.page import Page
from reportgen.sections.metrics import working as formulas
from reportgen.stats.catalogue import AVERAGES
from tests.support import CONFIGS, calibrated, evaluation
from tests.support import page_text as text


def test_pima_says_what_its_numbers_say():
    page = text(reportgen.evaluate(CONFIGS / "pima.yaml")._evaluation)
    for sentence in (
        "The model is right on 133 of 192 rows (69.3%). Always answering “no diabetes” is right on 130 "
        "(67.7%), "
        "and this test set cannot tell the two apart.",
        "misses 47 of 62 “diabetes” rows; at threshold 0.3 it misses 16, and false alarms rise from "
        "12 to 50.",
        "15 / (15 + 47) = 24.2%",
    ):
        assert sentence in page


@pytest.mark.parametrize(
    ("columns", "dataset", "sentence"),
    [
        ({"y": [1], "s": [0.9]}, {}, "right on 1 of 1 row (100.0%)"),
        ({"y": [1, 0] * 20, "s": [0.9, 0.1] * 20}, {}, "makes no mistake"),
        ({"y": [1, 0] * 20, "s": [0.1, 0.9] * 20}, {}, "The scores run backwards"),
        ({"y": [1, 0] * 20, "s": [0.4] * 40}, {}, "cannot show that the model beats guessing"),
        ({"y": [1, 0] * 20, "s": [0.4] * 40}, {}, "It never answers “1”, so precision is undefined."),
        ({"y": [0, 0], "s": [0.7, 0.1]}, {}, "has no “1” row to find, and raises 1 false alarm."),
        (
            {"y": [1, 1, 0], "s": [0.9, 0.2, 0.1], "w": [1.5, 1, 2]},
            {"weight": "w"},
            "finds 60.0% of the “1” rows by weight",
        ),
    ],
)
def test_sentences_hold_at_the_edges(columns, dataset, sentence):
    assert sentence in text(evaluation(columns, dataset=dataset))


def test_a_lead_is_claimed_only_where_the_test_supports_it():
    columns = calibrated(2000)
    noise = np.random.default_rng(5).random(2000)
    models = [{"score": "s"}, {"score": "t"}]
    assert "lead over “t” is beyond chance" in text(evaluation(columns | {"t": noise}, models=models))
    assert "could be chance" in text(
        evaluation(columns | {"t": 0.999 * columns["s"] + noise / 1000}, models=models)
    )
    assert "“s” and “t” tie" in text(evaluation(columns | {"t": columns["s"]}, models=models))


@pytest.mark.parametrize("classes", [2, 4])
def test_every_filled_formula_works_out_to_its_value(classes):
    random = np.random.default_rng(classes)
    scores = random.dirichlet(np.ones(classes), 300)
    columns = {f"p{k}": scores[:, k] for k in range(classes)} | {
        "y": (scores + random.random(scores.shape)).argmax(1)
    }
    costs = {"costs": {"false_positive": 1, "false_negative": 2.5}} if classes == 2 else {}
    view = Page(evaluation(columns, {"scores": "p{class}"}, **costs)).view
    model = view.models[0]
    worked = {
        name: formulas.filled(view, name, model)
        for name in model["metrics"]
        if formulas.filled(view, name, model)
    }
    worked |= {metric.name: formulas.average(view, metric.name, model) for metric in AVERAGES}
    assert len(worked) >= 14
    for name, working in worked.items():
        python = working.translate(
            str.maketrans({",": "", "×": "*", "−": "-", "²": "**2", "%": "e-2", "√": "sqrt"})
        )
        assert eval(python, {"sqrt": np.sqrt}) == pytest.approx(model["metrics"][name]["value"], rel=0.01), (
            name
        )


@settings(max_examples=80)
@given(st.data())
def test_any_small_table_gives_a_whole_page(data):
    rows, task = data.draw(st.integers(1, 8)), data.draw(st.sampled_from(["binary", "classes", "labels"]))

    def column(*values):
        return np.array(data.draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows)))

    columns = {"g": column("a", "b"), "w": column(0.5, 3.0), "s": column(0.0, 0.3, 0.5, 1.0)}
    columns |= {"p_0": columns["s"] / 2, "p_1": columns["s"] / 2, "p_2": 1 - columns["s"]}
    dataset = data.draw(st.sampled_from([{}, {"weight": "w"}, {"group": "g"}]))
    config = {"slices": ["g"], "min_slice_rows": 1, "examples": 2, "cross_validation": {"fold": "g"}}
    if task == "binary":
        columns |= {"y": column(0, 1), "q": column(0, 1)}
        models = [{"score": "s"}, {"prediction": "q"}, {"score": "s", "scale": "raw", "thresholds": [0.4]}]
        config |= {"costs": {"false_positive": 1, "false_negative": 3}}
        if len(set(columns["y"])) == 2:
            models.append({"score": "s", "thresholds": [{"maximize": "f1"}, 1]})
    elif task == "classes":
        columns |= {"y": column(0, 1, 2), "q": column(0, 1, 2)}
        dataset |= {"classes": [0, 1, 2]}
        models = [{"scores": "p_{class}"}, {"prediction": "q"}, {"prediction": "q", "confidence": "s"}]
    else:
        columns |= {f"{kind}_{k}": column(0, 1) for kind in "yq" for k in range(3)}
        dataset |= {"target": "y_{class}"}
        models = [{"scores": "p_{class}"}, {"prediction": "q_{class}"}]
        if len({flag for k in range(3) for flag in columns[f"y_{k}"]}) == 2:
            models.append({"scores": "p_{class}", "scale": "raw"})
    chosen = data.draw(st.lists(st.sampled_from(models), min_size=1, max_size=4))
    found = evaluation(columns, dataset=dataset, models=chosen, **config)
    assert not re.findall(
        r"(?i)\bnan\b|\binf\b|(?-i:\bNone\b(?! of))|(?-i:(?<![\d.,])1 rows)|[{}]", text(found)
    )
    for figure in Page(found).charts:
        assert np.isfinite(figure.place([figure.x.low, figure.x.high], [figure.y.low, figure.y.high])).all()


@pytest.mark.parametrize(
    ("power", "answer"), [(1, "it is worth acting on:"), (0.2, "it is not worth acting on:")]
)
def test_usefulness_opens_with_its_answer(power, answer):
    columns = calibrated(3000, centre=-1.5)
    assert f"At threshold 0.5 {answer}" in text(evaluation(columns | {"s": columns["s"] ** power}))


def test_a_threshold_set_by_costs_is_not_called_a_fault():
    found = evaluation(
        calibrated(3000, centre=-2), thresholds=[0.1], costs={"false_positive": 1, "false_negative": 9}
    )
    assert "at fault" not in text(found)
    assert "That comes from the threshold, not the ranking" in text(found)
    assert "by what each mistake costs" not in text(found)


def test_a_slice_that_is_marked_as_understated_is_named_in_the_lead():
    columns = calibrated(4000) | {"region": np.resize(["north", "south"], 4000)}
    assert "understated" not in text(evaluation(columns, slices="region", omit=["calibration"]))
    page = text(evaluation(columns | {"s": columns["s"] * 0.8}, slices="region"))
    assert "risk is understated where region is “north”" in page and "shows a fault" not in page
