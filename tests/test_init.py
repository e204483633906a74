"""`reportgen init`, tested by running the configs that it writes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import reportgen
from reportgen import ReportgenError
from reportgen.command.init import write_config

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
NUMBERED = {"0": "cat", "1": "dog", "2": "fish"}
K = np.arange(ROWS) % 3
LOGITS = random.normal(size=(3, ROWS)) + 2 * np.eye(3)[:, K]
SHARES = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=0)
FEATURES = {f"x{n}": random.normal(Y * (n % 2), 2) for n in range(5)}
AGE = 20 + np.arange(ROWS) % 40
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
        listed = re.search(rf"{key}: CHOOSE  # .*?: (.*)", text)[1].split(" | ")
        assert answer in [candidate.partition(" (")[0] for candidate in listed], text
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
    "beside features": ({**FEATURES, "target": Y, "xgb_prob": P}, {"score": "xgb_prob"}, {}),
    "beside a flag": ({"label": Y, "smoker": K % 2, "age": AGE, "p": P}, {"score": "p"}, {}),
    "answers that equal the cut score": (
        {"target": Y, "prob": P, "verdict": CUT},
        {"prediction": "verdict", "score": "prob"},
        {"prediction": "verdict"},
    ),
    "beside shares that sum to 1": (
        {"y": Y, "share_0": K / 4, "share_1": 1 - K / 4, "prob": P},
        {"score": "prob"},
        {},
    ),
    "a flag for the riskiest": (
        {"target": Y, "prob": P, "alert": P > 0.8},
        {"prediction": "null", "score": "prob"},
        {"prediction": "null"},
    ),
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
        {"age": AGE, "bought": Y, "Label": CUT, "Score": SURE},
        {"prediction": "Label", "confidence": "Score"},
        {"target": "bought", "prediction": "Label"},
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
        {"scores": "prob_{class}", "labels": {"0": "ham", "1": "spam"}},
        {"positive": "spam", "0": "ham", "1": "spam"},
    ),
    "logits": ({"label": Y, "logit": LOGIT}, {"score": "logit", "scale": "logit"}, {}),
    "two logits": (
        {"label": Y, "logit_0": -LOGIT / 2, "logit_1": LOGIT / 2},
        {"scores": "logit_{class}", "scale": "logit"},
        {},
    ),
    "up to 100": ({"label": Y, "risk": 100 * P}, {"score": "risk", "scale": "percent"}, {"scale": "percent"}),
    "percent signs": (
        {"label": Y, "risk": [f"{100 * p}%" for p in P]},
        {"score": "risk", "scale": "percent"},
        {},
    ),
    "two possible targets": ({"smoker": K % 2, "sick": Y, "prob": P}, {"score": "prob"}, {"target": "sick"}),
    "swapped names": (
        {"actual": CUT, "predicted": Y, "prob": P},
        {"prediction": "actual", "score": "prob"},
        {"target": "predicted", "prediction": "actual"},
    ),
}
OTHERS = {
    "predictions": ({"label": PETS[K], "predicted": PETS[SHARES.argmax(0)]}, {"prediction": "predicted"}, {}),
    "pattern": ({"label": PETS[K], **each("p_{}")}, {"scores": "p_{class}"}, {}),
    "bare": ({"sex": WORDS[Y], "animal": PETS[K], **each("{}")}, {"scores": "{class}"}, {"target": "animal"}),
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
        {},
    ),
    "numbered columns": (
        {"label": PETS[K], **each("p_{}", names=range(3))},
        {"scores": "p_{class}", "labels": NUMBERED},
        NUMBERED,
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
        ({"y": PETS[K], **each("a_prob_{}"), **each("b_prob_{}", SHARES)}, ["a", "b"]),
        ({"y": Y, "score_1": OTHER, "score_2": P}, ["score_1", "score_2"]),
        ({"y": Y, "forest": OTHER, "boosted": P}, ["forest", "boosted"]),
        ({"gold": PETS[K], "small": PETS[SHARES.argmax(0)], "large": PETS[K]}, ["small", "large"]),
    ],
)
def test_two_models(columns, names):
    start(columns)
    path = Path("data.yaml")
    text, removed = re.subn(r" *- CHOOSE.*\n", "", path.read_text())
    path.write_text(text)
    assert (removed, [model["name"] for model in finish()[1]["models"]]) == (1, names)


def test_models_past_the_limit_are_all_listed():
    assert "- CHOOSE" in start({"y": Y, **{f"prob_m{n}": P ** (1 + n / 50) for n in range(23)}})
    assert len(re.findall(r"score: prob_m\d+", Path("data.yaml").read_text())) == 23


def test_a_feature_table_is_fitted_without_its_id_and_on_its_own_split():
    start({"id": range(ROWS), **FEATURES, "part": np.where(K, "train", "test"), "label": Y})
    config, results = finish(
        target="label", estimator="logistic_regression", split="{column: part, test: test}"
    )
    assert "id" not in config["dataset"]["features"]
    assert results["rows"] == ROWS // 3


@pytest.mark.parametrize("last", [{"sex": K % 2, "fare": LOGIT}, {"target": LOGIT}])
def test_a_feature_table_with_no_clear_target_asks(last):
    start({"survived": Y, **FEATURES, **last})
    finish(target="survived", estimator="logistic_regression")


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
def test_formats_are_judged_on_all_their_rows(name, monkeypatch):
    """The sample lacks the empty cell and the one score over 1."""
    monkeypatch.setattr("reportgen.command.init.survey._SAMPLE_ROWS", 30)
    frame = pd.DataFrame({"label": WORDS[Y], "score": P})
    frame.iloc[-2:, 1] = [50, np.nan]
    SAVE[name](frame, name)
    write_config(name, None)
    results = finish(positive="spam", scale="percent", missing="drop")[1]
    assert (results["rows"], results["dropped"]) == (ROWS - 1, 1)


def test_classes_keep_their_zeros():
    start({"label": np.array(["01", "02", "03"])[K], **each("p_{}", names=["01", "02", "03"])})
    assert finish()[1]["classes"] == ["01", "02", "03"]


def test_r_s_row_names_are_no_column():
    Path("data.txt").write_text('"y" "p"\n' + "".join(f'"{n + 1}" {Y[n]} {P[n]}\n' for n in range(ROWS)))
    write_config("data.txt", None)
    assert finish()[1]["rows"] == ROWS


@pytest.mark.parametrize("data", ["out [1]/scored", "out [[]1]/scored/part-*.parquet"])
def test_spark_parts(data):
    folder = Path("out [1]/scored")
    folder.mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    vectors = [{"type": 1, "size": None, "indices": None, "values": [1 - p, p]} for p in P]
    frame = pd.DataFrame({"label": 1.0 * Y, "probability": vectors, "p1": P, "prediction": 1.0 * CUT})
    for label, part in frame.groupby("label"):
        part.to_parquet(folder / f"part-{label:.0f}.snappy.parquet", index=False)
    write_config(data, Path("configs/new/spark.yaml"))
    config, results = finish("configs/new/spark.yaml")
    assert config["dataset"]["path"] == f"../../{data}"
    assert (config["model"], results["rows"]) == ({"prediction": "prediction", "scores": "probability"}, ROWS)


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


def test_the_offers_run_once_uncommented_and_change_no_figure():
    days = pd.date_range("2026-01-01", periods=ROWS)
    start({"id": IDS, "y": Y, "prob": P, "fold": K, "region": PETS[K], "age": AGE, "day": days})
    before, path = finish()[1], Path("data.yaml")
    text = re.sub(r"(?m)^( *)# ", r"\1", path.read_text())
    offered = yaml.safe_load(text)
    assert (offered["inspect"], offered["dataset"]["time"]) == (["region", "age"], "day")
    assert {"cross_validation", "slices", "gates"} < set(offered)
    path.write_text(text)
    assert finish()[1]["models"][0]["metrics"] == before["models"][0]["metrics"]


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
    write_config("data.csv", None)
    config, results = finish(positive="spam", classes="[ham, spam]")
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


@pytest.mark.parametrize(
    ("column", "values", "key"),
    [
        ("WTMEC2YR", 1000 * OTHER, "weight"),
        ("adj", np.where(Y, 1, 20), "weight"),
        ("raking", OTHER / OTHER.mean(), "weight"),
        ("weight", K % 2, "weight"),
        ("n", K + 1, "count"),
        ("patient_id", np.arange(ROWS) // 2, "group"),
    ],
)
def test_what_rows_stand_for_is_asked(column, values, key):
    start({"label": Y, "probability": P, column: values})
    assert finish(**{key: column})[0]["dataset"][key] == column


def test_a_table_of_counts_is_known_by_its_shape():
    start({"actual": [0, 0, 1, 1], "predicted": [0, 1, 0, 1], "loans": [50, 7, 3, 40]})
    assert finish(count="loans")[1]["rows"] == 100


def test_a_count_is_not_taken_for_the_labels():
    grid = pd.MultiIndex.from_product([["f", "m"], range(1, 11), [0, 1]], names=["sex", "score", "relapsed"])
    start(grid.to_frame(index=False).assign(people=1 + np.arange(40) % 9))
    assert finish(target="relapsed", count="people", scale="raw")[1]["rows"] == 190


def test_a_bad_cell_is_left_for_the_run_to_point_at():
    start({"label": Y, "probability": ["0.4 or so", *P[1:]], **FEATURES})
    with pytest.raises(ReportgenError, match=r"line 2, column 'probability'.*not a number"):
        finish()


def test_two_models_answers_are_not_taken_for_several_labels():
    outputs = {"score_a": P, "score_b": OTHER, "flag_a": CUT, "flag_b": OTHER >= 0.5}
    start({"y_true": Y, **outputs})
    assert "target: y_true" in Path("data.yaml").read_text()
    Path("data.yaml").unlink()
    assert "target: CHOOSE" in start({"churn": Y, **outputs})


def test_a_confidence_that_no_answer_bears_out_is_asked():
    assert "confidence: CHOOSE" in start({"y": Y, "pred": 0 * Y, "confidence": P / 2})


def test_a_stray_label_is_left_for_the_run_to_point_at():
    start({"label": ["dgo", *PETS[K][1:]], "pred": PETS[SHARES.argmax(0)], **each("p_{}")})
    with pytest.raises(ReportgenError, match="no score column for 'dgo'"):
        finish()


BEST = SHARES.argmax(0)
RANKED = [[{"label": f"LABEL_{k}", "score": row[k]} for k in np.argsort(-row)] for row in SHARES.T]
# The file, its columns, and the answers. Each holds the same labels and the same predictions.
SHAPES = {
    "matrix": ("data.npz", {"y_true": K, "y_score": SHARES.T}, {}),
    "unnamed arrays": ("data.npz", {"arr_0": K, "arr_1": SHARES.T}, {}),
    "logits for text labels": ("data.npz", {"labels": PETS[K], "logits": LOGITS.T}, NUMBERED),
    "printed vectors": ("data.csv", {"label": K, "probs": SHARES.T.tolist()}, {}),
    "nested fields": (
        "data.json",
        {"gold": PETS[K], "output": [{"label": PETS[row.argmax()], "score": row.max()} for row in SHARES.T]},
        {},
    ),
    "records of classes": ("data.json", {"y": PETS[K], "p": [dict(zip(PETS, row)) for row in SHARES.T]}, {}),
    "ranked lists": (
        "data.json",
        {"label": PETS[K], "output": RANKED},
        {f"LABEL_{k}": pet for k, pet in NUMBERED.items()},
    ),
    "other names": ("data.csv", {"y": PETS[K], "pred": np.array(list("ABC"))[BEST]}, dict(zip("ABC", PETS))),
    "numbers for names": ("data.csv", {"y": PETS[K], "pred": BEST}, NUMBERED),
    "numbers from 0": ("data.csv", {"y": K + 1, "pred": BEST}, {"0": "1", "1": "2", "2": "3"}),
    "unlabelled rows": (
        "data.csv",
        {"label": [*K, *[-100] * 40], "pred": [*BEST, *BEST[:40]]},
        {"ignore": "[-100]"},
    ),
}


def save(name, columns):
    if name.endswith(".npz"):
        np.savez(name, **columns)
    elif name.endswith(".json"):
        pd.DataFrame(columns).to_json(name, orient="records")
    else:
        pd.DataFrame(columns).to_csv(name, index=False)
    write_config(name, None)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_matrix(shape):
    name, columns, answers = SHAPES[shape]
    save(name, columns)
    assert finish(**answers)[1]["models"][0]["confusion"] == pd.crosstab(K, BEST).to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "write", "answers"),
    [("data.json", list, {}), ("data.csv", str, {}), ("data.csv", "|".join, {"tags": '"|"'})],
)
@pytest.mark.parametrize("output", ["scores", "answers", "vectors"])
def test_tags_are_several_labels(name, write, answers, output):
    def cells(flags):
        return [write(PETS[row].tolist()) for row in flags.T]

    truth, scores = LOGITS > 0.5, 1 / (1 + np.exp(-LOGITS))
    outputs = {
        "scores": each("score_{}", scores),
        "answers": {"predicted": cells(scores >= 0.5)},
        "vectors": {"scores": scores.T.tolist()},
    }
    save(name, {"id": IDS, "topics": cells(truth), **outputs[output]})
    results = finish(**answers, **(NUMBERED if output == "vectors" else {}))[1]
    exact = (truth == (scores >= 0.5)).all(axis=0).mean()
    assert (results["task"], results["classes"]) == ("multilabel", list(PETS))
    assert results["models"][0]["metrics"]["accuracy"]["value"] == pytest.approx(exact)


def test_matrices_of_flags_and_scores_are_several_labels():
    save("data.npz", {"y_true": (LOGITS.T > 0.5).astype(int), "y_score": 1 / (1 + np.exp(-LOGITS.T))})
    assert finish()[1]["task"] == "multilabel"


@pytest.mark.parametrize(("strays", "more"), [(["No idea.", "A bird?"], {}), (["", ""], {"missing": "drop"})])
def test_invalid_answers_are_asked_about(strays, more):
    start({"gold": PETS[K], "response": [*strays, *PETS[K][2:]]})
    results = finish(invalid="wrong", **more)[1]
    assert (results["rows"], sum(results["models"][0]["invalid"])) == (ROWS, 2)


def test_a_mark_is_asked_about_unless_the_model_gives_it_too(auc):
    start({"label": [*Y, *[-1] * 40], "probability": [*P, *P[:40]]})
    assert finish(ignore="[-1]")[1]["models"][0]["metrics"]["roc_auc"]["value"] == pytest.approx(auc)
    Path("data.yaml").unlink()
    start({"label": K - 1, "pred": BEST - 1})
    assert finish()[1]["classes"] == ["-1", "0", "1"]


def test_sentences_are_a_feature():
    start({"label": Y, "text": [f"note {n} is {WORDS[y]}" for n, y in enumerate(Y)]})
    assert finish(estimator="logistic_regression")[1]["models"][0]["metrics"]["accuracy"]["value"] > 0.9


MANUAL = (Path(__file__).parents[1] / "docs/input.md").read_text(encoding="utf-8")
RECIPES = MANUAL.partition("## Other tools' outputs")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    ("table", "recipe"), re.findall(r"```csv\n([^`]*)```\s*```yaml\n([^`]*)```", RECIPES)
)
def test_each_recipe_of_the_manual_is_written(table, recipe):
    Path("data.csv").write_text(table)
    write_config("data.csv", None)
    wanted = yaml.safe_load(recipe.lower())
    config, _ = finish(**{key: value for key, value in wanted["dataset"].items() if key == "positive"})
    assert {key: value.lower() for key, value in config["model"].items()} == wanted["model"]


def unkind_file(random):
    """Columns under honest, vague or misleading names, and the config that the file was made from."""

    def pick(*options):
        return options[random.integers(len(options))]

    rows = pick(40, 300)
    p = random.beta(*pick((0.7, 0.7), (0.5, 1.5)), rows).round(4)
    y, cut = (random.random(rows) < p).astype(int), (p >= pick(0.5, 0.5, 0.3)).astype(int)
    spelt = np.array(pick([0, 1], [0, 1], ["no", "yes"]))
    target, answers = pick(
        ("label", "prediction"),
        ("y_true", "y_pred"),
        ("churn", "label"),
        ("target", "verdict"),
        ("y", "pred"),
    )
    columns, dataset, model = {target: spelt[y]}, {"target": target}, {}
    shape = pick("score", "score", "both", "both", "confidence", "answers", "other class", "classes")
    if shape in ("both", "confidence", "answers"):
        columns[answers], model["prediction"] = spelt[cut], answers
    if shape == "both" and pick(True, False, False):
        columns[target], columns[answers] = columns[answers], columns[target]
        dataset["target"], model["prediction"] = answers, target
    if shape == "classes":
        columns |= {f"p_{spelt[0]}": 1 - p, f"p_{spelt[1]}": p}
        model["scores"] = "p_{class}"
    elif shape != "answers":
        name = pick("probability", "score", "confidence", "p", "xgb", "prob_1", "risk_score")
        columns[name] = {"confidence": np.maximum(p, 1 - p), "other class": 1 - p}.get(shape, p)
        model["confidence" if shape == "confidence" else "score"] = name
        dataset |= {"positive": str(spelt[0])} if shape == "other class" else {}
    decoys = {
        "prediction_correct": y == cut,
        "is_error": y != cut,
        "smoker": (random.random(rows) < 0.2 + 0.3 * y).astype(int),
        "credit_score": (700 - 100 * y + random.normal(0, 60, rows)).round(),
        "prob_std": random.random(rows) / 10,
        "utilisation": random.beta(2 + y, 3),
        "department": random.choice(["Training", "Test", "Sales"], rows),
        "outcome_date": pd.date_range("2026-01-01", periods=rows),
        "age": random.integers(18, 90, rows),
    }
    columns |= {name: values for name, values in decoys.items() if random.random() < 0.12}
    if random.random() < 0.15:
        name = pick("w", "fnlwgt", "ipw", "k", "boost")
        columns[name], dataset["weight"] = np.where(y, 1, 12.5), name
    return pd.DataFrame(columns)[random.permutation(list(columns))], {"dataset": dataset, "model": model}


def test_a_config_either_asks_or_gives_the_right_figures():
    settled = 0
    for seed in range(300):
        frame, right = unkind_file(np.random.default_rng(seed))
        frame.to_csv(f"{seed}.csv", index=False)
        if "CHOOSE" not in write_config(f"{seed}.csv", None):
            settled += 1
            written = yaml.safe_load(Path(f"{seed}.yaml").read_text())
            del written["title"], written["dataset"]["path"]
            if written != right:
                found, wanted = (reportgen.evaluate(config, frame).to_dict() for config in (written, right))
                metrics = [[model["metrics"] for model in results["models"]] for results in (found, wanted)]
                assert metrics[0] == metrics[1], (seed, list(frame), written, right)
    assert settled > 40
