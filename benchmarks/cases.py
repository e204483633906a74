"""The features to time. Each case turns its name and a size into jobs, by the way they are called."""

import base64
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from benchmarks.measure import OUTPUTS, REPORTGEN, SESSION, Job, module, run_job, write_config
from benchmarks.tables import Table
from reportgen.packing import pack

SMALL, LARGE = 1_000, 1_000_000
COMMAND, API, REFERENCE = "command", "API", "reference"
Jobs = dict[str, Job]


@dataclass(frozen=True, kw_only=True)
class Case:
    sizes: tuple[int, ...] = (SMALL, LARGE)
    # The targets, at the largest size.
    seconds: float | None = None
    memory: float | None = None
    page: float | None = None

    def jobs(self, name: str, size: int) -> Jobs:
        raise NotImplementedError


@dataclass(frozen=True)
class Report(Case):
    """One report, through the command and through the API."""

    table: Table = field(default_factory=Table)
    config: Mapping[str, Any] = field(default_factory=dict)  # replaces the smallest config's keys
    dataset: Mapping[str, Any] = field(default_factory=dict)  # adds to its `dataset`
    holder: str | None = "pandas"  # what the API gets the table in; None leaves the API out
    files: Mapping[tuple[str, str], Table] = field(default_factory=dict)  # further tables, by their key

    def settings(self, rows: int) -> dict[str, Any]:
        settings = {**self.table.config(rows), **self.config}
        settings["dataset"] |= self.dataset
        for (section, key), table in self.files.items():
            settings[section] = {**settings.get(section, {}), key: str(table.file(rows))}
        if "models" in settings:
            del settings["model"]
        return settings

    def jobs(self, name: str, size: int) -> Jobs:
        config = write_config(name, self.settings(size))
        jobs = {COMMAND: run_job(config)} if self.holder in ("pandas", None) else {}
        if self.holder:
            page = OUTPUTS / f"{name}-api.html"
            jobs[API] = Job(module("probes", "api", config, page, self.holder), page, times_itself=True)
        return jobs


@dataclass(frozen=True)
class Saved(Report):
    """A model that was fitted on a small table of the same kind."""

    suffix: str = "skops"

    def settings(self, rows: int) -> dict[str, Any]:
        model = replace(self.table, format=self.suffix).file(SMALL)
        return super().settings(rows) | {"model": {"file": str(model)}}


class Repeated(Report):
    """Against an earlier report of the same rows."""

    def settings(self, rows: int) -> dict[str, Any]:
        earlier = run_job(write_config("earlier", super().settings(rows)))
        earlier.time()
        return super().settings(rows) | {"previous": str(earlier.output)}


class Fitted(Report):
    def jobs(self, name: str, size: int) -> Jobs:
        folds = str(self.config["cross_validation"]["folds"])
        reference = Job(module("probes", "cross_validate", self.table.file(size), folds))
        return super().jobs(name, size) | {REFERENCE: reference}


class Init(Case):
    def jobs(self, name: str, size: int) -> Jobs:
        config = OUTPUTS / f"{name}.yaml"
        return {COMMAND: Job([REPORTGEN, "init", Table().file(size), "-o", config], config)}


class Help(Case):
    def jobs(self, name: str, size: int) -> Jobs:
        return {COMMAND: Job([REPORTGEN, "--help"])}


