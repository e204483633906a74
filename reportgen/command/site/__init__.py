"""`reportgen site`: a static site from finished reports alone."""

from collections.abc import Sequence
from pathlib import Path

from reportgen import wording as w
from reportgen.command.painters import paint_on_all_cores
from reportgen.errors import ReportgenError
from reportgen.render.environment import environment

from .folder import INDEX, Folder
from .history import histories
from .reading import GENERATOR, read_reports
from .trend import trend


def build_site(reports: Sequence[Path], output: Path) -> str:
    """`reports` are pages, or folders of them. Returns what to tell the user."""
    folder = Folder(output)
    found = read_reports(folder.pages_among(reports))
    if not found:
        raise ReportgenError(
            f"{', '.join(map(str, reports))}: there is no report here. `reportgen run` writes them."
        )
    titled = histories(found.values())
    charts = [chart for history in titled if (chart := trend(history))]
    images = paint_on_all_cores([(chart, None) for chart in charts]) if charts else []
    template = environment().get_template("site.html")
    index = template.render(histories=titled, charts=charts, images=images, generator=GENERATOR)
    pages = {entry.address: entry.page for entry in found.values()}
    removed = folder.publish(
        pages | {INDEX: index.encode(errors="replace")},
        {path: entry.address for path, entry in found.items()},
    )
    news = f"{w.plural(len(pages), 'report')} under {w.plural(len(titled), 'title')}"
    if removed:
        news += f"; removed {w.plural(removed, 'report')} of an earlier build"
    return f"{news}.\nSite: {output / INDEX}"
