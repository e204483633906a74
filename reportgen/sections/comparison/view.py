"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import View
from reportgen.sections.curves.view import ranking_charts
from reportgen.stats.catalogue import METRICS


def comparison(view: View) -> str:
    ahead: dict[tuple[str, str], list[str]] = {}
    for better, worse, name in sure_differences(view):
        ahead.setdefault((better, worse), []).append(w.lower(name))
    if not ahead:
        return (
            "After allowing for the number of comparisons, no difference between the models is beyond chance."
        )
    if len(ahead) > 4:
        pairs = len({frozenset(pair) for pair in ahead})
        total = len(view.results["comparisons"])
        share = "All" if pairs == total else f"{pairs} of the"
        return f"{share} {total} pairs of models differ beyond chance on at least one metric."
    return " ".join(
        f"{w.named(a)} is surely ahead of {w.named(b)} on {w.joined(names, 10)}."
        for (a, b), names in ahead.items()
    )


def sure_differences(view: View) -> list[tuple[str, str, str]]:
    """The better model, the worse one and the metric, wherever the adjusted test settles it."""
    found = []
    for pair in view.results["comparisons"]:
        for name, gap in pair["metrics"].items():
            if gap["p_holm"] is not None and gap["p_holm"] <= view.alpha:
                ahead = (gap["difference"] > 0) == (METRICS[name].better == "higher")
                found.append((pair["a"], pair["b"], name) if ahead else (pair["b"], pair["a"], name))
    return found


def applies(view: View) -> bool:
    return bool(view.several)


def charts(view: View) -> Iterator[Chart]:
    if view.binary:
        yield from ranking_charts(view)
