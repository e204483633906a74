"""Whether evaluated rows are also among the earlier ones: by id, by group or cell for cell."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from reportgen import wording as w
from reportgen.checks import Answer, clear, not_checked, raised, unsure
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
_COARSE = 0.5  # the share of rows with a look-alike, among which copies could hide
_UNIQUE_TEXT = 30  # characters, from which two texts are not the same by chance


def measure_overlap(review: Review) -> None:
    given, earlier = review.given, review.given.earlier
    if not earlier:
        review.answer(OVERLAP, None, not_checked("Name earlier rows under reference."))
        return
    found = {kind: overlap.matches(*keys) for kind, keys in earlier.keys.items()}
    if "row" in found:
        found["row"] = _copies(given, earlier, found["row"], np.random.default_rng(review.config.seed))
    rows = {kind: matches.later for kind, matches in found.items()}
    keys = _with_outputs(given, earlier)
    alike = overlap.matches(*keys).later
    # With no column and no score, all rows are alike.
    telling = "row" in found or np.ptp(keys[1]) != 0
    if telling and len(alike) and len(twins := _twins(given, earlier, keys, alike)):
        rows["row"] = np.union1d(rows.get("row", twins), twins)
    if not rows:
        review.answer(OVERLAP, None, not_checked("Name dataset.id, or columns under inspect."))
        return
    if "row" in rows and not len(rows["row"]) and len(alike) > _COARSE * given.design.size:
        del rows["row"]
    repeated = np.zeros(given.design.size, bool)
    for kind in ("id", "row", "group"):
        if kind in rows and not (kind == "group" and repeated.any()):
            repeated[rows[kind]] = True
    if earlier.role == "reference":
        cast(HasReference, review.results)["reference"]["overlap"] = _rows(given, np.flatnonzero(repeated))
    counts = {kind: _rows(given, own) for kind, own in rows.items()}
    review.answer(OVERLAP, None, _answer(review, earlier, counts) if counts else unsure(counts))


def _with_outputs(given: Predictions, earlier: Earlier) -> tuple[Array, Array]:
    """Each row's key, refined by the scores of the models that were not fitted here."""
    then, now = earlier.keys.get("row") or (np.zeros(r.design.size, np.int64) for r in (earlier, given))
    for run in given.models:
        if run.reference and run.source != "fitted":
            before, after = (output.own_scores(given.task) for output in (run.reference.output, run.output))
            if before is not None and after is not None:
                then, now = overlap.refined(then, before), overlap.refined(now, after)
    return then, now


def _twins(given: Predictions, earlier: Earlier, keys: tuple[Array, Array], alike: Array) -> Array:
    """The evaluated rows that their keys and labels show to be copies. `alike` are all that match."""
    sides: list[tuple[Any, Any]] = [keys, (earlier.truth, given.truth)]
    sides.append((earlier.design.count, given.design.count))
    if given.design.rows >= _FEW_KEYS and all(np.array_equal(*side) for side in sides):  # the very same rows
        return alike
    if given.design.count is not None:  # a table of counts lists each kind of row once in each sample
        return alike[:0]
    twins = overlap.twins(*keys, earlier.truth, given.truth)
    return alike if len(twins) and len(alike) == given.design.size else twins


def _rows(given: Predictions, rows: Array) -> int:
    return given.design.take(rows).rows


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
        odd = overlap.surprising(columns, len(first), earlier.design.size)
        # Where most matches are by chance, the odd ones are the extremes of columns that go together.
        found = found.take(odd[kind] & (odd.mean() >= 0.5))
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
