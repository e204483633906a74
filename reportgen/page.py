"""The report's page: the sections that apply, in the shell."""

import yaml

from .pipeline import Evaluation
from .render.environment import environment
from .render.painting import Painter, paint_all
from .render.view import View
from .results import pack
from .sections import SECTIONS


class Page:
    def __init__(self, evaluation: Evaluation) -> None:
        self.view = view = View(evaluation.results, evaluation.answers, evaluation.surfaces)
        self._views = {s.anchor: half for s in SECTIONS if (half := s.half("view")) and half.applies(view)}
        self.charts = [chart for half in self._views.values() for chart in half.charts(view)]

    def sections(self) -> dict[str, str]:
        titles = {s.anchor: s.title.format(Classes=self.view.nouns.capitalize()) for s in SECTIONS}
        if self.view.binary:
            titles["calibration"] += " and usefulness"
        return {anchor: titles[anchor] for anchor in self._views}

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
                views=self._views,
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
        view, charts = self.view, list(self.charts)
        charts += [
            c for half in self._views.values() if hasattr(half, "exported") for c in half.exported(view)
        ]
        about = [
            view.results["title"],
            f"{view.results['rows']:,} rows",
            f"positive: {view.pos}" * view.binary,
        ]
        images = paint([(chart, " · ".join(filter(None, about))) for chart in charts])
        return {f"{chart.name}.png": image for chart, image in zip(charts, images)}
