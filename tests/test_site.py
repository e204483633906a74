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
import tempfile
from pathlib import Path

import numpy as np
import pytest
import yaml

from reportgen import ReportgenError, evaluate, stored
from reportgen.command.site import addresses, build_site, folder, manifest, reading
from reportgen.command.site.history import Change, histories
from reportgen.command.site.trend import trend
from reportgen.packing import pack

from . import support
from .support import ROOT, calibrated, command

MANUAL = ROOT / "docs" / "publishing.md"
RELEASED = ROOT / "tests" / "stored" / "schema-1"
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


def build(*given, output="site", prune=False):
    build_site(list(map(Path, given)), Path(output), prune)
    return Path(output, "index.html").read_text(encoding="utf-8")


def tree(root="site"):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in Path(root).rglob("*") if p.is_file()}


def links(index, kind="reports"):
    return set(re.findall(rf'href="((?:{kind})/[^"]*)"', index))


def leads_to(address, root="site"):
    """The report that a page of the site links to. It must link to the index too."""
    page = Path(root, address).read_text(encoding="utf-8")
    assert 'href="../index.html' in page
    (target,) = set(re.findall(r'(?:href="|url=)\.\./(reports/[^"]*)"', page))
    return Path(root, target).read_bytes()


def history(*paths):
    (found,) = histories(reading.read_reports(paths).values(), {})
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
    every = links(index, "reports|latest|versions")
    assert len(every) == 3 * len(titles)
    assert all(re.fullmatch(r"[a-z]+/[a-z0-9-]{1,100}\.html", link) for link in every)
    assert set(tree()) == {*every, "index.html", manifest.NAME}
    for address in {"index.html"} | every - links(index):
        assert not re.search(b"<script|<img", tree()[address])
    assert "&lt;script&gt;alert(1)" in index


def test_the_same_reports_give_the_same_bytes_and_identical_ones_appear_once(write):
    paths = [write(f"in/{version}.html", version=version) for version in "123"]
    assert "data:image/png" in build("in")
    shutil.copy(paths[0], "again.htm")
    build("again.htm", *paths[::-1], output="elsewhere/other")
    assert tree("elsewhere/other") == tree()


def test_a_history_is_ordered_by_date_then_version(write):
    cards = [("3", "5 January 2027"), ("1.9", "2027-2-1")]
    cards += [(version, "2027-02-01") for version in ("1.10-rc1", "v1.10", "1.10.1")] + [("1", "2027-10-01")]
    found = history(
        *(write(f"{n}.html", version=v, date=d) for n, (v, d) in reversed(list(enumerate(cards))))
    )
    assert [(entry.version, entry.date) for entry in found.entries] == cards
    assert not found.unsure


@pytest.mark.parametrize(
    ("cards", "unsure"),
    [
        ([("2", "2027-01-01"), ("3", "")], False),
        ([("1", ""), ("2", "2027-01-01"), ("3", "03/04/2027"), ("4", "2027-05-01"), ("10", "")], False),
        ([("", ""), ("2", "2027-01-01")], True),
        ([("5", "2027-01-01"), ("2", "2027-02-01"), ("3", "")], True),
        ([("9f3c2ab", ""), ("e41b7d0", "")], True),
    ],
)
def test_undated_reports_go_by_version_and_an_open_order_is_said(write, cards, unsure):
    paths = [write(f"{n}.html", version=v, date=d) for n, (v, d) in enumerate(cards)]
    assert [(entry.version, entry.date) for entry in history(*paths[::-1]).entries] == cards
    assert ("order of these reports is uncertain" in build(*paths)) == unsure


@pytest.mark.parametrize(
    ("card", "said"),
    [({"version": "3"}, "1 latest report fails a gate"), ({}, "may be the latest fails a gate")],
)
def test_a_dated_report_hides_no_failed_gate_of_an_undated_one(write, results, card, said):
    passing = write("a.html", base=results | {"gates": [{"passed": True}]}, version="2", date="2027-01-01")
    index = build(passing, write("b.html", base=results | {"gates": [{"passed": False}]}, **card))
    assert said in index and "no latest report fails" not in index


