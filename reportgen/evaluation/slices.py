"""The figures within each slice, and which slices are surely weaker than the rest."""

import numpy as np

from reportgen import limits
from reportgen.config import Config
from reportgen.config.schema import slicing_name
from reportgen.errors import ReportgenError
from reportgen.predictions import Coded, Predictions
from reportgen.progress import tracked
from reportgen.results import Data
from reportgen.stats.arrays import Array, index_type, members, sums
from reportgen.stats.catalogue import named
from reportgen.stats.design import Design
from reportgen.stats.differences import Share, shortfall
from reportgen.stats.distributions import holm

from .assessment import Assessment
from .measures import Decisions

MISSING = "(missing)"
POOL = "(small slices)"
_MATRIX_CLASSES = 100  # with more, a slice's results leave its confusion matrix out

Slicings = dict[str, dict[str, Array]]  # the rows of each slice of each entry


def divide(config: Config, predictions: Predictions) -> Slicings:
    found: Slicings = {}
    room = limits.SLICES
    for position, (name, parts) in enumerate(predictions.slicings.items()):
        index, values = _combinations(parts)
        large = np.flatnonzero(sums(index, len(values), predictions.design.count) >= config.min_slice_rows)
        if (room := room - len(large)) < 0:
            raise ReportgenError(
                f"{config.where('slices', position)}: its {len(large):,} slices take the report past the "
                "limit "
                f"of {limits.SLICES:,}. Slice by a coarser column, give bins, or raise min_slice_rows."
            )
        numbers: dict[str, int] = {}
        slice_of = np.full(len(values), len(large), index_type(len(large) + 1))
        for combination in large:
            label = slicing_name(
                [[*part.names, MISSING][code] for part, code in zip(parts, values[combination])]
            )
            slice_of[combination] = numbers.setdefault(label, len(numbers))
        slice_of[slice_of == len(large)] = numbers.setdefault(POOL, len(numbers))
        found[name] = {
            label: rows for label, rows in zip(numbers, members(slice_of[index], len(numbers))) if len(rows)
        }
    return found


def slice_results(model: Assessment, slicings: Slicings) -> Data:
    setting, whole = model.scores.setting, model.honest_decisions()
    found: Data = {name: {} for name in slicings}
    entries, parts = [], []
    everything = [(name, label, rows) for name, slices in slicings.items() for label, rows in slices.items()]
    for name, label, rows in tracked(f"Slicing {model.name}", everything):
        part = model.take(rows)
        entry: Data = {"rows": part.sample.design.rows}
        if setting.task == "binary":
            entry["events"] = int(sums(part.sample.truth, 2, part.sample.design.count)[1])
        entry |= part.summary(with_scores=True, with_confusion=setting.classes <= _MATRIX_CLASSES)
        found[name][label] = entry | {"weak": []}
        if len(slicings[name]) > 1 and (decisions := part.honest_decisions()):
            entries.append(found[name][label])
            parts.append(tested_shares(decisions))
    if whole:
        for index, weakness in weaknesses(parts, tested_shares(whole), whole.sample.design):
            entries[index]["weak"].append(weakness)
    return found


def tested_shares(decisions: Decisions) -> dict[str, Share]:
    """With two classes each is tested alone, so that a slice's class mix is no fault."""
    if decisions.setting.task != "binary":
        return {"accuracy": Share.of(decisions.metrics["accuracy"], decisions.sample.design.total)}
    tn, fp, fn, tp = decisions.outcomes.counts[:, 1]
    estimates = decisions.outcomes.per_class(named("recall specificity"), only=1)[0]
    return {name: Share.of(e, mass) for (name, e), mass in zip(estimates.items(), (tp + fn, tn + fp))}


def weaknesses(
    parts: list[dict[str, Share]], whole: dict[str, Share], design: Design
) -> list[tuple[int, Data]]:
    """The shortfalls that survive Holm's adjustment over all parts, each with its part's position."""
    tests = [
        (index, metric, *test)
        for index, part in enumerate(parts)
        for metric, share in part.items()
        if (test := shortfall(share, whole[metric], design))
    ]
    return [
        (index, {"metric": metric, "rest": rest, "p_holm": adjusted})
        for (index, metric, rest, _), adjusted in zip(tests, holm([p for *_, p in tests]))
        if adjusted <= 1 - design.level
    ]


def _combinations(parts: list[Coded]) -> tuple[Array, Array]:
    """Each row's combination of values, and each combination's codes. Missing comes last."""
    index: Array = np.zeros(1, np.int8)
    values = np.zeros((1, 0), np.intp)
    for part in parts:
        size = len(part.names) + 1
        kind = index_type(len(values) * size)
        index = index.astype(kind) * kind.type(size) + part.codes.astype(kind) % kind.type(size)
        if len(values) * size > len(index):
            occurring, index = np.unique(index, return_inverse=True)
        else:
            occurring = np.arange(len(values) * size)
        values = np.column_stack([values[occurring // size], occurring % size])
    return index, values
