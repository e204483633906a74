"""Formulas as a reader checks them: in words, and with this report's numbers filled in."""

import re

from reportgen import wording as w
from reportgen.stats.catalogue import METRICS

from .view import Data, View

_SPELT_OUT = 6  # terms of a sum
_WORDS = {"t": "threshold", "false_positive": "cost of FP", "false_negative": "cost of FN"}
_WORDS |= {"recall": "recall", "specificity": "specificity", "fpr": "FPR", "fnr": "FNR"}
# With more than two classes. A and P are a class's actual and predicted totals.
_MANY_CLASSES = {
    "accuracy": "{right} / {N}",
    "error_rate": "{wrong} / {N}",
    "kappa": "({right} × {N} − {ΣAP}) / ({N}² − {ΣAP})",
    "mcc": "({right} × {N} − {ΣAP}) / √(({N}² − {ΣA²}) × ({N}² − {ΣP²}))",
}
_MEANS = {
    "accuracy": "rows with every label right / N",
    "error_rate": "rows with any label wrong / N",
    "hamming_loss": "(FP + FN over all labels) / (N × labels)",
    "top_2_accuracy": "rows with the truth in the top 2 / N",
    "top_5_accuracy": "rows with the truth in the top 5 / N",
}


def written(view: View, name: str) -> str:
    if view.binary or name in ("log_loss", "brier"):
        return METRICS[name].written.format(**_WORDS)
    if name in _MANY_CLASSES and not view.multilabel:
        legend = "; A and P are a class’s actual and predicted totals" * (name in ("mcc", "kappa"))
        return re.sub("[{}]", "", _MANY_CLASSES[name]) + legend
    others = {"balanced_accuracy": "mean of the classes’ recalls", "f1_samples": "mean of each row’s own F1"}
    return (_MEANS | others).get(name, "")


def filled(view: View, name: str, model: Data) -> str:
    cells = [entry["confusion"] for entry in model["per_class"].values()]
    total = sum(map(sum, cells[0]))
    if view.binary and METRICS[name].kind != "scores":
        (tn, fp), (fn, tp) = model["confusion"]
        counts = {"TN": tn, "FP": fp, "FN": fn, "TP": tp, "N": total}
        parts = {key: w.value(key, figure) for key, figure in model["metrics"].items()}
        parts |= {key: f"{cost:g}" for key, cost in (view.results["costs"] or {}).items()}
        text = re.sub(r"\b(TN|FP|FN|TP|N)\b", lambda cell: w.count(counts[cell[1]]), METRICS[name].written)
        return text.format(t=w.threshold(model["threshold"] or 0), **parts)
    if name in _MANY_CLASSES and not view.multilabel:
        totals = [(fn + tp, fp + tp) for (_, fp), (fn, tp) in cells]
        counts = dict(zip(("right", "wrong"), view.tally(model)), N=total)
        for key, (i, j) in {"ΣAP": (0, 1), "ΣA²": (0, 0), "ΣP²": (1, 1)}.items():
            counts[key] = sum(pair[i] * pair[j] for pair in totals)
        return _MANY_CLASSES[name].format(**{key: w.count(count) for key, count in counts.items()})
    if name == "balanced_accuracy":
        recalls = [
            w.value("recall", e["metrics"]["recall"]) for e in model["per_class"].values() if e["support"]
        ]
        return f"({_summed(recalls)}) / {len(recalls):,}"
    if name == "hamming_loss":
        return f"{w.count(sum(fp + fn for (_, fp), (fn, _) in cells))} / ({w.count(total)} × {len(cells):,})"
    if name == "f1_samples":
        return ""
    return f"{w.count(round(total * model['metrics'][name]['value'], 6))} / {w.count(total)}"


def averages(model: Data, name: str) -> dict[str, str]:
    """How the macro, weighted and micro averages of a metric come about."""
    entries = [entry for entry in model["per_class"].values() if entry["metrics"]["f1"]["value"] is not None]
    terms = [w.value(name, entry["metrics"][name]["value"] or 0) for entry in entries]
    weighted = [f"{w.count(entry['support'])} × {term}" for entry, term in zip(entries, terms)]
    fp, fn, tp = (w.count(sum(e["confusion"][i][j] for e in entries)) for i, j in ((0, 1), (1, 0), (1, 1)))
    return {
        "macro": f"({_summed(terms)}) / {len(terms):,}",
        "weighted": f"({_summed(weighted)}) / {w.count(sum(entry['support'] for entry in entries))}",
        "micro": METRICS[name].written.replace("TP", tp).replace("FP", fp).replace("FN", fn),
    }


def _summed(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _SPELT_OUT else [*terms[:2], "…", terms[-1]]) or "0"
