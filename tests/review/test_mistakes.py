"""The listed mistakes, and the file of them all."""

import pickle

import numpy as np
import pandas as pd
import pytest

from reportgen import ReportgenError
from tests.support import calibrated, command, evaluation, page_text, report

ANSWERS = {"prediction": "p", "confidence": "c"}
TICKETS = {
    "y": list("aaaabbcc"),
    "p": list("bbbaabac"),
    "c": [0.6, 0.8, 0.7, 0.9, 0.5, 0.9, 0.99, 0.9],
    "text": ["=1+1", "lost <b>card", "-5", "fine", "long " * 200, "fine", " @sum", "fine"],
}


def kinds(found):
    confusions = found.results["models"][0]["examples"]["confusions"]
    return [(k["actual"], k["predicted"], k["rows"], [m["row"] for m in k["mistakes"]]) for k in confusions]


def test_the_commonest_kinds_take_turns():
    found = evaluation(TICKETS, ANSWERS, examples={"rows": 4, "show": ["text"]})
    assert kinds(found) == [("a", "b", 3, [2, 3]), ("b", "a", 1, [5]), ("c", "a", 1, [7])]
    text = page_text(found)
    assert "lost <b>card" in text and "wrong label" in text and "long " * 70 not in text and "long…" in text


def test_a_confident_mistake_of_a_rare_kind_is_still_shown():
    assert "@sum" in page_text(evaluation(TICKETS, ANSWERS, examples={"rows": 1, "show": ["text"]}))


def test_labels_only_and_invalid_answers():
    columns = TICKETS | {"p": ["b", "I cannot say", "a", "a", "", "b", "c", "c"]}
    model = {"prediction": "p", "invalid": "wrong"}
    found = report(columns, model, examples=5)
    assert kinds(found._evaluation) == [(None, None, 2, [2, 5]), ("a", "b", 1, [1])]
    assert list(found.mistakes().predicted) == ["b", "I cannot say", ""]
    text = page_text(found._evaluation)
    assert "I cannot say" in text and "wrong label" not in text
    unasked = report(columns, model)
    assert "cannot say" not in page_text(unasked._evaluation) + str(unasked.to_dict())


def test_invalid_answers_leave_room_for_the_confusions():
    columns = {"y": list("abcdef" * 5 + "aab"), "p": ["?"] * 30 + list("bbc"), "c": [1] * 30 + [0.6] * 3}
    found = evaluation(columns, ANSWERS | {"invalid": "wrong"}, examples=5)
    assert kinds(found) == [(None, None, 30, [1, 2]), ("a", "b", 2, [31, 32]), ("b", "c", 1, [33])]
    text = page_text(found)
    assert "commonest confusion is taking “a” for “b”" in text and "commonest mistake" not in text
    assert "commonest confusion is “a” taken for “b”" in text and "Other confident" not in text


def test_invalid_answers_with_two_classes():
    found = evaluation(
        {"y": [0, 1, 1, 0], "p": ["0", "eh", "1", "1"]}, {"prediction": "p", "invalid": "wrong"}, examples=4
    )
    first = found.results["models"][0]["examples"]["first"]
    assert [row["outcomes"] for row in first] == [["TN"], ["invalid"], ["TP"], ["FP"]]


def test_several_labels():
    columns = {
        "y_u": [1, 1, 0, 0],
        "y_v": [0, 1, 1, 0],
        "su": [0.4, 0.1, 0.2, 0.1],
        "sv": [0.95, 0.8, 0.9, 0.3],
    }
    found = report(columns, {"scores": {"u": "su", "v": "sv"}}, {"target": "y_{class}"}, examples=4)
    assert kinds(found._evaluation) == [("u", None, 2, [2, 1]), (None, "v", 1, [1])]
    assert found.mistakes().values.tolist() == [[1, "u", "v", 0.95], [2, "u|v", "v", 0.1]]
    assert "wrongly added" in page_text(found._evaluation)


def test_every_mistake_has_its_row_in_the_dataset():
    frame = pd.DataFrame(calibrated(500)).assign(who=lambda f: f.index + 1000, part=["dev", "test"] * 250)
    frame.loc[3, "y"] = np.nan
    found = report(frame, dataset={"id": "who", "missing": "drop"}, split={"column": "part", "test": "test"})
    wrong = frame[(frame.part == "test") & frame.y.notna() & (frame.y != (frame.s >= 0.5))]
    wrong = wrong.loc[(wrong.s - wrong.y).abs().sort_values(ascending=False).index]
    listed = found.mistakes()
    assert list(listed.row) == list(wrong.index + 1) and list(listed.id) == list(wrong.who.astype(str))
    assert list(listed.score) == list(wrong.s)


def test_the_file_is_safe_in_a_spreadsheet(tmp_path):
    pd.DataFrame(TICKETS).rename(columns={"text": "=text"}).to_csv(tmp_path / "d.csv", index=False)
    config = (
        "dataset: {path: d.csv, target: y}\nmodel: {prediction: p, confidence: c}\nexamples: {show: =text}"
    )
    (tmp_path / "c.yaml").write_text(config)
    assert command("run", "c.yaml", "--mistakes", "m.csv", cwd=tmp_path).returncode == 0
    cells = list(pd.read_csv(tmp_path / "m.csv")["'=text"].str.strip())
    assert cells[0].replace(" ", "") == "'@sum"
    assert cells[1:] == ["lost <b>card", "-5", "'=1+1", ("long " * 200).strip()]


def test_several_models_counts_and_a_namesake():
    columns = {"y": [0, 1, 1], "a": [0, 1, 1], "b": [1, 1, 1], "n": [7, 2, 1], "row": list("xyz")}
    models = [{"name": name, "prediction": name} for name in "ab"]
    found = report(columns, dataset={"count": "n"}, models=models, examples={"show": "row"})
    expected = {"model": "b", "row": 1, "actual": "0", "predicted": "1", "count": 7, "row (data)": "x"}
    assert found.mistakes().to_dict("records") == [expected]
    assert "no mistake" in page_text(found._evaluation)


def test_the_rows_do_not_leave_the_process():
    pickled = pickle.dumps(report(TICKETS, ANSWERS, examples={"rows": 0, "show": ["text"]}))
    assert b"lost" not in pickled
    with pytest.raises(ReportgenError, match="pickled"):
        pickle.loads(pickled).mistakes()
