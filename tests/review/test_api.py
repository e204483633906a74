import html
import json
import pickle
import re
import subprocess
import sys

import matplotlib
import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from pytest import approx
from sklearn.linear_model import LogisticRegression

import reportgen
from reportgen import ReportgenError
from tests.support import calibrated, command, report

from .samples import SCORES, cells, many_classes, project, stacked

TABLE = cells(50, 10, 10, 30)
CONFIG = {"dataset": {"target": "y"}, "model": {"prediction": "p"}}


def test_a_path_a_mapping_and_a_frame_give_the_same_figures(tmp_path, monkeypatch):
    config = project(tmp_path / "c.yaml")
    monkeypatch.chdir(tmp_path)
    reports = [
        reportgen.evaluate(config),
        reportgen.evaluate("c.yaml"),
        reportgen.evaluate(CONFIG | {"dataset": {"path": "c.csv", "target": "y"}}),
        reportgen.evaluate(CONFIG, pd.DataFrame(TABLE)),
        reportgen.evaluate(config, data=pd.DataFrame(TABLE).sample(frac=1, random_state=0)),
    ]
    first, *others = [found.to_dict()["models"] for found in reports]
    assert first[0]["confusion"] == [[50, 10], [10, 30]]
    assert others == [first] * 4
    assert reportgen.evaluate(config, pd.DataFrame(cells(1, 2, 3, 4))).to_dict()["rows"] == 10


def test_it_saves_what_the_command_writes(tmp_path):
    config = project(tmp_path / "c.yaml", calibrated(100), model={"score": "s"})
    command("run", config, "-o", "r.html", "--json", "r.json", "--markdown", "r.md", cwd=tmp_path)
    found = reportgen.evaluate(config)
    for name in ("r.html", "r.json", "r.md"):
        assert found.save(tmp_path / "new" / name).read_bytes() == (tmp_path / name).read_bytes(), name
    assert found.to_dict() == json.loads((tmp_path / "r.json").read_bytes())


def test_it_changes_nothing_that_it_is_given():
    frame = pd.DataFrame(calibrated(100))
    fitted = LogisticRegression().fit(frame[["s"]][:30], frame.y[:30])
    config = {"dataset": {"target": "y"}, "model": {"estimator": fitted}, "thresholds": [0.4]}
    copy, before = frame.copy(), pickle.dumps(config)
    found = reportgen.evaluate(config, frame)
    assert frame.equals(copy) and pickle.dumps(config) == before
    right = (fitted.predict_proba(frame[["s"]])[:, 1] >= 0.4) == frame.y
    assert found.to_dict()["models"][0]["metrics"]["accuracy"]["value"] == approx(right.mean())


def test_a_report_is_not_changed_through_its_dict_and_can_be_pickled():
    found = report(TABLE)
    found.to_dict()["models"].clear()
    assert pickle.loads(pickle.dumps(found)).to_dict()["models"]


def test_a_failed_gate_is_no_exception():
    found = report(TABLE, gates=[{"metric": "recall", "min": 0.8}])
    assert found.passed is False and report(TABLE).passed is True
    assert "misses the limit by 5.0 points" in repr(found)


def test_errors_are_exceptions_with_the_messages_of_the_command(tmp_path, capfd):
    config = project(tmp_path / "c.yaml", model={"score": "absent"})
    with pytest.raises(ReportgenError) as error:
        reportgen.evaluate(config)
    assert capfd.readouterr() == ("", "")
    assert command("run", config, "-q", cwd=tmp_path).stderr == f"Error: {error.value}\n"


@pytest.mark.parametrize(
    ("config", "data", "message"),
    [
        (CONFIG, None, "dataset"),
        (CONFIG, pd.DataFrame({"y": [], "p": []}), "no rows"),
        (CONFIG, 7, "DataFrame"),
        (pd.DataFrame(TABLE), None, "path or a mapping"),
        (CONFIG | {"treshold": 1}, pd.DataFrame(TABLE), "Did you mean 'thresholds'"),
    ],
)
def test_wrong_arguments(config, data, message):
    with pytest.raises(ReportgenError, match=message):
        reportgen.evaluate(config, data)


