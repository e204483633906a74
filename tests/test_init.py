"""`reportgen init`, tested by running the configs that it writes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import reportgen
from reportgen import ReportgenError
from reportgen.command.init import survey, write_config

from .support import calibrated, command

ROWS = 120
random = np.random.default_rng(1)
Y, P = calibrated(ROWS).values()
LOGIT = np.log(P / (1 - P))
OTHER = np.clip(P + random.normal(0, 0.1, ROWS), 0.01, 0.99)
CUT = (P >= 0.5).astype(int)
SURE = np.maximum(P, 1 - P)
WORDS = np.array(["ham", "spam"])
PETS = np.array(["cat", "dog", "fish"])
K = np.arange(ROWS) % 3
LOGITS = random.normal(size=(3, ROWS)) + 2 * np.eye(3)[:, K]
SHARES = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=0)
FEATURES = {f"x{n}": random.normal(Y * (n % 2), 2) for n in range(5)}
IDS = [f"r{n}" for n in range(ROWS)]


def each(pattern, values=SHARES, names=PETS):
    return {pattern.format(name): column for name, column in zip(names, values)}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(columns):
    pd.DataFrame(columns).to_csv("data.csv", index=False)
    return write_config("data.csv", None)


def finish(config="data.yaml", **answers):
    """Answer exactly the open choices, each with one that its comment lists, and run the config."""
    text = Path(config).read_text(encoding="utf-8")
    assert set(re.findall(r"(\w+): CHOOSE", text)) == set(answers), text
    if answers:
        with pytest.raises(ReportgenError, match=r"line \d+.*Replace CHOOSE"):
            reportgen.evaluate(config)
    for key, answer in answers.items():
        assert answer in re.search(rf"{key}: CHOOSE  # .*?: (.*)", text)[1].split(" | ")
        text = text.replace(f"{key}: CHOOSE", f"{key}: {answer}")
    Path(config).write_text(text, encoding="utf-8")
    assert len(text.splitlines()) < 20
    return yaml.load(text, yaml.BaseLoader), reportgen.evaluate(config).to_dict()


# The columns; the model that the config must describe; the answers to what it must leave open.
BINARY = {
    "score": ({"label": Y, "score": P}, {"score": "score"}, {}),
    "no telling names": ({"sick": Y, "marker": P}, {"score": "marker"}, {}),
    "words": ({"id": IDS, "actual": WORDS[Y], "p_spam": P}, {"score": "p_spam"}, {"positive": "spam"}),
    "scikit-learn": (
        {"y_true": Y, "y_pred": CUT, "y_proba": P},
        {"prediction": "y_pred", "score": "y_proba"},
        {},
    ),
    "a prediction that is a score": ({"y": Y, "prediction": P}, {"score": "prediction"}, {}),
    "beside features": ({**FEATURES, "target": Y, "xgb_score": P}, {"score": "xgb_score"}, {}),
    "score or feature": (
        {**FEATURES, "y": Y, "fraud_score": P},
        {"score": "fraud_score"},
        {"score": "fraud_score"},
    ),
    "PyCaret": (
        {"risk": OTHER, "PCR": Y, "prediction_label": CUT, "prediction_score": SURE},
        {"prediction": "prediction_label", "confidence": "prediction_score"},
        {},
    ),
    "PyCaret 2": (
        {"age": K + 30, "bought": Y, "Label": CUT, "Score": SURE},
        {"prediction": "Label", "confidence": "Score"},
        {},
    ),
    "H2O": (
        {"predict": CUT, "p0": 1 - P, "p1": P, "churn": Y},
        {"prediction": "predict", "scores": "p{class}"},
        {},
    ),
    "a pattern that takes too much": (
        {"y": Y, "p0": 1 - P, "p1": P, "price": LOGIT},
        {"scores": {"0": "p0", "1": "p1"}},
        {},
    ),
    "tidymodels": (
        {".pred_class": WORDS[CUT], ".pred_spam": P, ".pred_ham": 1 - P, "kind": WORDS[Y]},
        {"prediction": ".pred_class", "scores": ".pred_{class}"},
        {"positive": "spam"},
    ),
    "numbered columns": (
        {"label": WORDS[Y], "prob_0": 1 - P, "prob_1": P},
        {"score": "prob_1"},
        {"positive": "spam", "score": "prob_1"},
    ),
    "logits": ({"label": Y, "logit": LOGIT}, {"score": "logit", "scale": "logit"}, {"scale": "logit"}),
    "two logits": (
        {"label": Y, "logit_0": -LOGIT / 2, "logit_1": LOGIT / 2},
        {"scores": "logit_{class}", "scale": "logit"},
        {"scale": "logit"},
    ),
    "up to 100": ({"label": Y, "risk": 100 * P}, {"score": "risk", "scale": "percent"}, {"scale": "percent"}),
    "percent signs": (
        {"label": Y, "risk": [f"{100 * p}%" for p in P]},
        {"score": "risk", "scale": "percent"},
        {},
    ),
    "two possible targets": ({"smoker": K % 2, "sick": Y, "prob": P}, {"score": "prob"}, {"target": "sick"}),
}
OTHERS = {
    "predictions": ({"label": PETS[K], "predicted": PETS[SHARES.argmax(0)]}, {"prediction": "predicted"}, {}),
    "pattern": ({"label": PETS[K], **each("p_{}")}, {"scores": "p_{class}"}, {}),
    "bare": ({"sex": WORDS[Y], "animal": PETS[K], **each("{}")}, {"scores": "{class}"}, {}),
    "bare numbers": ({"label": K, **each("{}", names=range(3))}, {"scores": "{class}"}, {}),
    "brackets": ({"label": PETS[K], **each("P({})")}, {"scores": "P({class})"}, {}),
    "an absent class": ({"label": PETS[Y], **each("p_{}")}, {"scores": "p_{class}"}, {}),
    "one-hot too": (
        {"label": PETS[K], **each("is_{}", np.eye(3, dtype=int)[:, K]), **each("p_{}")},
        {"scores": "p_{class}"},
        {},
    ),
    "percentages": (
        {"label": PETS[K], **each("p_{}", 100 * SHARES)},
        {"scores": "p_{class}", "scale": "percent"},
        {},
    ),
    "logits": (
        {"label": PETS[K], **each("logit_{}", LOGITS)},
        {"scores": "logit_{class}", "scale": "logit"},
        {"scale": "logit"},
    ),
    "numbered columns": (
        {"label": PETS[K], **each("p_{}", names=range(3))},
        {"scores": {"cat": "p_0", "dog": "p_1", "fish": "p_2"}},
        {"cat": "p_0", "dog": "p_1", "fish": "p_2"},
    ),
    "confidence": (
        {"label": PETS[K], "pred": PETS[SHARES.argmax(0)], "confidence": SHARES.max(0)},
        {"prediction": "pred", "confidence": "confidence"},
        {},
    ),
    "multilabel": (
        each("true_{}", [Y, CUT]) | each("score_{}", [P, OTHER]) | each("pred_{}", [CUT, Y]),
        {"scores": "score_{class}", "prediction": "pred_{class}"},
        {},
    ),
    "bare multilabel": (each("{}", [Y, CUT]) | each("p_{}", [P, OTHER]), {"scores": "p_{class}"}, {}),
}


@pytest.fixture(scope="module")
def auc():
    config = {"dataset": {"target": "y"}, "model": {"score": "p"}}
    results = reportgen.evaluate(config, pd.DataFrame({"y": Y, "p": P})).to_dict()
    return results["models"][0]["metrics"]["roc_auc"]["value"]


@pytest.mark.parametrize("layout", BINARY)
def test_every_binary_layout_gives_the_same_ranking(layout, auc):
    columns, model, answers = BINARY[layout]
    start(columns)
    config, results = finish(**answers)
    assert config["model"] == model
    assert results["models"][0]["metrics"]["roc_auc"]["value"] == pytest.approx(auc)


@pytest.mark.parametrize("layout", OTHERS)
def test_layouts_with_more_classes(layout):
    columns, model, answers = OTHERS[layout]
    start(columns)
    config, results = finish(**answers)
    assert config["model"] == model
    assert results["task"] == ("multilabel" if "multilabel" in layout else "multiclass")


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ({"y": Y, "score_old": OTHER, "score_new": P, "pred_new": CUT}, ["old", "new"]),
        ({"y": Y, "score_0": OTHER, "score_1": P}, ["score_0", "score_1"]),
        ({"y": Y, "forest": OTHER, "boosted": P}, ["forest", "boosted"]),
        ({"y": PETS[K], **each("a_prob_{}"), **each("b_prob_{}", SHARES[::-1])}, ["a", "b"]),
        ({"gold": PETS[K], "small": PETS[Y], "large": PETS[K]}, ["small", "large"]),
    ],
)
def test_two_models(columns, names):
    start(columns)
    assert [model["name"] for model in finish()[1]["models"]] == names


def test_a_feature_table_is_fitted_without_its_id_and_on_its_own_split():
    part = np.where(K, "train", "test")
    said = start({"id": range(ROWS), **FEATURES, "credit_score": 500 + 100 * P, "part": part, "label": Y})
    config, results = finish()
    assert "fits a model" in said
    assert config["model"] == {"estimator": "logistic_regression"}
    assert (config["dataset"]["id"], results["rows"]) == ("id", ROWS // 3)


@pytest.mark.parametrize("last", [{"class": K + 1, "fare": LOGIT}, {"target": LOGIT}])
def test_a_feature_table_with_no_clear_target_asks(last):
    start({"survived": Y, **FEATURES, **last})
    finish(target="survived")


def test_the_negative_class_s_score_is_not_taken_for_the_positive_one_s(auc):
    start({"label": Y, "p_0": 1 - P})
    assert finish(positive="0")[1]["models"][0]["metrics"]["roc_auc"]["value"] == pytest.approx(auc)


@pytest.mark.parametrize(
    "name",
    ["no", "null", "CHOOSE", "010", "a: b # c", 'it\'s "q"', "*x", "[y]", "ключ", "a\x7fb", "- z", "a\\n"],
)
def test_names_mean_what_was_typed(name):
    pd.DataFrame({name: Y, "prob": P}).to_parquet("data.parquet")
    write_config("data.parquet", None)
    config, results = finish()
    assert (config["dataset"]["target"], results["rows"]) == (name, ROWS)


SAVE = {
    "data.tsv.gz": lambda frame, path: frame.to_csv(path, sep="\t"),
    "data.txt": lambda frame, path: frame.to_csv(path, sep=";", decimal=","),
    "data.parquet": lambda frame, path: frame.to_parquet(path),
    "data.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "data.xlsx": lambda frame, path: frame.to_excel(path, startrow=2),
}


@pytest.mark.parametrize("name", SAVE)
@pytest.mark.parametrize("sampled", [False, True])
def test_formats_are_judged_on_all_their_rows(name, sampled, monkeypatch):
    """The start of this file has one class, scores under 1 and no empty cell."""
    if sampled:
        monkeypatch.setattr(survey, "SAMPLE_BYTES", 100)
        monkeypatch.setattr(survey, "SAMPLE_ROWS", 30)
    frame = pd.DataFrame({"label": WORDS[Y], "score": np.where(Y, 100 * P, P)}).sort_values("label")
    frame.iloc[-1, 1] = np.nan
    SAVE[name](frame, name)
    assert "empty cell" in write_config(name, None)
    results = finish(positive="spam", scale="percent")[1]
    assert (results["rows"], results["dropped"]) == (ROWS - 1, 1)


@pytest.mark.parametrize("data", ["out [1]/scored", "out [[]1]/scored/part-*.parquet"])
def test_spark_parts(data):
    folder = Path("out [1]/scored")
    folder.mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    vectors = [{"type": 1, "values": [1 - p, p]} for p in P]
    frame = pd.DataFrame({"label": 1.0 * Y, "probability": vectors, "p1": P, "prediction": 1.0 * CUT})
    for label, part in frame.groupby("label"):
        part.to_parquet(folder / f"part-{label:.0f}.snappy.parquet", index=False)
    assert "several values: probability" in write_config(data, Path("configs/new/spark.yaml"))
    config, results = finish("configs/new/spark.yaml")
    assert config["dataset"]["path"] == f"../../{data}"
    assert (config["model"], results["rows"]) == ({"prediction": "prediction", "score": "p1"}, ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_is_asked_for_and_never_guessed(encoding):
    pd.DataFrame({"qualité": Y, "prob": P}).to_csv("data.csv", encoding=encoding, index=False)
    with pytest.raises(ReportgenError, match="--encoding"):
        write_config("data.csv", None)
    write_config("data.csv", None, encoding)
    assert finish()[0]["dataset"]["target"] == "qualité"


def test_one_of_several_sheets_is_a_choice():
    with pd.ExcelWriter("data.xlsx") as book:
        for sheet in ("before", "after"):
            pd.DataFrame({"y": Y, "p": P}).to_excel(book, sheet_name=sheet, index=False)
    write_config("data.xlsx", None)
    finish(sheet="after")


def test_a_file_without_a_header_keeps_its_first_row():
    pd.DataFrame({"y": Y, "p": P}).to_csv("data.csv", header=False, index=False)
    write_config("data.csv", None)
    assert finish()[1]["rows"] == ROWS


def test_the_suggestions_run_once_uncommented():
    start({"y": Y, "prob": P, "fold": K, "region": PETS[K], "sample_weight": OTHER})
    path = Path("data.yaml")
    path.write_text(re.sub(r"(?m)^( *)# ", r"\1", path.read_text()))
    config, results = finish()
    assert {"cross_validation", "slices", "gates"} < set(config)
    assert results["data"]["weighted"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("y,p\n", "no rows"),
        ("y\n0\n1\n", "no column holds predictions"),
        ("a,b\n" + "".join(f"{p},{-p}\n" for p in P), "classifiers only"),
        ("y,p,p\n0,0.1,0.2\n", "more than once"),
    ],
    ids=range(5),
)
def test_a_table_that_cannot_be_evaluated_is_refused(text, message):
    Path("data.csv").write_text(text)
    with pytest.raises(ReportgenError, match=message):
        write_config("data.csv", None)
    assert not Path("data.yaml").exists()


def test_a_config_is_not_left_among_the_parts():
    Path("parts").mkdir()
    pd.DataFrame({"y": Y, "p": P}).to_csv("parts/0.csv")
    with pytest.raises(ReportgenError, match="read as a part"):
        write_config("parts", Path("parts/config.yaml"))
    assert not Path("parts/config.yaml").exists()


def test_the_command_says_what_is_next_and_never_overwrites(tmp_path):
    pd.DataFrame({"label": WORDS[Y], "score": P}).to_csv("my data.csv")
    first = command("init", "my data.csv", cwd=tmp_path)
    assert first.returncode == 0
    assert "line 5: positive: CHOOSE" in first.stdout
    assert first.stdout.endswith("reportgen run 'my data.yaml'\n")
    Path("my data.yaml").write_text("mine")
    with pytest.raises(ReportgenError, match="not overwritten"):
        write_config("my data.csv", None)
    assert Path("my data.yaml").read_text() == "mine"
    with pytest.raises(ReportgenError, match="no such file"):
        write_config("absent.csv", None)


def test_a_stray_spelling_does_not_turn_a_score_into_a_confidence():
    labels = WORDS[Y].astype(object)
    labels[5] = labels[5].upper()
    pd.DataFrame({"label": labels, "predicted": WORDS[CUT], "probability": P}).to_csv("data.csv", index=False)
    assert "differ only in case" in write_config("data.csv", None)
    config, results = finish(positive="spam")
    assert (config["model"], results["classes"]) == (
        {"prediction": "predicted", "score": "probability"},
        ["ham", "spam"],
    )


def test_score_columns_are_matched_to_classes_whatever_their_punctuation():
    classes = np.array(["Billing", "Refund & returns", "Tech support"])
    scores = np.random.default_rng(0).dirichlet(np.ones(3), 60)
    columns = dict(zip(["prob_billing", "prob_refund_returns", "prob_tech_support"], scores.T))
    labels = classes[scores.argmax(axis=1)]
    pd.DataFrame({"true_topic": labels, "predicted_topic": labels, **columns}).to_csv("data.csv", index=False)
    write_config("data.csv", None)
    (model,) = finish()[1]["models"]
    assert model["metrics"]["roc_auc_ovr"]["value"] > 0.95
