"""The answer in a sentence or two. A claim is made only where an interval or a test supports it."""

from reportgen import wording as w
from reportgen.results import Data, honest
from reportgen.stats.catalogue import METRICS

from .view import View


def verdict(view: View) -> str:
    if not view.several:
        return _alone(view, view.models[0], "the model")
    best, lead = _best_of_several(view)
    return f"{lead} {_alone(view, best, 'it')}" if best else lead


def gate_line(view: View) -> str:
    """Empty where there are no gates."""
    gates = view.results["gates"]
    failed = sum(not gate["passed"] for gate in gates)
    if len(gates) < 2:
        return f"The gate {'fails' if failed else 'passes'}." if gates else ""
    if failed in (0, len(gates)):
        return f"{'Both' if len(gates) == 2 else f'All {len(gates)}'} gates {'fail' if failed else 'pass'}."
    return f"{failed} of {len(gates)} gates {'fails' if failed == 1 else 'fail'}."


def standing(view: View, model: Data) -> int:
    """1 or -1 where accuracy is surely above or below the baseline's, else 0."""
    gap = model["versus_null"]
    return 0 if gap["p"] is None or gap["p"] > view.alpha else 1 if gap["difference"] > 0 else -1


def ranking(view: View, model: Data) -> int:
    """1 or -1 where AUC is surely above or below chance, else 0."""
    auc = model["metrics"].get(view.auc, {})
    return 0 if auc.get("low") is None else (auc["low"] > 0.5) - (auc["high"] < 0.5)


def at_operating_point(model: Data) -> str:
    if model["threshold"] is None:
        return ""
    return (
        "at threshold "
        f"{w.threshold(model['threshold'])}{', tuned on these rows,' * ('cross_fitted' in model)} "
    )


def catches(view: View, holder: Data) -> str:
    """Such as: finds 15 of 62 “diabetes” rows, with 12 false alarms."""
    (tn, fp), (fn, tp) = holder["confusion"]
    if view.weighted and tp + fn and tn + fp:  # sums of weights would mean little to a reader
        recall, fpr = (w.value(name, holder["metrics"][name]) for name in ("recall", "fpr"))
        return f"finds {recall} of the {view.pos} rows by weight, and wrongly flags {fpr} of the rest"
    alarms = (
        w.plural(fp, "weighted false alarm" if view.weighted else "false alarm") if fp else "no false alarm"
    )
    if not tp + fn:
        return f"has no {view.pos} row to find, and raises {alarms}"
    return f"finds {w.count(tp)} of {view.rows(tp + fn, view.pos)}, with {alarms}"


def sure_differences(view: View) -> list[tuple[str, str, str]]:
    """The better model, the worse one and the metric, wherever the adjusted test settles it."""
    found = []
    for pair in view.results["comparisons"]:
        for name, gap in pair["metrics"].items():
            if gap["p_holm"] is not None and gap["p_holm"] <= view.alpha:
                ahead = (gap["difference"] > 0) == (METRICS[name].better == "higher")
                found.append((pair["a"], pair["b"], name) if ahead else (pair["b"], pair["a"], name))
    return found


def _alone(view: View, model: Data, subject: str) -> str:
    accuracy = w.value("accuracy", honest(model)["accuracy"]) + " when cross-fitted" * (
        "cross_fitted" in model
    )
    versus = f"accuracy is {accuracy}, against {view.baseline('accuracy')} for always answering {view.guess}"
    auc = f"AUC\xa0{w.value(view.auc, model['metrics'].get(view.auc))}" if view.auc else ""
    if ranking(view, model) < 0:
        first = f"The scores run backwards: they rank the rows worse than chance ({auc})."
    elif view.several and view.binary and max(standing(view, model), ranking(view, model)) > 0:
        first = ""  # the comparison has said enough
    elif standing(view, model) > 0:
        first = f"{w.capital(subject)} beats guessing: {versus}."
    elif ranking(view, model) > 0:
        what = f"{view.pos} rows above {view.neg} rows" if view.binary else f"the average {view.noun}’s rows"
        first = f"{w.capital(subject)} ranks {what} better than chance ({auc})."
    elif (honest(model).get("mcc", {"value": None}).get("low") or 0) > 0:
        first = f"{w.capital(subject)} follows the truth better than chance, but its {versus}."
    elif standing(view, model) < 0:
        first = f"{w.capital(subject)} does worse than guessing: {versus}."
    else:
        first = f"This test set cannot show that {subject} beats guessing: {versus}."
    if view.binary:
        return f"{first} {w.capital(at_operating_point(model) + 'it ' + catches(view, model))}.".lstrip()
    worst = view.worst_classes(model)[0]
    (_, fp), (fn, tp) = model["per_class"][worst]["confusion"]
    if view.several or not fp + fn:
        return first
    fault = f"it misses {w.count(fn)} of its {view.rows(tp + fn)}"
    if fp > fn:
        fault = f"that answer is wrong for {w.count(fp)} of the {view.rows(tp + fp)} that get it"
    return f"{first} The {view.noun} with the lowest F1 is {view.name(worst)}: {fault}."


def _best_of_several(view: View) -> tuple[Data | None, str]:
    """The model with the highest AUC, or failing that accuracy, and how sure its lead is."""
    for name in filter(None, (view.auc, "accuracy")):
        values = [honest(model).get(name, {"value": None})["value"] for model in view.models]
        if None not in values:
            break
    else:
        return None, f"The {len(view.models)} models cannot be compared on these rows."
    highest = max(value or 0 for value in values)
    best, *level = [model for model, value in zip(view.models, values) if value == highest]
    shown = (
        f"{'higher' if len(values) == 2 and not level else 'highest'} {w.lower(name)} "
        f"({w.value(name, honest(best)[name])})"
    )
    if level:
        return None, f"{w.joined(w.named(model['name']) for model in (best, *level))} tie for the {shown}."
    others = [model["name"] for model in view.models if model is not best]
    close = [w.named(other) for other in others if (best["name"], other, name) not in sure_differences(view)]
    start = f"{w.named(best['name'])} has the {shown}"
    if close:
        rivals = close[0] if len(close) == 1 else f"{len(close)} of the others"
        return (
            best,
            f"{start}, but once all the comparisons are allowed for, its lead over {rivals} could be chance.",
        )
    return (
        best,
        f"{start}, and its lead over {w.named(others[0]) if len(others) == 1 else 'every other model'} "
        "is beyond chance.",
    )
