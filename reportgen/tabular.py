"""The results as one long table, for `Report.to_frame()` and the page's CSV download.

The table is made from a recipe, so that the page need not hold its figures twice. Each step has the cells
that its rows share, the path to an object in the results, and the way from there to each row's figure. With
no ways, each of the object's keys is a figure. With no path, the cells are a whole row.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple, TypedDict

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


class Step(NamedTuple):
    cells: Cells
    path: Path | None = None
    ways: dict[str, Path] | None = None  # by metric


class Recipe(TypedDict):
    columns: list[str]
    steps: list[Step]


def recipe(results: Results) -> Recipe:
    steps: list[Step] = []
    for number, model in enumerate(results["models"]):
        place = {"model": model["name"], "scope": "overall"}
        steps += _measurement(model, place, ["models", number])
        steps.append(Step(place | {"scope": "overall, counts"}, [], {"rows": ["rows"]}))
        for key, item in model.items():
            if key not in (*_SETS, *_UNLISTED):
                steps += _within(item, place | {"scope": _SCOPES.get(key, key)}, ["models", number, key], [])
        steps += (Step(place | cells) for cells in _folds(model))
    for number, pair in enumerate(results["comparisons"]):
        place = {"model": pair["a"], "scope": "comparison", "versus": pair["b"]}
        steps.append(Step(place, ["comparisons", number, "metrics"]))
    for gate in results["gates"]:
        for test in gate["checks"]:
            cells = {key: value for key, value in test.items() if key in COLUMNS}
            steps.append(Step(cells | {"scope": "gate", "metric": gate["metric"], "method": gate["rule"]}))
    return Recipe(columns=COLUMNS, steps=steps)


def rows(results: Results) -> Iterator[Cells]:
    """The page's script follows the recipe in the same way."""
    for cells, path, ways in recipe(results)["steps"]:
        if path is None:
            yield cells
            continue
        for metric, way in (ways or {key: [key] for key in _at(results, path)}).items():
            own = _at(results, [*path, *way])
            figure = {"value": own.get("difference"), **own} if isinstance(own, dict) else {"value": own}
            yield {**cells, "metric": metric, **figure}


def _at(results: Any, path: Path) -> Any:
    return reduce(getitem, path, results)


def _within(node: Any, place: Cells, path: Path, labels: list[str]) -> Iterator[Step]:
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
            yield Step(here, path)
        elif _is_estimate(node):
            yield Step(here, path, {str(path[-1]): []})
        else:
            for key, item in node.items():
                yield from _within(item, place, [*path, key], [*labels, key])


def _measurement(node: Mapping[str, Any], place: Cells, path: Path) -> Iterator[Step]:
    for key, suffix in _SETS.items():
        if node.get(key):
            yield Step(place | {"scope": place["scope"] + suffix}, [*path, key])
    counts: dict[str, Path] = {key: [key] for key in _COUNTS if node.get(key) is not None}
    matrix = node.get("confusion", [])
    if len(matrix) == 2 and not isinstance(matrix[0][0], list):
        counts |= {key: ["confusion", *divmod(cell, 2)] for cell, key in enumerate(("tn", "fp", "fn", "tp"))}
    if "observed" in node:
        counts["observed"] = ["observed"]
    if counts:
        yield Step(place | {"scope": f"{place['scope']}, counts"}, path, counts)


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
