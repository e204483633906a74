"""From a finished page to what the index says of it. Any release may have written the page."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from reportgen import wording as w
from reportgen.errors import ReportgenError
from reportgen.labels import tidy
from reportgen.results import Metrics, ModelResults, Results
from reportgen.stats.catalogue import METRICS, in_table
from reportgen.stats.metric import In
from reportgen.stored import NotAReportError, read_page, refusing_damage

from . import addresses

_DEFAULT_TITLE = "Model evaluation"
_MOST_NAMED = 20


@dataclass(frozen=True)
class Rows:
    """What is known of the rows that a report is measured on. The last two hashes may be unknown."""

    file: str
    labels: str
    weighted: bool
    class_shares: list[float]
    weights: str | None
    ids: str | None


@dataclass(frozen=True)
class Entry:
    """One report. Only what the index shows is kept of its results."""

    page: bytes
    address: str  # within the site
    title: str  # empty if its config gives none
    subject: str  # its models and its data file, which tell untitled reports apart
    version: str
    date: str
    size: str
    level: str
    gates: int
    failed: int
    alarms: int
    models: dict[str, Metrics]
    headlines: list[str]
    primary: str
    baseline: dict[str, str]
    cross_fitted: bool
    rows: Rows

    @property
    def version_address(self) -> str | None:
        """The same for every rerun. Without a title and a version, no report is known to be a rerun."""
        return addresses.of_version(self.title, self.version) if self.title and self.version else None


def read_reports(paths: Iterable[Path], required: Collection[Path] = ()) -> dict[Path, Entry]:
    """Other kinds of page are passed over unless `required`. Every refused file is named in one error."""
    found, refused = {}, []
    for path in paths:
        try:
            page, results = read_page(path)
            with refusing_damage(path):
                found[path] = _entry(page, results)
        except NotAReportError as error:
            if path in required:
                refused.append(str(error))
        except ReportgenError as error:
            refused.append(str(error))
    if len(refused) > _MOST_NAMED:
        refused[_MOST_NAMED:] = [f"… and {len(refused) - _MOST_NAMED:,} more."]
    if refused:
        raise ReportgenError("\n".join(refused))
    return found


def _entry(page: bytes, results: Results) -> Entry:
    card, origin = results["card"], results["provenance"]
    title, version = _line(results["title"]) or "Untitled", _line(card.get("version", ""))
    titled = title != _DEFAULT_TITLE or origin["config"].get("title")
    models = {model["name"].strip(): _shown(model) for model in results["models"]}
    headlines = _headlines(results, models)
    return Entry(
        page=page,
        address=addresses.of_report(title, version, page),
        title=title if titled else "",
        subject=_line(f"{w.joined(models)} on {origin['files'][0]['name']}"),
        version=version,
        date=_line(card.get("date", "")),
        size=w.plural(results["rows"], "row"),
        level=f"{100 * results['confidence_level']:g}%",
        gates=len(results["gates"]),
        failed=sum(not gate["passed"] for gate in results["gates"]),
        alarms=sum(finding["severity"] == "alarm" for finding in results["findings"]),
        models=models,
        headlines=headlines,
        primary=headlines[0],
        baseline={name: _baseline(results, name) for name in headlines},
        cross_fitted=any(map(_cross_fitted, results["models"])),
        rows=Rows(
            file=origin["data_sha256"],
            labels=origin["labels_sha256"],
            weighted=results["data"]["weighted"],
            class_shares=[round(share, 9) for share in results["data"]["class_shares"].values()],
            weights=origin.get("weights_sha256"),
            ids=origin.get("ids_sha256"),
        ),
    )


def _headlines(results: Results, models: dict[str, Metrics]) -> list[str]:
    """The metrics to list, the primary one first."""
    present = set().union(*models.values())
    usual = sorted(in_table(In.HEADLINE, results["task"]), key=lambda metric: metric.priority)
    chosen = [name for name in results.get("headline", ()) if name in present]
    most = 5 if len(models) > 1 else 6
    return chosen or [metric.name for metric in usual if metric.name in present][:most]


def _shown(model: ModelResults) -> Metrics:
    """Raises now, while the file's name is known, at a figure that could not be shown."""
    metrics = {name: f for name, f in (model["metrics"] | _cross_fitted(model)).items() if name in METRICS}
    for name, figure in metrics.items():
        w.with_interval(name, figure)
    return metrics


def _cross_fitted(model: ModelResults) -> Metrics:
    """The figures that stand in for those that a tuned threshold left without an interval."""
    return {
        name: figure
        for name, figure in model.get("cross_fitted", {}).items()
        if figure.get("low") is not None and model["metrics"][name].get("low") is None
    }


def _baseline(results: Results, name: str) -> str:
    """What the best constant answer scores. Empty for a rate within one class, where that is perfect."""
    given = results["baseline"]
    answers = given["metrics"], given.get("best"), given.get("always_negative"), given.get("always_positive")
    values = [value for own in answers if own and name in own and (value := own[name]["value"]) is not None]
    if not values or METRICS[name].trivial or METRICS[name].better == "neither":
        return ""
    return w.value(name, max(values) if METRICS[name].better == "higher" else min(values))


def _line(text: str) -> str:
    return tidy(" ".join(text.split()))
