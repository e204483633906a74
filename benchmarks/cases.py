"""The features to time. Each case turns its name and a size into jobs, by the way they are called."""

import base64
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from benchmarks.measure import OUTPUTS, REPORTGEN, Job, module, run_job, write_config
from benchmarks.tables import Table
from reportgen.results import pack

SMALL, LARGE = 1_000, 1_000_000
COMMAND, API, REFERENCE = "command", "API", "reference"
Jobs = dict[str, Job]


@dataclass(frozen=True, kw_only=True)
class Case:
    sizes: tuple[int, ...] = (SMALL, LARGE)
    limits: tuple[float, float] | None = None  # the target: seconds and bytes

    def jobs(self, name: str, size: int) -> Jobs:
        raise NotImplementedError


@dataclass(frozen=True)
class Report(Case):
    """One report, through the command and through the API."""

    table: Table = field(default_factory=Table)
    config: Mapping[str, Any] = field(default_factory=dict)  # replaces the smallest config's keys
    dataset: Mapping[str, Any] = field(default_factory=dict)  # adds to its `dataset`
    api: bool = True

    def settings(self, rows: int) -> dict[str, Any]:
        settings = {**self.table.config(rows), **self.config}
        settings["dataset"] |= self.dataset
        if "models" in settings:
            del settings["model"]
        return settings

    def jobs(self, name: str, size: int) -> Jobs:
        config = write_config(name, self.settings(size))
        jobs = {COMMAND: run_job(config)}
        if self.api:
            page = OUTPUTS / f"{name}-api.html"
            jobs[API] = Job(module("probes", "api", config, page), page, times_itself=True)
        return jobs


class Joined(Report):
    def settings(self, rows: int) -> dict[str, Any]:
        settings = super().settings(rows)
        settings["model"]["path"] = str(Table("keyed_scores").file(rows))
        return settings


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
        for number in range(size):
            changed = results | {"title": f"Model {number // 10}", "card": {"version": f"1.{number % 10}"}}
            (reports / f"{number}.html").write_text(page.replace(packed, pack(changed)), encoding="utf-8")
        return {COMMAND: Job([REPORTGEN, "site", reports, "-o", site], site)}


def _models(count: int) -> list[dict[str, str]]:
    return [{"name": f"Model {k}", "score": f"score_{k}" if k else "score"} for k in range(count)]


_WIDE = Table("models", 6)
_RULES = [{"maximize": "f1"}, {"recall": 0.9}, {"precision": 0.9}, {"minimize": "expected_cost"}]

CASES: dict[str, Case] = {
    "csv": Report(),
    **{
        suffix: Report(Table(format=suffix), api=False)
        for suffix in ("csv.gz", "tsv", "tsv.gz", "parquet", "jsonl")
    },
    "xlsx": Report(Table(format="xlsx"), api=False, sizes=(SMALL, 100_000)),
    "text-labels": Report(Table("text"), dataset={"positive": "fraud"}),
    "1000-classes": Report(Table("classes", 1_000, "parquet"), sizes=(5_000, 50_000)),
    "1000-classes-labels": Report(
        Table("predicted", 1_000), {"model": {"prediction": "predicted"}}, sizes=(5_000, LARGE)
    ),
    "multilabel": Report(
        Table("multilabel", 10), {"model": {"scores": "p_{class}"}}, {"target": "true_{class}"}
    ),
    "6-models": Report(_WIDE, {"models": _models(6)}),
    "2-models-20-slices": Report(_WIDE, {"models": _models(2), "slices": ["region"]}),
    "100-slices": Report(_WIDE, {"slices": ["store"]}, sizes=(5_000, LARGE)),
    "weights": Report(_WIDE, dataset={"weight": "weight"}),
    "groups": Report(_WIDE, dataset={"group": "patient"}),
    "threshold-rules": Report(
        config={"thresholds": _RULES, "costs": {"false_positive": 1, "false_negative": 5}}
    ),
    "reference-12-months-20-columns": Report(
        Table("monitored", 20),
        {"split": {"column": "sample", "test": "oot"}, "reference": {"value": "dev"}, "inspect": "all"},
        {"time": "date"},
    ),
    "join": Joined(Table("keyed_labels"), dataset={"id": "id"}),
    "cross-validation": Fitted(
        Table("features", 20),
        {"model": {"estimator": "logistic_regression"}, "cross_validation": {"folds": 5}},
        sizes=(SMALL, 200_000),
    ),
    "init": Init(),
    "site": Site(sizes=(10, 500)),
    "help": Help(sizes=(0,)),
    "100m-parquet": Report(Table(format="parquet"), api=False, sizes=(100_000_000,), limits=(60, 6e9)),
}
