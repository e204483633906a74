"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import View
from reportgen.results import honest
from reportgen.stats.catalogue import ACCURACY_AGAIN, AVERAGES, METRICS


def interval_methods(view: View) -> dict[str, list[str]]:
    """The metrics that each interval method served."""
    found: dict[str, dict[str, None]] = {}
    for model in view.models:
        for name, figure in honest(model).items():
            if method := figure.get("method"):
                averaged = METRICS[name] in AVERAGES and name not in ACCURACY_AGAIN
                if averaged or METRICS[name] not in AVERAGES:  # the other averages are accuracy again
                    found.setdefault(method, {})["averages over classes" if averaged else w.lower(name)] = (
                        None
                    )
    return {method: list(names) for method, names in found.items()}


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    yield from ()
