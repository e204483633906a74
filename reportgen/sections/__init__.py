"""The sections of a report, in the order of the page.

Each is a folder. Its `__init__` declares its results and its checks, `measure.py` works them out, and
`view.py` turns them into the sentences, tables and charts that the template of the same name lays out. The
two halves are imported apart, so that the command can measure in one process while another loads matplotlib.
"""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, cast

from reportgen.errors import ReportgenError, quoted, suggestion

if TYPE_CHECKING:
    from reportgen.config import Config
    from reportgen.evaluation.review import Review
    from reportgen.render.chart import Chart
    from reportgen.render.view import Shown, View


@dataclass(frozen=True)
class Section:
    anchor: str  # also names its folder and its template
    title: str
    always: bool = False  # whether `omit` passes over it
    last: bool = False  # whether it is measured after the others, since it reads a later one's answer

    def measure(self, review: "Review") -> None:
        """A section that only shows what others have measured has no such module."""
        if find_spec(name := f"{self._package}.measure"):
            import_module(name).measure(review)

    def show(self, view: "View") -> "Shown | None":
        """None where the section does not apply."""
        return cast("Shown | None", self.view_module().show(view))

    def exported(self, view: "View") -> "list[Chart]":
        """For `--figures`: charts of what the page sets as tables."""
        module = self.view_module()
        return list(module.exported(view)) if hasattr(module, "exported") else []

    def view_module(self) -> ModuleType:
        return import_module(f"{self._package}.view")

    @property
    def _package(self) -> str:
        return f"{__name__}.{self.anchor.replace('-', '_')}"


SECTIONS = [
    Section("summary", "Summary", always=True),
    Section("comparison", "Comparison"),
    Section("gates", "Gates", always=True),
    Section("findings", "More findings", always=True),
    Section("checks", "Checks"),
    Section("data", "Data and procedure"),
    Section("null-accuracy", "Null accuracy"),
    Section("confusion-matrix", "Confusion matrix"),
    Section("metrics", "Metrics"),
    Section("thresholds", "Thresholds"),
    Section("curves", "Curves"),
    Section("calibration", "Calibration"),
    Section("usefulness", "Usefulness"),
    Section("classes", "Classes and averages"),
    Section("stability", "Stability"),
    Section("over-time", "Over time"),
    Section("slices", "Slices"),
    Section("segments", "Segments", last=True),
    Section("fairness", "Fairness"),
    Section("columns", "Columns"),
    Section("mistakes", "Mistakes"),
    Section("methods", "Methods and provenance"),
]


def omitted_by(config: "Config") -> set[str]:
    by_anchor = {section.anchor: section for section in SECTIONS}
    anchors = ["-".join(name.lower().lstrip("#").replace("_", " ").split()) for name in config.omit]
    for position, anchor in enumerate(anchors):
        if anchor not in by_anchor:
            advice = suggestion(anchor, by_anchor, "sections")
            raise ReportgenError(
                f"{config.where('omit', position)}: there is no section {quoted(anchor)}. {advice}"
            )
    return {anchor for anchor in anchors if not by_anchor[anchor].always}