def test_untitled_reports_stand_alone_and_replace_nothing(write):
    for seed in "ab":
        index = build(write("r.html", "Model evaluation", origin={"seed": seed, "config": {}}, version="1"))
    assert len(links(index)) == index.count("<h2>") == 2
    assert len(set(re.findall('<section id="([^"]*)', index))) == 2 and "<img" not in index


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
    assert all(kind.meaning in build("in") for kind in found.kinds)
    assert "same data file and the same true labels" in build(*paths[:2], prune=True)


def test_the_trend_breaks_where_only_weights_or_ids_differ(write):
    rows = np.arange(200)
    columns = calibrated(200) | {"id": rows, "w": 1 + rows % 3}
    swapped = columns["w"].copy()  # within a class, so that the class shares stay
    swapped[columns["y"] == 1] = swapped[columns["y"] == 1][::-1]
    runs = [
        (columns, {"id": "id"}),
        (columns | {"s": columns["s"] ** 2}, {"id": "id"}),
        (columns | {"id": rows + (rows == 199)}, {"id": "id"}),
        (columns, {"weight": "w"}),
        (columns | {"w": swapped}, {"weight": "w"}),
    ]
    paths = [
        write(f"{n}.html", base=support.results(table, dataset=dataset), version=str(n))
        for n, (table, dataset) in enumerate(runs)
    ]
    found = history(*paths)
    assert found.changes == [None, Change.FILE, Change.IDS, Change.WEIGHTS, Change.WEIGHTS]
    assert trend(found).series[-3].x == [None, 0, 1, None, 2, None, 3, None, 4]


def test_the_index_shows_the_figures_that_each_release_stands_by(write):
    old = stored.read_results(RELEASED / "results.json")
    fitted = old["models"][0]["cross_fitted"]["recall"]
    assert history(write("old.html", base=old)).latest.models["candidate"]["recall"] == fitted
    baseline = history(Path("old.html")).latest.baseline  # 29 of 160 rows are positive
    assert (baseline["accuracy"], baseline["precision"], baseline["recall"]) == ("81.9%", "18.1%", "")
    new = copy.deepcopy(old) | {"headline": ["recall", "of_a_later_release", "mcc"]}
    new["models"][0]["metrics"]["recall"] = shown = {"value": 0.5, "low": 0.4, "high": 0.6}
    entry = history(write("new.html", base=new)).latest
    assert (entry.headlines, entry.primary) == (["recall", "mcc"], "recall")
    assert entry.models["candidate"]["recall"] == shown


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


def test_the_next_version_keeps_the_last_and_takes_over_the_title_s_address(write):
    first = write("r.html", version="1.9").read_bytes()
    index = build("r.html")
    (title,), (version,), (report,) = (links(index, kind) for kind in ("latest", "versions", "reports"))
    assert leads_to(title) == first
    second = write("r.html", version="1.10").read_bytes()
    assert len(links(build("r.html"))) == 2
    assert (tree()[report], leads_to(version), leads_to(title)) == (first, first, second)


def test_a_rerun_replaces_its_version_and_every_old_address_leads_to_it(write):
    seen = set()
    for owner in ["first", "second", "third", "first"]:
        page = write("r.html", version="1", owner=owner).read_bytes()
        index = build("r.html")
        (report,) = links(index)
        seen |= links(index, "reports|versions|latest")
        assert [at for at, content in tree().items() if b"reportgen-results" in content] == [report]
        assert {leads_to(address) for address in seen - {report}} == {page}
    assert len(seen) == 5
    build(write("other.html", "Other"), prune=True)
    assert not seen & tree().keys()


