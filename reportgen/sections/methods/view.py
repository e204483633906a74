"""How the intervals were made, and from which files."""

from dataclasses import dataclass

import yaml

from reportgen import wording as w
from reportgen.render import table as t
from reportgen.render.table import Cell, Row, Table
from reportgen.render.view import Shown, View
from reportgen.stats.catalogue import METRICS
from reportgen.stats.metric import In


@dataclass(kw_only=True)
class Methods(Shown):
    facts: list[tuple[Cell, Cell]]
    config: str


def show(view: View) -> Methods:
    origin = view.results["provenance"]
    facts = {
        w.capital(method): f"Intervals of {w.joined(names, 30)}." for method, names in _methods(view).items()
    }
    if definitions := _definitions(view):
        facts["Definitions"] = definitions
    versions = ", ".join(f"{name} {version}" for name, version in origin["versions"].items())
    facts["Made with"] = f"{versions}, seed {origin['seed']}."
    if overridden := origin.get("overridden"):
        facts["Set on the command line"] = f"{w.joined(overridden, 30)}, as in the config below."
    hashes = [("Config", origin["config_sha256"])]
    hashes += [
        (f"{w.capital(file['role'])}: {w.isolated(file['name'])}", file["sha256"]) for file in origin["files"]
    ]
    rows = [Row([t.typed(name), Cell(digest, style="code")]) for name, digest in hashes if digest]
    return Methods(
        facts=[(Cell(term), Cell(text)) for term, text in facts.items()],
        tables=[Table("SHA-256 of the inputs", t.headings("Input", "SHA-256"), rows, "prose compact cards")],
        config=yaml.safe_dump(origin["config"], allow_unicode=True, sort_keys=False, default_flow_style=None),
    )


def _methods(view: View) -> dict[str, list[str]]:
    """The metrics that each interval method served."""
    found: dict[str, dict[str, None]] = {}
    for model in view.models:
        for name, estimate in model["metrics"].items():
            metric = METRICS[name]
            if (method := estimate.get("method")) and (view.multilabel or not metric.is_accuracy):
                found.setdefault(method, {})[
                    "averages over classes" if In.AVERAGES in metric.tables else w.lower(name)
                ] = None
    return {method: list(names) for method, names in found.items()}


def _definitions(view: View) -> str:
    sentences = []
    if view.metrics_in(In.RANKING):
        sentences.append(
            "Tied scores count half towards AUC. Average precision is the step sum with ties grouped."
        )
    if view.metrics_in(In.CALIBRATION):
        sentences.append(
            "Log loss clips probabilities at 2.2 × 10⁻¹⁶. The calibration intercept is fitted with the "
            "slope fixed at 1."
        )
    return " ".join(sentences)
