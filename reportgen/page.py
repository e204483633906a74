"""The report's page: the sections that apply, in the shell."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module

from .packing import pack
from .pipeline import Evaluation
from .render.environment import environment
from .render.painting import Painter, paint_all
from .render.view import View
from .sections import SECTIONS, Section
from .tabular import recipe


def prepare() -> Iterator[object]:
    """Steps that get ahead with imports and templates, for a process that is waiting for the results."""
    yield import_module(".render.painter", __package__)
    yield from (section.view_module() for section in SECTIONS)
    yield from _templates(SECTIONS)


def _templates(sections: Iterable[Section]) -> Iterator[object]:
    names = ("page", "macros", *(f"sections/{section.anchor}" for section in sections))
    return (environment().get_template(f"{name}.html") for name in names)


class Page:
    def __init__(self, evaluation: Evaluation) -> None:
        self.view = View(evaluation.results, evaluation.answers, evaluation.drawn)
        kept = [section for section in SECTIONS if section.anchor not in evaluation.omitted]
        self.sections = {section: shown for section in kept if (shown := section.show(self.view))}
        self.charts = [chart for shown in self.sections.values() for chart in shown.all_charts()]

    def get_ahead(self) -> object:
        """What can be done while other processes paint."""
        return list(_templates(self.sections)), self._packed

    @cached_property
    def _packed(self) -> dict[str, str]:
        return {"packed": pack(self.view.results), "recipe": pack(recipe(self.view.results))}

    def html(self, paint: Painter = paint_all) -> str:
        images = paint([(chart, None) for chart in self.charts])
        return (
            environment()
            .get_template("page.html")
            .render(
                view=self.view,
                sections=self.sections,
                anchors={section.anchor for section in self.sections},
                images={chart.name: image for chart, image in zip(self.charts, images)},
                **self._packed,
            )
        )

    def figures(self, paint: Painter = paint_all, file_type: str = "png") -> dict[str, bytes]:
        """Each figure by its file name, with a title and a legend of its own."""
        view = self.view
        charts = [*self.charts, *(chart for section in self.sections for chart in section.exported(view))]
        about = [
            view.results["title"],
            view.rows(view.results["rows"]),
            f"positive: {view.pos}" if view.binary else "",
        ]
        images = paint([(chart, " · ".join(filter(None, about)), file_type) for chart in charts])
        return {f"{chart.name}.{file_type}": image for chart, image in zip(charts, images)}
