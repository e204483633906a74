"""Classes that are given one another's names, as when score columns are in the wrong order."""

from collections.abc import Iterator

import numpy as np

from reportgen import wording as w
from reportgen.checks import ALPHA, Answer, clear, raised
from reportgen.evaluation.review import Review
from reportgen.stats.confusion import Confusion
from reportgen.stats.distributions import binomial_p


def swapped(review: Review, table: Confusion) -> Answer[list[str]]:
    """The evidence is the classes in those cycles of usual answers that surely hold most of their rows."""
    words, classes, sizes = (
        review.words,
        review.results["classes"],
        review.results["data"]["effective_counts"],
    )
    support, cell_of = table.counts[2:].sum(axis=0), _usual_cells(table)
    taken_for = {k: int(table.answer[cell]) for k, cell in cell_of.items()}
    found = []
    for cycle in _cycles(taken_for):
        rows = np.array([sizes[classes[k]] for k in cycle])
        hits = rows * table.mass[[cell_of[k] for k in cycle]] / support[cycle]
        # Any class has some usual answer, so the one row that it takes to name it proves nothing.
        if binomial_p(round(hits.sum()) - len(cycle), round(rows.sum()) - len(cycle), 0.5) < ALPHA / len(
            classes
        ):
            found += cycle
    if not found:
        return clear([])
    links = w.joined(f"{words.name(classes[k])} for {words.name(classes[taken_for[k]])}" for k in found)
    mended = table.mass[[cell_of[k] for k in found]].sum()
    return raised(
        [classes[k] for k in found],
        "alarm",
        f"Classes seem to have one another’s names: it mostly takes {links}. Renaming the answers would "
        f"mend {w.count(mended)} of their {words.mass(support[found].sum())}.",
        "Check the order of the score columns against the classes, or the names under model.labels.",
    )


def _usual_cells(table: Confusion) -> dict[int, int]:
    """The largest cell of each class whose usual answer is another class. A tie goes to the right answer."""
    valid = np.flatnonzero(table.answer >= 0)
    wrong = table.answer != table.actual
    largest_first = valid[np.lexsort((wrong[valid], -table.mass[valid]))]
    cells = largest_first[np.unique(table.actual[largest_first], return_index=True)[1]]
    return {int(table.actual[cell]): int(cell) for cell in cells[wrong[cells]]}


def _cycles(following: dict[int, int]) -> Iterator[list[int]]:
    unvisited = dict(following)
    for at in following:
        path = []
        while at in unvisited:
            path.append(at)
            at = unvisited.pop(at)
        if at in path:
            yield path[path.index(at) :]
