"""The sections of a report, in the order of the page.

Each is a folder. Its `__init__` declares its results and its checks, `measure.py` works them out, and
`view.py` turns them into sentences, tables and charts for the template of the same name. The two halves are
imported apart, so that the command can measure in one process while another loads matplotlib.
"""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal


@dataclass(frozen=True)
class Section:
    anchor: str  # also names its folder and its template
    title: str

    def half(self, name: Literal["measure", "view"]) -> ModuleType | None:
        """None for a section that has nothing of its own to measure."""
        module = f"{__name__}.{self.anchor.replace('-', '_')}.{name}"
        return import_module(module) if find_spec(module) else None


SECTIONS = [
    Section("summary", "Summary"),
    Section("comparison", "Comparison"),
    Section("gates", "Gates"),
    Section("findings", "More findings"),
    Section("data", "Data and procedure"),
    Section("null-accuracy", "Null accuracy"),
    Section("confusion-matrix", "Confusion matrix"),
    Section("metrics", "Metrics"),
    Section("thresholds", "Thresholds"),
    Section("curves", "Curves"),
    Section("calibration", "Calibration"),
    Section("classes", "{Classes} and averages"),
    Section("stability", "Stability"),
    Section("slices", "Slices"),
    Section("methods", "Methods and provenance"),
]
