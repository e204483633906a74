"""The check's evidence in words, for its finding and for the section's first sentence."""

from reportgen import wording as w
from reportgen.checks import Answer
from reportgen.results import ModelResults
from reportgen.vocabulary import Vocabulary

from . import ENOUGH, Belief, Fault


def rate(share: float) -> str:
    """A small rate keeps two digits."""
    return w.value("alert_rate", share)


def finding(words: Vocabulary, model: ModelResults, belief: Belief) -> str:
    if belief.faults[0].kind == "backwards":
        return "The probabilities cannot be believed, since they run backwards."
    told = [fault for fault in belief.faults if fault.label is None] or belief.faults[:1]
    sentences = [_fault(words, model, belief, fault) for fault in told]
    if others := [words.name(fault.label) for fault in belief.faults[len(told) :] if fault.label is not None]:
        sentences.append(f"The probabilities of {w.joined(others)} are off too.")
    return " ".join(sentences)


def action(belief: Belief) -> str:
    if belief.faults[0].kind == "backwards":
        return "Check which class they stand for."
    if all(fault.kind == "certain" for fault in belief.faults):
        return "Read no 0 or 1 as a certainty, or recalibrate them."
    return "Recalibrate them before reading them as risks."


def lead(words: Vocabulary, model: ModelResults, answer: Answer[Belief | None]) -> str:
    belief = answer.evidence
    if belief is None:
        return "The scores are only ever 0 or 1, so they are labels and state no risk that could be believed."
    if answer.status == "raised":
        return answer.text
    if answer.status == "unsure":
        return _too_few(words, belief)
    subject = "the probabilities" if belief.certainties is None or words.binary else "the model’s confidence"
    sentences = [f"These {words.row_plural} show no clear fault in {subject}."]
    if "oe_ratio" in model["metrics"]:
        ratio = w.with_interval("oe_ratio", model["metrics"]["oe_ratio"])
        sentences.append(f"Observed over expected is {ratio}, where 1 is ideal.")
    if belief.certainties and belief.certainties.contradicted:
        sentences.append(f"{_contradicted(words, belief)}, which rounding can explain.")
    if belief.untold:
        names = w.joined(map(words.name, belief.untold))
        sentences.append(f"There are too few {words.row_plural} to judge the probabilities of {names}.")
    return " ".join(sentences)


def _too_few(words: Vocabulary, belief: Belief) -> str:
    need = f"about {ENOUGH} right and {ENOUGH} wrong answers"
    if words.binary:
        need = f"about {ENOUGH} of each class"
    elif words.multilabel:
        need = f"about {ENOUGH} with and {ENOUGH} without most labels"
    data = words.results["data"]
    allowing = ", once weights and groups are allowed for" if data["weighted"] or data["groups"] else ""
    return (
        f"These {words.row_plural} are too few to tell whether the probabilities can be believed: that takes "
        f"{need}{allowing}."
    )


def _fault(words: Vocabulary, model: ModelResults, belief: Belief, fault: Fault) -> str:
    subject = "The probabilities" if words.binary else "The probabilities of its answers"
    if fault.label is not None:
        subject = f"The probabilities of {words.name(fault.label)}"
    start = f"{subject} are" if fault is belief.faults[0] else "They are also"
    if fault.kind in ("too extreme", "too timid"):
        slope = w.stated("calibration_slope", model["metrics"])
        return f"{start} {fault.kind}: {slope}, where 1 is ideal."
    contradicted = belief.certainties and belief.certainties.contradicted
    if fault.kind == "certain" and fault.label is None and contradicted:
        return f"{_contradicted(words, belief)}, more than rounding can explain."
    stated, observed = w.apart(fault.stated, fault.observed, rate)
    if fault.kind == "certain":
        return (
            f"{subject} claim a false certainty: at exactly {fault.stated:g}, the observed rate is "
            f"{observed}."
        )
    where = "where they average {}," if fault.kind == "off" else "they average {}, and"
    return f"{start} {fault.kind}: {where.format(stated)} the observed rate is {observed}."


def _contradicted(words: Vocabulary, belief: Belief) -> str:
    assert belief.certainties
    rows, contradicted, _ = belief.certainties
    certainty = "a probability of exactly 0 or 1" if words.binary else "complete confidence"
    return f"The outcome contradicts {w.count(contradicted)} of the {words.rows(rows)} with {certainty}"
