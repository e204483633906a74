"""`reportgen site`, and the page of the manual that describes publishing."""

import base64
import copy
import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from reportgen import ReportgenError, evaluate
from reportgen.command.site import build_site, folder, reading
from reportgen.command.site.history import Change, histories
from reportgen.command.site.trend import trend
from reportgen.results import pack

from . import support
from .support import ROOT, calibrated, command

MANUAL = ROOT / "docs" / "publishing.md"
GATE = {"metric": "roc_auc", "min": 0.99}


@pytest.fixture(scope="module")
def results():
    return support.results(calibrated(200), title="Churn")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(packed):
    """As much of a page as the site reads."""
    return (
        '<!doctype html><meta name="generator" content="reportgen 1">'
        f'<script type="application/gzip" id="reportgen-results">{packed}</script></html>\n'
    )


@pytest.fixture
def write(results):
    def write(name, title="Churn", base=results, origin=None, **card):
        changed = base | {"title": title, "card": card, "provenance": base["provenance"] | (origin or {})}
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(shell(pack(changed)))
        return path

    return write


def build(*given, output="site"):
    build_site(list(map(Path, given)), Path(output))
    return Path(output, "index.html").read_text(encoding="utf-8")


def tree(root="site"):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in Path(root).rglob("*") if p.is_file()}


def links(index):
    return set(re.findall(r'href="(?!#|data:)([^"]*)"', index))


def history(*paths):
    (found,) = histories(reading.read_reports(paths).values())
    return found


def test_the_command_publishes_a_real_report_without_matplotlib(tmp_path):
    card = {"version": "1.2", "date": "2027-03-01"}
    report = support.report(calibrated(200), title="Churn", card=card, gates=[GATE])
    report.save("churn.html")
    done = command("site", "churn.html", "-o", "site", cwd=tmp_path, env=os.environ | {"PYTHONVERBOSE": "1"})
    assert done.returncode == 0
    assert "import 'jinja2'" in done.stderr
    assert "import 'matplotlib'" not in done.stderr
    index = Path("site/index.html").read_text(encoding="utf-8")
    (link,) = links(index)
    assert Path("site", link).read_bytes() == Path("churn.html").read_bytes()
    accuracy = report.to_dict()["models"][0]["metrics"]["accuracy"]
    for text in (
        "Churn",
        "1.2",
        "2027-03-01",
        "✗ Failed",
        f"{accuracy['low']:.1%} to {accuracy['high']:.1%}",
    ):
        assert text in index


def test_names_are_safe_and_text_stays_text(write):
    titles = [
        "<script>alert(1)</script>",
        "../../up",
        "CON",
        "con",
        "模型",
        "型模",
        '"><img src=x>',
        "x" * 300,
    ]
    index = build(*(write(f"{n}/a.html", title, version=title, date=title) for n, title in enumerate(titles)))
    assert len(links(index)) == len(titles)
    assert all(re.fullmatch(r"reports/[a-z0-9-]{1,100}\.html", link) for link in links(index))
    assert set(tree()) == {*links(index), "index.html", folder.MANIFEST}
    assert "<script" not in index
    assert "<img" not in index
    assert "&lt;script&gt;alert(1)" in index


def test_the_same_reports_give_the_same_bytes_and_identical_ones_appear_once(write):
    paths = [write(f"in/{version}.html", version=version) for version in "123"]
    assert "data:image/png" in build("in")
    shutil.copy(paths[0], "again.htm")
    build("again.htm", *paths[::-1], output="elsewhere/other")
    assert tree("elsewhere/other") == tree()


def test_a_history_is_ordered_by_date_then_version(write):
    cards = [("9", ""), ("3", "5 January 2027"), ("1.9", "2027-2-1")]
    cards += [(version, "2027-02-01") for version in ("1.10-rc1", "v1.10", "1.10.1")] + [("1", "2027-10-01")]
    found = history(
        *(write(f"{n}.html", version=v, date=d) for n, (v, d) in reversed(list(enumerate(cards))))
    )
    assert [(entry.version, entry.date) for entry in found.entries] == cards
    assert found.unsure
    assert not history(Path("1.html"), Path("2.html")).unsure