def test_save_refuses_an_input_or_a_folder(tmp_path):
    found = reportgen.evaluate(project(tmp_path / "c.yaml"))
    for path, message in (("c.csv", "one of the inputs"), ("c.yaml", "one of the inputs"), ("", "a folder")):
        with pytest.raises(ReportgenError, match=message):
            found.save(tmp_path / path)


def test_matplotlib_is_imported_only_for_the_page():
    code = f"""if True:
        import sys, reportgen
        assert not {{"numpy", "pydantic", "pandas"}} & set(sys.modules)
        import pandas
        frame = pandas.DataFrame({{"y": [0, 1], "s": [0.2, 0.7]}})
        report = reportgen.evaluate({CONFIG | {"model": {"score": "s"}}}, frame)
        report.to_dict(), report.to_frame(), report.to_markdown(), repr(report), report.passed
        assert "matplotlib" not in sys.modules
        report.to_html()
        assert "matplotlib" in sys.modules and "matplotlib.pyplot" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_matplotlib_settings_neither_change_nor_matter():
    plain = report(TABLE).to_html()
    with matplotlib.rc_context({"font.size": 30, "lines.linewidth": 9, "path.simplify": False}):
        before = dict(dict.items(matplotlib.rcParams))  # reading the backend by its key would choose one
        same = report(TABLE).to_html() == plain
        assert same and dict(dict.items(matplotlib.rcParams)) == before


def test_to_frame():
    columns = stacked(north=cells(20, 0, 2, 18), south=cells(20, 5, 0, 0))
    frame = report(columns, thresholds=[0.5, 0.3, {"maximize": "f1"}], slices=["region"]).to_frame()
    recall = frame[frame.metric == "recall"].set_index("scope")
    assert recall.value["overall"] == 0.9 and recall.low["overall"] < 0.9 < recall.high["overall"]
    assert recall.loc["threshold", ["threshold", "value"]].values.tolist() == [
        [0.5, 0.9],
        [0.3, 1],
        [0.9, 0.9],
    ]
    assert recall.loc["class", ["class", "value"]].values.tolist() == [["0", 40 / 45], ["1", 0.9]]
    north, south = recall.loc["slice"].to_dict("records")
    assert (north["slice_by"], north["slice"], north["value"]) == ("region", "north", 0.9)
    assert pd.isna(south["value"]) and south["reason"] == "no row belongs to the class"
    assert "threshold, cross-fitted" in recall.index
    assert frame.value[frame.metric == "versus_null"].tolist() == [pytest.approx(58 / 65 - 45 / 65)]
    assert not frame.duplicated(list(frame.columns[: frame.columns.get_loc("value")])).any()


def test_to_frame_has_the_same_columns_for_every_task():
    binary, several = report(TABLE).to_frame(), report(many_classes(50), SCORES).to_frame()
    assert binary.dtypes.equals(several.dtypes)
    assert list(several.select_dtypes(float)) == ["threshold", "value", "low", "high", "p"]


def test_a_notebook_shows_the_page_in_a_frame_and_keeps_its_own_plots(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    project(tmp_path / "c.yaml", title='A "quoted" <title>', model={"score": "s"})
    sources = [
        "import matplotlib.pyplot as plt, pandas, reportgen\n"
        "plt.close(plt.figure())\nbefore = dict(plt.rcParams)",
        "reportgen.evaluate('c.yaml', pandas.read_csv('c.csv'))",
        "assert dict(plt.rcParams) == before and not plt.get_fignums()\nplt.plot([1, 2]);",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(tmp_path)}}).execute()
    (shown,), (plot,) = (cell.outputs for cell in notebook.cells[1:])
    frame = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', shown.data["text/html"])
    assert html.unescape(frame[1]).startswith("<!doctype html>") and "80.0%" in frame[1]
    assert shown.data["text/plain"].startswith('A "quoted" <title>')
    assert "image/png" in plot.data