class Site(Case):
    """The size is in reports: copies of one real page, as histories of ten versions."""

    def jobs(self, name: str, size: int) -> Jobs:
        original = Report().jobs(f"{name}-original", SMALL)[COMMAND]
        original.time()
        if original.seconds is None or original.output is None:
            return {COMMAND: original}
        page = original.output.read_text(encoding="utf-8")
        packed = page.partition('id="reportgen-results">')[2].partition("<")[0]
        results = json.loads(gzip.decompress(base64.b64decode(packed)))
        reports, site = OUTPUTS / f"{name}-reports", OUTPUTS / name
        reports.mkdir(exist_ok=True)
        for number in range(min(size, SESSION.most_rows // 100)):
            changed = results | {"title": f"Model {number // 10}", "card": {"version": f"1.{number % 10}"}}
            (reports / f"{number}.html").write_text(page.replace(packed, pack(changed)), encoding="utf-8")
        return {COMMAND: Job([REPORTGEN, "site", reports, "-o", site], site)}


def _models(count: int) -> list[dict[str, str]]:
    return [{"name": f"Model {k}", "score": f"score_{k}" if k else "score"} for k in range(count)]


def _joined(prefix: str) -> Report:
    files = {("model", "path"): Table(f"{prefix}keyed_scores")}
    return Report(Table(f"{prefix}keyed_labels"), dataset={"id": "id"}, files=files)


def whole_review(columns: int, **targets: Any) -> Report:
    """Against a reference of as many rows, over twelve months, with so many inspected columns."""
    files = {("reference", "path"): Table("earlier", columns)}
    return Report(Table("review", columns), {"inspect": "all"}, {"time": "date"}, files=files, **targets)


def _file(suffix: str, **more: Any) -> Report:
    return Report(Table(format=suffix), holder=None, **more)


_DATED = Table("review", 5)
_PER_CLASS, _PREDICTED = {"model": {"scores": "p_{class}"}}, {"model": {"prediction": "predicted"}}
_RULES = [{"maximize": "f1"}, {"recall": 0.9}, {"precision": 0.9}, {"minimize": "expected_cost"}]
_DECISIONS = {
    "thresholds": [{"top": 100}, {"top": 1, "per": "day"}],
    "costs": {"false_positive": 1, "false_negative": {"column": "x0"}},
    "prevalence": [0.01, 0.1],
    "bands": [0.1, 0.3, 0.6],
}

FEATURES: dict[str, Case] = {
    "csv": Report(),
    "text-labels": Report(Table("text"), dataset={"positive": "fraud"}),
    "1000-classes": Report(Table("classes", 1_000, "parquet"), sizes=(5_000, 50_000)),
    "1000-classes-labels": Report(Table("predicted", 1_000), _PREDICTED, sizes=(5_000, LARGE)),
    "multilabel": Report(Table("multilabel", 10), _PER_CLASS, {"target": "true_{class}"}),
    "6-models": Report(Table("models", 6), {"models": _models(6)}),
    "2-models-20-slices": Report(Table("models", 2), {"models": _models(2), "slices": ["region"]}),
    "weights": Report(Table("weighted"), dataset={"weight": "weight"}),
    "groups": Report(Table("grouped"), dataset={"group": "patient"}),
    "text-groups": Report(Table("text_grouped"), dataset={"group": "patient"}),
    "threshold-rule": Report(config={"thresholds": _RULES[:1]}),
    "4-threshold-rules": Report(
        config={"thresholds": _RULES, "costs": {"false_positive": 1, "false_negative": 5}}
    ),
    "join": _joined(""),
    "text-join": _joined("text_"),
    "reference": Report(_DATED, files={("reference", "path"): Table("earlier", 5)}),
    "previous": Repeated(),
    "periods": Report(_DATED, dataset={"time": "date"}),
    "inspect": Report(_DATED, {"inspect": [f"x{k}" for k in range(5)]}),
    "fairness": Report(_DATED, {"fairness": {"column": "x1", "favourable": 0}}),
    "budgets-and-amounts": Report(_DATED, _DECISIONS, {"time": "date"}),
    "accept": Report(config={"accept": {"accuracy": 0.9}}),
    "grades": Report(Table("predicted", 5), _PREDICTED, {"ordered": True}),
    "cross-validation": Fitted(
        Table("features", 20),
        {"model": {"estimator": "logistic_regression"}, "cross_validation": {"folds": 5}},
        sizes=(SMALL, 200_000),
    ),
    "init": Init(),
    "site": Site(sizes=(10, 500)),
    "help": Help(sizes=(0,)),
}
SHAPES: dict[str, Case] = {
    **{name: _file(name) for name in ("csv.gz", "csv.zst", "csv.zip", "tsv", "parquet", "feather")},
    **{name: _file(name) for name in ("jsonl", "json")},
    "xlsx": _file("xlsx", sizes=(100_000,)),
    "npz": Report(Table("classes", 3, "npz"), {"model": {"scores": "scores"}}, holder=None),
    **{
        holder: Report(Table(format="parquet"), holder=holder)
        for holder in ("arrays", "dict", "arrow", "polars", "polars-lazy")
    },
    "nested-fields": Report(
        Table("nested", format="jsonl"), {"model": {"score": "output.score"}}, holder=None
    ),
    "label-score-lists": Report(
        Table("ranked", 3, "jsonl"),
        {"model": {"scores": "output", "labels": {f"LABEL_{k}": k for k in range(3)}}},
        holder=None,
    ),
    "invalid-answers": Report(
        Table("answers", 5), {"model": {"prediction": "predicted", "invalid": "wrong"}}
    ),
    "unlabelled-rows": Report(Table("unlabelled"), dataset={"ignore": [-100]}),
    "tag-lists": Report(Table("tag_lists", 5, "parquet"), _PER_CLASS),
    "separated-tags": Report(Table("separated_tags", 5), _PER_CLASS, {"tags": "|"}),
    "bracketed-tags": Report(Table("bracketed_tags", 5), _PER_CLASS, {"tags": True}, holder=None),
    "sentences": Report(Table("sentences", 5), {"model": {"estimator": "logistic_regression"}}, holder=None),
    "text-pipeline": Saved(Table("sentences", 5), holder=None),
    "xgboost-file": Saved(Table("features", 5), holder=None, suffix="ubj"),
    "lightgbm-file": Saved(Table("features", 5), holder=None, suffix="lgb"),
}
_LONGEST_LISTS = {
    "thresholds": [k / 101 for k in range(1, 101)],
    "gates": [{"metric": "accuracy", "min": k / 10_000} for k in range(1_000)],
    "bands": 100,
    "prevalence": [k / 50 for k in range(1, 21)],
    "examples": {"rows": 1_000, "show": [f"county{k}" for k in range(20)]},
    "cross_validation": {"fold": "fold"},
}


def _at_limit(
    config: Mapping[str, Any], table: Table | None = None, rows: int = 200_000, **dataset: Any
) -> Report:
    return Report(table or Table("crowded", 20), config, dataset, sizes=(rows,), memory=4e9)


def _many_classes(models: int) -> Report:
    predictions = [{"prediction": f"predicted_{k}"} for k in range(models)]
    return _at_limit({"models": predictions}, Table("twenty_predicted", 5_000), 20_000)


LIMITS: dict[str, Case] = {
    "review-20-columns": whole_review(20, memory=4e9, page=800e3),
    "100-slices": Report(Table("stores", 100), {"slices": ["store"]}, page=400e3),
    "100m-parquet": _file("parquet", sizes=(100_000_000,), seconds=60, memory=6e9),
    "5000-classes": _many_classes(1),
    "5000-classes-20-models": _many_classes(20),
    "5000-scored-classes": _at_limit({}, Table("classes", 5_000, "parquet"), 20_000),
    "5000-labels": _at_limit(
        _PER_CLASS, Table("multilabel", 5_000, "parquet"), 10_000, target="true_{class}"
    ),
    "1000-inspected": whole_review(1_000, sizes=(20_000,), memory=4e9),
    "20-models": _at_limit({"models": _models(20)}),
    "2000-slices": _at_limit({"slices": ["store"]}),
    "100-slicings": _at_limit({"slices": [f"region{k}" for k in range(100)]}),
    "100000-values": _at_limit({"slices": ["customer"]}),
    "1000-periods": _at_limit({}, time={"column": "date", "every": "day"}),
    "4000-fairness-groups": _at_limit(
        {"fairness": [{"column": f"county{k}", "favourable": 0} for k in range(20)]}
    ),
    "longest-lists": _at_limit(_LONGEST_LISTS),
}
CASES = FEATURES | SHAPES | LIMITS
