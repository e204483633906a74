"""Whether evaluated rows are also among the earlier ones: by id, by group or cell for cell."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, clear, not_checked, raised
from reportgen.evaluation.review import Review
from reportgen.predictions import Earlier, KeyKind, Predictions
from reportgen.sections.stability import HasReference
from reportgen.stats import overlap
from reportgen.stats.arrays import Array

from . import OVERLAP
from .drift import earlier_name

_SIZEABLE = 0.005  # of the evaluated rows
_FEWEST = 3  # rows
_FEW_KEYS = 30  # so few, such as sites, are in any two samples
_UNIQUE_TEXT = 30  # characters, from which two texts are not the same by chance


def measure_overlap(review: Review) -> None:
    given, earlier = review.given, review.given.earlier
    if not (earlier and earlier.keys):
        advice = (
            "Name dataset.id, or columns under inspect." if earlier else "Name earlier rows under reference."
        )
        review.answer(OVERLAP, None, not_checked(advice))
        return
    found = {kind: overlap.matches(*keys) for kind, keys in earlier.keys.items()}
    if "row" in found:
        found["row"] = _copies(given, earlier, found["row"], np.random.default_rng(review.config.seed))
    repeated = np.zeros(given.design.size, bool)
    for kind in ("id", "row", "group"):
        if kind in found and not (kind == "group" and repeated.any()):
            repeated[found[kind].later] = True
    if earlier.role == "reference":
        cast(HasReference, review.results)["reference"]["overlap"] = _rows(given, np.flatnonzero(repeated))
    counts = {kind: _rows(given, matches.later) for kind, matches in found.items()}
    review.answer(OVERLAP, None, _answer(review, earlier, counts))


def _rows(given: Predictions, rows: Array) -> int:
    return len(rows) if given.design.count is None else int(given.design.count[rows].sum())


def _copies(
    given: Predictions, earlier: Earlier, found: overlap.Matches, random: np.random.Generator
) -> overlap.Matches:
    """Those of the matching rows that chance does not explain."""
    keys = earlier.keys["row"]
    if not len(found.later):
        return found
    if not overlap.too_many_pairs(*keys):
        _, first, kind = np.unique(keys[1][found.later], return_index=True, return_inverse=True)
        columns = _frequencies(given, earlier, found.later[first])
        found = found.take(overlap.surprising(columns, len(first), earlier.design.size)[kind])
    agree = overlap.labels_agree(found, earlier.truth, given.truth, random)
    return found.take(np.full(len(found.later), agree))


def _frequencies(given: Predictions, earlier: Earlier, rows: Array) -> Iterator[Array]:
    for name, then in earlier.columns.items():
        now = given.columns[name]
        found = np.maximum(overlap.frequencies(then.values, now.values, rows), 1e-30)
        yield np.where(now.values[rows] >= _UNIQUE_TEXT, 1e-30, found) if now.kind == "text" else found


def _answer(review: Review, earlier: Earlier, counts: dict[KeyKind, int]) -> Answer[dict[KeyKind, int]]:
    dataset, words, rows = review.config.dataset, review.words, review.given.design.rows
    if not any(counts.values()):
        return clear(counts)

    def matters(kind: KeyKind) -> bool:
        if counts[kind] < max(_SIZEABLE * rows, _FEWEST):
            return False
        return kind == "row" or len(np.unique(earlier.keys[kind][1])) >= _FEW_KEYS

    kinds: list[KeyKind] = [kind for kind in ("id", "row", "group") if counts.get(kind)]
    kind = next(filter(matters, kinds), kinds[0])
    column, one = {"id": dataset.id, "group": dataset.group}.get(kind), counts[kind] == 1
    place = earlier_name(earlier, words)
    what = (
        f"{'has' if one else 'have'} a value of {w.named(column)} that is also in {place}"
        if column
        else f"{'is' if one else 'are'} also in {place}, the same in every column that was compared"
    )
    text = (
        f"{w.count(counts[kind])} of the {words.rows(rows, 'evaluated')} "
        f"({w.percent(counts[kind] / rows)}) {what}."
    )
    columns = [column] if column else []
    if not matters(kind):
        few = counts[kind] < max(_SIZEABLE * rows, _FEWEST)
        action = "So few hardly move the figures." if few else "The figures say nothing of new ones."
        return raised(counts, "note", text, action, columns)
    if kind == "group":
        action = "The figures may not hold for new groups; keep each group in one sample if they must."
        return raised(counts, "caution", text, action, columns)
    split = review.config.split
    action = "A model that has learnt from them is flattered. Remove the repeats"
    if earlier.role == "training" and not (dataset.group or (split and split.column)):
        action += ", or name a column that they share as dataset.group"
    return raised(counts, "alarm", text, action + ".", columns)
