"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import View


def data(view: View) -> str:
    results = view.results
    counts, rows = results["class_counts"], w.plural(results["rows"], "row")
    held_out = " held out from fitting" if view.having("training") else ""
    start = f"The figures rest on {rows}{held_out}"
    if view.binary:
        negatives, positives = map(w.count, counts.values())
        return f"{start}: {positives} {view.pos}, the positive class, and {negatives} {view.neg}."
    fewest, most = min(counts.values()), max(counts.values())
    sizes = (
        f"{w.plural(most, 'row')} each"
        if fewest == most
        else f"from {w.count(fewest)} to {w.plural(most, 'row')} each"
    )
    return f"{start}, with {len(counts):,} {view.nouns} that have {sizes}."


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    yield from ()
