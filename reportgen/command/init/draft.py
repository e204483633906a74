"""The config's lines: a value where the file settles it, and a question where it does not."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import folded, in_order

from . import names
from .facts import Facts, key_of, patterns
from .lines import NONE, Line, ask, offer, scalar, sequence, some, under
from .models import model_lines, positive_lines
from .outputs import find_outputs
from .target import find_multilabel, find_target

_ESTIMATORS = {"logistic_regression": "quick", "random_forest": "", "gradient_boosting": "", "svm": "slow"}
_FEW = 12  # values of a column that splits or slices the rows
_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"


def draft(file: str, columns: list[Facts]) -> tuple[list[Line], list[Line], list[Facts]]:
    """The lines under `dataset`, the lines after it, and the columns that they leave unused."""
    if tagged := find_multilabel(columns):
        truth, outputs = tagged[0], dict.fromkeys(tagged[1], True)
    else:
        every = patterns(column for column in columns if column.numeric and not column.flag)
        truth = find_target(file, columns, every)
        others = [column for column in columns if column is not truth.likeliest and not _is_id(column)]
        outputs = find_outputs(truth.likeliest, others, every)
    target = truth.likeliest
    used = dict.fromkeys(
        column for facts in (target, *filter(outputs.get, outputs)) for column in facts.columns
    )
    left = [column for column in columns if column not in used]
    dataset = [truth.line, *positive_lines(target, outputs), *_about_cells(target, used)]
    dataset += _about_rows(left, columns)
    if outputs:
        unused = [column for column in left if column not in outputs]
        rest = [*model_lines(truth, outputs, columns), *_split(left), *_offers(unused, fitted=False)]
        return dataset, rest, unused
    features = [column.name for column in left if _is_feature(column)]
    if not features:
        raise ReportgenError(
            f"{file}: besides {quoted(target.name)}, no column holds predictions, scores or features. "
            "Add the model's outputs, or join another file to this one with dataset.id and model.path."
        )
    if len(features) < len(left):
        dataset.append(Line(f"features: {sequence(features)}"))
    estimator = ask("estimator", "No column looks like a model's output. The model to fit", _ESTIMATORS)
    return dataset, [*under("model", [estimator]), *_split(left), *_offers(left, fitted=True)], []


def _about_cells(target: Facts, used: Iterable[Facts]) -> Iterator[Line]:
    merged = {folded(label): label for label, _ in reversed(target.labels.most_common())}.values()
    if len(merged) < len(target.labels):
        answers = {sequence(in_order(merged)): "merge them", sequence(in_order(target.labels)): "keep them"}
        yield ask("classes", "Some labels differ only in case", answers)
    if gaps := [f"{column.gaps:,} in {column.yaml}" for column in used if column.gaps]:
        answers = {"drop": "leave those rows out", "error": "stop until they are filled in"}
        yield ask("missing", f"Some cells are empty, {some(gaps)}", answers)


def _about_rows(left: list[Facts], columns: list[Facts]) -> Iterator[Line]:
    sizes = [c for c in left if c.low >= 0 and not c.low == c.high == 1 and not _is_id(c)]
    whole = [c for c in sizes if not (c.fractional or c.flag or names.is_weight(c.name))]
    counts = dict.fromkeys(c for c in whole if c.says(names.COUNT) or _counts_a_grid(c, columns))
    strata = list(filter(_is_category, columns))[:_FEW]
    for key, question, found in (
        ("count", "How many cases each row stands for", counts),
        ("weight", "The sampling weights", [c for c in sizes if c not in counts and _could_weigh(c, strata)]),
        ("group", "What marks rows that are not independent", [c for c in left if _is_id(c) and c.shared_id]),
    ):
        if found:
            yield ask(key, question, {column.yaml: str(column) for column in found} | NONE)
    for column in [column for column in left if column.looks_like(_DATE)][:1]:
        yield offer("time", column.yaml, "Figures for each period.")


def _could_weigh(column: Facts, strata: list[Facts]) -> bool:
    """Weights of any name give themselves away: they average or sum to 1, or each stratum has its own."""
    mean = np.nansum(column.values) / len(column.values)
    scaled = column.fractional and min(abs(mean - 1), abs(mean * column.rows - 1)) < 0.005
    fixed = (s for s in strata if s is not column and 1 < len(column.labels) <= len(s.labels))
    stratified = column.low > 0 and any(
        len(set(zip(s.cells, column.cells))) == len(set(s.cells)) for s in fixed
    )
    return names.is_weight(column.name) or scaled or stratified


def _counts_a_grid(count: Facts, columns: list[Facts]) -> bool:
    """In a table of counts, the other columns give many of their combinations, and each only once."""
    others = [column for column in columns[:_FEW] if column is not count]
    dense = all(c.repeats for c in others) and math.prod(len(c.labels) for c in others) <= 10 * count.rows
    return dense and len(set(zip(*(column.cells for column in others)))) == len(count.cells)


def _split(left: list[Facts]) -> Iterator[Line]:
    parts = {
        f"{{column: {column.yaml}, test: {scalar(label)}}}": f"{rows:,} rows"
        for column in filter(_is_category, left)
        if column.says(names.SPLIT) or names.PART.intersection(map(key_of, column.labels))
        for label, rows in column.labels.items()
    }
    if parts:
        yield ask("split", "The rows to evaluate", parts | NONE)


def _offers(left: list[Facts], fitted: bool) -> Iterator[Line]:
    for column in [column for column in left if column.says(names.FOLD) and column.repeats][:1]:
        yield offer("cross_validation", f"{{fold: {column.yaml}}}", "How much the figures vary.")
    features = [column for column in left if _is_feature(column) and not column.looks_like(_DATE)]
    if slices := [column.name for column in features if _is_category(column)]:
        yield offer("slices", sequence(slices[:3]), "Figures for each group.")
    if features and not fitted:  # a fitted model's features are inspected unasked
        yield offer("inspect", sequence(c.name for c in features[:50]), "Search these for where it fails.")
    gate = "[{metric: accuracy, versus: baseline, min: 0, bound: true}]"
    yield offer("gates", gate, "Exit status 1 unless it beats guessing.")


def _is_id(column: Facts) -> bool:
    return not (names.ID.isdisjoint(column.words[-1:]) or column.fractional or column.flag)


def _is_category(column: Facts) -> bool:
    return column.repeats and 1 < len(column.labels) <= _FEW and not column.fractional


def _is_feature(column: Facts) -> bool:
    return (column.numeric or column.repeats) and not _is_id(column) and not column.says(names.FOLD)
