"""The config's lines: a value where the file settles it, and a question where it does not."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from reportgen.errors import ReportgenError, quoted
from reportgen.labels import folded, in_order

from . import names
from .facts import Facts, key_of
from .families import with_families
from .lines import NONE, Line, ask, offer, scalar, sequence, some, under
from .models import Outputs, find_outputs, is_answer, model_lines
from .target import find_targets

_ESTIMATORS = {"logistic_regression": "quick", "random_forest": "", "gradient_boosting": "", "svm": "slow"}
_FEW = 12  # values of a column that splits or slices the rows
_SENTENCE = r"(?s)\S+\s+\S+\s+\S.*"
_DATE = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"


def draft(file: str, columns: list[Facts]) -> tuple[list[Line], list[Line], list[Facts]]:
    """The lines under `dataset`, the lines after it, and the columns that they leave unused."""
    columns = with_families(columns)
    targets = find_targets(file, columns)
    target = next(iter(targets))
    dataset = [Line(f"target: {target.yaml}", "The true labels.")]
    if targets[target]:
        signs = {column.yaml: sign for column, sign in targets.items()}
        dataset = [ask("target", "The true labels (the lines below suppose the first)", signs)]
    others = [column for column in columns if column is not target and not _is_id(column)]
    said = {label for column in others if column.says(names.SCORE) for label in column.labels}
    marks = target.labels.keys() & names.UNLABELLED - said
    if marks and len(target.labels) - len(marks) > 1:
        answers = {sequence(sorted(marks)): "leave them out, as the lines below suppose", "[]": "classes"}
        dataset.append(ask("ignore", "Some labels may mark unlabelled rows", answers))
        target.count(Counter({label: n for label, n in target.labels.items() if label not in marks}))
        target.cells[np.isin(target.cells, list(marks))] = ""
    outputs = find_outputs(target, others)
    used = dict.fromkeys(c for facts in (target, *filter(outputs.get, outputs)) for c in facts.columns)
    left = [column for column in columns if column.columns[0] not in used]
    dataset += [*_positive(target, outputs), *_about_cells(target, used), *_about_rows(left, columns)]
    if outputs:
        unused = [column for column in left if column not in outputs]
        rest = [*model_lines(list(targets), outputs), *_split(left), *_offers(unused, fitted=False)]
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


def _positive(target: Facts, outputs: Outputs) -> Iterator[Line]:
    """Even of 0 and 1 it is a question, where a lone score may be that of 0."""
    classes = in_order(target.classes.values())
    if len(classes) != 2 or target.multilabel or any(len(output.members) > 2 for output in outputs):
        return
    scores = [o for o in outputs if not (o.members or is_answer(o, target) or o.could_be_confidence(target))]
    signs, doubtful = [f"{target.labels[label]:,} rows" for label in classes], not target.flag
    for score in scores[:1]:
        auc = score.auc(target)
        signs = [f"AUC {value:.2f} with {score.yaml}" for value in (1 - auc, auc)]
        doubtful |= auc < 0.4 or score.says(names.NEGATIVE)
    if doubtful:
        yield ask("positive", "The class that the model looks for", dict(zip(map(scalar, classes), signs)))


def _about_cells(target: Facts, used: Iterable[Facts]) -> Iterator[Line]:
    if target.tags == "true" and target.multilabel:
        yield Line("tags: true", "Each cell is a list of labels.")
    elif target.tags:
        yield ask("tags", "Cells look like lists", {target.tags: "several labels", "false": "one class each"})
    merged = {folded(label): label for label, _ in reversed(target.labels.most_common())}.values()
    if len(merged) < len(target.labels):
        answers = {sequence(in_order(merged)): "merge them", sequence(in_order(target.labels)): "keep them"}
        yield ask("classes", "Some labels differ only in case", answers)
    if gaps := [f"{column.gaps:,} in {column.yaml}" for column in used if column.gaps]:
        answers = {"drop": "leave those rows out", "error": "stop until they are filled in"}
        yield ask("missing", f"Some cells are empty, {some(gaps)}", answers)


def _about_rows(left: list[Facts], columns: list[Facts]) -> Iterator[Line]:
    sizes = [c for c in left if c.low >= 0 and _is_feature(c) and not c.low == c.high == 1]
    whole = [c for c in sizes if not (c.fractional or c.flag or names.is_weight(c.name))]
    counts = [c for c in whole if c.says(names.COUNT) or _counts_a_grid(c, columns)]
    for key, question, found in (
        ("count", "How many cases each row stands for", counts),
        ("weight", "The sampling weights", [c for c in sizes if c not in counts and _could_weigh(c)]),
        ("group", "What marks rows that are not independent", [c for c in left if _is_id(c) and c.shared_id]),
    ):
        if found:
            yield ask(key, question, {column.yaml: str(column) for column in found} | NONE)
    for column in [column for column in left if column.looks_like(_DATE)][:1]:
        yield offer("time", column.yaml, "Figures for each period.")


def _could_weigh(column: Facts) -> bool:
    """Weights of any name average or sum to 1, or have few values, one for each stratum."""
    mean = np.nansum(column.values) / len(column.values)
    scaled = column.fractional and min(abs(mean - 1), abs(mean * column.rows - 1)) < 0.005
    stepwise = column.low > 0 and 1 < len(column.labels) <= _FEW
    return names.is_weight(column.name) or scaled or stepwise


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
    return column.repeats and 1 < len(column.labels) <= _FEW and not (column.is_scores or column.multilabel)


def _is_feature(column: Facts) -> bool:
    usable = column.numeric or column.repeats or column.looks_like(_SENTENCE)
    return usable and not (column.members or column.multilabel or _is_id(column) or column.says(names.FOLD))
