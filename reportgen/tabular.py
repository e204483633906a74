"""The results as one long table, for `Report.to_frame()` and the page's CSV download.

The table is made from a recipe, so that the page need not hold its figures twice. Each step has the
cells that say where a figure belongs, and either the rest of one row or the path to an object of estimates in
the results, each of which makes a row.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any, TypedDict

from .results import Results

COLUMNS = (
    "model scope threshold class slice_by slice metric value low high method reason versus p passed".split()
)
NUMBERS = ("threshold", "value", "low", "high", "p")

Cells = dict[str, Any]
Path = list[str | int]
_SCOPES = {"thresholds": "threshold", "per_class": "class", "slices": "slice", "periods": "period"}
_SETS = {"metrics": "", "cross_fitted": ", cross-fitted", "differences": ", difference", "rates": ", rates"}
_COUNTS = ("rows", "events", "support", "predicted", "capture", "lift", "psi")
# Picked on these rows; listed apart; no figures.
_UNLISTED = ("best_thresholds", "cross_validation", "examples")


class Recipe(TypedDict):
    columns: list[str]
    steps: list[tuple[Cells, Path | None]]


def recipe(results: Results) -> Recipe:
    steps: list[tuple[Cells, Path | None]] = []
    for number, model in enumerate(results["models"]):
        place = {"model": model["name"], "scope": "overall"}
        steps += _measurement({**model, "rows": results["rows"]}, place, ["models", number])
        for key, item in model.items():
            if key not in (*_SETS, *_UNLISTED):
                steps += _within(item, place | {"scope": _SCOPES.get(key, key)}, ["models", number, key], [])
        steps += ((place | cells, None) for cells in _folds(model))
    for number, pair in enumerate(results["comparisons"]):
        place = {"model": pair["a"], "scope": "comparison", "versus": pair["b"]}
        steps.append((place, ["comparisons", number, "metrics"]))
    for gate in results["gates"]:
        for test in gate["checks"]:
            cells = {key: value for key, value in test.items() if key in COLUMNS}
            steps.append((cells | {"scope": "gate", "metric": gate["metric"], "method": gate["rule"]}, None))
    return Recipe(columns=COLUMNS, steps=steps)


def rows(results: Results) -> Iterator[Cells]:
    """The page's script follows the recipe in the same way."""
    for cells, path in recipe(results)["steps"]:
        if path is None:
            yield cells
            continue
        estimates: Any = reduce(getitem, path, results)  # type: ignore[arg-type]
        yield from (
            {**cells, "metric": name, "value": e.get("difference"), **e} for name, e in estimates.items()
        )


def _within(node: Any, place: Cells, path: Path, labels: list[str]) -> Iterator[tuple[Cells, Path | None]]:
    """Every measurement and estimate below a model's key, named by the keys that lead to it."""
    if isinstance(node, list):
        for position, item in enumerate(node):
            if isinstance(item, dict):
                named = (
                    []
                    if item.get("threshold") is not None
                    else [str(item.get("rule", item.get("prevalence", position + 1)))]
                )
                yield from _within(item, place, [*path, position], [*labels, *named])
    elif isinstance(node, dict):
        keys = ["class"] if place["scope"] == "class" else ["slice_by", "slice"][-len(labels) :]
        here = place | dict(zip(keys, labels))
        if any(_is_estimates(node.get(key)) for key in _SETS) or _is_estimate(node.get("observed")):
            yield from _measurement(node, here | {"threshold": node.get("threshold")}, path)
        elif _is_estimates(node):
            yield here, path
        elif _is_estimate(node):
            yield here | {"metric": path[-1], **node}, None
        else:
            for key, item in node.items():
                yield from _within(item, place, [*path, key], [*labels, key])


def _measurement(node: Mapping[str, Any], place: Cells, path: Path) -> Iterator[tuple[Cells, Path | None]]:
    for key, suffix in _SETS.items():
        if node.get(key):
            yield place | {"scope": place["scope"] + suffix}, [*path, key]
    counts = {key: node[key] for key in _COUNTS if node.get(key) is not None}
    matrix = node.get("confusion", [])
    if len(matrix) == 2 and not isinstance(matrix[0][0], list):
        counts |= zip(("tn", "fp", "fn", "tp"), (*matrix[0], *matrix[1]))
    counted = place | {"scope": f"{place['scope']}, counts"}
    yield from ((counted | {"metric": key, "value": value}, None) for key, value in counts.items())
    if "observed" in node:
        yield counted | {"metric": "observed", **node["observed"]}, None


def _folds(model: Mapping[str, Any]) -> Iterator[Cells]:
    folds = model.get("cross_validation", {"metrics": {}})
    for metric, spread in folds["metrics"].items():
        for name, value in zip(folds["names"], spread["values"]):
            yield {"scope": "fold", "slice": name, "metric": metric, "value": value}


def _is_estimate(node: Any) -> bool:
    return isinstance(node, dict) and any(
        isinstance(node.get(key, ""), float | int | None) for key in ("value", "difference")
    )


def _is_estimates(node: Any) -> bool:
    return isinstance(node, dict) and bool(node) and all(map(_is_estimate, node.values()))
