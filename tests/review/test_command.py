import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image, PngImagePlugin
from pytest import approx

from reportgen import evaluate
from tests.support import CONFIGS, calibrated, command, report

from .processes import finish, needs_fork, start
from .samples import cells, project

FAILING = [{"metric": "recall", "min": 0.8}]
EVERYTHING = "-o", "r.html", "--json", "r.json", "--markdown", "r.md", "--figures", "figures"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_pima(tmp_path):
    done = command("run", CONFIGS / "pima.yaml", "--json", "r.json", "--figures", "figures", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "69.3%" in done.stdout and os.path.join("reports", "pima.html") in done.stdout
    found = json.loads((tmp_path / "r.json").read_bytes())
    (model,) = found["models"]
    assert (found["null_accuracy"], model["metrics"]["accuracy"]["value"]) == approx(
        (0.6771, 0.6927), abs=5e-5
    )
    assert [at["confusion"] for at in model["thresholds"]] == [[[118, 12], [47, 15]], [[80, 50], [16, 46]]]
    assert model["metrics"]["roc_auc"]["value"] == approx(0.724566, abs=5e-7)
    assert model["cross_validation"]["metrics"]["roc_auc"]["mean"] == approx(0.737823, abs=5e-7)
    figures = names(tmp_path / "figures")
    assert {"roc.png", "precision-recall.png", "scores.png", "confusion-matrix.png"} <= set(figures)
    for name in figures:
        with Image.open(tmp_path / "figures" / name) as image:
            assert image.format == "PNG" and np.ptp(image.convert("L")) > 200


def test_a_failed_gate_exits_1_with_every_output_and_says_by_how_much(tmp_path):
    project(tmp_path / "c.yaml", gates=FAILING)
    done = command("run", "c.yaml", *EVERYTHING, "--quiet", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    for text in (
        done.stderr,
        *((tmp_path / f"r.{kind}").read_text("utf-8") for kind in ("html", "json", "md")),
    ):
        assert "Recall must be at least 80%" in text and "misses the limit by 5.0 points" in text
    assert names(tmp_path / "figures")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "CONFIG"),
        (["run", "c.yaml", "--jsn", "x"], "--json"),
        (["run", "c.yaml", "--figure-format", "svg"], "Add --figures"),
        (["run", "absent.yaml"], "absent.yaml"),
        (["run", "bad.yaml", "-o", "r.html"], "bad.yaml, line 5, gates[0]"),
        (["run", "c.yaml", "-o", "r.html", "--json", "c.csv"], "one of the inputs"),
        (["run", "c.yaml", "-o", "r.html", "--json", "c.csv/r.json"], "cannot be written"),
        (["run", "c.yaml", "-o", "r.html", "--markdown", "./r.html"], "same path"),
        (["run", "c.yaml", "--json", ""], "--json: the path is empty"),
        (["run", "c.yaml", "bad.yaml", "-o", "r.html"], "cannot share one file"),
    ],
)
def test_wrong_input_exits_2_and_changes_nothing(tmp_path, arguments, message):
    project(tmp_path / "c.yaml")
    project(tmp_path / "bad.yaml", gates=[FAILING[0] | {"class": "7"}])
    (tmp_path / "r.html").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = command(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr and "Traceback" not in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_several_configs_each_get_their_turn_and_the_worst_status_counts(tmp_path):
    project(tmp_path / "bad.yaml", {"y": [0, 1], "s": [0.5, 7]}, model={"score": "s"})
    project(tmp_path / "a" / "c.yaml", title="First", gates=FAILING)
    project(tmp_path / "b" / "c.yaml", title="Second")
    done = command(
        "run", "bad.yaml", "a/c.yaml", "b/c.yaml", "-o", "out", "--json", "out", "-q", cwd=tmp_path
    )
    assert done.returncode == 2
    assert names(tmp_path / "out") == ["a-c.html", "a-c.json", "b-c.html", "b-c.json"]
    titles = [json.loads((tmp_path / "out" / f"{name}-c.json").read_bytes())["title"] for name in "ab"]
    assert titles == ["First", "Second"]
    error, gate = done.stderr.splitlines()
    assert "bad.yaml" in error and gate.startswith(os.path.join("a", "c.yaml: Gate FAILED"))


def test_no_output_replaces_the_input_of_a_later_config(tmp_path):
    project(tmp_path / "a.yaml")
    project(tmp_path / "b.yaml", dataset={"path": "a.json", "target": "y"})
    rows = '{"y": 0, "p": 0}\n{"y": 1, "p": 1}\n'
    (tmp_path / "a.json").write_text(rows)
    done = command("run", "a.yaml", "b.yaml", "--json", ".", cwd=tmp_path)
    assert done.returncode == 2 and "a.json: this is one of the inputs" in done.stderr
    assert (tmp_path / "a.json").read_text() == rows


@needs_fork
def test_a_bug_or_a_crash_exits_3_and_stops_no_other_config(tmp_path):
    patch = """
        def before(config):
            if config.stem == "bug": 1 / 0
            if config.stem == "crash": os.abort()
    """
    configs = [project(tmp_path / f"{name}.yaml").name for name in ("bug", "first", "crash", "second")]
    status, errors = finish(start(patch, *configs, cwd=tmp_path))
    assert status == 3
    assert "ZeroDivisionError" in errors and "crash.yaml: A worker ended with status -6" in errors
    assert names(tmp_path / "reports") == ["first.html", "second.html"]


@needs_fork
@pytest.mark.parametrize(
    "patch",
    [
        "def before(config): os.kill(os.getpid(), signal.SIGKILL)",
        "def before(config): raise MemoryError",
        "import reportgen.render.painter as p; p.paint = lambda *job: bytes(1 << 60)",
    ],
    ids=["killed", "evaluating", "painting"],
)
def test_a_lack_of_memory_is_no_fault_in_reportgen(tmp_path, patch):
    status, errors = finish(start(patch, project(tmp_path / "c.yaml"), "-q", cwd=tmp_path))
    assert status == 2 and "more memory" in errors and "fault in reportgen" not in errors


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize(
    ("arguments", "status"),
    [("run c.yaml", 0), ("run c.yaml --json /dev/stdout", 2), ("schema", 2), ("--help", 2)],
)
def test_a_full_disk_on_standard_output_is_said_plainly(tmp_path, arguments, status):
    project(tmp_path / "c.yaml")
    line = [sys.executable, "-m", "reportgen", *arguments.split()]
    with open("/dev/full", "w") as full:
        done = subprocess.run(line, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
        assert subprocess.run(line, cwd=tmp_path, stdout=full, stderr=full).returncode == status
    assert done.returncode == status and "Traceback" not in done.stderr
    assert done.stderr.count("No space left") == 1
    assert (tmp_path / "reports" / "c.html").exists() == (status == 0)


def test_a_narrow_encoding_keeps_every_sign(tmp_path):
    project(tmp_path / "c.yaml", title="−1 ≥ é 模")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = command("run", "c.yaml", cwd=tmp_path, env=environment, encoding="cp1252")
    assert done.stdout.startswith("-1 >= é \\u6a21\n")


def test_only_figures_that_an_earlier_run_left_are_removed(tmp_path):
    project(tmp_path / "c.yaml", calibrated(100), model={"score": "s"})
    command("run", "c.yaml", "--figures", "f", cwd=tmp_path)
    folder = tmp_path / "f"
    shutil.copy(folder / "roc.png", folder / "roc-for-the-paper.png")
    with Image.open(folder / "scores.png") as image:
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Comment", image.text["Comment"])
        image.rotate(90).save(folder / "scores.png", pnginfo=notes)
    Image.new("RGB", (1, 1)).save(folder / "precision-recall.png")
    project(tmp_path / "c.yaml")
    for name in ("f", "fresh"):
        assert command("run", "c.yaml", "--figures", name, cwd=tmp_path).returncode == 0
    mine = ["roc-for-the-paper.png", "scores.png", "precision-recall.png"]
    assert names(folder) == sorted(names(tmp_path / "fresh") + mine)


@pytest.mark.parametrize("path", ["../home/jdoe/d.csv", "./../home/jdoe/d.csv", "sub/../../home/jdoe/*.csv"])
def test_no_folder_above_the_config_is_named(tmp_path, path):
    project(tmp_path / "home" / "jdoe" / "d.yaml")
    config = project(tmp_path / "work" / "c.yaml", dataset={"path": path, "target": "y"})
    (tmp_path / "work" / "sub").mkdir()
    assert "jdoe" not in json.dumps(evaluate(config).to_dict())


@needs_fork
def test_a_loaded_run_imports_neither_scikit_learn_nor_pandas(tmp_path):
    patch = """
        def watch(event, arguments):
            if event == "import" and arguments[0] in ("sklearn", "pandas", "matplotlib.pyplot"):
                Path(f"imported-{arguments[0]}").touch()
        sys.addaudithook(watch)
        assert not {"sklearn", "pandas", "matplotlib"} & set(sys.modules)
    """
    assert finish(start(patch, CONFIGS / "loan_review.yaml", "-q", cwd=tmp_path)) == (0, "")
    assert names(tmp_path) == ["reports"]


def test_it_runs_where_processes_cannot_fork(tmp_path):
    patch = "reportgen.command.workers.CAN_FORK = reportgen.command.run.CAN_FORK = False"
    assert finish(start(patch, project(tmp_path / "c.yaml"), "-q", cwd=tmp_path)) == (0, "")
    assert names(tmp_path / "reports") == ["c.html"]


def test_a_reader_that_leaves_changes_nothing(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    configs = [project(tmp_path / name) for name in ("a.yaml", "b.yaml")]
    status, errors = finish(start("", *configs, cwd=tmp_path, stdout=writer))
    os.close(writer)
    assert status == 0 and "Traceback" not in errors
    assert names(tmp_path / "reports") == ["a.html", "b.html"]


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="there is no /dev/stdout")
def test_output_can_be_appended_to_a_job_summary(tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier steps\n")
    arguments = project(tmp_path / "c.yaml", title="Mine"), "--markdown", "/dev/stdout", "-q"
    with summary.open("a") as stdout:
        assert finish(start("", *arguments, cwd=tmp_path, stdout=stdout, stderr=subprocess.PIPE)) == (0, "")
    assert summary.read_text("utf-8").startswith("Earlier steps\n## Mine\n")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> <!-- note -->",
        "[a](b) ![c](d) <a@b.example>",
        "a | b \\| c \\",
        "*a* __b__ `c` ~~d~~ $e$ &amp; #",
        "# a",
        "- a",
        "12. a",
        "> a",
    ],
)
def test_markdown_keeps_a_name_as_text(text):
    columns = cells(50, 10, 10, 20) | {"region": text}
    written = report(
        columns,
        dataset={"names": {1: text}},
        title=text,
        models=[{"name": text, "score": "p"}, {"name": "other", "prediction": "p"}],
        slices=["region"],
        gates=[{"metric": "recall", "min": 0.9, "slice": "region", "model": text, "class": 1}],
    ).to_markdown()
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(written)
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} <= {"text", "strong_open", "strong_close", "code_inline"}
    kinds = [block.type for block in blocks]
    assert [kinds.count(f"{kind}_open") for kind in ("heading", "table", "bullet_list")] == [1, 2, 1]
    assert not {"ordered_list_open", "blockquote_open", "html_block"} & set(kinds)
    shown = [span.content.replace("\u200b", "") for span in spans]
    assert shown.count(text) == 2  # the title and a column's heading
    assert any(line.startswith(f"{text}: ") for line in shown)  # a finding
    assert any(line.startswith(f"Recall of “{text}” for “{text}”") for line in shown)


