"""The answer in a sentence or two, worded from the answers of the checks."""

from reportgen import wording as w
from reportgen.checks import Side
from reportgen.render.view import View
from reportgen.results import ModelResults
from reportgen.sections.comparison import Compared, Leader
from reportgen.sections.data import UnansweredModel
from reportgen.sections.null_accuracy import BEATS_BASELINE
from reportgen.sections.over_time import CHANGED_OVER_TIME
from reportgen.sections.over_time.spans import span
from reportgen.sections.stability import WORSE_THAN_PREVIOUS, WORSE_THAN_REFERENCE
from reportgen.sections.thresholds.view import catches
from reportgen.sections.usefulness import COSTLIER, AcceptedModel
from reportgen.sections.usefulness.view import accepts
from reportgen.stats.catalogue import METRICS


def verdict(view: View) -> str:
    if not view.several:
        return _alone(view, view.models[0])
    if not (compared := view.recorded(Compared)):
        return f"The {len(view.models)} models cannot be compared on these {view.row_plural}."
    leader = compared["leader"]
    best = next(model for model in view.models if model["name"] == leader["models"][0])
    lead = _lead(view, leader, best)
    return lead if len(leader["models"]) > 1 else f"{lead} {_alone(view, best)}".rstrip()


def _lead(view: View, leader: Leader, best: ModelResults) -> str:
    name, alone = leader["metric"], len(view.models) == 2 and len(leader["models"]) == 1
    extreme = ("higher", "highest") if METRICS[name].sign > 0 else ("lower", "lowest")
    shown = f"{extreme[0 if alone else 1]} {w.lower(name)} ({w.value(name, best['metrics'][name])})"
    if len(leader["models"]) > 1:
        return f"{w.joined(map(w.named, leader['models']))} tie for the {shown}."
    others = [model["name"] for model in view.models if model is not best]
    start = f"{w.named(best['name'])} has the {shown}"
    if not (close := [other for other in others if other not in leader["surely_ahead_of"]]):
        return (
            f"{start}, and its lead over {w.named(others[0]) if alone else 'every other model'} is "
            "beyond chance."
        )
    if METRICS[name].biased:
        return f"{start}, which has no test to say whether that is chance."
    rivals = w.named(close[0]) if len(close) == 1 else f"{len(close)} of the others"
    allowing = "" if alone else "once every pair of models is allowed for, "
    return f"{start}, but {allowing}its lead over {rivals} could be chance."


def _alone(view: View, model: ModelResults) -> str:
    sentences = [_skill(view, model), _operation(view, model) if view.binary else _weakest(view, model)]
    worth = view.answers.get((COSTLIER, model["name"]))
    if worth and worth.evidence and worth.status == "raised" and view.primary != worth.evidence.metric:
        sentences.append(f"That costs more than always answering {view.name(worth.evidence.answer)}.")
    if accepted := view.as_kind(model, AcceptedModel):
        sentences.append(accepts(view, accepted))
    if partial := view.as_kind(model, UnansweredModel):
        own, whole = w.against("accuracy", model["metrics"]["accuracy"], partial["accuracy_with_unanswered"])
        sentences.append(
            f"Accuracy is {own}, or {whole} if the {view.row_plural} that it did not answer count as wrong."
        )
    return " ".join(filter(None, [*sentences, _decay(view, model)]))


def _decay(view: View, model: ModelResults) -> str:
    """Only what is an alarm. The findings give its figures."""
    earlier = {WORSE_THAN_REFERENCE: "on the reference", WORSE_THAN_PREVIOUS: "in the previous report"}
    places = [place for check, place in earlier.items() if view.answer(check, model).severity == "alarm"]
    faults = [f"does worse than {' and '.join(places)}"] if places else []
    if (change := view.answer(CHANGED_OVER_TIME, model)).severity == "alarm" and change.evidence:
        moved, contrast = change.evidence
        when = f"{'since' if len(contrast.periods) > 1 else 'in'} {contrast.periods[0]}"
        exactly = span(contrast.periods, sorted(contrast.periods + contrast.others))
        worded = {
            "constant": f"has constant scores {exactly}",
            "no ranking": f"ranks little or no better than chance {exactly}",
            "calibration": f"has drifted in calibration {when}",
            "rate": f"has seen the rate at the same scores move {when}",
        }
        faults.append(worded.get(moved or "", f"has decayed {when}"))
    return f"It {', and '.join(faults)}." if faults else ""


def _skill(view: View, model: ModelResults) -> str:
    """Whether it beats guessing, on the primary metric. With several models, only where it does not."""
    skill, metrics, subject = view.evidence(BEATS_BASELINE, model), model["metrics"], view.subject
    name = view.primary_for(model)
    side = skill.primary if name == view.primary else skill.accuracy
    auc = f"AUC\xa0{w.value(view.auc, metrics.get(view.auc))}"
    if skill.ranking is Side.BELOW:
        return f"The scores run backwards: they rank the {view.row_plural} worse than chance ({auc})."
    if side is Side.ABOVE and view.several:
        return ""
    if side is Side.ABOVE and name == view.auc:
        skill_at = f"tells the {view.nouns} apart"
        if view.binary:
            skill_at = f"ranks {view.pos} {view.row_plural} above the others"
        return f"{w.capital(subject)} {skill_at} better than chance ({auc})."
    if metrics[name]["value"] is None:
        name, side = "accuracy", skill.accuracy
    best = view.results["baseline"]["best"].get(name)
    if best is None or best["value"] is None or metrics[name].get("low") is None:
        return f"{METRICS[name].title} is {w.with_interval(name, metrics[name])}."
    own, guessed = w.against(name, metrics[name], best["value"])
    rival = f"always answering {view.guess}" if name == "accuracy" else "a model with no skill"
    versus = f"{w.lower(name)} is {own}, against {guessed} for {rival}"
    if side is Side.ABOVE:
        return f"{w.capital(subject)} beats guessing: {versus}."
    if skill.ranking is Side.ABOVE or skill.follows_truth:
        return f"{w.capital(subject)} follows the truth better than chance, but {versus}."
    if side is Side.BELOW:
        return f"{w.capital(subject)} does worse than guessing: {versus}."
    return f"This test set cannot show that {subject} beats guessing: {versus}."


def _operation(view: View, model: ModelResults) -> str:
    return (
        f"{w.capital(view.at_operating_point(model) + 'it')} "
        f"{catches(view, model['per_class'][view.results['classes'][1]])}."
    )


def _weakest(view: View, model: ModelResults) -> str:
    worst = view.worst_classes(model)[0]
    (_, fp), (fn, tp) = model["per_class"][worst]["confusion"]
    if view.several or not fp + fn:
        return ""
    fault = f"it misses {w.count(fn)} of its {view.mass(tp + fn)}"
    if fp > fn:
        fault = f"that answer is wrong for {w.count(fp)} of the {view.mass(tp + fp)} that get it"
    return f"The {view.noun} with the lowest F1 is {view.name(worst)}: {fault}."
