"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import View


def applies(view: View) -> bool:
    return bool(view.results["findings"][view.findings_in_summary :])


def charts(view: View) -> Iterator[Chart]:
    yield from ()