def test_control_characters_do_not_reach_the_terminal():
    shown = repr(report(calibrated(50), title="a\x1b[2Jb\x07"))
    assert shown.startswith("a[2Jb\n")


def test_a_missing_config_among_several_stops_the_run_before_any_work(tmp_path):
    project(tmp_path / "c.yaml")
    done = command("run", "c.yaml", "absent.yaml", "gone.yaml", cwd=tmp_path)
    assert done.returncode == 2 and "absent.yaml" in done.stderr and "gone.yaml" in done.stderr
    assert not (tmp_path / "reports").exists()


@pytest.mark.parametrize("file_type", ["svg", "pdf"])
def test_vector_figures_repeat_byte_for_byte_and_take_the_place_of_earlier_ones(tmp_path, file_type):
    project(tmp_path / "c.yaml")
    command("run", "c.yaml", "--figures", "1", "-o", "png.html", cwd=tmp_path)
    expected = [name.replace(".png", f".{file_type}") for name in names(tmp_path / "1")]
    for run in "12":
        environment = os.environ | {"PYTHONHASHSEED": run, "SOURCE_DATE_EPOCH": run * 9}
        arguments = "--figures", run, "--figure-format", file_type, "-o", "r.html"
        done = command("run", "c.yaml", *arguments, "-q", cwd=tmp_path, env=environment)
        assert (done.returncode, done.stderr) == (0, "")
    assert names(tmp_path / "1") == expected != []
    assert all((tmp_path / "1" / n).read_bytes() == (tmp_path / "2" / n).read_bytes() for n in expected)
    assert (tmp_path / "r.html").read_bytes() == (tmp_path / "png.html").read_bytes()


def test_markdown_links_no_issue():
    written = report(calibrated(50), title="Fix #12, gh-7 and team/repo#3").to_markdown()
    heading = MarkdownIt().render(written).splitlines()[0]
    assert heading.replace("\u200b", "") == "<h2>Fix #12, gh-7 and team/repo#3</h2>"
    assert not re.search(r"#\d|gh-\d", heading)
