"""The pages that a site has besides its reports."""

from collections.abc import Mapping, Sequence

from reportgen.command.painters import paint_on_all_cores
from reportgen.render.environment import environment

from .addresses import INDEX
from .history import History
from .manifest import GENERATOR
from .trend import trend


def site_pages(histories: Sequence[History], redirects: Mapping[str, str]) -> dict[str, bytes]:
    """By address. The index comes last, so that it is never in place before the pages that it links to."""
    pages = {old: _render("redirect", target=new) for old, new in redirects.items()}
    for history in histories:
        for entry in history.entries:
            if entry.version_address:
                pages[entry.version_address] = _render("signpost", history=history, entry=entry)
        if history.address:
            pages[history.address] = _render("signpost", history=history, entry=history.latest)
    charts = {history.anchor: chart for history in histories if (chart := trend(history))}
    painted = paint_on_all_cores([(chart, None) for chart in charts.values()]) if charts else []
    images = dict(zip(charts, painted))
    return pages | {INDEX: _render("index", histories=histories, charts=charts, images=images)}


def _render(name: str, **values: object) -> bytes:
    template = environment().get_template(f"site/{name}.html")
    return template.render(generator=GENERATOR, **values).encode(errors="replace")
