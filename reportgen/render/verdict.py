"""The answer in a sentence or two. A claim is made only where an interval or a test supports it."""

from .. import wording as w
from ..results import Data
from ..stats.catalogue import METRICS
from .view import View, honest


def verdict(view: View) -> str:
    return _best_of_several(view) if view.several else _alone(view, view.models[0])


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
    return "" if model["threshold"] is None else f"at threshold {w.threshold(model['threshold'])} "


def catches(view: View, holder: Data) -> str:
    """Such as: finds 15 of 62 “diabetes” rows, with 12 false alarms."""
    (_, fp), (fn, tp) = holder["confusion"]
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


def _alone(view: View, model: Data) -> str:
    accuracy = w.value("accuracy", honest(model)["accuracy"]) + " when cross-fitted" * (
        "cross_fitted" in model
    )
    versus = f"accuracy is {accuracy}, against {view.baseline('accuracy')} for always answering {view.guess}"
    auc = f"AUC {w.value(view.auc, model['metrics'][view.auc])}" if view.auc else ""
    if ranking(view, model) < 0:
        first = f"The scores run backwards: they rank the rows worse than chance ({auc})."
    elif standing(view, model) > 0:
        first = f"The model beats guessing: {versus}."
    elif ranking(view, model) > 0:
        what = f"{view.pos} rows above {view.neg} rows" if view.binary else f"the rows of each {view.noun}"
        first = f"The model ranks {what} better than chance ({auc})."
    elif (honest(model).get("mcc", {"value": None}).get("low") or 0) > 0:
        first = f"The model’s answers follow the truth better than chance, but its {versus}."
    elif standing(view, model) < 0:
        first = f"The model does worse than guessing: {versus}."
    else:
        first = f"This test set cannot show that the model beats guessing: {versus}."
    if view.binary:
        return f"{first} {w.capital(at_operating_point(model) + 'it ' + catches(view, model))}."
    worst = view.worst_classes(model)[0]
    fn, tp = model["per_class"][worst]["confusion"][1]
    if model["metrics"]["accuracy"]["value"] == 1 or not tp + fn:
        return first
    return (
        f"{first} Its lowest F1 is on {view.name(worst)}, where it finds {w.count(tp)} of "
        f"{view.rows(tp + fn)}."
    )


def _best_of_several(view: View) -> str:
    shared = [
        name
        for name in (view.auc, "accuracy")
        if name and all(honest(m).get(name, {"value": None})["value"] is not None for m in view.models)
    ]
    if not shared:
        return f"The {len(view.models)} models cannot be compared on these rows."
    name = shared[0]
    values = {model["name"]: honest(model)[name] for model in view.models}
    best = max(values, key=lambda model: values[model]["value"] or 0)
    shown = f"{w.lower(name)} ({w.value(name, values[best])})"
    if len(level := [w.named(m) for m in values if values[m]["value"] == values[best]["value"]]) > 1:
        return f"{w.joined(level)} tie for the highest {shown}."
    beaten = [worse for better, worse, metric in sure_differences(view) if (better, metric) == (best, name)]
    close = [w.named(other) for other in values if other != best and other not in beaten]
    start = f"{w.named(best)} has the {'higher' if len(values) == 2 else 'highest'} {shown}"
    if close:
        return (
            f"{start}, but after allowing for the number of comparisons this test set cannot tell it "
            f"from {w.joined(close, 3)}."
        )
    return (
        f"{start}, and its lead over {w.named(beaten[0]) if len(beaten) == 1 else 'every other model'} "
        "is beyond chance."
    )
