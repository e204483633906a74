"""The report's page."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import yaml

from reportgen.results import Results, pack

from .calibration_charts import calibration_charts
from .chart import Chart
from .class_charts import TABLE_CLASSES, class_charts, matrix_chart
from .dot_charts import headline_chart, slice_charts
from .environment import environment
from .score_charts import score_charts
from .surface_chart import surface_chart
from .view import View

if TYPE_CHECKING:
    from reportgen.predictions import Surface

Job = tuple[Chart, str | None]  # what `painter.paint` takes
Painter = Callable[[Sequence[Job]], list[bytes]]


def paint_all(jobs: Sequence[Job]) -> list[bytes]:
    from .painter import paint

    return [paint(*job) for job in jobs]


class Page:
    def __init__(self, results: Results, surfaces: "Sequence[Surface | None]" = ()) -> None:
        self.view = view = View(results)
        self.charts = [*score_charts(view), *calibration_charts(view), *class_charts(view)]
        self.charts += [surface_chart(view, model, s) for model, s in zip(view.models, surfaces) if s]
        if not view.having("scale"):
            self.charts.append(headline_chart(view))

    def sections(self) -> dict[str, str]:
        """The title of each section that applies, by its anchor, in order."""
        view = self.view
        useful = view.binary and view.having("scale")
        candidates = [
            ("summary", "Summary", True),
            ("comparison", "Comparison", view.several),
            ("gates", "Gates", view.results["gates"]),
            ("findings", "More findings", view.results["findings"][view.findings_in_summary :]),
            ("data", "Data and procedure", True),
            ("null-accuracy", "Null accuracy", True),
            ("confusion-matrix", "Confusion matrix", True),
            ("metrics", "Metrics", True),
            ("thresholds", "Thresholds", view.having("thresholds")),
            ("curves", "Curves", True),
            (
                "calibration",
                "Calibration and usefulness" if useful else "Calibration",
                useful or view.having("reliability"),
            ),
            ("classes", f"{view.nouns.capitalize()} and averages", True),
            ("stability", "Stability", view.having("training", "cross_validation")),
            ("slices", "Slices", view.having("slices")),
            ("methods", "Methods and provenance", True),
        ]
        return {anchor: title for anchor, title, applies in candidates if applies}

    def html(self, paint: Painter = paint_all) -> str:
        view, results = self.view, self.view.results
        if view.several and view.binary:  # the overlaid curves are the comparison's evidence
            for chart in self.charts:
                chart.section = "comparison" if chart.section == "curves" else chart.section
        images = paint([(chart, None) for chart in self.charts])
        return (
            environment()
            .get_template("page.html")
            .render(
                view=view,
                r=results,
                sections=self.sections(),
                charts=self.charts,
                images=images,
                packed=pack(results),
                config=yaml.safe_dump(
                    results["provenance"]["config"],
                    allow_unicode=True,
                    sort_keys=False,
                    default_flow_style=None,
                ),
            )
        )

    def figures(self, paint: Painter = paint_all) -> dict[str, bytes]:
        """Each figure by its file name, with a title and a legend of its own."""
        view, charts = self.view, [*self.charts, *slice_charts(self.view)]
        if not view.multilabel and len(view.names) <= TABLE_CLASSES:  # a table on the page
            charts += [matrix_chart(view, model) for model in view.models]
        about = [
            view.results["title"],
            f"{view.results['rows']:,} rows",
            f"positive: {view.pos}" * view.binary,
        ]
        images = paint([(chart, " · ".join(filter(None, about))) for chart in charts])
        return {f"{chart.name}.png": image for chart, image in zip(charts, images)}