def test_reports_with_no_version_are_all_kept_in_the_order_of_publishing(write):
    for count, owner in enumerate("abcde", 1):
        page = write("r.html", owner=owner).read_bytes()
        index = build("r.html")
        assert len(links(index)) == count and leads_to(addresses.of_title("Churn")) == page


def test_inputs_of_one_version_stand_together_until_one_comes_alone(write):
    paths = [write(f"{owner}.html", version="1", owner=owner) for owner in "ab"]
    assert "2 different inputs" in build_site(paths, Path("site"))
    assert len(links(build(write("other.html", "Other")))) == 3
    assert "Replaced" in build_site(paths[:1], Path("site"))
    assert leads_to(addresses.of_version("Churn", "1")) == paths[0].read_bytes()


@pytest.mark.parametrize("output", ["site", "next"])
def test_a_rerun_replaces_the_copy_in_a_site_that_is_an_input(write, output):
    build(write("r.html", version="1", owner="before"))
    (report,) = links(build("site", write("r.html", version="1", owner="after"), output=output))
    assert tree(output)[report] == Path("r.html").read_bytes()
    assert len(links(build(*Path(output).rglob("*.html"), output="third"))) == 1


def test_a_site_of_the_first_release_is_taken_over_whole(write):
    shutil.copytree(RELEASED / "site", "site")
    before = tree()
    old_index = before["index.html"].decode()
    index = build(write("r.html", "Loan review", version="1.11"))
    assert len(links(old_index)) == 3 and links(old_index) < links(index)
    assert all(tree()[address] == before[address] for address in links(old_index))
    assert re.search('<section id="loan-review-[^"]*">', old_index)[0] in index
    assert re.findall("Version <bdi>([^<]*)", index) == ["1.11", "1.10", "1.9"]
    build(write("r.html", "Loan review", version="1.9"))
    (replaced,) = (address for address in links(old_index) if "-1-9-" in address)
    assert leads_to(replaced) == Path("r.html").read_bytes()


def test_the_user_s_own_pages_are_no_error_unless_they_are_named(write):
    build(write("in/a.html"))
    for name in ("site/about.html", "site/reports/notes.html", "in/help.html"):
        Path(name).write_text("<html>Mine</html>")
    assert "Passed over, as no reports: in/help.html." in build_site([Path("site"), Path("in")], Path("site"))
    with pytest.raises(ReportgenError, match=r"help\.html: this is not a page"):
        build("in/help.html")


def test_a_published_report_that_was_edited_stays_and_a_damaged_one_is_named(write):
    (address,) = links(build(write("a.html", "a")))
    edited = tree()[address] + b"<!-- approved -->"
    Path("site", address).write_bytes(edited)
    assert address in links(build(write("b.html", "b"))) & links(build("site"))
    Path("site", address).write_bytes(edited[:200])
    with pytest.raises(ReportgenError, match=f"{address}.*damaged"):
        build("b.html")
    Path("site", address).write_bytes(edited)
    assert "has been edited" in build_site([Path("b.html")], Path("site"), prune=True)
    assert tree()[address] == edited


def test_pruning_removes_and_names_only_the_site_s_own_files(write):
    paths = [write(f"{title}.html", title) for title in "abc"]
    _, stale, edited = sorted(links(build(*paths)))
    mine = {"CNAME": b"x", "reports/mine.html": b"y", edited: b"z"}
    for name, content in mine.items():
        Path("site", name).write_bytes(content)
    done = command("site", paths[0], "-o", "site", "--prune", cwd=".")
    assert f"Removed “b”: {Path('site', stale)}" in done.stdout
    assert stale not in tree() and addresses.of_title("b") not in tree()
    assert mine.items() < tree().items()


@pytest.mark.parametrize("name", ["index.html", manifest.NAME])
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
    record = Path("site", manifest.NAME)
    content = json.loads(record.read_text())
    for name in (
        "../outside.html",
        "reports/../../outside.html",
        str(outside.absolute()),
        "reports/link.html",
    ):
        content["files"].append([name, hashlib.sha256(b"mine").hexdigest()])
        content["redirects"][name] = content["files"][-1][0]
    record.write_text(json.dumps(content))
    build(path, prune=True)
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
    assert len(links(build(given, output=output))) == 2
    assert len(links(build(given, output=output, prune=True))) == 1


