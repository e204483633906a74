"""Formulas as a reader checks them: in words, and with this report's numbers filled in."""

from string import Formatter
from typing import Any

from reportgen import wording as w
from reportgen.render.view import View
from reportgen.results import ClassResults, ModelResults
from reportgen.stats.catalogue import METRICS

_SPELT_OUT = 6  # terms of a sum
_WORDS = {"false_positive": "cost of FP", "false_negative": "cost of FN", "fpr": "FPR", "fnr": "FNR"}
_WORDS |= {"recalls": "sum of the recalls"}
_LEGEND = "A and P are a class’s actual and predicted totals"


def written(view: View, name: str) -> str:
    """Empty for a metric whose entry in the catalogue gives none."""
    formula = _formula(view, name)
    text = formula.format_map({term: _WORDS.get(term, term) for term in _terms_of(formula)})
    return f"{text}; {_LEGEND}" if "ΣAP" in _terms_of(formula) else text


def filled(view: View, name: str, model: ModelResults) -> str:
    """Empty for a formula that is only words, or whose terms this report lacks."""
    formula, terms = _formula(view, name), _terms(view, model)
    wanted = _terms_of(formula)
    return formula.format_map(terms) if wanted and wanted <= terms.keys() else ""


def average(view: View, name: str, model: ModelResults) -> str:
    """How a macro, weighted or micro average comes about."""
    metric = METRICS[name]
    if metric.average == "micro":
        return METRICS[metric.base].written.format_map(
            _cells([own["confusion"] for own in averaged_classes(model).values()])
        )
    classes = averaged_classes(model).values()
    terms = [w.value(metric.base, own["metrics"][metric.base]["value"] or 0) for own in classes]
    if metric.average == "macro":
        return f"({_summed(terms)}) / {len(terms):,}"
    products = [f"{w.count(own['support'])} × {term}" for own, term in zip(classes, terms)]
    return f"({_summed(products)}) / {w.count(sum(own['support'] for own in classes))}"


def averaged_classes(model: ModelResults) -> dict[str, ClassResults]:
    """Those that occur or are predicted."""
    return {k: own for k, own in model["per_class"].items() if own["metrics"]["f1"]["value"] is not None}


def _formula(view: View, name: str) -> str:
    return METRICS[name].written if view.binary else METRICS[name].written_for_more


def _terms_of(formula: str) -> set[str]:
    return {term for _, term, _, _ in Formatter().parse(formula) if term}


def _terms(view: View, model: ModelResults) -> dict[str, str]:
    """What a formula in the catalogue may name: counts, the config's numbers, and other metrics."""
    metrics, matrices = model["metrics"], [own["confusion"] for own in model["per_class"].values()]
    total = sum(map(sum, matrices[0]))
    terms = {name: w.value(name, estimate) for name, estimate in metrics.items()} | {"N": w.count(total)}
    if view.binary and "invalid_rate" in metrics and metrics["invalid_rate"]["value"]:
        return {}  # the four cells are not all there is
    if view.binary:
        terms |= {
            key: f"{cost:g}" for key, cost in (view.results["costs"] or {}).items() if isinstance(cost, float)
        }
        return terms | _cells(matrices[1:]) | {"threshold": w.threshold(model["threshold"] or 0)}
    right = round(total * (metrics["accuracy"]["value"] or 0), 6)
    amounts = {"right": right, "wrong": round(total - right, 6), "labels": len(matrices)}
    totals = [(fn + tp, fp + tp) for (_, fp), (fn, tp) in matrices]
    for key, (i, j) in {"ΣAP": (0, 1), "ΣA²": (0, 0), "ΣP²": (1, 1)}.items():
        amounts[key] = sum(pair[i] * pair[j] for pair in totals)
    if not view.multilabel and (invalid := total - sum(predicted for _, predicted in totals)) > 1e-9 * total:
        amounts["ΣP²"] += invalid**2
    recalls = [
        w.value("recall", own["metrics"]["recall"]) for own in model["per_class"].values() if own["support"]
    ]
    terms |= {"recalls": _summed(recalls), "classes": f"{len(recalls):,}"}
    return terms | _cells(matrices) | {key: w.count(amount) for key, amount in amounts.items()}


def _cells(matrices: list[Any]) -> dict[str, str]:
    """The cells of 2 by 2 matrices, added up."""
    places = {"TN": (0, 0), "FP": (0, 1), "FN": (1, 0), "TP": (1, 1)}
    return {code: w.count(sum(matrix[i][j] for matrix in matrices)) for code, (i, j) in places.items()}


def _summed(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _SPELT_OUT else [*terms[:2], "…", terms[-1]]) or "0"