def test_a_history_says_how_the_data_differ(write):
    hashes = ["aa", "aa", "ba", "cb", "cc"]
    paths = [
        write(f"in/{n}.html", origin={"data_sha256": data, "labels_sha256": labels}, version=str(n))
        for n, (data, labels) in enumerate(hashes)
    ]
    found = history(*paths)
    assert found.changes == [None, None, Change.FILE, Change.LABELS, Change.ROWS]
    line, bars, points = trend(found).series[-3:]
    assert line.x == [None, 0, 1, 2, None, 3, None, 4]
    assert bars.y[0] < points.y[0] < bars.y[1]
    assert all(kind.meaning in build("in") for kind in Change)
    assert "same data file and the same true labels" in build(*paths[:2])


def test_a_history_may_change_its_task_and_its_models(write):
    columns = calibrated(90) | {"t": calibrated(90, 1)["s"]}
    two = support.results(columns, models=[{"name": "a", "score": "s"}, {"name": "b", "score": "t"}])
    three = support.results({"y": list("abc") * 9, "p": list("abb") * 9}, {"prediction": "p"})
    write("in/1.html", version="1")
    write("in/2.html", base=two, version="2")
    write("in/3.html", base=three, version="3")
    assert "Accuracy by version" in build("in")


def test_a_long_history_draws_its_end(write):
    chart = trend(history(*(write(f"{n}.html", version=f"1.{n}") for n in range(40))))
    assert (len(chart.x.names), chart.x.names[-1], chart.x.names[-2]) == (30, "1.39", "")
    assert "last 30 of 40" in chart.caption


def test_a_rebuild_removes_only_its_own_stale_files(write):
    paths = [write(f"{title}.html", title) for title in "abc"]
    _, stale, edited = sorted(links(build(*paths)))
    mine = {"CNAME": b"x", "reports/mine.html": b"y", edited: b"z"}
    for name, content in mine.items():
        Path("site", name).write_bytes(content)
    assert "removed 1 report" in build_site(paths[:1], Path("site"))
    assert stale not in tree()
    assert mine.items() < tree().items()


@pytest.mark.parametrize("name", ["index.html", folder.MANIFEST])
@pytest.mark.parametrize("built", [False, True])
def test_a_file_of_the_user_s_is_never_overwritten(write, name, built):
    if built:
        build(write("a.html", "a"))
    Path("site").mkdir(exist_ok=True)
    Path("site", name).write_text("mine")
    before = tree()
    with pytest.raises(ReportgenError, match=f"{name}.*not overwritten"):
        build(write("b.html", "b"))
    assert tree() == before


def test_a_manifest_has_no_say_outside_the_folder(write):
    path = write("a.html")
    build(path)
    outside = Path("outside.html")
    outside.write_text("mine")
    Path("site/reports/link.html").symlink_to(outside.absolute())
    manifest = Path("site", folder.MANIFEST)
    content = json.loads(manifest.read_text())
    for name in (
        "../outside.html",
        "reports/../../outside.html",
        str(outside.absolute()),
        "reports/link.html",
    ):
        content["files"].append([name, hashlib.sha256(b"mine").hexdigest()])
    manifest.write_text(json.dumps(content))
    build(path)
    assert Path("site/reports/link.html").read_text() == "mine"


def test_nothing_is_written_through_a_link(write):
    Path("site").mkdir()
    Path("outside").mkdir()
    Path("site/reports").symlink_to("../outside")
    with pytest.raises(ReportgenError, match="linked elsewhere"):
        build(write("a.html"))
    assert not tree("outside")