def test_a_site_that_is_named_as_an_input_keeps_its_reports(write):
    for count, title in enumerate("abc", 1):
        Path("site").mkdir(exist_ok=True)
        assert len(links(build("site", write("new.html", title), prune=True))) == count


@pytest.mark.parametrize("written", range(1, 7))
def test_a_build_that_was_stopped_can_be_run_again(write, monkeypatch, written):
    build(write("a.html", "a"), write("b.html", "b", version="1"))
    shutil.copytree("site", "unhurt")
    rerun = write("b.html", "b", version="1", date="2027-01-01")
    write_all = folder.write_all

    def stop(contents):
        write_all(dict(list(contents.items())[:written]))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_all", stop)
        build(rerun)
    build(rerun)
    build(rerun, output="unhurt")
    assert tree() == tree("unhurt")


def packed(text):
    return base64.b64encode(gzip.compress(text.encode())).decode()


def with_figure(results, figure):
    changed = copy.deepcopy(results)
    changed["models"][0]["metrics"]["accuracy"] = figure
    return shell(packed(json.dumps(changed)))


REFUSED = {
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
    monkeypatch.setattr(stored, "MOST_BYTES", 1 << 20)
    page, message = REFUSED[fault]
    write("in/a.html")
    Path("in/bad.html").write_text(page(results))
    with pytest.raises(ReportgenError, match=rf"bad\.html: .*{message}"):
        build("in")
    assert not Path("site").exists()


def test_results_are_read_alike_from_a_page_and_from_json():
    expected = json.loads((RELEASED / "results.json").read_bytes())
    assert stored.read_results(RELEASED / "report.html") == expected
    assert stored.read_results(RELEASED / "results.json") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a page"),
        ("y,p\n1,0.5\n", "not a page"),
        ('{"roc_auc": 0.8}', "not the results"),
        ('{"schema": 1}', "damaged"),
        ('{"schema": 1, "title": "cut', "damaged"),
        ('{"schema": 7}', "schema 7.*Upgrade"),
    ],
)
def test_other_files_give_no_results(content, message):
    Path("r.json").write_text(content)
    with pytest.raises(ReportgenError, match=rf"r\.json: .*{message}"):
        stored.read_results(Path("r.json"))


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


def test_the_manual_s_workflow_keeps_the_history_between_fresh_checkouts(write, tmp_path):
    steps = yaml.safe_load(blocks()[-1])["jobs"]["publish"]["steps"]
    (script,) = (step["run"] for step in steps if "reportgen site" in step.get("run", ""))

    def bash(lines, cwd="."):
        lines = f'reportgen() {{ "{sys.executable}" -m reportgen "$@"; }}\n{lines}'
        environment = os.environ | {"RUNNER_TEMP": tempfile.mkdtemp(dir=tmp_path)}
        done = subprocess.run(
            ["bash", "-ec", lines], cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    bash("git init -q -b main origin; cd origin; touch code; git add code")
    bash("git -c user.name=test -c user.email= commit -m Start", "origin")
    for run, version in enumerate(["1", "2", "2"]):
        bash(f"git clone origin run{run}")
        write(f"run{run}/reports/model.html", version=version, owner=str(run))
        bash(script, f"run{run}")
    bash("git clone --branch report-site origin kept")
    assert bash("git rev-list --count HEAD", "kept") == "1\n"
    assert bash("git ls-files", "kept").split() == sorted(tree("run2/site"))
    for version, run in (("1", 0), ("2", 2)):
        page = Path(f"run{run}/reports/model.html").read_bytes()
        assert leads_to(addresses.of_version("Churn", version), "run2/site") == page
