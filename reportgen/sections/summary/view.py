"""The sentences, tables and charts of this section."""

from collections.abc import Iterator

from reportgen import wording as w
from reportgen.render.chart import (
    Chart,
)
from reportgen.render.view import Data, View
from reportgen.results import honest
from reportgen.sections.comparison.view import sure_differences
from reportgen.sections.confusion_matrix.view import at_operating_point, catches
from reportgen.sections.gates.view import gate_line
from reportgen.sections.null_accuracy import BEATS_BASELINE


def verdict(view: View) -> str:
    if not view.several:
        return _alone(view, view.models[0], "the model")
    best, lead = _best_of_several(view)
    return f"{lead} {_alone(view, best, 'it')}" if best else lead


def _alone(view: View, model: Data, subject: str) -> str:
    skill = view.evidence(BEATS_BASELINE, model)
    accuracy = w.value("accuracy", honest(model)["accuracy"]) + " when cross-fitted" * (
        "cross_fitted" in model
    )
    versus = f"accuracy is {accuracy}, against {view.baseline('accuracy')} for always answering {view.guess}"
    auc = f"AUC\xa0{w.value(view.auc, model['metrics'].get(view.auc))}" if view.auc else ""
    if skill.ranking.value < 0:
        first = f"The scores run backwards: they rank the rows worse than chance ({auc})."
    elif view.several and view.binary and max(skill.accuracy.value, skill.ranking.value) > 0:
        first = ""  # the comparison has said enough
    elif skill.accuracy.value > 0:
        first = f"{w.capital(subject)} beats guessing: {versus}."
    elif skill.ranking.value > 0:
        what = f"{view.pos} rows above {view.neg} rows" if view.binary else f"the average {view.noun}’s rows"
        first = f"{w.capital(subject)} ranks {what} better than chance ({auc})."
    elif skill.follows_truth and not view.multilabel:
        first = f"{w.capital(subject)} follows the truth better than chance, but its {versus}."
    elif skill.accuracy.value < 0:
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


gate_summary = gate_line


def applies(view: View) -> bool:
    return True


def charts(view: View) -> Iterator[Chart]:
    yield from ()