@pytest.mark.parametrize(("given", "output"), [("in", "in"), ("in", "in/site"), ("reports", ".")])
def test_the_site_may_share_a_folder_with_its_reports(write, given, output):
    write(f"{given}/a.html", "a")
    gone = write(f"{given}/b.html", "b")
    build(given, output=output)
    before = tree(".")
    build(given, output=output)
    assert tree(".") == before
    gone.unlink()
    assert len(links(build(given, output=output))) == 1


def test_a_site_that_is_named_as_an_input_keeps_its_reports(write):
    for count, title in enumerate("abc", 1):
        Path("site").mkdir(exist_ok=True)
        assert len(links(build("site", write("new.html", title)))) == count


def test_a_build_that_was_stopped_can_be_run_again(write, monkeypatch):
    build(write("a.html", "a"))
    write_all = folder.write_all

    def stop_before_the_index(contents):
        write_all(dict(list(contents.items())[:-1]))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_all", stop_before_the_index)
        build(write("b.html", "b"))
    build(write("c.html", "c"))
    build("c.html", output="fresh")
    assert tree() == tree("fresh")


def packed(text):
    return base64.b64encode(gzip.compress(text.encode())).decode()


def with_figure(results, figure):
    changed = copy.deepcopy(results)
    changed["models"][0]["metrics"]["accuracy"] = figure
    return shell(packed(json.dumps(changed)))


REFUSED = {
    "foreign": (lambda r: "<html><p>Hello</p></html>", "not a page"),
    "empty": (lambda r: "", "not a page"),
    "newer": (lambda r: shell(packed('{"schema": 2}')), "schema 2.*Upgrade"),
    "cut in the results": (lambda r: shell(pack(r))[:500], "damaged"),
    "cut before them": (lambda r: shell(pack(r))[:70], "damaged"),
    "altered": (lambda r: shell(pack(r)[:300] + "AAAA" + pack(r)[304:]), "damaged"),
    "no object": (lambda r: shell(packed("[]")), "damaged"),
    "deep": (lambda r: shell(packed("[" * 100_000)), "damaged"),
    "no models": (lambda r: shell(pack(r | {"models": []})), "damaged"),
    "no title": (lambda r: shell(pack(r | {"title": None})), "damaged"),
    "text for a number": (lambda r: with_figure(r, {"value": "<b>"}), "damaged"),
    "not a number": (lambda r: with_figure(r, {"value": float("nan")}), "damaged"),
    "too large": (lambda r: shell(packed(" " * 3_000_000)), "unpack to over 1 MB"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_page_is_refused_by_name_before_anything_is_written(write, results, fault, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1 << 20)
    page, message = REFUSED[fault]
    write("in/a.html")
    Path("in/bad.html").write_text(page(results))
    with pytest.raises(ReportgenError, match=rf"bad\.html: .*{message}"):
        build("in")
    assert not Path("site").exists()


def test_wrong_paths_are_refused(write):
    Path("empty").mkdir()
    with pytest.raises(ReportgenError, match="no report here"):
        build("empty")
    with pytest.raises(ReportgenError, match=r"(?s)one\.html: there is no such.*two\.html"):
        build("one.html", "two.html")
    with pytest.raises(ReportgenError, match="not a folder"):
        build(write("a.html"), output="a.html")


def blocks():
    return re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)


def test_the_manual_s_gates_and_card_run():
    example = yaml.safe_load((support.CONFIGS / "loan_review.yaml").read_text())
    example["dataset"]["path"] = support.CONFIGS / example["dataset"]["path"]
    gates, card, _ = map(yaml.safe_load, blocks())
    found = evaluate(example | gates | card).to_dict()
    assert len(found["gates"]) == len(gates["gates"])


def test_the_manual_s_workflow_passes_actionlint():
    places = os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix, "tools", "bin"))])
    if not (actionlint := shutil.which("actionlint", path=places)):
        pytest.skip("actionlint is not installed")
    done = subprocess.run([actionlint, "-"], input=blocks()[-1], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
